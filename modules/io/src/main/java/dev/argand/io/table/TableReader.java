package dev.argand.io.table;

import com.google.common.base.Ascii;
import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Plane;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.io.Contents;
import dev.argand.io.DataArray;
import dev.argand.io.DataArray.Encoding;
import dev.argand.io.internal.Storage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** One pass over a table's rows that turns the chosen columns into numbers. */
final class TableReader {
  private static final int MAX_CLASSES = 1 << 20;
  private static final Pattern THOUSANDS = Pattern.compile("[-+]?[1-9]\\d{0,2},\\d{3}");

  private final TableLayout layout;
  private final List<Column> columns;
  private final Domain domain;
  private final boolean holdsNames;
  private final Map<String, Integer> classes = new LinkedHashMap<>();
  private final Cell cell = new Cell();
  private boolean seenPoint;
  private String firstComma = "";
  private boolean commaIsDecimal;

  private TableReader(TableLayout layout, List<Column> columns, Domain domain) {
    this.layout = layout;
    this.columns = columns;
    this.domain = domain;
    this.holdsNames =
        columns.size() == 1
            && columns.getFirst().im() < 0
            && !layout.numeric().get(columns.getFirst().re());
    this.commaIsDecimal = layout.separator() == ';';
  }

  static Contents read(Path file, TableLayout layout, List<Column> columns) throws IOException {
    boolean hasPair = columns.stream().anyMatch(column -> column.im() >= 0);
    Optional<Contents> real =
        hasPair ? Optional.empty() : new TableReader(layout, columns, Domain.REAL).read(file);
    return real.isPresent()
        ? real.get()
        : new TableReader(layout, columns, Domain.COMPLEX).read(file).orElseThrow();
  }

  /** The data, or nothing as soon as a table read as real turns out to be complex. */
  private Optional<Contents> read(Path file) throws IOException {
    ByteBuffer numbers = ByteBuffer.allocate(1 << 16).order(ByteOrder.LITTLE_ENDIAN);
    long count = 0;
    try (RowReader rows = new RowReader(file, layout.separator());
        Storage storage = new Storage()) {
      while (rows.next()) {
        if (rows.line() < layout.firstLine() || rows.isComment()) {
          continue;
        }
        if (rows.width() > layout.width()) {
          throw new ArgandException(
              "line %d has %d columns, but the table has %d"
                  .formatted(rows.line(), rows.width(), layout.width()));
        }
        for (Column column : columns) {
          if (numbers.remaining() < 2 * Double.BYTES) {
            drain(numbers, storage);
          }
          if (!put(rows, column, numbers)) {
            return Optional.empty();
          }
        }
        count++;
      }
      if (!firstComma.isEmpty() && !commaIsDecimal) {
        throw new ArgandException(
            firstComma + " may have a decimal comma or a thousands separator; write it without");
      }
      drain(numbers, storage);
      Shape shape = DataArray.shapeOf(count, columns.size());
      Encoding doubles = Encoding.of(Precision.DOUBLE);
      List<String> sorted = classes.keySet().stream().sorted().toList();
      DataArray values =
          holdsNames
              ? DataArray.of(
                  shape, renumbered(doubles.numbers(storage.contents()), sorted), Double.BYTES)
              : DataArray.packed(shape, domain, doubles, storage.contents());
      List<String> names =
          layout.header().isEmpty() ? List.of() : columns.stream().map(Column::name).toList();
      return Optional.of(Contents.table(values, names, sorted));
    }
  }

  /** Names were numbered as they came, and the order of the rows must not decide their numbers. */
  private DataArray.Numbers renumbered(DataArray.Numbers stored, List<String> sorted) {
    int[] places =
        classes.keySet().stream()
            .mapToInt(name -> Collections.binarySearch(sorted, name))
            .toArray();
    return new DataArray.Numbers() {
      @Override
      public Precision precision() {
        return stored.precision();
      }

      @Override
      public void copy(long from, long step, int count, Plane target) {
        stored.copy(from, step, count, target);
        for (int at = 0; at < count; at++) {
          target.set(at, places[(int) target.get(at)]);
        }
      }
    };
  }

  private static void drain(ByteBuffer numbers, Storage storage) throws IOException {
    storage.write(numbers.array(), numbers.arrayOffset(), numbers.position());
    numbers.clear();
  }

  private boolean put(RowReader rows, Column column, ByteBuffer numbers) {
    if (holdsNames) {
      numbers.putDouble(classOf(rows, column.re()));
      return true;
    }
    parse(rows, column.re(), column.im() >= 0);
    numbers.putDouble(cell.re);
    if (column.im() >= 0) {
      parse(rows, column.im(), true);
      numbers.putDouble(cell.re);
    } else if (domain == Domain.COMPLEX) {
      numbers.putDouble(cell.im);
    }
    return domain == Domain.COMPLEX || !cell.isComplex;
  }

  private int classOf(RowReader rows, int place) {
    if (rows.cell(place).isEmpty()) {
      throw new ArgandException(where(rows, place) + " is empty");
    }
    String name = Normalizer.normalize(Cell.unescaped(rows.cell(place)), Normalizer.Form.NFC);
    int index = classes.computeIfAbsent(name, _ -> classes.size());
    if (index == MAX_CLASSES) {
      throw new ArgandException(where(rows, place) + " is past " + MAX_CLASSES + " class names");
    }
    return index;
  }

  private void parse(RowReader rows, int place, boolean isPart) {
    if (!rows.parse(place, cell) || !Double.isFinite(cell.re) || !Double.isFinite(cell.im)) {
      String text = rows.cell(place);
      String problem = Cell.isValue(text) ? " is not a finite number" : " is not a number";
      String advice =
          layout.numeric().get(place) ? "" : "; pick the columns to read with FILE:NAME,NAME";
      throw new ArgandException(
          where(rows, place) + (text.isEmpty() ? " is empty" : problem + advice));
    }
    if (isPart && cell.isComplex) {
      throw new ArgandException(where(rows, place) + " is complex, but is one part of a pair");
    }
    seenPoint |= cell.hasPoint;
    if (cell.hasComma) {
      firstComma = firstComma.isEmpty() ? where(rows, place) : firstComma;
      commaIsDecimal = commaIsDecimal || !THOUSANDS.matcher(rows.cell(place)).matches();
    }
    if (seenPoint && !firstComma.isEmpty()) {
      throw new ArgandException(
          firstComma
              + " has a comma, but other numbers have a point; use one decimal mark and no thousands separators");
    }
  }

  private String where(RowReader rows, int place) {
    String name = layout.header().isEmpty() ? "" : " (" + layout.header().get(place) + ")";
    String text = Ascii.truncate(rows.cell(place), 40, "…");
    return "line %d, column %d%s: %s"
        .formatted(rows.line(), place + 1, name, text.isEmpty() ? "the cell" : "'" + text + "'");
  }
}
