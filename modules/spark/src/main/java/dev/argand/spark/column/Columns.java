package dev.argand.spark.column;

import dev.argand.core.ArgandException;
import dev.argand.core.Precision;
import dev.argand.nn.Network;
import dev.argand.train.settings.Settings;
import java.io.Serializable;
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
  public ColumnReader inputs(StructType schema, Network network, Precision precision) {
    if (isRecording()) {
      if (network.model().input().spatialRank() != 1
          || network.trace().output().shape().rank() != 2) {
        throw new ArgandException(
            "column '%s': a recording needs a model from one spatial axis to one, not from %s to %s"
                .formatted(
                    position, network.model().input().shape(), network.trace().output().shape()));
      }
      Positions.of(schema, this);
    }
    return new ColumnReader(
        schema, features, network.trace().input(), false, isRecording(), precision);
  }

  /** The reader of the targets or class labels. */
  public ColumnReader targets(
      StructType schema, String label, Network network, Precision precision) {
    boolean classes = Settings.of(network).classifies();
    return new ColumnReader(schema, label, network.trace().output(), classes, false, precision);
  }
}
