package dev.argand.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.argand.core.Tensor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class LimitsTest extends Workspace {
  private static final String DATA = " --input @x.npy --target @y.npy";

  /** The model misses the half of the previous instant: 1/4 of a power of 4 + 1/4. */
  @BeforeEach
  void writeAModelThatReadsOneInstant() {
    write("m.yaml", FILTER.replace("kernel: 3", "kernel: 1"));
    Tensor input = noise(1, 2000);
    write("x.npy", input);
    write("y.npy", filtered(input));
  }

  @Test
  void checkGivesTheFloorThatTrainingThenReaches() throws IOException {
    JsonNode limit = succeed("check @m.yaml --json" + DATA).json().get("limits").get(0);
    assertThat(limit.get("kind").asString()).isEqualTo("reach");
    assertThat(limit.get("floor_db").asDouble()).isCloseTo(10 * Math.log10(1 / 17.0), within(0.5));
    assertThat(limit.get("remedy").asString()).contains("kernel: 2, anchor: last");

    Run training = succeed("train @m.yaml --out @m.safetensors --report @m.html" + DATA);
    assertThat(training.err().lines().filter(line -> line.contains("floor")))
        .singleElement()
        .asString()
        .contains("window is too short");
    assertThat(Files.readString(file("m.html"))).contains("Memory of the data", "cannot go below");
    assertThat(succeed("eval @m.safetensors --json" + DATA).figure("nmse_db"))
        .isCloseTo(limit.get("floor_db").asDouble(), within(0.5));
    assertThat(succeed("check @m.safetensors" + DATA).out())
        .contains(" -10 dB    #\n -20 dB   o#\n", " window ...=..\n");
  }

  @Test
  void aModelThatSufficesHasNoLimits() {
    write("m.yaml", FILTER);
    assertThat(succeed("check @m.yaml --json" + DATA).json().get("limits")).isEmpty();
    assertThat(succeed("train @m.yaml --out @m.safetensors" + DATA).err()).doesNotContain("floor");
  }

  @Test
  void halfTheDataAreRefused() {
    assertThat(refusal("check @m.yaml --input @x.npy")).contains("--target is missing");
    assertThat(refusal("check --activation tanh" + DATA)).contains("data go with a MODEL");
  }

  @Test
  void theWorkedExampleOfTheManualHolds() throws IOException {
    Path data = ROOT.resolve("../shared/data/amplifier/APA_200MHz");
    assumeTrue(Files.isDirectory(data), "the amplifier's measurements are absent");
    String page = Files.readString(ROOT.resolve("docs/limits.md"));
    write("m.yaml", page.replaceFirst("(?s).*?```yaml\n(.*?)```.*", "$1"));
    Run run =
        succeed(
            "check @m.yaml --input %s/train_input.csv --target %s/train_output.csv"
                .formatted(data, data));
    String shown = page.replaceFirst("(?s).*?```text\n(.*?)```.*", "$1");
    assertThat(run.out()).containsIgnoringWhitespaces(shown);
  }
}
