package dev.argand.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.argand.cli.IntegerDatapath.Words;
import dev.argand.core.Complex;
import dev.argand.core.Precision;
import dev.argand.core.Tensor;
import dev.argand.nn.RunSettings;
import dev.argand.store.SavedModels;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class FixedPointCommandsTest extends Workspace {
  private JsonNode json(String name) {
    return JsonMapper.shared().readTree(file(name));
  }

  @ParameterizedTest
  @CsvSource({"6, 1", "12, 4"})
  void integerArithmeticOnTheFileGivesThePredistortersResult(int bits, int scaleBits)
      throws IOException {
    Files.copy(ROOT.resolve("tools/examples/predistorter.yaml"), file("dpd.yaml"));
    Tensor seen = noise(1, 120);
    write("x.npy", seen);
    succeed(
        "train @dpd.yaml --input @x.npy --target @x.npy --init glorot --epochs 0 --optimizer adam --out @m.safetensors --bits %d --scale-bits %d"
            .formatted(bits, scaleBits));
    succeed("integers @m.safetensors --out @m.json");
    // Louder than the ranges were measured for, so that some values saturate.
    Tensor x = Tensor.generateComplex(seen.shape(), at -> seen.get(at).times(at < 80 ? 1 : 3));

    IntegerDatapath chip = new IntegerDatapath(json("m.json"));
    double scale = Math.scalb(1 / chip.file().get("input_scales").get(0).asDouble(), 40);
    Words wide = Words.zeros(1, x.size(), 40);
    for (int at = 0; at < x.size(); at++) {
      wide.re()[0][at] = Math.round(x.re(at) * scale);
      wide.im()[0][at] = Math.round(x.im(at) * scale);
    }
    Words input = chip.register("x.input", wide);
    Words filtered = chip.conv("0", input);
    Words envelope = chip.modulus("1.1.1", chip.conv("1.1.0", filtered));
    Words gains =
        chip.toComplex(
            "1.1.5", chip.conv("1.1.4", chip.tanh("1.1.3", chip.conv("1.1.2", envelope))));
    Words y = chip.conv("2", chip.product("1", chip.conv("1.0.0", filtered), gains));

    long multiplier = chip.file().at("/activations/x.input/multiplier").asLong(1);
    long fullScale = multiplier << (bits - 1);
    assertThat(input.re()[0]).contains(fullScale - multiplier, -fullScale);
    assertThat(chip.file().findValues("multiplier").isEmpty()).isEqualTo(scaleBits == 1);
    assertThat(Arrays.stream(y.re()[0]).distinct().count()).isGreaterThan(20);
    double step = Math.scalb(chip.file().get("output_scales").get(0).asDouble(), -y.fraction());
    double[] expected =
        Tensor.generateComplex(
                x.shape(),
                at -> new Complex((double) y.re()[0][at], (double) y.im()[0][at]).times(step))
            .toDoubles();
    for (String backend : List.of("scalar", "vector")) {
      RunSettings exact =
          RunSettings.defaults().withBackend(backend).withPrecision(Precision.DOUBLE);
      assertThat(SavedModels.load(file("m.safetensors")).predictor(exact).predict(x).toDoubles())
          .containsExactly(expected, within(1e-6 * step));
    }
  }

  @Test
  void theCommandsOfThePageRun() throws IOException {
    Tensor x = noise(1, 2100);
    write("train_input.csv", x.slice(0, 0, 64));
    write("test_input.csv", x);
    write("out.csv", filtered(x.slice(0, 0, 64)));
    write("f.yaml", FILTER);
    succeed(
        "train @f.yaml --input @train_input.csv --target @out.csv --epochs 4 --out @pa.safetensors");
    succeed(
        "train @f.yaml --input @train_input.csv --through @pa.safetensors --out @dpd.safetensors");
    assertThat(refusal("integers @dpd.safetensors --out @f.json")).contains("floating point");

    List<String> commands =
        Files.readAllLines(ROOT.resolve("docs/fixed-point.md")).stream()
            .filter(line -> line.startsWith("tools/argand "))
            .toList();
    assertThat(commands).hasSize(5);
    for (String command : commands) {
      succeed(command.substring("tools/argand ".length()).replaceAll("\\S+\\.[a-z]+", "@$0"));
    }

    assertThat(SavedModels.load(file("rounded.safetensors")).weights())
        .containsAllEntriesOf(SavedModels.load(file("dpd.safetensors")).weights());
    assertThat(json("trained.json").get("weights").get("0.weight").get("bits").asInt())
        .isEqualTo(12);
    assertThat(json("trained.json").has("output_limit")).isTrue();
  }

  @Test
  void floatingPointWeightsNeedTheirRangesMeasured() {
    write("x.npy", noise(1, 64));
    write("f.yaml", FILTER.replace("epochs: 30", "epochs: 1, standardize: true"));
    write("q.yaml", FILTER.replace("epochs: 30", "epochs: 0, standardize: true, bits: 10"));
    String data = " --input @x.npy --target @x.npy";
    succeed("train @f.yaml --out @f.safetensors" + data);

    assertThat(refusal("eval @q.yaml --weights @f.safetensors" + data)).contains("epochs: 0");
    succeed("train @q.yaml --weights @f.safetensors --out @q.safetensors" + data);
    assertThat(succeed("eval @q.safetensors --json" + data).figure("loss"))
        .isCloseTo(succeed("eval @f.safetensors --json" + data).figure("loss"), within(0.01));
    assertThat(refusal("train @f.yaml --bits 1 --out @o.safetensors" + data)).contains("2 to 24");
  }
}
