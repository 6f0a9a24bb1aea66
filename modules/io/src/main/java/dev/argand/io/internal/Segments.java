package dev.argand.io.internal;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.argand.core.ArgandException;
import java.io.EOFException;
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

  private static InputStream stream(MemorySegment bytes) {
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
    return unpacked.asSlice(0, inflate(packed, inflater, unpacked, size + 1));
  }

  /** Up to so many of the first bytes that a deflate stream unpacks to. */
  public static MemorySegment inflateStart(MemorySegment packed, Inflater inflater, int length)
      throws IOException {
    MemorySegment start = MemorySegment.ofArray(new byte[length]);
    return start.asSlice(0, inflate(packed, inflater, start, length));
  }

  /**
   * Returns the number of bytes. Asking for more than there are makes zlib compare its checksum.
   */
  private static long inflate(
      MemorySegment packed, Inflater inflater, MemorySegment target, long most) throws IOException {
    byte[] block = new byte[(int) Math.min(BLOCK_BYTES, most)];
    InputStream in = new InflaterInputStream(stream(packed), inflater, block.length);
    long at = 0;
    try {
      for (int count;
          at < most && (count = in.read(block, 0, (int) Math.min(block.length, most - at))) >= 0;
          at += count) {
        MemorySegment.copy(block, 0, slice(target, at, count), JAVA_BYTE, 0, count);
      }
    } catch (EOFException _) {
      // Some writers of MAT files leave the stream's end out. Callers notice any bytes that lack.
      return at;
    }
    return at;
  }
}
