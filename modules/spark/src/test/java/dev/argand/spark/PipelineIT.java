package dev.argand.spark;

import static dev.argand.spark.Fixtures.ROOT;
import static dev.argand.spark.Fixtures.assertClose;
import static dev.argand.spark.Fixtures.complex;
import static dev.argand.spark.Fixtures.model;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.Network;
import dev.argand.store.ModelFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.ml.Pipeline;
import org.apache.spark.ml.PipelineModel;
import org.apache.spark.ml.PipelineStage;
import org.apache.spark.ml.evaluation.MulticlassClassificationEvaluator;
import org.apache.spark.ml.feature.SQLTransformer;
import org.apache.spark.ml.feature.VectorAssembler;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PipelineIT extends TwoExecutors {
  @TempDir Path folder;

  @Test
  void theManualsPipelineIsSavedAndLoadedAndTheCommandLineReadsItsModel()
      throws IOException, InterruptedException {
    String page = Files.readString(ROOT.resolve("docs/spark.md"));
    String source = Files.readString(Path.of("src/test/java/dev/argand/spark/PipelineIT.java"));
    assertThat(Pattern.compile("(?s)```java\n(.*?)```").matcher(page).results())
        .isNotEmpty()
        .allSatisfy(block -> assertThat(source).containsIgnoringWhitespaces(block.group(1)));
    Path modelFile =
        Files.writeString(
            folder.resolve("filter.yaml"), page.replaceFirst("(?s).*?```yaml\n(.*?)```.*", "$1"));
    String saved = folder.resolve("a pipeline").toString();
    Dataset<Row> table =
        spark
            .range(600)
            .selectExpr("id as at", "cos(id * id) as i", "sin(3 * id) as q")
            .selectExpr("*", "-2 * q as out_i", "2 * i as out_q");

    SQLTransformer complex =
        new SQLTransformer()
            .setStatement(
                "SELECT at, struct(i AS re, q AS im) AS features, struct(out_i AS re, out_q AS im) AS label FROM __THIS__");
    ArgandEstimator argand = new ArgandEstimator().setModel(modelFile).setPositionCol("at");
    PipelineModel fitted =
        new Pipeline().setStages(new PipelineStage[] {complex, argand}).fit(table);
    fitted.save(saved);
    Dataset<Row> scored = PipelineModel.load(saved).transform(table);

    Tensor predictions = Tables.joined(scored, "prediction", 1);
    assertClose(predictions, Tables.joined(scored, "label", 1), 1e-3);
    Files.write(
        folder.resolve("in.csv"),
        Stream.concat(
                Stream.of("I,Q"),
                IntStream.range(0, 600).mapToObj(at -> Math.cos(at * at) + "," + Math.sin(3 * at)))
            .toList());
    Path file = Path.of(saved, "stages", "1_" + argand.uid(), ArgandModel.FILE);
    run(
        folder,
        0,
        List.of(
            "env",
            "ARGAND_CACHE=0",
            ROOT.resolve("tools/argand").toString(),
            "predict",
            file.toString(),
            "--input",
            "in.csv",
            "--out",
            "out.csv"));
    double[] pairs =
        Files.readAllLines(folder.resolve("out.csv")).stream()
            .skip(1)
            .flatMap(line -> Stream.of(line.split(",")))
            .mapToDouble(Double::parseDouble)
            .toArray();
    assertClose(Tensor.interleaved(Shape.of(600), pairs), predictions, 1e-5);
  }

  @Test
  void anUnfittedPipelineIsSavedAndWorksWithSparksVectorsAndEvaluators() throws IOException {
    Dataset<Row> table =
        spark
            .range(90)
            .selectExpr(
                "double(id % 3) as label", "cos(2 * (id % 3)) as a", "sin(2 * (id % 3)) as b");
    ArgandEstimator argand =
        exact(new ArgandEstimator())
            .setShards(1)
            .setModel(
                model(
                    "shape: [2], type: real",
                    "dense: 3",
                    "loss: cross-entropy, optimizer: lbfgs, epochs: 4"));
    String saved = folder.resolve("pipeline").toString();
    new Pipeline()
        .setStages(
            new PipelineStage[] {
              new VectorAssembler().setInputCols(new String[] {"a", "b"}).setOutputCol("features"),
              argand
            })
        .save(saved);
    Pipeline loaded = Pipeline.load(saved);
    assertThat(loaded.getStages()[1].explainParams()).isEqualTo(argand.explainParams());
    assertThat(
            new MulticlassClassificationEvaluator()
                .setMetricName("accuracy")
                .evaluate(loaded.fit(table).transform(table)))
        .isEqualTo(1);
  }

  @Test
  void aPluginsJarReachesTheExecutors() throws IOException {
    Path plugins = Plugins.jar(folder).getParent();
    String text =
        model(
            "shape: [2], type: complex",
            "dense: 2, mirror",
            "optimizer: levenberg-marquardt, epochs: 6");
    Tensor x = complex(1, 30, 2);
    Dataset<Row> table =
        Tables.samples(spark, x, x, 1)
            .selectExpr(
                "at",
                "features",
                "struct(features.re as re, transform(features.im, v -> -v) as im) as label");
    String saved = folder.resolve("model").toString();
    exact(new ArgandEstimator())
        .setModel(text)
        .setPlugins(plugins.toString())
        .fit(table)
        .save(saved);
    assertThatThrownBy(() -> ArgandModel.load(saved).transform(table))
        .hasMessageContaining("mirror");
    ArgandModel loaded = ArgandModel.load(saved).setPlugins(plugins.toString());
    assertClose(
        Tables.joined(loaded.transform(table), "prediction", 1),
        Tables.joined(table, "label", 1),
        1e-2);

    Network network = Network.of(ModelFiles.parse(text), Registry.load(plugins));
    assertThatThrownBy(() -> ArgandModel.of(network).transform(table))
        .hasMessageContaining("mirror");
  }
}
