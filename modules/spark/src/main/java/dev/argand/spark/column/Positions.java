package dev.argand.spark.column;

import dev.argand.core.ArgandException;
import java.io.Serializable;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Reads which recording a row is a piece of, and where it starts. Without names there is one. */
public record Positions(Columns columns, ColumnPath starts, @Nullable ColumnPath names)
    implements Serializable {

  /** Finds and checks the two columns. */
  public static Positions of(StructType schema, Columns columns) {
    return new Positions(
        columns,
        find(schema, columns.position(), false),
        columns.recording().isEmpty() ? null : find(schema, columns.recording(), true));
  }

  private static ColumnPath find(StructType schema, String name, boolean mayBeText) {
    ColumnPath path = ColumnPath.of(schema, name);
    DataType type = path.type();
    if (!(type instanceof IntegralType || (mayBeText && type instanceof StringType))) {
      throw new ArgandException(
          "column '%s' has the type %s, but must hold whole numbers%s"
              .formatted(name, type.simpleString(), mayBeText ? " or names" : ""));
    }
    return path;
  }

  /** The name of a row's recording. */
  public String recording(Row row) {
    return names == null ? "" : cell(row, names, columns.recording()).toString();
  }

  /** The number of a row's first instant. */
  public long position(Row row) {
    return ((Number) cell(row, starts, columns.position())).longValue();
  }

  private static Object cell(Row row, ColumnPath path, String name) {
    Object cell = path.in(row);
    if (cell == null) {
      throw new ArgandException("column '" + name + "' has a null");
    }
    return cell;
  }

  /** A fault in a recording, with its column and name. */
  public ArgandException fault(String recording, String what) {
    return new ArgandException(
        "column '%s': %s %s"
            .formatted(
                columns.position(),
                names == null ? "the recording" : "recording '" + recording + "'",
                what));
  }
}
