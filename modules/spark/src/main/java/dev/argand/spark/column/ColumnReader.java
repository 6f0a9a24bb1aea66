package dev.argand.spark.column;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Plane;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.graph.Node;
import dev.argand.nn.internal.Bundle;
import dev.argand.nn.internal.Interpretation;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;
import scala.collection.Seq;

/**
 * Reads the cells of one column. A real cell is a number, a vector, or arrays of numbers, flat or
 * nested; a complex one is a struct of two such, {@code re} and {@code im}.
 */
public final class ColumnReader implements Serializable {
  static final String RE = "re";
  static final String IM = "im";
  private static final long serialVersionUID = 1L;

  private final String name;
  private final ColumnPath path;
  private final Precision precision;
  private final int[] declared;
  private final boolean labels;
  private final boolean pieces;
  private final Domain domain;
  private final Domain declaredDomain;
  private final int realField;
  private final int depth;
  private final boolean text;

  /**
   * Checks the column's type.
   *
   * @param value what the model declares for one sample
   * @param labels whether the cells are class labels
   * @param pieces whether they are pieces of a recording
   */
  ColumnReader(
      StructType schema,
      String name,
      Node value,
      boolean labels,
      boolean pieces,
      Precision precision) {
    this.name = name;
    this.precision = precision;
    this.declared = value.shape().toArray();
    this.declaredDomain = value.domain();
    this.labels = labels;
    this.pieces = pieces;
    try {
      path = ColumnPath.of(schema, name);
    } catch (ArgandException missing) {
      throw new ArgandException(missing.getMessage() + "; " + expected(value.shape()), missing);
    }
    DataType whole = path.type();
    DataType type = whole;
    boolean complex = whole instanceof StructType pair && isPair(pair);
    domain = complex ? Domain.COMPLEX : Domain.REAL;
    realField = complex ? ((StructType) whole).fieldIndex(RE) : 0;
    if (complex) {
      type = ((StructType) whole).fields()[0].dataType();
    }
    depth = depth(type);
    text = leaf(type) instanceof StringType;
    if (complex && value.domain() == Domain.REAL) {
      throw fault("is complex, but the model has real values there", value.shape());
    }
    if (!(text ? labels : isNumeric(type)) || depth > declared.length) {
      String forms =
          value.domain() == Domain.COMPLEX
              ? "a struct<re, im> of numbers or arrays of numbers"
              : labels
                  ? "numbers or names, or arrays of them"
                  : "a number, a vector or arrays of numbers";
      throw fault("has the type " + whole.simpleString() + ", but must be " + forms, value.shape());
    }
  }

  private static boolean isPair(StructType type) {
    return type.size() == 2
        && List.of(type.fieldNames()).containsAll(List.of(RE, IM))
        && isNumeric(type.fields()[0].dataType())
        && isNumeric(type.fields()[1].dataType())
        && depth(type.fields()[0].dataType()) == depth(type.fields()[1].dataType());
  }

  private static boolean isNumeric(DataType type) {
    return leaf(type) instanceof NumericType || leaf(type).equals(SQLDataTypes.VectorType());
  }

  private static DataType leaf(DataType type) {
    return type instanceof ArrayType array ? leaf(array.elementType()) : type;
  }

  private static int depth(DataType type) {
    return type instanceof ArrayType array
        ? 1 + depth(array.elementType())
        : type.equals(SQLDataTypes.VectorType()) ? 1 : 0;
  }

  /** How deeply the arrays are nested: 0 for a number. */
  int depth() {
    return depth;
  }

  /** Whether the cells are names. */
  public boolean isText() {
    return text;
  }

  /** Whether the cells are Spark's vectors. */
  boolean isVector() {
    return path.type().equals(SQLDataTypes.VectorType());
  }

  /** Whether, in a recording, each cell is a single instant. */
  boolean isInstant() {
    return depth == 0 || (depth == 1 && declared[0] > 1);
  }

  /** A model's input. A flat sample has the declared size, and a nested one any spatial size. */
  public PackedArray input(Row row) {
    Shape wanted = Shape.of(declared);
    PackedArray cell = read(row, wanted);
    Shape found = cell.shape();
    if (cell.numbers() > 0 && depth > 1) {
      // A column is an array of samples. This count of them cannot be taken for the channels.
      Shape column = found.prepend(declared[0] + 1);
      wanted = Interpretation.of(column, wanted).map(read -> read.batch().from(1)).orElse(wanted);
    } else if (cell.numbers() > 0 && pieces) {
      wanted = wanted.with(1, isInstant() ? 1 : found.size());
    }
    return fitted(cell, wanted);
  }

