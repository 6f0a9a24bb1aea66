package dev.argand.io.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Tensor;
import dev.argand.io.Contents;
import dev.argand.io.DataArray;
import dev.argand.io.Format;
import dev.argand.io.internal.Packing;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** CSV, TSV and other tables of text, as programs and people write them. */
public final class Table implements Format {
  /** For the service loader. */
  public Table() {}

  @Override
  public List<String> endings() {
    return List.of("csv", "tsv", "txt");
  }

  @Override
  public List<Item> items(Path file) throws IOException {
    TableLayout layout = TableLayout.of(file);
    List<Column> all = Column.select(layout, "");
    List<Column> numeric = all.stream().filter(each -> layout.numeric().get(each.re())).toList();
    List<Item> items = new ArrayList<>();
    if (!numeric.isEmpty()) {
      List<String> names = numeric.stream().map(Table::selector).toList();
      String name = numeric.equals(all) ? "" : String.join(",", names);
      items.add(Item.of(name, TableReader.read(file, layout, numeric)));
    }
    for (Column column : all) {
      if (!layout.numeric().get(column.re())) {
        items.add(
            Item.array(
                selector(column), "names", () -> TableReader.read(file, layout, List.of(column))));
      }
    }
    return items;
  }

  private static String selector(Column column) {
    return column.name().isEmpty() ? String.valueOf(column.re() + 1) : column.name();
  }

  @Override
  public Contents read(Path file, String selection) throws IOException {
    return read(file, selection, List.of());
  }

  @Override
  public Contents read(Path file, String selection, List<String> columns) throws IOException {
    TableLayout layout = TableLayout.of(file);
    List<Column> found = Column.select(layout, selection);
    if (!layout.header().isEmpty() && !columns.isEmpty()) {
      List<Column> asKnown = Column.unpaired(found, columns, layout.header());
      found = Column.matched(asKnown, columns, !selection.isEmpty());
    }
    return TableReader.read(file, layout, found);
  }

  @Override
  public Optional<Writer> writer(Path file) {
    return Optional.of(
        (data, out) -> write(data, Format.ending(file).equals("tsv") ? '\t' : ',', out));
  }

  /** A row for each index of the first axis. */
  private static void write(Contents data, char separator, OutputStream out) throws IOException {
    CsvWriter csv =
        CsvWriter.builder()
            .fieldSeparator(separator)
            .lineDelimiter(LineDelimiter.LF)
            .build(out, UTF_8);
    int width = data.values().shape().from(1).size();
    csv.writeRecord(header(data, width));
    List<String> row = new ArrayList<>();
    for (DataArray block : data.values().blocks(Packing.BLOCK_BYTES)) {
      Tensor values = block.read();
      double[] numbers = values.toDoubles();
      for (double number : numbers) {
        if (!data.classes().isEmpty()) {
          row.add(Cell.escaped(data.classes().get((int) number)));
        } else if (values.precision() == Precision.SINGLE) {
          row.add(Float.toString((float) number));
        } else {
          row.add(Double.toString(number));
        }
        if (row.size() == width * values.domain().parts()) {
          csv.writeRecord(row);
          row.clear();
        }
      }
    }
    csv.flush();
  }

  private static List<String> header(Contents data, int width) {
    List<String> header = new ArrayList<>();
    for (int column = 0; column < width; column++) {
      String usual = data.values().domain() == Domain.REAL ? "y" : Column.BARE_PAIR;
      String unnamed = width == 1 ? usual : "y" + (column + 1);
      String name =
          data.columns().size() == width ? Cell.escaped(data.columns().get(column)) : unnamed;
      if (data.values().domain() == Domain.REAL) {
        header.add(name);
      } else {
        header.addAll(
            name.equals(Column.BARE_PAIR)
                ? List.of("I", "Q")
                : List.of(name + "_re", name + "_im"));
      }
    }
    return header;
  }
}
