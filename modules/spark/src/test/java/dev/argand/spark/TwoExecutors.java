package dev.argand.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.core.plugin.Registry;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.SparkSession;

/**
 * One cluster for all tests. Its executors have Argand from the jar that users submit, and nothing
 * else.
 */
abstract class TwoExecutors {
  static final Path JAR =
      Fixtures.ROOT.resolve("modules/spark/target/argand-spark-" + Registry.VERSION + "-all.jar");

  /** With Kryo, which is the more demanding; a submitted job has the default. */
  final SparkSession spark =
      settings()
          .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
          .getOrCreate();

  static SparkSession.Builder settings() {
    Properties defaults = new Properties();
    try (Reader in =
        Files.newBufferedReader(Path.of(System.getenv("SPARK_CONF_DIR"), "spark-defaults.conf"))) {
      defaults.load(in);
    } catch (IOException fault) {
      throw new UncheckedIOException(fault);
    }
    SparkSession.Builder builder =
        SparkSession.builder().appName("argand").config("spark.jars", JAR.toUri().toString());
    defaults.forEach((key, value) -> builder.config(key.toString(), value.toString()));
    return builder;
  }

  /** For results that equal those with {@link Fixtures#EXACT}. */
  static <T extends ArgandParams<T>> T exact(T stage) {
    return stage.setBackend("scalar").setPrecision("double");
  }

  /** This JVM's own children: local-cluster runs its workers here. */
  static List<ProcessHandle> executors() {
    return ProcessHandle.current().children().filter(ProcessHandle::isAlive).toList();
  }

  /** Runs a program to its end, and gives what it printed. */
  static String run(Path folder, int status, List<String> command)
      throws IOException, InterruptedException {
    Path log = folder.resolve("output.log");
    Process process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      assertThat(process.waitFor(20, TimeUnit.MINUTES)).as("%s ends", command).isTrue();
    } finally {
      process.destroy();
    }
    String output = Files.readString(log);
    assertThat(process.exitValue()).as("%s%n%s", command, output).isEqualTo(status);
    return output;
  }
}
