package dev.argand.integration;

import static dev.argand.integration.OutsideMaven.execute;
import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.Initializer;
import dev.argand.nn.InputSpec;
import dev.argand.nn.Network;
import dev.argand.store.ModelFiles;
import dev.argand.train.Trainer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whole trainings with the default settings, in JVMs that believe they have many processors. */
class ManyProcessorsIT {
  @TempDir Path folder;

  /**
   * Trains a model for a few steps, the last on a short batch, and prints hashes of the results.
   */
  static final class Run {
    public static void main(String[] arguments) {
      Network network =
          Network.of(ModelFiles.read(Path.of(arguments[0])))
              .withTrain(Map.of("epochs", 1, "loss", "mse", "validation", 0.1));
      InputSpec spec = network.model().input();
      Shape shape = spec.shape().prepend(Integer.parseInt(arguments[1]));
      Tensor x = Initializer.normal(1).create(shape, spec.domain(), new SplittableRandom(1));
      Tensor like = network.predictor().predict(x);
      Tensor y = Initializer.normal(1).create(like.shape(), like.domain(), new SplittableRandom(2));
      Network trained = Trainer.of(network).fit(x, y);
      System.out.println("moved " + !trained.weights().equals(network.weights()));
      System.out.println("weights " + trained.weights().hashCode());
      System.out.println("predictions " + trained.predictor().predict(x).hashCode());
    }
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({"conv1d-iq, 21", "cnn-real, 80", "mlp-wide, 300"})
  void sixteenAndSixtyFourProcessorsGiveTheBitsOfOne(String workload, int samples)
      throws IOException, InterruptedException {
    String one = run(workload, samples, 1);
    assertThat(one).contains("moved true", "weights", "predictions");
    assertThat(run(workload, samples, 16)).isEqualTo(one);
    assertThat(run(workload, samples, 64)).isEqualTo(one);
  }

  private String run(String workload, int samples, int processors)
      throws IOException, InterruptedException {
    return execute(
        folder,
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "--add-modules=jdk.incubator.vector",
            "-XX:ActiveProcessorCount=" + processors,
            "-cp",
            System.getProperty("java.class.path"),
            Run.class.getName()),
        OutsideMaven.ROOT.resolve("tools/bench/models/workloads/" + workload + ".yaml").toString(),
        Integer.toString(samples));
  }
}
