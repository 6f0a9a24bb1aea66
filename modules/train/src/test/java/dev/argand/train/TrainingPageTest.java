package dev.argand.train;

import static dev.argand.train.Train.adamw;
import static dev.argand.train.Train.epochs;
import static dev.argand.train.Train.huber;
import static dev.argand.train.Train.nmseDb;
import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.core.Tensor;
import dev.argand.nn.Network;
import dev.argand.nn.RunSettings;
import dev.argand.store.ModelFiles;
import dev.argand.train.data.Examples;
import dev.argand.train.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the examples of docs/training.md. */
class TrainingPageTest {
  private static final Path ROOT = Path.of(System.getProperty("argand.root"));

  private static String page() throws IOException {
    return Files.readString(ROOT.resolve("docs/training.md"));
  }

  @Test
  void thePageHasEveryKeyAndThisFileEveryExample() throws IOException {
    assertThat(page()).contains(Settings.KEYS.stream().map(key -> "`" + key.name() + "`").toList());
    String source =
        Files.readString(
            Path.of("src/test/java", getClass().getName().replace('.', '/') + ".java"));
    assertThat(Pattern.compile("(?s)```java\n(.*?)```").matcher(page()).results())
        .isNotEmpty()
        .allSatisfy(block -> assertThat(source).containsIgnoringWhitespaces(block.group(1)));
  }

  @Test
  void theExamplesRun() throws IOException {
    Network untrained =
        Network.of(
            ModelFiles.parse(page().replaceFirst("(?s).*?```yaml\n(.*?)```.*", "$1")),
            Fixtures.REGISTRY);
    Network network =
        untrained.withTrain(
            adamw(0.02).cosine(), huber(0.5), epochs(10).batch(2).patience(5).monitor(nmseDb()));
    RunSettings settings = Fixtures.EXACT;
    Examples examples = Examples.of(Fixtures.complex(1, 200), Fixtures.complex(1, 200));
    Examples heldOut = Examples.of(Fixtures.complex(2, 50), Fixtures.complex(2, 50));

    Trainer trainer = Trainer.of(network, settings).validatingOn(heldOut);
    Training training = trainer.start(examples);
    training.step();
    Checkpoint checkpoint = training.checkpoint();
    Network trained = trainer.resuming(checkpoint).fit(examples);
    assertThat(trained.weights()).isEqualTo(training.finish().weights());

    Learner learner = Trainer.of(network, settings).learner();
    for (int step = 0; step < 20; step++) {
      learner.step(examples, 0.02 * (1 - step / 20.0));
    }
    Tensor sensitivity = learner.gradient(examples).input();
    assertThat(sensitivity.shape().toList()).containsExactly(1, 1, 200);
    assertThat(Fixtures.evaluator(learner.network()).evaluate(heldOut).loss())
        .isLessThan(Fixtures.evaluator(network).evaluate(heldOut).loss() / 2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "amplifier",
        "amplifier-best",
        "predistorter",
        "burgers",
        "burgers-rollout",
        "sar",
        "speech",
        "darcy"
      })
  void theTrainedExamplesBuildAndHaveNoIdleKey(String name) {
    Network network =
        Network.of(
            ModelFiles.read(ROOT.resolve("tools/examples/" + name + ".yaml")), Fixtures.REGISTRY);
    assertThat(Settings.of(network).idleKeys()).isEmpty();
  }
}
