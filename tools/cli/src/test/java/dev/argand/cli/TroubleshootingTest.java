package dev.argand.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.core.Tensor;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Makes the mistakes of docs/troubleshooting.md, and compares the messages with the page's. */
class TroubleshootingTest extends Workspace {
  private static final String CONV = "conv: {channels: 1, kernel: 3}";
  private static final String TRAIN = "train @m.yaml --out @m.safetensors --overwrite --epochs 1 ";
  private static final String COPY = TRAIN + "--input @x.npy --target @x.npy";

  @Test
  void theMessagesAreTheRealOnes() throws IOException {
    Tensor x = noise(1, 2000);
    write("x.npy", x);
    write("late.npy", Tensor.generateComplex(x.shape(), at -> x.get(Math.floorMod(at - 40, 2000))));
    write("tiny.npy", Tensor.generateComplex(x.shape(), at -> x.get(at).times(1e-6)));
    write("rows.npy", noise(1, 10, 2, 32).realPart());

    String holomorphic = messages(CONV + ", tanh, " + CONV, COPY);
    List<String> inThePagesOrder =
        List.of(
            messages(CONV + ", relu", "check @m.yaml"),
            messages("dense: 2", "check @m.yaml"),
            messages(CONV, "predict @m.yaml --weights @m.safetensors --input @x.npy --out @y.npy"),
            messages(CONV, TRAIN + "--input @rows.npy --target @rows.npy"),
            messages(CONV, TRAIN + "--input @x.npy --target @late.npy"),
            messages(CONV, TRAIN + "--input @tiny.npy --target @x.npy"),
            messages("fft, " + CONV, COPY),
            messages(CONV + ", pool: mean", COPY),
            messages(CONV + ", activation: exp(exp(z))", COPY + " --learning-rate 10 --batch 4"),
            holomorphic,
            messages(CONV, "predict @m.yaml --input @x.npy --out @y.npy"));

    String page = Files.readString(ROOT.resolve("docs/troubleshooting.md"));
    assertThat(Pattern.compile("```text\n(.*)\n```").matcher(page).results())
        .zipSatisfy(
            inThePagesOrder,
            (shown, printed) -> assertThat(printed).containsPattern(pattern(shown.group(1))));
  }

  private String messages(String layers, String command) {
    write("m.yaml", "input: {shape: [1, 32], type: complex}\nlayers: [" + layers + "]");
    return run(command).err();
  }

  private static String pattern(String shown) {
    return Arrays.stream(shown.split("…")).map(Pattern::quote).collect(joining(".*"));
  }
}
