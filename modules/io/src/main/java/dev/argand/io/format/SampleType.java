package dev.argand.io.format;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.internal.FullScale;
import dev.argand.io.Contents;
import dev.argand.io.DataArray;
import dev.argand.io.DataArray.Encoding;
import dev.argand.io.DataArray.Encoding.Family;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The samples of a signal file, whose channels are interleaved and whose integers are scaled. */
public record SampleType(Domain domain, Encoding encoding) {
  private static final float LARGEST_HALF = 65504;

  private static final Pattern NAME = Pattern.compile("([rc])([fiu])(8|16|32|64)(_le|_be)?");

  /** The type with a name as in SigMF, such as {@code ci16_le}. */
  public static SampleType parse(String name) {
    Matcher parts = NAME.matcher(name.toLowerCase(Locale.ROOT).replace('-', '_'));
    if (!parts.matches()) {
      throw new ArgandException(
          "unknown sample type '" + name + "'; types are written as cf32_le, ci16_be, cu8 or rf32");
    }
    Family family =
        switch (parts.group(2)) {
          case "f" -> Family.FLOAT;
          case "i" -> Family.INT;
          default -> Family.UINT;
        };
    ByteOrder order = "_be".equals(parts.group(4)) ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
    return new SampleType(
        parts.group(1).equals("c") ? Domain.COMPLEX : Domain.REAL,
        new Encoding(family, Integer.parseInt(parts.group(3)) / 8, order));
  }

  /** The bytes of one sample of one channel. */
  public int bytes() {
    return domain.parts() * encoding.bytes();
  }

  /**
   * Appends so many numbers, as {@link Encoding#fractions} reads them.
   *
   * @param fullScale is of this type's width, and counts the numbers that saturate
   */
  public void encode(double[] numbers, int count, ByteBuffer target, FullScale fullScale) {
    target.order(encoding.order());
    for (int index = 0; index < count; index++) {
      long bits = bits(numbers[index], fullScale);
      switch (encoding.bytes()) {
        case 1 -> target.put((byte) bits);
        case 2 -> target.putShort((short) bits);
        case 4 -> target.putInt((int) bits);
        default -> target.putLong(bits);
      }
    }
  }

  private long bits(double number, FullScale fullScale) {
    return switch (encoding.family()) {
      case INT -> fullScale.integer(number);
      case UINT -> fullScale.integer(number) + (1L << (Byte.SIZE * encoding.bytes() - 1));
      case FLOAT ->
          switch (encoding.bytes()) {
            case 2 -> Float.floatToFloat16(fullScale.within(number, LARGEST_HALF));
            case 4 -> Float.floatToRawIntBits(fullScale.within(number, Float.MAX_VALUE));
            default -> Double.doubleToRawLongBits(number);
          };
    };
  }

  /** All of {@code data}, as [instants, channels]. */
  DataArray signal(MemorySegment data, int channels) {
    long instant = (long) channels * bytes();
    if (data.byteSize() % instant != 0) {
      throw new ArgandException(
          "cut short or of another type: %d bytes are no whole number of instants of %d bytes"
              .formatted(data.byteSize(), instant));
    }
    Shape shape = DataArray.shapeOf(data.byteSize() / instant, channels, domain.parts());
    DataArray parts = DataArray.of(shape, encoding.fractions(data), encoding.bytes());
    return domain == Domain.REAL ? parts.at(2, 0) : parts.pairs(2);
  }

  /** The data as [instants, channels], for writing to a signal file. */
  static DataArray recording(Contents data) {
    DataArray values = data.values();
    if (!data.classes().isEmpty() || values.shape().rank() > 2) {
      throw new ArgandException("a signal file holds one recording, not these; write .npy or .csv");
    }
    return values.shape().rank() == 1 ? values.permute(0, -1) : values;
  }
}
