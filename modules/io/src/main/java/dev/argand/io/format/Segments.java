package dev.argand.io.format;

import dev.argand.core.ArgandException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.LongStream;

/** Checked access to a mapped file. */
final class Segments {
  private static final long LARGEST_BUFFER = 1 << 30;

  private Segments() {}

  /** The stretch that a file's own index points to. */
  static MemorySegment slice(MemorySegment file, long from, long length) {
    if (from < 0 || length < 0 || length > file.byteSize() - from) {
      throw new ArgandException(
          "cut short or damaged: it has %d bytes, but points to %d from byte %d on"
              .formatted(file.byteSize(), length, from));
    }
    return file.asSlice(from, length);
  }

  /** All bytes in order, in pieces that a buffer can hold. */
  static List<ByteBuffer> buffers(MemorySegment bytes) {
    return LongStream.iterate(0, at -> at < bytes.byteSize(), at -> at + LARGEST_BUFFER)
        .mapToObj(at -> bytes.asSlice(at, Math.min(LARGEST_BUFFER, bytes.byteSize() - at)))
        .map(MemorySegment::asByteBuffer)
        .toList();
  }
}
