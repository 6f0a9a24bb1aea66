package dev.argand.io.format;

import dev.argand.core.ArgandException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.function.Consumer;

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

  /** Hands over all bytes in order, in pieces that a buffer can hold. */
  static void forEachBuffer(MemorySegment bytes, Consumer<ByteBuffer> action) {
    for (long at = 0; at < bytes.byteSize(); at += LARGEST_BUFFER) {
      action.accept(
          bytes.asSlice(at, Math.min(LARGEST_BUFFER, bytes.byteSize() - at)).asByteBuffer());
    }
  }
}
