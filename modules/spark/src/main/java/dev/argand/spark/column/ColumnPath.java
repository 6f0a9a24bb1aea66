package dev.argand.spark.column;

import dev.argand.core.ArgandException;
import dev.argand.core.internal.Suggestions;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Where a named column lies in a row. As elsewhere in Spark, a name ignores case unless the session
 * is case-sensitive, and {@code s.f} is a field of a struct. An exact name wins over both.
 */
public final class ColumnPath implements Serializable {
  private static final long serialVersionUID = 1L;

  private final int[] indices;
  private final StructField[] fields;

  private ColumnPath(int[] indices, StructField[] fields) {
    this.indices = indices;
    this.fields = fields;
  }

  /** Finds a column, or refuses its name. */
  public static ColumnPath of(StructType schema, String name) {
    List<String> parts = matches(schema, name).isEmpty() ? parts(name) : List.of(name);
    int[] indices = new int[parts.size()];
    StructField[] fields = new StructField[parts.size()];
    DataType outer = schema;
    for (int level = 0; level < indices.length; level++) {
      StructType struct = outer instanceof StructType inner ? inner : new StructType();
      List<Integer> found = matches(struct, parts.get(level));
      if (found.isEmpty()) {
        throw Suggestions.unknown("column", name, List.of(struct.fieldNames()));
      }
      if (found.size() > 1) {
        throw new ArgandException("there are two columns named '" + name + "'");
      }
      indices[level] = found.getFirst();
      fields[level] = struct.fields()[indices[level]];
      outer = fields[level].dataType();
    }
    return new ColumnPath(indices, fields);
  }

  private static List<String> parts(String name) {
    try {
      return CollectionConverters.asJava(UnresolvedAttribute.parseAttributeName(name));
    } catch (Exception thrown) { // Scala does not declare its checked exceptions.
      if (thrown instanceof AnalysisException) {
        return List.of(name);
      }
      throw thrown;
    }
  }

  private static List<Integer> matches(StructType struct, String name) {
    List<String> names = List.of(struct.fieldNames());
    boolean exactly = names.contains(name) || SQLConf.get().caseSensitiveAnalysis();
    return IntStream.range(0, names.size())
        .filter(at -> exactly ? names.get(at).equals(name) : names.get(at).equalsIgnoreCase(name))
        .boxed()
        .toList();
  }

  DataType type() {
    return fields[fields.length - 1].dataType();
  }

  /** The cell; null also if a struct around it is. */
  @Nullable Object in(Row row) {
    Object cell = row;
    for (int index : indices) {
      cell = cell instanceof Row struct ? struct.get(index) : null;
    }
    return cell;
  }

  /** The column for a query, whatever dots its names have. */
  public Column column() {
    return functions.col(
        Arrays.stream(fields).map(field -> quoted(field.name())).collect(Collectors.joining(".")));
  }

  private static String quoted(String name) {
    return "`" + name.replace("`", "``") + "`";
  }
}
