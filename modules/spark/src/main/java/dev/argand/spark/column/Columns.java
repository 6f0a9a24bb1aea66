package dev.argand.spark.column;

import com.google.common.collect.Maps;
import dev.argand.core.ArgandException;
import dev.argand.core.Precision;
import dev.argand.nn.Network;
import java.io.Serializable;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.types.StructType;

/** The names of a stage's columns. All but {@code features} are empty if not used. */
public record Columns(
    String features, String prediction, String logits, String position, String recording)
    implements Serializable {
  /** Checks that the columns of a recording go together. */
  public Columns {
    if (position.isEmpty() && !recording.isEmpty()) {
      throw new ArgandException("a column that names recordings needs a column of positions too");
    }
  }

  /** Whether the rows are pieces of recordings rather than samples. */
  public boolean isRecording() {
    return !position.isEmpty();
  }

  /** The reader of the inputs. */
  public InputColumns inputs(StructType schema, Network network, Precision precision) {
    return inputs(schema, inputNames(schema, network), network, precision);
  }

  /** The same, from these columns. */
  public InputColumns inputs(
      StructType schema, Map<String, String> names, Network network, Precision precision) {
    if (isRecording()) {
      if (!network.inputBundle().mapsSignalsTo(network.outputBundle())) {
        throw new ArgandException(
            "column '%s': a recording needs a model from one spatial axis to one, not from %s to %s"
                .formatted(
                    position, network.model().input().shape(), network.trace().output().shape()));
      }
      Positions.of(schema, this);
    }
    Map<String, ColumnReader> readers = new LinkedHashMap<>();

    network
        .trace()
        .inputs()
        .forEach((name, input) ->
            readers.put(
                name,
                new ColumnReader(
                    schema,
                    Objects.requireNonNull(names.get(name)),
                    input,
                    false,
                    isRecording() && input.shape().rank() > 1,
                    precision)));
    return new InputColumns(network.inputBundle(), readers);
  }

  /** The column of each input. */
  public Map<String, String> inputNames(StructType schema, Network network) {
    return named(schema, features, network.inputBundle().names());
  }

  /** The column of each target. */
  public static Map<String, String> targetNames(StructType schema, String label, Network network) {
    return named(schema, label, network.targetNames());
  }

  /**
   * One value is the column itself. Several are its fields or, if there is no such column, columns
   * of their own names.
   */
  private static Map<String, String> named(StructType schema, String column, List<String> names) {
    boolean isStruct = Arrays.stream(schema.fieldNames()).anyMatch(column::equalsIgnoreCase);
    return Maps.toMap(
        names, name -> names.size() == 1 ? column : isStruct ? column + ".`" + name + "`" : name);
  }

  /** The columns for one of several outputs: {@code prediction_NAME} and {@code logits_NAME}. */
  Columns of(String output) {
    UnaryOperator<String> own = column -> column.isEmpty() ? "" : column + "_" + output;
    return new Columns(features, own.apply(prediction), own.apply(logits), position, recording);
  }

  /** The reader of each output's targets or class labels, from {@link #targetNames}. */
  public static Map<String, ColumnReader> targets(
      StructType schema, Map<String, String> columns, Network network, Precision precision) {
    Map<String, ColumnReader> readers = new LinkedHashMap<>();
    columns.forEach((name, column) ->
        readers.put(
            name,
            new ColumnReader(
                schema,
                column,
                Objects.requireNonNull(network.trace().outputs().get(name)),
                network.logits(name).classifies(),
                false,
                precision)));
    return readers;
  }
}
