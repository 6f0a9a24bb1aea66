package dev.argand.spark;

import static dev.argand.spark.Fixtures.EXACT;
import static dev.argand.spark.Fixtures.ROOT;
import static dev.argand.spark.Fixtures.assertClose;
import static dev.argand.spark.Fixtures.complex;
import static dev.argand.spark.Fixtures.model;
import static dev.argand.spark.Fixtures.network;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.collect.Maps;
import dev.argand.core.ArgandException;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.nn.Network;
import dev.argand.store.ModelFiles;
import dev.argand.train.Callback;
import dev.argand.train.Epoch;
import dev.argand.train.Evaluator;
import dev.argand.train.Trainer;
import dev.argand.train.Training;
import dev.argand.train.data.Data;
import dev.argand.train.data.Examples;
import dev.argand.train.optim.Objective;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrainingIT extends TwoExecutors {
  private static final String PAIR = "shape: [2], type: complex";
  private static final String HIDDEN = "dense: 3, softsign, dense: 2";

  private void assertSameObjective(
      Network network,
      ArgandEstimator estimator,
      Dataset<Row> table,
      Examples examples,
      boolean curvature) {
    Trainer trainer = Trainer.of(network, EXACT);
    Objective local = trainer.objective(examples);
    double[] weights = complex(3, (int) network.parameterCount()).realPart().toDoubles();
    try (SparkCluster cluster = exact(estimator).cluster(network, table)) {
      Objective remote = trainer.objective(cluster);
      Objective.Slope slope = remote.slope(weights);
      assertThat(slope.loss()).isCloseTo(local.loss(weights), within(1e-11));
      assertThat(slope.gradient()).containsExactly(local.slope(weights).gradient(), within(1e-11));
      if (curvature) {
        assertThat(flat(remote.curvature(weights, 1, 2048)))
            .containsExactly(flat(local.curvature(weights, 1, 2048)), within(1e-11));
      }
    }
  }

  @Test
  void severalInputsAndOutputsHaveAColumnEach() {
    Network network =
        Network.of(
            ModelFiles.parse(
                """
                inputs: {signal: {shape: [2], type: complex}, level: {shape: [1], type: real}}
                layers: [{dense: 2, as: mixed}, {compute: z * level, as: wave}, modulus, {dense: 2, as: kind}]
                outputs: [wave, kind]
                train: {loss: {wave: mse, kind: {cross-entropy: 0.1}}, optimizer: lbfgs, epochs: 2}
                """));
    Tensor x = complex(1, 20, 2);
    Tensor y = complex(2, 20, 2);
    Dataset<Row> table =
        Tables.samples(spark, x, y, 1)
            .selectExpr(
                "at",
                "features AS signal",
                "at / 8 AS level",
                "named_struct('wave', label, 'kind', IF(at % 2 = 0, 'even', 'odd')) AS label");
    Map<String, Tensor> inputs =
        Map.of("signal", x, "level", Tensor.generateReal(Shape.of(20), at -> at / 8.0));
    Data kinds =
        Data.names(IntStream.range(0, 20).mapToObj(at -> at % 2 == 0 ? "even" : "odd").toList());
    Examples examples =
        Examples.named(
            Maps.transformValues(inputs, Data::array),
            Map.of("wave", Data.array(y), "kind", kinds));
    assertSameObjective(network, new ArgandEstimator().setShards(2), table, examples, false);

    ArgandModel trained =
        exact(new ArgandEstimator()).setModel(network.model().toString()).fit(table);
    Dataset<Row> scored = trained.transform(table);
    assertClose(
        Tables.joined(scored, "prediction_wave", 1),
        trained.network().withOutputs("wave").predictor(EXACT).predict(inputs).get("wave"),
        1e-11);
    assertThat(scored.orderBy("at").select("prediction_kind").collectAsList())
        .extracting(row -> row.getString(0))
        .isEqualTo(trained.network().withOutputs("kind").predictor(EXACT).classify(inputs));
  }

  @Test
  void aColumnConditionsARecording() {
    Network network =
        Network.of(
            ModelFiles.parse(
                """
                inputs: {signal: {shape: [1, 16], type: complex}, level: {shape: [1], type: real}}
                layers: [{conv: {channels: 1, kernel: 3}}, {compute: z * level}]
                """));
    Tensor x = complex(1, 1, 700);
    Tensor y = complex(2, 1, 700);
    Dataset<Row> rows = Tables.pieces(spark, x, y, 1, 50);
    Dataset<Row> table = rows.selectExpr("at", "features AS signal", "1.5D AS level", "label");
    Map<String, Tensor> inputs = Map.of("signal", x, "level", Tensor.real(Shape.of(1), 1.5));
    assertSameObjective(
        network,
        new ArgandEstimator().setPositionCol("at").setShards(2),
        table,
        Examples.of(inputs, y),
        false);

    ArgandModel stage = exact(ArgandModel.of(network)).setPositionCol("at");
    assertClose(
        Tables.joined(stage.transform(table), "prediction", 1),
        network.predictor(EXACT).predict(inputs).get("y"),
        1e-11);
    assertThatThrownBy(() ->
            stage.transform(rows.selectExpr("at", "features AS signal", "at AS level")).count())
        .hasMessageContaining("holds for a whole recording");
  }

  private static double[] flat(double[][] matrix) {
    return Arrays.stream(matrix).flatMapToDouble(Arrays::stream).toArray();
  }

  /** Eighteen shards make a tree of two levels, and some of them are empty. */
  @ParameterizedTest
  @CsvSource({"2, 101", "18, 13"})
  void theGradientAndTheNormalEquationsAreTheLocalOnes(int shards, int rows) {
    Tensor x = complex(1, rows, 2);
    Tensor y = complex(2, rows, 2);
    assertSameObjective(
        network(PAIR, HIDDEN, "loss: nmse, standardize: true"),
        new ArgandEstimator().setShards(shards),
        Tables.samples(spark, x, y, 1),
        Examples.of(x, y),
        true);
  }

  @ParameterizedTest
  @CsvSource({"false, standardize: true", "true, loss: nmse", "false, segment: 300"})
  void soIsTheGradientOfARecording(boolean periodic, String train) {
    Network network =
        network(
            "shape: [2, 16], type: complex, periodic: " + periodic,
            "conv: {channels: 2, kernel: 4}, softsign, conv: {channels: 1, kernel: 3}",
            train);
    Tensor x = complex(1, 2, 1111);
    Tensor y = complex(2, 1, 1111);
    assertSameObjective(
        network,
        new ArgandEstimator().setPositionCol("at"),
        Tables.pieces(spark, x, y, 2, 70),
        Examples.of(x, y),
        false);
  }

  @Test
  void theAmplifierEndsWithinAFifthOfADecibelOfItsLocalResult() throws IOException {
    Path data = ROOT.resolve("../shared/data/amplifier/DPA_200MHz");
    assumeTrue(Files.isDirectory(data), "the measured amplifier data are absent");
    Path file = ROOT.resolve("tools/examples/amplifier.yaml");
    Tensor x = signal(data.resolve("train_input.csv"));
    Tensor y = signal(data.resolve("train_output.csv"));
    Network local = Trainer.of(Network.of(ModelFiles.read(file))).fit(x, y);
    Network remote =
        new ArgandEstimator()
            .setModel(file)
            .setPositionCol("at")
            .fit(Tables.pieces(spark, x, y, 1, 1000))
            .network();
    Examples test =
        Examples.of(
            signal(data.resolve("test_input.csv")), signal(data.resolve("test_output.csv")));
    double wanted = Evaluator.of(local).inSegmentsOf(2560).evaluate(test).nmseDb();
    double found = Evaluator.of(remote).inSegmentsOf(2560).evaluate(test).nmseDb();
    System.out.printf(
        "The amplifier's test NMSE is %.3f dB locally and %.3f dB on Spark.%n", wanted, found);
    assertThat(found).isLessThan(-35).isCloseTo(wanted, within(0.2));
  }

  private static Tensor signal(Path table) throws IOException {
    double[] pairs =
        Files.readAllLines(table).stream()
            .skip(1)
            .flatMap(line -> Stream.of(line.split(",")))
            .mapToDouble(Double::parseDouble)
            .toArray();
    return Tensor.interleaved(Shape.of(1, pairs.length / 2), pairs);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          dense: 3, batch-norm, dropout: 0.2, dense: 2 | batch: 8, epochs: 2, validation: 0.2
          dense: 3, softsign, dense: 2                 | optimizer: levenberg-marquardt, epochs: 4
          """)
  void killingAnExecutorChangesNoBit(String layers, String train) throws InterruptedException {
    ArgandEstimator estimator =
        new ArgandEstimator().setModel(model(PAIR, layers, train)).setShards(4).setStepsPerRound(3);
    Dataset<Row> table = Tables.samples(spark, complex(1, 200, 2), complex(2, 200, 2), 1);
    Network calm = estimator.fit(table).network();

    assertThat(executors()).hasSize(2);
    ProcessHandle victim = executors().getFirst();
    AtomicBoolean armed = new AtomicBoolean();
    SparkListener killer =
        new SparkListener() {
          @Override
          public void onTaskStart(SparkListenerTaskStart start) {
            if (armed.get()) {
              victim.destroyForcibly();
            }
          }
        };
    AtomicBoolean diedInTheRun = new AtomicBoolean();
    spark.sparkContext().addSparkListener(killer);
    Network shaken =
        estimator
            .fit(
                table,
                new Callback() {
                  @Override
                  public void afterStep(Training training) {
                    armed.set(true);
                    if (!training.isDone() && !victim.isAlive()) {
                      diedInTheRun.set(true);
                    }
                  }
                })
            .network();
    spark.sparkContext().removeSparkListener(killer);

    assertThat(diedInTheRun).isTrue();
    assertThat(shaken.weights()).isEqualTo(calm.weights());
    // Its worker starts another. The driver counts as one.
    for (int wait = 0;
        wait < 6000 && spark.sparkContext().getExecutorMemoryStatus().size() < 3;
        wait++) {
      Thread.sleep(100);
    }
  }

  @Test
  void theOrderAndThePartitionsOfTheRowsChangeNoBit() {
    ArgandEstimator estimator =
        exact(new ArgandEstimator())
            .setModel(model(PAIR, HIDDEN, "batch: 4, epochs: 2, validation: 0.2"))
            .setShards(2);
    Dataset<Row> table = Tables.samples(spark, complex(1, 40, 2), complex(2, 40, 2), 1);
    Dataset<Row> twice = table.union(table);
    assertThat(estimator.fit(twice.repartition(3)).network().weights())
        .isEqualTo(estimator.fit(twice).network().weights());
  }

  @Test
  void theSameSamplesAreHeldOutOnAnyNumberOfShards() {
    Dataset<Row> table = Tables.samples(spark, complex(1, 40, 2), complex(2, 40, 2), 1);
    List<Double> losses = new ArrayList<>();
    for (int shards : new int[] {1, 3}) {
      exact(new ArgandEstimator())
          .setModel(model(PAIR, HIDDEN, "optimizer: lbfgs, epochs: 1, validation: 0.25"))
          .setShards(shards)
          .fit(
              table,
              new Callback() {
                @Override
                public void afterEpoch(Training training, Epoch epoch) {
                  assertThat(training.description()).startsWith("30 ");
                  losses.add(epoch.validationLoss().orElseThrow());
                }
              });
    }
    assertThat(losses.get(1)).isCloseTo(losses.get(0), within(1e-11));
  }

  /** Each row of 70 instants has the targets of the outputs there. */
  @ParameterizedTest
  @CsvSource({"'stride: 2', 2", "'stride: 3', 3", "'padding: none', 1"})
  void aRecordingWithFewerOutputsThanInstantsHasTheLocalGradient(String option, int stride) {
    Network network =
        network(
            "shape: [1, 18], type: complex",
            "conv: {channels: 1, kernel: 5, " + option + "}, softsign",
            "validation: 0.3");
    Tensor x = complex(1, 1, 1111);
    Tensor y = complex(2, 1, (int) network.outputLength(1111));
    assertSameObjective(
        network,
        new ArgandEstimator().setPositionCol("at"),
        Tables.pieces(spark, x, y, 1, 70, stride),
        Examples.of(x, y),
        false);
  }

  @Test
  void aLateTargetIsRefused() {
    Tensor x = complex(1, 1, 2300);
    Dataset<Row> table = Tables.pieces(spark, x.slice(1, 300, 2300), x.slice(1, 0, 2000), 1, 500);
    ArgandEstimator estimator =
        exact(new ArgandEstimator())
            .setModel(
                model(
                    "shape: [1, 16], type: complex", "conv: {channels: 1, kernel: 3}", "epochs: 0"))
            .setPositionCol("at");
    assertThatThrownBy(() -> estimator.fit(table))
        .hasMessageContainingAll("by 300", "checkAlignment");
    assertThat(estimator.setCheckAlignment(false).fit(table).network().parameterCount())
        .isEqualTo(8);
  }

  @Test
  void adamLearnsNamedClassesFromRowsThatAreSortedByClass() {
    Dataset<Row> table =
        spark
            .range(0, 600, 1, 3)
            .selectExpr(
                "array('north', 'east', 'west')[int(id / 200)] as label",
                "named_struct('re', 50 * cos(2 * int(id / 200)) + 5 * sin(id), 'im', 50 * sin(2 * int(id / 200)) + 5 * cos(3 * id)) as features");
    String train =
        "loss: cross-entropy, learning-rate: 0.05, batch: 10, epochs: 3, standardize: true";
    ArgandEstimator estimator =
        exact(new ArgandEstimator())
            .setModel(
                model(
                    "shape: [1], type: complex", "dense: 4, batch-norm, to-real, dense: 3", train));
    ArgandModel model = estimator.fit(table);
    assertThat(model.network().classes()).containsExactly("east", "north", "west");
    Dataset<Row> scored = model.transform(table);
    assertThat(scored.schema()).isEqualTo(estimator.transformSchema(table.schema()));
    assertThat(scored.where("prediction = label").count()).isEqualTo(600);
  }

  @Test
  void badRowsAreNamedWithoutSparksWrapping() {
    ArgandEstimator estimator =
        exact(new ArgandEstimator()).setModel(model("shape: [2], type: real", "dense: 2", ""));
    Dataset<Row> table =
        spark
            .range(9)
            .selectExpr(
                "array(id, 1) as features", "if(id = 5, array(1, 2, 3), array(1, 2)) as label");
    assertThatThrownBy(() -> estimator.fit(table))
        .isInstanceOf(ArgandException.class)
        .hasMessageStartingWith(
            "column 'label' has a row of 3 value(s); the expected shape is [2]");
    assertThatThrownBy(() -> estimator.fit(table.withColumnRenamed("label", "labels")))
        .isInstanceOf(ArgandException.class)
        .hasMessageContainingAll("'label'", "labels", "the expected shape is [2]");
    for (String none : List.of("false", "features[0] > 9")) {
      assertThatThrownBy(() -> estimator.fit(table.where(none)))
          .hasMessage("there is nothing in the training data");
    }
  }
}
