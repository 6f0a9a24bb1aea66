package dev.argand.job;

import dev.argand.core.ArgandException;
import dev.argand.core.IfExists;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.io.Contents;
import dev.argand.io.DataArray;
import dev.argand.io.DataFiles;
import dev.argand.job.output.Outputs;
import dev.argand.train.Callback;
import dev.argand.train.Epoch;
import dev.argand.train.Training;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A table with a row for each epoch. It is written whole each time, so a reader never meets half a
 * row, and a resumed run has the earlier epochs too.
 */
final class EpochLog implements Callback {
  private static final long NANOS_BETWEEN_WRITES = Duration.ofSeconds(1).toNanos();

  private final Path file;
  private final JobListener listener;
  private IfExists policy;
  private long due = System.nanoTime();

  EpochLog(Path file, IfExists policy, JobListener listener) {
    this.file = file;
    this.policy = policy;
    this.listener = listener;
  }

  /** An epoch's figures, under the names that the log and a job's result give them. */
  static Map<String, Double> figures(Epoch epoch) {
    Map<String, Double> figures = new LinkedHashMap<>(Map.of("loss", epoch.loss()));
    epoch.validationLoss().ifPresent(loss -> figures.put("validation_loss", loss));
    epoch.metrics().forEach((name, figure) -> figures.put("validation_" + name, figure));
    return figures;
  }

  @Override
  public void afterEpoch(Training training, Epoch epoch) {
    if (System.nanoTime() - due >= 0) {
      write(training.history());
    }
  }

  /** A log that cannot be written does not end the run. */
  void write(List<Epoch> history) {
    if (history.isEmpty()) {
      return;
    }
    try {
      DataFiles.write(file, table(history), policy)
          .forEach(backup -> listener.warn(Outputs.kept(backup)));
      policy = IfExists.OVERWRITE;
    } catch (ArgandException fault) {
      listener.warn("The log was not written: " + fault.getMessage());
    }
    due = System.nanoTime() + NANOS_BETWEEN_WRITES;
  }

  private static Contents table(List<Epoch> history) {
    List<Map<String, Double>> rows = history.stream().map(EpochLog::row).toList();
    List<String> columns = rows.stream().flatMap(row -> row.keySet().stream()).distinct().toList();
    int width = columns.size();
    Tensor values =
        Tensor.generateReal(
            Shape.of(rows.size(), width),
            at -> rows.get(at / width).getOrDefault(columns.get(at % width), Double.NaN));
    return Contents.table(DataArray.of(values), columns, List.of());
  }

  private static Map<String, Double> row(Epoch epoch) {
    Map<String, Double> row = new LinkedHashMap<>(Map.of("epoch", (double) epoch.number()));
    row.putAll(figures(epoch));
    return row;
  }
}