  /** The target for an output of this shape; a label may have one channel instead. */
  public PackedArray target(Row row, Shape output) {
    PackedArray cell = read(row, output);
    return fitted(
        cell, labels && fits(cell.shape(), output.with(0, 1)) ? output.with(0, 1) : output);
  }

  private PackedArray fitted(PackedArray cell, Shape wanted) {
    if (!fits(cell.shape(), wanted)) {
      throw fault(
          depth > 1
              ? "has a row of shape " + cell.shape()
              : "has a row of " + cell.shape().size() + " value(s)",
          wanted);
    }
    return cell.reshape(wanted);
  }

  private static boolean fits(Shape found, Shape wanted) {
    return found.rank() <= 1
        ? found.size() == wanted.size()
        : found.equals(wanted) || found.prepend(1).equals(wanted);
  }

  private PackedArray read(Row row, Shape wanted) {
    Object cell = path.in(row);
    Object real = cell instanceof Row pair ? pair.get(realField) : cell;
    int[] sizes = new int[depth];
    Object first = real;
    for (int axis = 0; axis < depth; axis++) {
      sizes[axis] =
          first instanceof Seq<?> items
              ? items.size()
              : first instanceof Vector vector ? vector.size() : 0;
      first = first instanceof Seq<?> items && !items.isEmpty() ? items.head() : null;
    }
    Shape shape = Shape.of(sizes);
    Cursor cursor = new Cursor(sizes, shape.prepend(domain.parts()).size(), wanted);
    cursor.walk(real, 0);
    if (cell instanceof Row pair) {
      cursor.at = 1;
      cursor.walk(pair.get(1 - realField), 0);
    }
    return new PackedArray(
        shape, domain, text ? cursor.names : (Serializable) cursor.numbers.array());
  }

  /** Copies one cell, entry by entry. */
  private final class Cursor {
    final int[] sizes;
    final Shape wanted;
    final Plane numbers;
    final String[] names;
    final int step = domain.parts();
    int at;

    Cursor(int[] sizes, int count, Shape wanted) {
      this.sizes = sizes;
      this.wanted = wanted;
      this.numbers = Plane.zeros(precision, text ? 0 : count);
      this.names = new String[text ? count : 0];
    }

    void walk(@Nullable Object value, int axis) {
      switch (value) {
        case Seq<?> items -> {
          checkLength(items.size(), axis);
          for (Iterator<?> each = items.iterator(); each.hasNext(); ) {
            Object item = each.next();
            if (item instanceof Number number) {
              put(number.doubleValue());
            } else {
              walk(item, axis + 1);
            }
          }
        }
        case Vector vector -> {
          checkLength(vector.size(), axis);
          Arrays.stream(vector.toArray()).forEach(this::put);
        }
        case Number number -> put(number.doubleValue());
        case String label -> names[at++] = label;
        case null, default -> throw fault("has a null", wanted);
      }
    }

    private void checkLength(int length, int axis) {
      if (length != sizes[axis]) {
        throw fault(
            "has a row whose arrays differ in length, " + sizes[axis] + " and " + length, wanted);
      }
    }

    private void put(double number) {
      numbers.set(at, number);
      if (!Double.isFinite(numbers.get(at))) {
        throw fault(
            "holds "
                + number
                + (Double.isFinite(number)
                    ? ", which is too large for single precision"
                    : ", which is not a finite number"),
            wanted);
      }
      at += step;
    }
  }

  private ArgandException fault(String what, Shape wanted) {
    return new ArgandException("column '" + name + "' " + what + "; " + expected(wanted));
  }

  private String expected(Shape shape) {
    String form =
        pieces
            ? "[" + shape.get(0) + ", instants]"
            : shape + ", or " + shape.size() + " value(s) in a flat array";
    return "the expected shape is "
        + form
        + (labels ? ", or one label in place of the first axis" : "");
  }

  /** What the model declares for it, under this name. */
  Bundle.Slot slot(String input) {
    return new Bundle.Slot(input, Shape.of(declared), declaredDomain);
  }

  /** Names this column in a fault that its data caused. */
  public ArgandException blame(ArgandException fault) {
    return fault.at(
        "column '" + name + "', for which the model declares the shape " + Shape.of(declared));
  }
}
