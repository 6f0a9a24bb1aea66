package dev.argand.io.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_32BE;
import static java.nio.charset.StandardCharsets.UTF_32LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.io.Contents;
import dev.argand.io.DataArray;
import dev.argand.io.DataArray.Encoding;
import dev.argand.io.DataArray.Encoding.Family;
import dev.argand.io.Format;
import dev.argand.io.internal.ComplexParts;
import dev.argand.io.internal.Field;
import dev.argand.io.internal.Packing;
import dev.argand.io.internal.Segments;
import dev.argand.io.internal.Storage;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** NumPy's .npy, versions 1 to 3. */
public final class Npy implements Format {
  /** The most bytes in a header. */
  static final int MAX_HEADER = 1 << 16;

  private static final byte[] MAGIC = "\u0093NUMPY".getBytes(ISO_8859_1);
  private static final Pattern TYPE = Pattern.compile("([<>|=]?)([biufcUS])(\\d{1,6})");

  /** A record's field of one real number, or padding. */
  private static final Pattern FIELD =
      Pattern.compile("\\('(\\w*+)', *+'([<>|=]?)([iufV])(\\d{1,2})'\\),? *+");

  /** For the service loader. */
  public Npy() {}

  @Override
  public List<String> endings() {
    return List.of("npy");
  }

  @Override
  public List<Item> items(Path file) throws IOException {
    MemorySegment bytes = Storage.map(file);
    return List.of(Item.of("", Header.parse(bytes).read(bytes)));
  }

  @Override
  public Optional<Writer> writer(Path file) {
    return Optional.of(Writer.inOnePass(Npy::write));
  }

  /** What a file says of its array, and where the array starts. */
  record Header(String type, boolean columnMajor, Shape shape, int length) {
    static Header parse(MemorySegment file) {
      ByteBuffer bytes =
          Segments.start(file, MAX_HEADER).asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
      if (bytes.limit() < 12 || !bytes.slice(0, MAGIC.length).equals(ByteBuffer.wrap(MAGIC))) {
        throw new ArgandException("not a NumPy array: it does not start as .npy files do");
      }
      int version = bytes.get(6);
      if (version < 1 || version > 3) {
        throw new ArgandException("version " + version + " of .npy is unknown; 1 to 3 are read");
      }
      int start = version == 1 ? 10 : 12;
      long length = version == 1 ? bytes.getChar(8) : Integer.toUnsignedLong(bytes.getInt(8));
      if (start + length > bytes.limit()) {
        throw new ArgandException("the header is cut short, or over " + MAX_HEADER + " bytes");
      }
      String text = UTF_8.decode(bytes.slice(start, (int) length)).toString();
      long[] sizes =
          Splitter.on(',')
              .trimResults(CharMatcher.anyOf(" L"))
              .omitEmptyStrings()
              .splitToStream(field(text, "shape", "\\(([\\d, L]*+)\\)"))
              .mapToLong(size -> size.matches("\\d{1,18}") ? Long.parseLong(size) : -1)
              .toArray();
      return new Header(
          CharMatcher.anyOf("'\"").trimFrom(field(text, "descr", "(['\"][^'\"]*+|\\[[^\\]]*+)")),
          field(text, "fortran_order", "(True|False)").equals("True"),
          DataArray.shapeOf(sizes),
          start + (int) length);
    }

    private static String field(String header, String key, String value) {
      Matcher field = Pattern.compile("['\"]" + key + "['\"]\\s*+:\\s*+" + value).matcher(header);
      if (!field.find()) {
        throw new ArgandException("the header is damaged: it has no valid '" + key + "'");
      }
      return field.group(1);
    }

    boolean isReadable() {
      return TYPE.matcher(type).matches() || complexParts().isPresent();
    }

    String summary() {
      if (!isReadable()) {
        return (type.startsWith("[") ? "records" : type.endsWith("O") ? "Python objects" : type)
            + " "
            + shape;
      }
      return (type.matches(".?[US].*") ? "names" : type.matches(".?c.*|\\[.*") ? "complex" : "real")
          + " "
          + shape;
    }

