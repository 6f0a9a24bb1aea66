package dev.argand.io.hdf.mat;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import dev.argand.core.ArgandException;
import dev.argand.core.Plane;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.io.Contents;
import dev.argand.io.DataArray;
import dev.argand.io.DataArray.Numbers;
import dev.argand.io.Format.Item;
import dev.argand.io.hdf.mat.Mat5Elements.Element;
import dev.argand.io.internal.Segments;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A variable, a cell or a field of a MAT 5 file, whose header has been read.
 *
 * @param in stands at what follows the header
 * @param end where the value says that it ends
 */
record Mat5Value(Mat5Elements in, long end, int flags, Shape shape, String name) {
  private static final int CELL = 1;
  private static final int STRUCT = 2;
  private static final int CHAR = 4;
  private static final int SPARSE = 5;
  private static final int DOUBLE = 6;
  private static final int SINGLE = 7;
  private static final int UINT64 = 15;
  private static final int FUNCTION = 16;
  private static final int OPAQUE = 17;
  private static final int IS_COMPLEX = 1 << 11;
  private static final int MAX_DEPTH = 32;

  /** Reads the header of the next value. */
  static Mat5Value next(Mat5Elements in) {
    long end = in.enterMatrix();
    if (end == in.position()) {
      return new Mat5Value(in, end, 0, Shape.of(0, 0), "");
    }
    int flags = in.next().ints()[0];
    int[] sizes = (flags & 0xff) == OPAQUE ? new int[] {1, 1} : in.next().ints();
    Shape shape = DataArray.shapeOf(Arrays.stream(sizes).asLongStream().toArray());
    return new Mat5Value(in, end, flags, shape, in.next().text());
  }

  private int arrayClass() {
    return flags & 0xff;
  }

  boolean isNumeric() {
    return arrayClass() >= DOUBLE && arrayClass() <= UINT64;
  }

  /** Whether {@link #items} needs more than the header. */
  boolean isContainer() {
    return arrayClass() == STRUCT
        ? shape.entries() == 1
        : arrayClass() == CELL ? isVector(shape) : isTextMatrix();
  }

  private boolean isTextMatrix() {
    return arrayClass() == CHAR
        && shape.get(0) > 1
        && shape.entries() > 0
        && isVector(shape.with(shape.rank() - 1, 1));
  }

  private static boolean isVector(Shape shape) {
    return shape.entries() > 0 && shape.toList().stream().filter(size -> size != 1).count() <= 1;
  }

  String summary() {
    return switch (arrayClass()) {
      case 0 -> "empty";
      case CELL -> "cell";
      case STRUCT -> "struct";
      case CHAR -> "char";
      case SPARSE -> "sparse matrix";
      case FUNCTION -> "function";
      default ->
          isNumeric() ? ((flags & IS_COMPLEX) == 0 ? "real " : "complex ") + shape : "object";
    };
  }

  /** Reads the rest of the value: itself under the name {@code path}, and a struct's fields. */
  List<Item> items(String path, int depth) {
    Item other = Item.other(path, summary());
    if (arrayClass() == CHAR) {
      // Octave overstates the length of short text, so its end is found by reading it.
      Element text = characters();
      return List.of(isTextMatrix() ? Item.remark(path, Contents.names(rows(text))) : other);
    }
    if (isContainer() && depth < MAX_DEPTH) {
      return arrayClass() == STRUCT
          ? fields(path, depth)
          : List.of(cellOfNames().map(names -> Item.of(path, Contents.names(names))).orElse(other));
    }
    List<Item> items = List.of(isNumeric() ? Item.of(path, numbers()) : other);
    in.seek(end);
    return items;
  }

  private Element characters() {
    return in.position() < end && in.hasNext() ? in.next() : Element.NO_TEXT;
  }

  private List<Item> fields(String path, int depth) {
    int nameBytes = in.next().ints()[0];
    Element names = in.next();
    List<Item> items = new ArrayList<>(List.of(Item.other(path, summary())));
    for (long at = 0;
        nameBytes > 0 && at + nameBytes <= names.bytes().byteSize();
        at += nameBytes) {
      String field = Segments.text(names.bytes().asSlice(at, nameBytes), UTF_8).split("\0", 2)[0];
      Mat5Value value = next(in);
      try {
        items.addAll(value.items(path + "." + field, depth + 1));
      } catch (ArgandException fault) {
        items.add(Item.unreadable(path + "." + field, fault));
        in.seek(value.end);
      }
    }
    return items;
  }

  private Optional<List<String>> cellOfNames() {
    List<String> names = new ArrayList<>();
    for (int index = 0; index < shape.size(); index++) {
      Mat5Value cell = next(in);
      if (cell.arrayClass() != CHAR || cell.shape.get(0) != 1) {
        in.seek(end);
        return Optional.empty();
      }
      names.add(cell.characters().text());
    }
    return Optional.of(names);
  }

  /** The rows of a matrix of characters, which is stored by columns and padded with spaces. */
  private List<String> rows(Element text) {
    // An entry is a byte of UTF-8 in Octave, a code point in SciPy and a UTF-16 unit in MATLAB.
    boolean isBytes = text.bytes().byteSize() == shape.size();
    String all = isBytes ? Segments.text(text.bytes(), ISO_8859_1) : text.text();
    int[] entries = (all.length() == shape.size() ? all.chars() : all.codePoints()).toArray();
    if (entries.length != shape.size()) {
      throw new ArgandException(
          "damaged: it has " + entries.length + " characters for the shape " + shape);
    }
    int count = shape.get(0);
    List<String> rows = new ArrayList<>();
    for (int row = 0; row < count; row++) {
      StringBuilder name = new StringBuilder();
      IntStream.iterate(row, at -> at < entries.length, at -> at + count)
          .forEach(at -> name.appendCodePoint(entries[at]));
      String padded =
          isBytes ? new String(name.toString().getBytes(ISO_8859_1), UTF_8) : name.toString();
      rows.add(CharMatcher.anyOf(" \0").trimTrailingFrom(padded));
    }
    return rows;
  }

  /** Reads the rest of a numeric value. */
  Contents numbers() {
    DataArray re = part(in.next());
    return Contents.array(
        ((flags & IS_COMPLEX) == 0 ? re : re.withImaginary(part(in.next()))).reversed());
  }

  private DataArray part(Element stored) {
    int width = stored.encoding().bytes();
    if (shape.entries() * width != (double) stored.bytes().byteSize()) {
      throw new ArgandException(
          "damaged: it has %d numbers for the shape %s"
              .formatted(stored.bytes().byteSize() / width, shape));
    }
    Precision precision = arrayClass() == SINGLE ? Precision.SINGLE : Precision.DOUBLE;
    Numbers numbers = new Narrowed(stored.encoding().numbers(stored.bytes()), width, precision);
    return DataArray.of(Shape.of(shape.toList().reversed()), numbers, 1);
  }

  /** Numbers by index. MATLAB stores each part in the narrowest type that holds it exactly. */
  private record Narrowed(Numbers stored, int width, Precision precision) implements Numbers {
    @Override
    public void copy(long from, long step, int count, Plane target) {
      stored.copy(from * width, step * width, count, target);
    }

    @Override
    public boolean followsFile() {
      return stored.followsFile();
    }
  }
}
