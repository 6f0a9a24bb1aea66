package dev.argand.spark;

import dev.argand.core.Precision;
import dev.argand.core.Tensor;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.nn.RunSettings;
import dev.argand.store.ModelFiles;
import dev.argand.train.Trainer;
import dev.argand.train.Training;
import dev.argand.train.data.Examples;
import dev.argand.train.optim.Objective;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The figures of docs/spark.md; modules/spark/bench runs it. */
final class Benchmark {
  private static final int[] ROWS = {2, 128, 1024};
  private static final int MOST = ROWS[ROWS.length - 1];

  private final Network network =
      Network.of(
          ModelFiles.read(Fixtures.ROOT.resolve("tools/bench/models/workloads/conv1d-iq.yaml"))
              .withTrain(Map.of("epochs", 1000)));
  private final double[] weights =
      Arrays.stream(Fixtures.complex(2, (int) network.parameterCount()).realPart().toDoubles())
          .map(each -> each / 10)
          .toArray();
  private final Tensor samples = Fixtures.complex(1, MOST, 1, 1024).to(Precision.SINGLE);

  public static void main(String[] arguments) throws IOException {
    int executors = Integer.parseInt(arguments[0]);
    if (executors == 0) {
      new Benchmark().local(1);
      new Benchmark().local(2);
    } else {
      new Benchmark().cluster(executors);
    }
  }

  private void local(int threads) {
    System.out.println("local, " + threads + " thread(s)");
    RunSettings run = RunSettings.defaults().withThreads(threads);
    Trainer trainer = Trainer.of(network, run);
    for (int rows : ROWS) {
      Tensor some = samples.slice(0, 0, rows);
      gradient(rows, trainer.objective(Examples.of(some, some)));
    }
    epoch(trainer.start(Examples.of(samples, samples)));
    Predictor predictor = network.predictor(run);
    time("scoring", 3, () -> predictor.predict(samples));
  }

  private void cluster(int executors) throws IOException {
    System.out.println(executors + " executor(s)");
    try (SparkSession spark =
        TwoExecutors.settings()
            .master("local-cluster[" + executors + ",1,2048]")
            .config("spark.cores.max", executors)
            .getOrCreate()) {
      Dataset<Row> table =
          Tables.samples(spark, samples, samples, 1).repartition(executors).localCheckpoint();
      ArgandEstimator estimator = new ArgandEstimator().setShards(executors);
      Trainer trainer = Trainer.of(network);
      for (int rows : ROWS) {
        long start = System.nanoTime();
        try (SparkCluster cluster = estimator.cluster(network, table.where("at < " + rows))) {
          Objective objective = trainer.objective(cluster);
          System.out.printf(
              "  dealing %d rows: %.0f ms%n", rows, (System.nanoTime() - start) / 1e6);
          gradient(rows, objective);
          if (rows == MOST) {
            epoch(trainer.start(cluster, 100));
          }
        }
      }
      Dataset<Row> scored = ArgandModel.of(network).transform(table.select("features"));
      time("scoring", 3, () -> scored.write().format("noop").mode("append").save());
    }
  }

  private void gradient(int rows, Objective objective) {
    time(
        "gradient of " + rows + " rows",
        Math.clamp(2 * MOST / rows, 3, 101),
        () -> objective.slope(weights));
  }

  private static void epoch(Training training) {
    time(
        "epoch of Adam",
        3,
        () -> {
          for (int done = training.history().size(); training.history().size() == done; ) {
            training.step();
          }
        });
  }

  /** The median of so many runs, after as many to warm up. */
  private static void time(String what, int runs, Runnable job) {
    double[] millis = new double[runs];
    for (int run = 0; run < 2 * runs; run++) {
      long start = System.nanoTime();
      job.run();
      millis[run % runs] = (System.nanoTime() - start) / 1e6;
    }
    Arrays.sort(millis);
    System.out.printf("  %s: %.1f ms%n", what, millis[runs / 2]);
  }
}
