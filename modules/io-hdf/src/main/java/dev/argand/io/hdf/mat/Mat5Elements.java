package dev.argand.io.hdf.mat;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_32BE;
import static java.nio.charset.StandardCharsets.UTF_32LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.argand.core.ArgandException;
import dev.argand.io.DataArray.Encoding;
import dev.argand.io.DataArray.Encoding.Family;
import dev.argand.io.internal.Segments;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.nio.charset.Charset;

/**
 * A cursor over the elements of a MAT 5 file. Each is a type, a length and that many bytes, padded
 * to a multiple of 8. Up to 4 bytes may instead share 8 with a shortened type and length.
 */
final class Mat5Elements {
  static final int TAG_BYTES = 8;
  private static final int MATRIX = 14;
  static final int COMPRESSED = 15;
  private static final int UTF8 = 16;

  private static final int UINT16 = 4;
  private static final int UTF16 = 17;
  private static final int UTF32 = 18;

  record Element(int type, MemorySegment bytes, ByteOrder order) {
    static final Element NO_TEXT =
        new Element(UTF8, MemorySegment.ofArray(new byte[0]), ByteOrder.LITTLE_ENDIAN);

    Encoding encoding() {
      return switch (type) {
        case 1, 3, 5 -> new Encoding(Family.INT, 1 << (type / 2), order);
        case 2, 4, 6 -> new Encoding(Family.UINT, 1 << (type / 2 - 1), order);
        case 7 -> new Encoding(Family.FLOAT, Float.BYTES, order);
        case 9 -> new Encoding(Family.FLOAT, Double.BYTES, order);
        case 12 -> new Encoding(Family.INT, Long.BYTES, order);
        case 13 -> new Encoding(Family.UINT, Long.BYTES, order);
        default -> throw new ArgandException("damaged: " + type + " is no type of numbers");
      };
    }

    int[] ints() {
      if (bytes.byteSize() == 0
          || bytes.byteSize() % Integer.BYTES != 0
          || bytes.byteSize() > 1 << 10) {
        throw new ArgandException("damaged: a variable has no valid header");
      }
      return bytes.toArray(ValueLayout.JAVA_INT_UNALIGNED.withOrder(order));
    }

    String text() {
      boolean little = order.equals(ByteOrder.LITTLE_ENDIAN);
      Charset charset =
          switch (type) {
            case UINT16, UTF16 -> little ? UTF_16LE : UTF_16BE;
            case UTF32 -> little ? UTF_32LE : UTF_32BE;
            default -> UTF_8;
          };
      return Segments.text(bytes, charset);
    }
  }

  private final MemorySegment bytes;
  private final ByteOrder order;
  private long at;

  Mat5Elements(MemorySegment bytes, ByteOrder order) {
    this.bytes = bytes;
    this.order = order;
  }

  boolean hasNext() {
    return bytes.byteSize() - at >= TAG_BYTES;
  }

  Element next() {
    int first = word(0);
    if (first >>> 16 != 0) {
      at += TAG_BYTES;
      return new Element(
          first & 0xffff, Segments.slice(Segments.slice(bytes, at - 4, 4), 0, first >>> 16), order);
    }
    long length = Integer.toUnsignedLong(word(1));
    MemorySegment body = Segments.slice(bytes, at + TAG_BYTES, length);
    at += TAG_BYTES + length + (first == COMPRESSED ? 0 : Math.floorMod(-length, 8));
    return new Element(first, body, order);
  }

  /** Steps into a matrix, whose parts are the next elements, and returns where it says it ends. */
  long enterMatrix() {
    if (word(0) != MATRIX) {
      throw new ArgandException("damaged: a variable is missing");
    }
    long length = Integer.toUnsignedLong(word(1));
    at += TAG_BYTES;
    return at + length;
  }

  long position() {
    return at;
  }

  void seek(long position) {
    at = position;
  }

  private int word(int index) {
    return Segments.slice(bytes, at + 4L * index, 4)
        .get(ValueLayout.JAVA_INT_UNALIGNED.withOrder(order), 0);
  }
}
