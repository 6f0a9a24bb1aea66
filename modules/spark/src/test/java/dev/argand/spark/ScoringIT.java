package dev.argand.spark;

import static dev.argand.spark.Fixtures.EXACT;
import static dev.argand.spark.Fixtures.assertClose;
import static dev.argand.spark.Fixtures.complex;
import static dev.argand.spark.Fixtures.network;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.lit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.argand.core.Tensor;
import dev.argand.nn.Network;
import dev.argand.nn.RunSettings;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScoringIT extends TwoExecutors {
  private static final String SIGNAL = "shape: [1, 16], type: complex";
  private static final String FILTER =
      "conv: {channels: 2, kernel: 5}, softsign, conv: {channels: 1, kernel: 3}";

  /** Nested samples need not have the declared size. */
  @ParameterizedTest
  @CsvSource({"1, 4, 5000", "3, 5, 30"})
  void samplesGetTheLocalPredictions(int depth, int width, int rows) {
    Network network =
        network("shape: [2, 3, 4], type: complex", "conv: {channels: 3, kernel: 2}, softsign", "");
    Tensor x = complex(1, rows, 2, 3, width);
    Dataset<Row> scored =
        exact(ArgandModel.of(network)).transform(Tables.samples(spark, x, x, depth));
    assertThat(scored.schema().apply("prediction").dataType().simpleString())
        .isEqualTo(scored.schema().apply("features").dataType().simpleString());
    assertClose(Tables.joined(scored, "prediction", 1), network.predictor(EXACT).predict(x), 1e-12);
  }

  /** The backends round differently, so the bits show which one ran. */
  @Test
  void executorsUseTheVectorBackend() {
    Network network = network("shape: [4], type: complex", "tanh", "");
    Tensor x = complex(1, 100, 4);
    double[] found =
        Tables.joined(
                ArgandModel.of(network).transform(Tables.samples(spark, x, x, 1)), "prediction", 1)
            .toDoubles();
    assertThat(found)
        .isEqualTo(
            network.predictor(RunSettings.defaults().withBackend("vector")).predict(x).toDoubles())
        .isNotEqualTo(
            network.predictor(RunSettings.defaults().withBackend("scalar")).predict(x).toDoubles());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0 | 1   | false | conv: {channels: 1, kernel: 9}, softsign
          1 | 77  | true  | conv: {channels: 2, kernel: 5, stride: 2}, softsign, conv: {channels: 2, kernel: 3, stride: 2}
          2 | 700 | true  | conv: {channels: 1, kernel: 7}
          1 | 4   | false | conv: {channels: 1, kernel: 11, stride: 3, padding: none}
          1 | 100 | false | conv: {channels: 2, kernel: 3}, layer-norm, gru: 2
          """)
  void aRecordingGetsTheSingleMachineResult(int depth, int each, boolean periodic, String layers) {
    Network network = network(SIGNAL + ", periodic: " + periodic, layers, "");
    Tensor x = complex(1, 1, 3001);
    Dataset<Row> scored =
        exact(ArgandModel.of(network))
            .setPositionCol("at")
            .transform(Tables.pieces(spark, x, x, depth, each));
    Tensor wanted = network.predictor(EXACT).predict(x);
    assertClose(Tables.joined(scored, "prediction", wanted.shape().get(0)), wanted, 1e-12);
  }

  @Test
  void recordingsStayApartAndStartAnywhere() {
    Network network = network(SIGNAL, FILTER, "");
    List<Tensor> signals = List.of(complex(1, 1, 900), complex(2, 1, 7));
    Dataset<Row> table =
        Tables.pieces(spark, signals.get(0), signals.get(0), 1, 50)
            .withColumn("capture", lit(0))
            .union(
                Tables.pieces(spark, signals.get(1), signals.get(1), 1, 2)
                    .withColumn("capture", lit(1)))
            .withColumn("at", expr("at - 5000000000 * capture"));
    Dataset<Row> scored =
        exact(ArgandModel.of(network))
            .setPositionCol("at")
            .setRecordingCol("capture")
            .transform(table);
    for (int capture = 0; capture < 2; capture++) {
      assertClose(
          Tables.joined(scored.where("capture = " + capture), "prediction", 1),
          network.predictor(EXACT).predict(signals.get(capture)),
          1e-12);
    }
  }

  @Test
  void eachBinaryLogitGetsItsOwnLabel() {
    Network network = network("shape: [3], type: real", "softsign", "loss: binary-cross-entropy");
    Dataset<Row> table = spark.range(2).selectExpr("array(id - 0.5, 1, 0.5 - id) as features");
    assertThat(
            exact(ArgandModel.of(network)).transform(table).collectAsList().stream()
                .map(row -> row.getList(2)))
        .containsExactly(List.of(0.0, 1.0, 1.0), List.of(1.0, 1.0, 0.0));
  }

  @Test
  void aGapOrAnOverlapIsRefused() {
    ArgandModel model = exact(ArgandModel.of(network(SIGNAL, FILTER, ""))).setPositionCol("at");
    Dataset<Row> table = spark.range(100).selectExpr("id as at", "1.5 as features");
    assertThatThrownBy(() -> model.transform(table.where("at != 40")))
        .hasMessageStartingWith(
            "column 'at': the recording runs from 0 up to 100, but its rows hold 99 instants");
    assertThatThrownBy(() ->
            model.transform(table.withColumn("at", expr("if(at = 40, 7, at)"))).collectAsList())
        .hasMessageContaining("column 'at': the recording has two rows with the instant 7");
  }

  @Test
  void aRowOfTheWrongShapeNamesTheColumnAndTheShape() {
    ArgandModel model = exact(ArgandModel.of(network(SIGNAL, FILTER, ""))).setFeaturesCol("iq");
    Dataset<Row> table =
        spark
            .range(9)
            .selectExpr("array_repeat(1.0, if(id = 7, 15, 16)) as part")
            .selectExpr("struct(part as re, part as im) as iq");
    assertThatThrownBy(() -> model.transform(table).collectAsList())
        .hasMessageContaining(
            "column 'iq' has a row of 15 value(s); the expected shape is [1, 16]");
  }
}
