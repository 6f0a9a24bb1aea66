package dev.argand.io;

import dev.argand.core.ArgandException;
import dev.argand.core.Precision;
import dev.argand.io.DataArray.Numbers;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.Locale;

/**
 * How one real number is laid out in bytes.
 *
 * @param family the family of types
 * @param bytes the width
 * @param order the order of the bytes
 */
public record Encoding(Family family, int bytes, ByteOrder order) {
  /** A family of number types. */
  public enum Family {
    /** IEEE 754 floating point. */
    FLOAT,
    /** Two's complement integers. */
    INT,
    /** Integers without a sign. */
    UINT
  }

  /** Refuses a width that the family does not come in. */
  public Encoding {
    boolean exists =
        family == Family.FLOAT
            ? bytes == 2 || bytes == 4 || bytes == 8 || bytes == 16
            : bytes >= 1 && bytes <= 8;
    if (!exists) {
      throw new ArgandException("numbers of type " + name(family, bytes) + " cannot be read");
    }
  }

  /** Little-endian floating point of the given precision. */
  public static Encoding of(Precision precision) {
    return new Encoding(Family.FLOAT, precision.bytes(), ByteOrder.LITTLE_ENDIAN);
  }

  /** The numbers in {@code data}, addressed by byte. */
  public Numbers numbers(MemorySegment data) {
    return bytes == 16 ? new LongDoubles(data, order) : new BinaryNumbers(data, this, 0, 1);
  }

  /** The same, with integers as fractions of full scale, from −1 up to 1. */
  public Numbers fractions(MemorySegment data) {
    if (family == Family.FLOAT) {
      return numbers(data);
    }
    double half = Math.scalb(1.0, 8 * bytes - 1);
    return new BinaryNumbers(data, this, family == Family.UINT ? half : 0, 1 / half);
  }

  @Override
  public String toString() {
    return name(family, bytes);
  }

  private static String name(Family family, int bytes) {
    return family.name().toLowerCase(Locale.ROOT) + 8L * bytes;
  }
}
