package dev.argand.spark;

import static dev.argand.spark.Fixtures.model;
import static dev.argand.spark.Fixtures.network;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.spark.ml.evaluation.BinaryClassificationEvaluator;
import org.apache.spark.ml.feature.IndexToString;
import org.apache.spark.ml.feature.StringIndexer;
import org.apache.spark.ml.feature.VectorAssembler;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What users of Spark's own stages expect of these. */
class ConventionsIT extends TwoExecutors {
  private static final String PAIR = "shape: [2], type: real";

  @TempDir Path folder;

  private final Dataset<Row> table =
      spark
          .range(0, 20, 1, 1)
          .selectExpr(
              "id",
              "if(id % 2 = 0, 'sea', 'town') as kind",
              "array(1 - id % 2, id % 2) as features");

  /** Its logits are its inputs. */
  private static ArgandModel classifier() {
    return exact(ArgandModel.of(network(PAIR, "activation: z", "loss: cross-entropy")));
  }

  private Dataset<Row> indexed() {
    return new StringIndexer()
        .setInputCol("kind")
        .setOutputCol("label")
        .fit(table)
        .transform(table);
  }

  @Test
  void columnsKeepTheirMetadata() {
    Dataset<Row> scored = classifier().transform(indexed());
    assertThat(scored.schema()).isEqualTo(classifier().transformSchema(indexed().schema()));
    Dataset<Row> named =
        new IndexToString().setInputCol("label").setOutputCol("name").transform(scored);
    assertThat(named.where("name = kind").count()).isEqualTo(20);
  }

  @Test
  void logitsAreAVector() {
    assertThat(
            new BinaryClassificationEvaluator()
                .setRawPredictionCol("logits")
                .evaluate(classifier().transform(indexed())))
        .isEqualTo(1);
  }

  @Test
  void theOutputsForAVectorAreAVector() {
    Dataset<Row> vectors =
        new VectorAssembler()
            .setInputCols(new String[] {"id", "id"})
            .setOutputCol("v")
            .transform(table);
    ArgandModel doubling = exact(ArgandModel.of(network(PAIR, "activation: 2 * z", "")));
    Vector found =
        doubling.setFeaturesCol("v").transform(vectors).where("id = 3").first().getAs("prediction");
    assertThat(found.toArray()).containsExactly(6, 6);
  }

  @Test
  void namesIgnoreCaseAndMayBeNested() {
    Dataset<Row> nested = table.selectExpr("struct(kind, features as f) as s");
    ArgandModel model =
        exact(new ArgandEstimator())
            .setModel(model(PAIR, "dense: 2", "loss: cross-entropy, optimizer: lbfgs, epochs: 3"))
            .setFeaturesCol("S.f")
            .setLabelCol("s.Kind")
            .setShards(1)
            .fit(nested);
    assertThat(model.transform(nested).where("prediction = s.kind").count()).isEqualTo(20);
  }

  @Test
  void anOutputWithNoNameIsLeftOut() {
    Dataset<Row> labelled = classifier().setLogitsCol("").transform(table);
    assertThat(labelled.columns()).containsExactly("id", "kind", "features", "prediction");
    assertThat(labelled.where("prediction = id % 2").count()).isEqualTo(20);
    assertThat(classifier().setPredictionCol("").transform(table).columns())
        .containsExactly("id", "kind", "features", "logits");
  }

  /** Release 0.1.0 saved these stages, and gave these outputs. They are never rewritten. */
  @Test
  void stagesOfTheFirstReleaseWorkAsTheyDidButNameNoJars() {
    ArgandModel model = ArgandModel.load("src/test/resources/released/model");
    ArgandEstimator estimator =
        ArgandEstimator.read().load("src/test/resources/released/estimator");
    assertThat(model.getOrDefault(model.plugins())).isEmpty();
    assertThat(estimator.getOrDefault(estimator.plugins())).isEmpty();

    Row scored = model.transform(spark.range(1).selectExpr("array(3.0, 0.0) as x")).first();
    assertThat(scored.<String>getAs("guess")).isEqualTo("sea");
    assertThat(scored.<Double>getList(1).stream().mapToDouble(logit -> logit).toArray())
        .containsExactly(
            new double[] {2.6954161218550907, -0.9003753398805463, -0.9254855888152772},
            within(1e-12));
    Dataset<Row> three =
        spark.range(3).selectExpr("string(id * 7) as kind", "array(cos(2 * id), sin(2 * id)) as x");
    assertThat(estimator.fit(three).transform(three).where("guess = kind").count()).isEqualTo(3);
  }

  @Test
  void theJobReadsCsvAndKeepsEarlierOutputs() throws IOException {
    Files.writeString(folder.resolve("t.csv"), "features;label\n1;3\n2;6\n");
    Files.writeString(
        folder.resolve("m.yaml"), model("shape: [1], type: real", "dense: 1", "optimizer: lbfgs"));
    Files.writeString(folder.resolve("m"), "a year of work");

    submit("train @m.yaml --out @m");
    submit("predict @m --out @p");
    submit("predict @m --out @p");
    submit("predict @m --out @p --overwrite");

    assertThat(folder.resolve("m.~1~")).hasContent("a year of work");
    assertThat(folder.toFile().list()).containsOnly("t.csv", "m.yaml", "m", "m.~1~", "p", "p.~1~");
    Dataset<Row> scored = spark.read().option("header", true).option("sep", ";").csv(folder + "/p");
    assertThat(scored.where("abs(double(prediction) - double(label)) < 1e-3").count()).isEqualTo(2);
  }

  private void submit(String command) {
    String all = command + " --input @t.csv --format csv --option sep=; --param backend=scalar";
    SubmitCommand.parse(
            Stream.of(all.split(" "))
                .map(word -> word.replace("@", folder + "/"))
                .toArray(String[]::new))
        .run(spark);
  }
}