    Contents read(MemorySegment file) {
      MemorySegment body = file.asSlice(length);
      Optional<List<Field>> complexParts = complexParts();
      if (complexParts.isPresent()) {
        return records(body, complexParts.get().getFirst(), complexParts.get().getLast());
      }
      Matcher parts = TYPE.matcher(type);
      if (!parts.matches()) {
        String advice =
            type.startsWith("[")
                ? "save one field, or two that are called re and im"
                : "convert them with astype(float), or astype(str) for class names, before saving";
        throw new ArgandException("holds " + summary() + ", not numbers; " + advice);
      }
      String order = parts.group(1);
      String letter = parts.group(2);
      int width = Integer.parseInt(parts.group(3));
      if (letter.equals("S") || letter.equals("U")) {
        return letter.equals("S")
            ? names(body, width, UTF_8)
            : names(body, 4 * width, order.equals(">") ? UTF_32BE : UTF_32LE);
      }
      Domain domain = letter.equals("c") ? Domain.COMPLEX : Domain.REAL;
      Encoding encoding = encoding(order, letter, width / domain.parts());
      return shown(DataArray.packed(stored(), domain, encoding, body));
    }

    private static Encoding encoding(String order, String letter, int bytes) {
      Family family =
          letter.equals("i") ? Family.INT : "fc".contains(letter) ? Family.FLOAT : Family.UINT;
      return new Encoding(
          family, bytes, order.equals(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    }

    private Shape stored() {
      return columnMajor ? Shape.of(shape.toList().reversed()) : shape;
    }

    private Contents shown(DataArray stored) {
      return Contents.array(columnMajor ? stored.reversed() : stored);
    }

    /** The two fields of records that are complex numbers. */
    private Optional<List<Field>> complexParts() {
      if (!FIELD.matcher(type).replaceAll("").equals("[")) {
        return Optional.empty();
      }
      List<Field> fields = new ArrayList<>();
      int offset = 0;
      for (Matcher field = FIELD.matcher(type); field.find(); ) {
        int bytes = Integer.parseInt(field.group(4));
        if (!field.group(3).equals("V")) {
          fields.add(
              new Field(field.group(1), offset, encoding(field.group(2), field.group(3), bytes)));
        }
        offset += bytes;
      }
      return ComplexParts.ordered(fields, Field::name);
    }

    private Contents records(MemorySegment body, Field re, Field im) {
      int size =
          FIELD.matcher(type).results().mapToInt(field -> Integer.parseInt(field.group(4))).sum();
      return shown(re.values(stored(), size, body).withImaginary(im.values(stored(), size, body)));
    }

    private Contents names(MemorySegment body, int width, Charset charset) {
      int count = shape.size();
      if (Arrays.stream(shape.toArray()).filter(size -> size != 1).count() > 1 || width == 0) {
        throw new ArgandException("holds " + summary() + "; class names must be one list");
      }
      if ((long) count * width > body.byteSize()) {
        throw new ArgandException("cut short: it has fewer than " + count + " names");
      }
      List<String> names = new ArrayList<>();
      for (long index = 0; index < count; index++) {
        String padded = Segments.text(body.asSlice(index * width, width), charset);
        names.add(CharMatcher.is('\0').trimTrailingFrom(padded));
      }
      return Contents.names(names);
    }
  }

  static void write(Contents data, OutputStream out) throws IOException {
    DataArray array = data.values();
    if (data.classes().isEmpty()) {
      int bytes = array.precision().bytes() * array.domain().parts();
      writeHeader((array.domain() == Domain.REAL ? "<f" : "<c") + bytes, array.shape(), out);
      Packing.write(array, array.precision(), out);
      return;
    }
    boolean numbered = data.hasNumberedClasses();
    List<byte[]> names =
        data.classes().stream()
            .map(name ->
                numbered
                    ? Longs.toByteArray(Long.reverseBytes(Long.parseLong(name)))
                    : name.getBytes(UTF_32LE))
            .toList();
    int width = names.stream().mapToInt(name -> name.length).reduce(4, Math::max);
    writeHeader(numbered ? "<i8" : "<U" + width / 4, array.shape(), out);
    for (DataArray block : array.blocks(Packing.BLOCK_BYTES)) {
      for (double index : block.read().toDoubles()) {
        out.write(Arrays.copyOf(names.get((int) index), width));
      }
    }
  }

  private static void writeHeader(String type, Shape shape, OutputStream out) throws IOException {
    String sizes = shape.toList().stream().map(size -> size + ", ").collect(Collectors.joining());
    String text = "{'descr': '" + type + "', 'fortran_order': False, 'shape': (" + sizes + "), }";
    String padded = text + " ".repeat(Math.floorMod(-(text.length() + 11), 64)) + "\n";
    out.write(MAGIC);
    out.write(new byte[] {1, 0, (byte) padded.length(), (byte) (padded.length() >> 8)});
    out.write(padded.getBytes(ISO_8859_1));
  }
}
