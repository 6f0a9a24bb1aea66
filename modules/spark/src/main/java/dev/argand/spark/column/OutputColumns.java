package dev.argand.spark.column;

import dev.argand.core.Precision;
import dev.argand.core.Tensor;
import dev.argand.nn.Network;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/** Appends each of a network's outputs to rows, in columns of its own. */
public final class OutputColumns implements Serializable {
  private static final long serialVersionUID = 1L;

  private final LinkedHashMap<String, ColumnWriter> writers = new LinkedHashMap<>();

  /**
   * Settles the new columns' types.
   *
   * @param vectors whether flat logits, and the flat real outputs for a vector, are Spark's vectors
   */
  public OutputColumns(
      Network network, Columns columns, StructType given, Precision precision, boolean vectors) {
    ColumnReader lead = columns.inputs(given, network, precision).lead();
    for (String name : network.model().outputNames()) {
      Columns own = network.outputBundle().isSingle() ? columns : columns.of(name);
      writers.put(
          name,
          new ColumnWriter(
              network.withOutputs(name),
              own,
              lead,
              writers.isEmpty() ? given : schema(),
              precision,
              vectors));
    }
  }

  /** The given columns, followed by the new ones. */
  public StructType schema() {
    return writers.lastEntry().getValue().schema();
  }

  /** Each row with its sample of the outputs, which are one packed batch. */
  public List<Row> append(List<Row> rows, Tensor outputs, Network network) {
    List<Row> longer = rows;
    for (Map.Entry<String, Tensor> output :
        network.outputBundle().unpackBatch(outputs).entrySet()) {
      longer =
          Objects.requireNonNull(writers.get(output.getKey()))
              .append(longer, output.getValue(), network.logits(output.getKey()));
    }
    return longer;
  }
}
