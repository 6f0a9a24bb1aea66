package dev.argand.io.table;

import com.google.common.base.CharMatcher;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.argand.core.ArgandException;
import dev.argand.io.table.RowReader.RowTooLong;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How a table is laid out, as its first rows show.
 *
 * @param firstLine the line of the first row of data
 * @param header the names of the columns; empty if it has none
 * @param numeric the columns that hold numbers
 */
record TableLayout(char separator, long firstLine, int width, List<String> header, BitSet numeric) {
  /** A separator that no text has: each line is one cell. */
  private static final char NONE = '\u001f';

  /** In order of preference, since a comma may be a decimal mark and a space part of a number. */
  private static final char[] SEPARATORS = {'\t', ';', '|', ',', NONE, ' '};

  private static final int SAMPLE_ROWS = 300;
  private static final int SAMPLE_LENGTH = 1 << 18;

  /** A number in a spelling that is not read, such as 1,200.5 or 12%: it is no name or title. */
  private static final Pattern MISSPELT_NUMBER =
      Pattern.compile("[-+\\p{Sc}]*+ ?\\d[\\d.,'\\h]*+[-%\\p{Sc}]?");

  private record Row(long line, boolean isSplit, boolean isComment, List<String> cells) {
    String cell(int column) {
      return column < cells.size() ? cells.get(column) : "";
    }

    Row unsplit() {
      return new Row(line, false, isComment, List.of(String.join(",", cells)));
    }

    boolean hasNumber() {
      return cells.stream().anyMatch(Cell::isNumber);
    }

    boolean hasValue() {
      return !isComment && cells.stream().anyMatch(Cell::isValue);
    }
  }

  static TableLayout of(Path file) throws IOException {
    char best = NONE;
    List<Row> sample = sample(file, NONE);

    long mostFitting = 0;
    for (char separator : SEPARATORS) {
      List<Row> rows = separator == NONE && best == NONE ? sample : sample(file, separator);
      long fitting = rows.stream().filter(row -> fits(row, separator)).count();
      boolean allText =
          mostFitting == 0
              && best == NONE
              && separator != ' '
              && !rows.isEmpty()
              && rows.stream().allMatch(Row::isSplit);
      if (fitting > mostFitting || allText) {
        best = separator;
        sample = rows;
        mostFitting = fitting;
      }
    }
    if (sample.isEmpty()) {
      try (RowReader rows = new RowReader(file, NONE)) {
        throw new ArgandException(rows.next() ? "not a table" : "the table is empty");
      }
    }
    return holdsNames(best, sample) ? ofText(best, sample) : ofNumbers(best, sample);
  }

  /** A class may be called "none", and in a list of names a few may be numbers. */
  private static boolean holdsNames(char separator, List<Row> sample) {
    List<Row> rest =
        sample.stream().filter(row -> !row.isComment).dropWhile(row -> !row.hasNumber()).toList();
    long numbers = rest.stream().filter(Row::hasNumber).count();
    long words = rest.stream().filter(row -> !row.hasValue() && !row.cell(0).isEmpty()).count();
    return rest.isEmpty() || (separator == NONE && words > numbers);
  }

  private static List<Row> sample(Path file, char separator) throws IOException {
    List<Row> sample = new ArrayList<>();
    try (RowReader rows = new RowReader(file, separator)) {
      int length = 0;
      while (sample.size() < SAMPLE_ROWS
          && (length < SAMPLE_LENGTH || sample.size() < 8)
          && rows.next()) {
        sample.add(new Row(rows.line(), rows.isSplit(), rows.isComment(), rows.cells()));
        length += sample.getLast().cells.stream().mapToInt(String::length).sum();
      }
    } catch (RowTooLong fault) {
      throw fault;
    } catch (ArgandException _) {
      // Quotes do not fit a wrong separator. A true fault comes up again when the rows are read.
      return sample;
    }
    return sample;
  }

  private static boolean fits(Row row, char separator) {
    return (separator == ' ' || separator == NONE)
        ? row.cells.stream().allMatch(Cell::isValue)
        : row.isSplit && row.hasValue();
  }

  private static TableLayout ofNumbers(char separator, List<Row> sample) {
    // Notes above the table may hold numbers too, so its later rows set the pattern.
    List<Row> body = sample.stream().filter(Row::hasValue).toList();
    List<Row> later = body.subList(body.size() / 2, body.size());
    Multiset<Integer> widths = HashMultiset.create();
    later.forEach(row -> widths.add(row.cells.size()));
    int width =
        Collections.max(
            widths.elementSet(),
            Comparator.<Integer>comparingInt(widths::count).thenComparing(w -> w));
    BitSet numeric = new BitSet();
    for (int column : IntStream.range(0, width).toArray()) {
      List<String> cells = later.stream().map(row -> row.cell(column)).toList();
      long text = cells.stream().filter(cell -> !cell.isEmpty() && !Cell.isValue(cell)).count();
      numeric.set(column, text <= cells.stream().filter(Cell::isNumber).count());
    }
    Row first =
        body.stream()
            .filter(row -> numeric.stream().allMatch(column -> Cell.isValue(row.cell(column))))
            .findFirst()
            .orElse(body.getFirst());
    int start = sample.indexOf(first);
    // A row with a number just above the first good one is a bad row of data, not a title.
    while (start > 0 && isData(sample.get(start - 1), numeric)) {
      start--;
    }
    List<String> header = header(sample.subList(0, start), width, numeric);
    List<Row> rows = sample.subList(start, sample.size());
    if (header.isEmpty() && start > 0 && !mayHaveDecimalCommas(separator, width, rows)) {
      header = headerOverRowNames(sample.get(start - 1), rows, width);
    }
    TableLayout layout =
        new TableLayout(
            separator, sample.get(start).line, Math.max(width, header.size()), header, numeric);
    return header.isEmpty() ? layout.withoutHeader(sample, start) : layout;
  }

