package dev.argand.spark;

import static dev.argand.spark.Fixtures.ROOT;
import static dev.argand.spark.Fixtures.assertClose;
import static dev.argand.spark.Fixtures.complex;
import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.core.Tensor;
import dev.argand.core.plugin.Registry;
import dev.argand.store.SavedModels;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the commands of docs/spark.md, each as a process. */
class SubmitIT extends TwoExecutors {
  private static final String QUICK = "-XX:TieredStopAtLevel=1";

  @TempDir Path folder;

  private String submit(int status, String options, String command)
      throws IOException, InterruptedException {
    List<String> words =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "@" + ROOT.resolve("modules/spark/src/test/jvm.options"),
                QUICK,
                "-cp",
                System.getenv("SPARK_CONF_DIR")
                    + File.pathSeparator
                    + System.getenv("SPARK_HOME")
                    + "/jars/*",
                "org.apache.spark.deploy.SparkSubmit"));
    for (String word : command.replace("spark-submit", options).split(" +", -1)) {
      words.add(word.endsWith("-all.jar") ? JAR.resolveSibling(word).toString() : word);
    }
    return run(folder, status, words);
  }

  @Test
  void theJobTrainsAndPredictsWithAPluginFromJars() throws IOException, InterruptedException {
    String page = Files.readString(ROOT.resolve("docs/spark.md"));
    List<String> commands = page.lines().filter(line -> line.startsWith("spark-submit ")).toList();
    assertThat(commands).hasSize(2);
    Files.writeString(
        folder.resolve("filter.yaml"),
        page.replaceFirst("(?s).*?```yaml\n(.*?)```.*", "$1")
            .replace("layers:\n", "layers:\n  - mirror\n"));
    Path plugin = Plugins.jar(folder);
    Tensor x = complex(1, 1, 2000);
    Tensor y = Tensor.planar(x.shape(), x.imaginaryPart().toDoubles(), x.realPart().toDoubles());
    Tables.pieces(spark, x, y, 1, 100)
        .write()
        .parquet(folder.resolve("capture.parquet").toString());

    // Starting JVMs is most of the time here, so there are few, and none that optimises.
    String jars = " --jars " + folder.relativize(plugin);
    String oneExecutor =
        "--master local-cluster[1,1,2048] -c spark.cores.max=1 -c spark.executor.extraJavaOptions="
            + QUICK;
    submit(0, oneExecutor + jars, commands.getFirst() + " --param backend=scalar");
    submit(0, "--master local" + jars, commands.getLast() + " --param backend=scalar");
    Tensor predictions =
        Tables.joined(
            spark.read().parquet(folder.resolve("scored.parquet").toString()), "prediction", 1);
    assertClose(predictions, y, 1e-3);
    Path saved = folder.resolve("filter.safetensors");
    assertClose(
        predictions,
        SavedModels.load(saved, Registry.load(plugin.getParent())).predictor().predict(x),
        1e-5);

    assertThat(submit(2, "--master local" + jars, commands.getLast() + " --train epochs=1"))
        .contains("--train does not go with predict")
        .doesNotContain("\tat ");
  }

  @Test
  void theJarHasNoClassThatSparkCouldShadow() throws IOException {
    try (ZipFile jar = new ZipFile(JAR.toFile())) {
      assertThat(jar.stream().map(ZipEntry::getName).filter(name -> name.endsWith(".class")))
          .hasSizeGreaterThan(1000)
          .allMatch(name -> name.startsWith("dev/argand/"));
    }
  }
}
