package dev.argand.io.hdf;

import static dev.argand.io.hdf.MappedHdf5.skip;
import static dev.argand.io.hdf.MappedHdf5.unsigned;
import static dev.argand.io.hdf.MappedHdf5.unsignedByte;

import dev.argand.core.Domain;
import dev.argand.io.DataArray.Encoding;
import dev.argand.io.DataArray.Encoding.Family;
import dev.argand.io.internal.ComplexParts;
import dev.argand.io.internal.Field;
import io.jhdf.Utils;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What each element of a data set is. */
sealed interface Hdf5Type {
  /** The bytes of an element. */
  int size();

  /**
   * A real or complex number, or a small array of them.
   *
   * @param axes the sizes of that array, which count as the data set's last axes
   * @param numberBytes the distance between its numbers
   * @param parts one field, or the real and the imaginary one
   */
  record Numeric(int size, List<Long> axes, int numberBytes, List<Field> parts)
      implements Hdf5Type {
    Domain domain() {
      return parts.size() == 1 ? Domain.REAL : Domain.COMPLEX;
    }
  }

  /** A string that is padded to the size. */
  record FixedText(int size) implements Hdf5Type {}

  /** The place of a string in a global heap. */
  record HeapText(int size) implements Hdf5Type {}

  /** Anything else. */
  record Other(int size, String description) implements Hdf5Type {}

  /** Reads a datatype message, of any version up to that of HDF5 2. */
  static Hdf5Type parse(ByteBuffer in) {
    int head = in.getInt();
    return new Parser(in, head & 0xf, (head >> 4) & 0xf, head >>> 8, in.getInt()).parse();
  }

  /**
   * A message whose fixed fields have been read; {@code bits} are flags that depend on the class.
   */
  record Parser(ByteBuffer in, int typeClass, int version, int bits, int size) {
    private static final int INTEGER = 0;
    private static final int FLOAT = 1;
    private static final int STRING = 3;
    private static final int BIT_FIELD = 4;
    private static final int COMPOUND = 6;
    private static final int ENUM = 8;
    private static final int VARIABLE_LENGTH = 9;
    private static final int ARRAY = 10;
    private static final int COMPLEX = 11;
    private static final int NEWEST_VERSION = 5;
    private static final int BIG_ENDIAN = 1;
    private static final int SIGNED = 1 << 3;
    private static final int VAX_ORDER = 1 << 6;

    /** The flags of a complex type whose parts are real and imaginary, and of one type. */
    private static final int RECTANGULAR = 1;

    Hdf5Type parse() {
      Guard.require(size > 0, "a type has no size");
      if (version > NEWEST_VERSION) {
        return new Other(size, "a type of the unknown version " + version);
      }
      return switch (typeClass) {
        case INTEGER, BIT_FIELD -> integer();
        case FLOAT -> floating();
        case STRING -> new FixedText(size);
        case VARIABLE_LENGTH ->
            (bits & 0xf) == 1 ? new HeapText(size) : new Other(size, "lists of varying length");
        case COMPOUND -> compound();
        case ENUM -> Hdf5Type.parse(in);
        case ARRAY -> array();
        case COMPLEX -> complex();
        default -> new Other(size, "not numbers");
      };
    }

    private Hdf5Type integer() {
      int precision = skip(in, 2).getChar();
      return precision == 8 * size && size <= Long.BYTES
          ? real((bits & SIGNED) == 0 ? Family.UINT : Family.INT)
          : new Other(size, "integers of " + precision + " bits in " + size + " bytes");
    }

    private Hdf5Type floating() {
      int exponentBits = unsignedByte(skip(in, 5));
      int mantissaBits = unsignedByte(skip(in, 1));
      skip(in, 4);
      boolean isIeee =
          switch (size) {
            case 2 -> exponentBits == 5 && mantissaBits == 10;
            case 4 -> exponentBits == 8 && mantissaBits == 23;
            case 8 -> exponentBits == 11 && mantissaBits == 52;
            default -> size == 16 && exponentBits == 15;
          };
      return isIeee && (bits & VAX_ORDER) == 0
          ? real(Family.FLOAT)
          : new Other(size, "floating-point numbers that are not IEEE's");
    }

    private Numeric real(Family family) {
      ByteOrder order = (bits & BIG_ENDIAN) == 0 ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
      return number(List.of(new Field("", 0, new Encoding(family, size, order))));
    }

    private Numeric number(List<Field> parts) {
      return new Numeric(size, List.of(), size, parts);
    }

    private Hdf5Type compound() {
      Other records = new Other(size, "records that are not a real and an imaginary part");
      List<Field> fields = new ArrayList<>();
      for (int member = 0; member < (bits & 0xffff); member++) {
        int start = in.position();
        String name = Utils.readUntilNull(in);
        skip(in, version < 3 ? Math.floorMod(start - in.position(), 8) : 0);
        int offset = (int) unsigned(in, version < 3 ? 4 : MappedHdf5.bytesToHold(size));
        boolean isArray = version == 1 && MappedHdf5.take(in, 28).get() != 0;
        // Other types are not read to their ends, so the next member could not be found.
        boolean isPlain = (in.get(in.position()) & 0xf) <= FLOAT;
        if (isArray || !isPlain || !(Hdf5Type.parse(in) instanceof Numeric part)) {
          return records;
        }
        fields.add(new Field(name, offset, part.parts().getFirst().encoding()));
      }
      return ComplexParts.ordered(fields, Field::name).<Hdf5Type>map(this::number).orElse(records);
    }

    private Hdf5Type complex() {
      if (bits != RECTANGULAR || !(Hdf5Type.parse(in) instanceof Numeric part)) {
        return new Other(size, "complex numbers in a form that is not read");
      }
      Field re = part.parts().getFirst();
      return number(List.of(re, new Field("", part.size(), re.encoding())));
    }

    private Hdf5Type array() {
      int rank = unsignedByte(in);
      skip(in, version < 3 ? 3 : 0);
      List<Long> axes = Stream.generate(() -> unsigned(in, 4)).limit(rank).toList();
      skip(in, version < 3 ? 4 * rank : 0);
      if (!(Hdf5Type.parse(in) instanceof Numeric inner)) {
        return new Other(size, "arrays of what is not numbers");
      }
      List<Long> all = Stream.concat(axes.stream(), inner.axes().stream()).toList();
      return new Numeric(size, all, inner.numberBytes(), inner.parts());
    }
  }
}
