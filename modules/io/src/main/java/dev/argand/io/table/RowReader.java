package dev.argand.io.table;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import dev.argand.core.ArgandException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/** A cursor over the rows of a text file that are not blank. It makes no string for a cell. */
final class RowReader extends CsvCallbackHandler<RowReader> implements Closeable {
  /** The most cells in a row. */
  static final int MAX_COLUMNS = 1 << 20;

  private static final int MAX_ROW_LENGTH = 1 << 25;

  /** A row past the limits. Unlike a misplaced quote, it is no sign of a wrong separator. */
  static final class RowTooLong extends ArgandException {
    private static final long serialVersionUID = 1L;

    RowTooLong(long line) {
      super(
          "line %d is over the limit of %d columns or %d characters; save the data as .npy"
              .formatted(line, MAX_COLUMNS, MAX_ROW_LENGTH));
    }
  }

  private final char separator;
  private final CsvReader<RowReader> reader;
  private final Iterator<RowReader> records;
  private char[] text = new char[256];
  private int[] ends = new int[16];
  private int count;
  private int width;
  private long line;
  private boolean isQuotedBlank;

  RowReader(Path file, char separator) throws IOException {
    this.separator = separator;
    reader =
        CsvReader.builder()
            .fieldSeparator(separator)
            .detectBomHeader(true)
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .build(this, file);
    records = reader.iterator();
  }

  /** Moves to the next row; false at the end. */
  boolean next() {
    try {
      while (records.hasNext()) {
        if (records.next().width > 0) {
          return true;
        }
      }
      return false;
    } catch (CsvParseException e) {
      throw e.getCause() instanceof ArgandException fault
          ? fault
          : new ArgandException("line " + line + " has a misplaced quote, or is too long", e);
    }
  }

  long line() {
    return line;
  }

  /** The number of cells up to the last that is not blank. */
  int width() {
    return width;
  }

  /** Whether the separator occurs in the row. */
  boolean isSplit() {
    return count > 1;
  }

  boolean isComment() {
    return ends[1] > 0 && text[0] == '#' && (ends[1] == 1 || text[1] == ' ');
  }

  boolean parse(int column, Cell cell) {
    return column < width && cell.parse(text, ends[column], ends[column + 1] - ends[column]);
  }

  String cell(int column) {
    return column < width ? new String(text, ends[column], ends[column + 1] - ends[column]) : "";
  }

  List<String> cells() {
    return IntStream.range(0, width).mapToObj(this::cell).toList();
  }

  @Override
  protected void beginRecord(long startingLine) {
    line = startingLine;
    count = 0;
    width = 0;
    isQuotedBlank = false;
  }

  @Override
  protected void addField(char[] source, int from, int length, boolean quoted) {
    for (; length > 0 && Cell.isSpace(source[from]); length--) {
      from++;
    }
    while (length > 0 && Cell.isSpace(source[from + length - 1])) {
      length--;
    }
    if (length == 0 && separator == ' ') {
      return;
    }
    int start = ends[count];
    if (count == MAX_COLUMNS || start + length > MAX_ROW_LENGTH) {
      throw new RowTooLong(line);
    }
    ends = count + 1 < ends.length ? ends : Arrays.copyOf(ends, 2 * ends.length);
    text = start + length <= text.length ? text : Arrays.copyOf(text, 2 * (start + length));
    System.arraycopy(source, from, text, start, length);
    ends[++count] = start + length;
    // pandas writes a missing value in a single column as "", which is no blank row.
    isQuotedBlank = quoted && count == 1 && length == 0;
    width = length > 0 ? count : width;
  }

  @Override
  protected RecordType getRecordType() {
    return RecordType.DATA;
  }

  @Override
  protected int getFieldCount() {
    return count;
  }

  @Override
  protected void setComment(char[] source, int from, int length) {}

  @Override
  protected void setEmpty() {}

  @Override
  protected RowReader buildRecord() {
    width = isQuotedBlank ? 1 : width;
    return this;
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
