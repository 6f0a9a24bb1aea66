package dev.argand.spark;

import dev.argand.core.ArgandException;
import java.io.Serializable;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;

/**
 * Reads which recording a row is a piece of, and where it starts. Without a column of recordings,
 * whose index is then −1, there is one.
 */
record Places(String positions, int positionIndex, String recordings, int recordingIndex)
    implements Serializable {
  static Places of(StructType schema, Columns columns) {
    int recording = columns.recording().isEmpty() ? -1 : index(schema, columns.recording(), true);
    return new Places(
        columns.position(),
        index(schema, columns.position(), false),
        columns.recording(),
        recording);
  }

  private static int index(StructType schema, String name, boolean mayBeText) {
    int index = ColumnReader.indexOf(schema, name);
    DataType type = schema.fields()[index].dataType();
    if (!(type instanceof IntegralType || (mayBeText && type instanceof StringType))) {
      throw new ArgandException(
          "column '%s' has the type %s, but must hold whole numbers%s"
              .formatted(name, type.simpleString(), mayBeText ? " or names" : ""));
    }
    return index;
  }

  String recording(Row row) {
    return recordingIndex < 0 ? "" : cell(row, recordingIndex, recordings).toString();
  }

  long position(Row row) {
    return ((Number) cell(row, positionIndex, positions)).longValue();
  }

  private static Object cell(Row row, int index, String name) {
    if (row.isNullAt(index)) {
      throw new ArgandException("column '" + name + "' has a null");
    }
    return row.get(index);
  }

  ArgandException fault(String recording, String what) {
    return new ArgandException(
        "column '%s': %s %s"
            .formatted(
                positions,
                recordingIndex < 0 ? "the recording" : "recording '" + recording + "'",
                what));
  }
}
