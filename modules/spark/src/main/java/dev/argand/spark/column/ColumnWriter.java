package dev.argand.spark.column;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Plane;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import dev.argand.nn.Network;
import dev.argand.nn.internal.Logits;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * Appends a network's only output to rows, in the form that the inputs had, and a classifier's
 * labels.
 */
final class ColumnWriter implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Domain domain;
  private final Precision precision;
  private final int depth;
  private final int labelDepth;
  private final boolean labelsHaveChannels;
  private final Serializable[] classes;
  private final boolean asVector;
  private final boolean writesValues;
  private final boolean writesLabels;
  private final StructType schema;

  /**
   * Settles the new columns' types.
   *
   * @param vectors whether flat logits, and the flat real outputs for a vector, are Spark's vectors
   */
  ColumnWriter(
      Network network,
      Columns columns,
      ColumnReader input,
      StructType given,
      Precision precision,
      boolean vectors) {
    Node output = network.trace().output();
    int rank = output.shape().rank();
    this.domain = output.domain();
    this.precision = precision;
    Tensor logits =
        Tensor.real(Shape.of(1, output.shape().get(0)), new float[output.shape().get(0)]);
    // Binary logits are each a decision of their own.
    labelsHaveChannels = network.logits().decide(logits).size() > 1;
    int spaceDepth;
    if (columns.isRecording()) {
      boolean instants =
          input.isInstant()
              && network.reach().getFirst().period() == 1
              && output.shape().get(1) == network.model().input().shape().get(1);
      spaceDepth = instants ? 0 : 1;
      depth = spaceDepth + (output.shape().get(0) == 1 && input.depth() < 2 ? 0 : 1);
    } else {
      spaceDepth = input.depth() > 1 ? rank - 1 : Math.min(1, rank - 1);
      depth = output.shape().equals(Shape.of(1)) ? 0 : input.depth() > 1 ? rank : 1;
    }
    labelDepth = labelsHaveChannels ? depth : spaceDepth;
    boolean classifies = network.logits().classifies();
    if (classifies && domain == Domain.COMPLEX) {
      throw new ArgandException("the outputs are complex, not logits; end with modulus or real");
    }
    classes = classifies ? classes(network) : new Serializable[0];
    boolean isFlatSample = depth == 1 && (!columns.isRecording() || spaceDepth == 0);
    asVector = vectors && isFlatSample && domain == Domain.REAL && (classifies || input.isVector());
    String valuesName = classifies ? columns.logits() : columns.prediction();
    writesValues = !valuesName.isEmpty();
    writesLabels = classifies && !columns.prediction().isEmpty();
    StructType longer = writesValues ? with(given, valuesName, valuesType()) : given;
    schema = writesLabels ? with(longer, columns.prediction(), labelsType()) : longer;
  }

  private DataType valuesType() {
    if (asVector) {
      return SQLDataTypes.VectorType();
    }
    boolean isDouble = depth == 0 || precision == Precision.DOUBLE;
    DataType real = nested(isDouble ? DataTypes.DoubleType : DataTypes.FloatType, depth);
    return domain == Domain.REAL
        ? real
        : new StructType().add(ColumnReader.RE, real, false).add(ColumnReader.IM, real, false);
  }

  private DataType labelsType() {
    return nested(
        classes[0] instanceof Double ? DataTypes.DoubleType : DataTypes.StringType, labelDepth);
  }

  /** Numbered classes are doubles, as Spark's evaluators want them. */
  private static Serializable[] classes(Network network) {
    List<String> names = network.classes();
    int first = !names.isEmpty() && names.getFirst().equals("1") ? 1 : 0;
    int count =
        names.isEmpty() ? Math.max(2, network.trace().output().shape().get(0)) : names.size();
    List<String> numbers =
        IntStream.range(first, first + count).mapToObj(Integer::toString).toList();
    return names.isEmpty() || names.equals(numbers)
        ? numbers.stream().map(Double::valueOf).toArray(Serializable[]::new)
        : names.toArray(Serializable[]::new);
  }

  private static DataType nested(DataType type, int depth) {
    return depth == 0 ? type : DataTypes.createArrayType(nested(type, depth - 1), false);
  }

  private static StructType with(StructType schema, String name, DataType type) {
    if (Arrays.stream(schema.fieldNames()).anyMatch(name::equalsIgnoreCase)) {
      throw new ArgandException(
          "there is already a column '" + name + "'; give the output another name");
    }
    return schema.add(name, type, false);
  }

  /** The given columns, followed by the new ones. */
  StructType schema() {
    return schema;
  }

  /** Each row with its sample of the outputs, which are [rows, channels, *space]. */
  List<Row> append(List<Row> rows, Tensor outputs, Logits logits) {
    Shape sample = outputs.shape().from(1);
    Tensor decided = writesLabels ? logits.decide(outputs) : outputs;
    Shape labelShape = labelsHaveChannels ? sample : sample.from(1);
    Cell real = (from, count) -> numbers(outputs, 0, from, count);
    Cell imaginary = (from, count) -> numbers(outputs, 1, from, count);
    Cell labels =
        (from, count) ->
            labelDepth == 0
                ? classes[(int) decided.re(from)]
                : IntStream.range(from, from + count)
                    .mapToObj(at -> classes[(int) decided.re(at)])
                    .toArray();
    List<Row> longer = new ArrayList<>();
    for (Row row : rows) {
      int first = longer.size() * sample.size();
      Object[] cells = new Object[schema.size()];
      for (int at = 0; at < row.size(); at++) {
        cells[at] = row.get(at);
      }
      if (writesValues) {
        Object value = nest(real, first, sample, depth);
        cells[row.size()] =
            domain == Domain.REAL
                ? value
                : RowFactory.create(value, nest(imaginary, first, sample, depth));
      }
      if (writesLabels) {
        cells[cells.length - 1] =
            nest(labels, longer.size() * labelShape.size(), labelShape, labelDepth);
      }
      longer.add(RowFactory.create(cells));
    }
    return longer;
  }

  /** Makes an innermost array, or a single value. */
  private interface Cell {
    Object of(int from, int count);
  }

  private Object numbers(Tensor outputs, int part, int from, int count) {
    Plane plane = Plane.zeros(asVector ? Precision.DOUBLE : precision, count);
    outputs.read(part, from, count, plane, 0, 1);
    if (asVector) {
      return Vectors.dense((double[]) plane.array());
    }
    return depth == 0 ? (Object) plane.get(0) : plane.array();
  }

  private static Object nest(Cell cell, int first, Shape shape, int depth) {
    if (depth <= 1) {
      return cell.of(first, shape.size());
    }
    Shape inner = shape.from(1);
    return IntStream.range(0, shape.get(0))
        .mapToObj(at -> nest(cell, first + at * inner.size(), inner, depth - 1))
        .toArray();
  }
}
