package dev.argand.io.internal;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.argand.core.ArgandException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.charset.Charset;
import java.util.function.ObjIntConsumer;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;

/**
 * Checked access to a mapped file. Checksums and decompressors get copies of its bytes: their
 * native code would bring the JVM down if the file shrank under it.
 */
public final class Segments {
  private static final int BLOCK_BYTES = 1 << 16;
  private static final int MAX_DEFLATE_RATIO = 1040;

  private Segments() {}

  /** The range that a file's own index points to. */
  public static MemorySegment slice(MemorySegment file, long from, long length) {
    if (from < 0 || length < 0 || length > file.byteSize() - from) {
      throw new ArgandException(
          "cut short or damaged: it has %d bytes, but points to %d from byte %d on"
              .formatted(file.byteSize(), length, from));
    }
    return file.asSlice(from, length);
  }

  /** The first {@code length} bytes, or all if there are fewer. */
  public static MemorySegment start(MemorySegment bytes, long length) {
    return bytes.asSlice(0, Math.min(length, bytes.byteSize()));
  }

  /** The bytes as text. */
  public static String text(MemorySegment bytes, Charset charset) {
    return new String(bytes.toArray(JAVA_BYTE), charset);
  }

  /** Hands over all bytes in order, each time as a buffer and the number in it. */
  public static void forEachBlock(MemorySegment bytes, ObjIntConsumer<byte[]> consumer) {
    byte[] block = new byte[BLOCK_BYTES];
    for (long at = 0; at < bytes.byteSize(); at += BLOCK_BYTES) {
      int count = (int) Math.min(BLOCK_BYTES, bytes.byteSize() - at);
      MemorySegment.copy(bytes, JAVA_BYTE, at, block, 0, count);
      consumer.accept(block, count);
    }
  }

  /** The bytes as a stream. */
  public static InputStream stream(MemorySegment bytes) {
    return new InputStream() {
      private long at;

      @Override
      public int read() {
        return at < bytes.byteSize() ? Byte.toUnsignedInt(bytes.get(JAVA_BYTE, at++)) : -1;
      }

      @Override
      public int read(byte[] target, int from, int most) {
        int count = (int) Math.min(most, bytes.byteSize() - at);
        MemorySegment.copy(bytes, JAVA_BYTE, at, target, from, count);
        at += count;
        return count == 0 && most > 0 ? -1 : count;
      }
    };
  }

  /** What a deflate stream unpacks to, which the file says is {@code size} bytes. */
  public static MemorySegment inflate(MemorySegment packed, Inflater inflater, long size)
      throws IOException {
    if (size < 0 || size / MAX_DEFLATE_RATIO > packed.byteSize()) {
      throw new ArgandException(
          "damaged: " + packed.byteSize() + " bytes cannot unpack to " + size);
    }
    MemorySegment unpacked = Storage.allocate(size);
    InputStream in = new InflaterInputStream(stream(packed), inflater, BLOCK_BYTES);
    byte[] block = new byte[BLOCK_BYTES];
    long at = 0;
    // Reading to the very end makes zlib compare its checksum.
    for (int count; (count = in.read(block)) >= 0; at += count) {
      MemorySegment.copy(block, 0, slice(unpacked, at, count), JAVA_BYTE, 0, count);
    }
    return unpacked.asSlice(0, at);
  }
}