  private static boolean isData(Row row, BitSet numeric) {
    return !row.isComment
        && numeric.stream()
            .mapToObj(row::cell)
            .anyMatch(cell -> Cell.isValue(cell) || MISSPELT_NUMBER.matcher(cell).matches());
  }

  /** The last row above the data that names every column, passing over a row of units or rules. */
  private static List<String> header(List<Row> above, int width, BitSet numeric) {
    for (Row row : above.reversed()) {
      List<String> names = new ArrayList<>(row.cells);
      names.set(0, CharMatcher.anyOf("#% ").trimLeadingFrom(names.getFirst()));
      if (names.getFirst().isEmpty() && names.size() > width && row.isComment) {
        names.removeFirst();
      }
      boolean isUnits = names.stream().allMatch(name -> name.matches("|[(\\[].*[)\\]]|[-=]+"));
      boolean repeats = names.size() > 1 && names.stream().distinct().count() == 1;
      boolean isProse = row.isComment && names.size() != width;
      if (names.size() >= width && !isUnits && !repeats && !isProse && !isData(row, numeric)) {
        return names.stream().map(Cell::unescaped).toList();
      }
    }
    return List.of();
  }

  /**
   * R, and pandas on request, write a header that is one cell short: it has none for the rows'
   * names. Only those names tell it from a title.
   */
  private static List<String> headerOverRowNames(Row above, List<Row> rows, int width) {
    List<String> names =
        rows.stream().filter(row -> !row.isComment).map(row -> row.cell(0)).toList();
    if (above.isComment
        || above.cells.size() != width - 1
        || above.hasValue()
        || names.stream().distinct().count() < names.size()) {
      return List.of();
    }
    int first = names.getFirst().equals("0") ? 0 : 1;
    boolean counts =
        IntStream.range(0, names.size())
            .allMatch(row -> names.get(row).equals(String.valueOf(first + row)));
    if (counts || names.stream().noneMatch(Cell::isValue)) {
      return Stream.concat(Stream.of(""), above.cells.stream()).map(Cell::unescaped).toList();
    }
    if (width > 2 && names.stream().allMatch(name -> name.matches("\\d+"))) {
      throw new ArgandException(
          "line %d has one cell fewer than the rows, so their first may be data or the row's number; name every column, or put a separator first to leave it out"
              .formatted(above.line));
    }
    return List.of();
  }

  /** Whether what looks like two columns of whole numbers may be one of decimals. */
  private static boolean mayHaveDecimalCommas(char separator, int width, List<Row> rows) {
    return separator == ','
        && width == 2
        && rows.stream()
            .allMatch(row -> String.join(",", row.cells).matches("-?\\d+(,\\d+([eE][-+]?\\d+)?)?"));
  }

  /** Settles, or refuses, the layouts that only a header would tell apart. */
  private TableLayout withoutHeader(List<Row> sample, int start) {
    List<Row> rows = sample.subList(start, sample.size());
    if (mayHaveDecimalCommas(separator, width, rows)) {
      if (rows.stream().anyMatch(row -> row.cell(0).equals("-0") || row.cell(1).matches("0\\d+"))) {
        return ofNumbers(NONE, sample.stream().map(Row::unsplit).toList());
      }
      throw new ArgandException(
          "line %d: '%s' may be two columns or a decimal comma; add a header that names two columns, or write a decimal point"
              .formatted(firstLine, String.join(",", rows.getFirst().cells)));
    }
    List<String> first = rows.getFirst().cells;
    int indexed = first.getFirst().isEmpty() ? 1 : 0;
    List<String> counting = IntStream.range(0, width - indexed).mapToObj(String::valueOf).toList();
    if (width > 1 && rows.size() > 1 && first.subList(indexed, first.size()).equals(counting)) {
      if (indexed == 1) {
        return new TableLayout(separator, rows.get(1).line, width, first, numeric);
      }
      if (rows.stream().skip(1).noneMatch(row -> row.cell(width - 1).matches("-?\\d+"))) {
        throw new ArgandException(
            "line %d counts from 0, so it may be data or pandas' numbering of the columns; put names in a header"
                .formatted(firstLine));
      }
    }
    return this;
  }

  /** A table of names alone has a header if its first row never comes again. */
  private static TableLayout ofText(char separator, List<Row> sample) {
    Row first = sample.getFirst();
    boolean hasHeader =
        sample.size() > 1
            && sample.stream()
                .skip(1)
                .noneMatch(row -> row.cells.getLast().equals(first.cells.getLast()));
    return new TableLayout(
        separator,
        sample.get(hasHeader ? 1 : 0).line,
        first.cells.size(),
        hasHeader ? first.cells : List.of(),
        new BitSet());
  }
}
