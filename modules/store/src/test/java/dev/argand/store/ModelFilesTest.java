package dev.argand.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.argand.core.ArgandException;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.nn.Trace;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModelFilesTest {
  private static final Registry PLUGINS = Registry.load();
  private static final String CLEAN =
      """
      input: {shape: [1, 16], type: complex, periodic: true}
      layers:
        - conv: {channels: 2, kernel: 3, bias: false}
        - split-tanh
        - repeat:
            times: 2
            layers:
              - residual:
                  scale: 0.5
                  layers:
                    - activation: z / (1 + abs(z))
                    - conv: {channels: 2, kernel: [2]}
        - parallel:
            join: concat
            branches:
              - []
              - - modrelu: {bias: -0.2}
                - conv: {channels: 1, kernel: 1}
        - pool: mean
      train: {learning-rate: 0.001, seed: 3}
      """;

  private static Model read(byte[] bytes) {
    return ModelFiles.read(new ByteArrayInputStream(bytes), "m.yaml");
  }

  private static Trace check(String text) {
    return Trace.of(ModelFiles.parse(text, "m.yaml"), PLUGINS);
  }

  @Test
  void printsAsItWasTyped(@TempDir Path folder) {
    Model model = ModelFiles.parse(CLEAN);
    assertThat(model).hasToString(CLEAN);
    ModelFiles.write(model, folder.resolve("m.yaml"));
    assertThat(ModelFiles.read(folder.resolve("m.yaml"))).isEqualTo(model);
  }

  @Test
  void anyValueSurvivesPrinting() {
    for (Object value :
        List.of(
            "",
            "true",
            "Null",
            "12",
            "1e3",
            "a: b",
            "max(z, 0)",
            "# x",
            "-z",
            "a\nb",
            "\"\\",
            " é𝔷\u00a0\u2028 ",
            1e-9,
            2.0,
            -1.5e300,
            Long.MIN_VALUE,
            List.of(),
            Map.of(),
            List.of(Map.of("a", List.of(1)), 2))) {
      Model model = ModelFiles.parse(CLEAN).withTrain("note", value);
      assertThat(ModelFiles.parse(model.toString())).isEqualTo(model);
    }
  }

  @Test
  void filesAsPeopleTypeThemMeanTheSame() {
    Network clean = Network.of(ModelFiles.parse(CLEAN), PLUGINS);
    List<byte[]> variants =
        List.of(
            ("\uFEFF" + CLEAN.replace("\n", "\r\n")).getBytes(UTF_8),
            CLEAN.getBytes(UTF_16),
            ("# título\n---\n" + CLEAN.replace("\n", "  \n\n") + "...\n").getBytes(UTF_8),
            CLEAN.replace("  ", "\u00a0 ").getBytes(UTF_8),
            CLEAN
                .replace("layers", "Layers")
                .replace("conv", "CONV")
                .replace("split-tanh", "Split_Tanh:")
                .replace("learning-rate: 0.001", "learning_rate: 1E-3")
                .replace("false", "No")
                .replace("kernel: 3", "Kernel: \"3\"")
                .replace("times: 2", "times: 2.0")
                .replace("complex", "Complex")
                .getBytes(UTF_8),
            CLEAN
                .replace("{channels: 2, kernel: 3", "&wide {channels: 2, kernel: 3")
                .replace("{channels: 2, kernel: [2]}", "{kernel: 2, <<: *wide, bias: true}")
                .getBytes(UTF_8));
    for (byte[] variant : variants) {
      Network network = Network.of(read(variant), PLUGINS);
      assertThat(network.weights()).isEqualTo(clean.weights());
      assertThat(network.model().train()).isEqualTo(clean.model().train());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "split-tanh | split-than | 4 | layer 1 (split-than): unknown layer 'split-than'; did you mean 'split-tanh'?",
        "kernel: [2] | kernal: 2 | 12 | layer 2.0.0.1 (conv): unknown option 'kernal'; did you mean 'kernel'?",
        "kernel: [2] | kernel: [2, 2] | 12 | kernel: has 2 values",
        "channels: 1, | channels: 0, | 18 | layer 3.1.1 (conv): channels: expected a whole number",
        "scale: 0.5 | scale: 0,5 | 9 | scale: expected a number but found '0,5'",
        "bias: -0.2 | bias: -0,2 | 17 | write decimals with a point",
        "abs(z)) | abs(z) | 11 | expected ')'",
        "kernel: 3 | kernel:3 | 3 | with a space after the ':'",
        "pool: mean | pool:mean | 19 | with a space after the ':'",
        "kernel: 3 | kernel: (3, 3) | 3 | a list in [ ]",
        "kernel: 3 | channels: 3 | 3 | 'channels' is given twice",
        "\"  - split\" | \"\t- split\" | 4 | indented with a tab",
        "bias: false} | bias: false | 5 | from line 3",
        "type: complex | type: komplex | 1 | did you mean 'complex'?",
        "[1, 16] | [1, 2, 2, 2, 16] | 1 | no batch axis",
        "train: | trian: | 20 | did you mean 'train'?",
        "pool: mean | pool: meen | 19 | did you mean 'mean'?",
        "pool: mean | pool: !!python/name:os.system mean | 19 | no tags",
        "split-tanh | relu | 4 | split-relu",
        "pool: mean | dense: {units: 2} | 19 | layer 4 (dense)"
      })
  void faultsGiveFileLineAndCause(String right, String wrong, int line, String cause) {
    assertThatThrownBy(() -> check(CLEAN.replace(right, wrong)))
        .isInstanceOf(ArgandException.class)
        .hasMessageStartingWith("m.yaml:" + line + ": ")
        .hasMessageContaining(cause);
  }

  @Test
  void whatIsNoModelIsNamed() {
    assertThatThrownBy(() -> check("# nothing\n")).hasMessageContaining("empty");
    assertThatThrownBy(() -> check("I,Q\n1,2\n")).hasMessageContaining("expected a model");
    assertThatThrownBy(() -> check(CLEAN + "---\n" + CLEAN)).hasMessageContaining("one model");
    assertThatThrownBy(() -> read(("# é\n" + CLEAN).getBytes(ISO_8859_1)))
        .hasMessageContaining("UTF-8");
    assertThatThrownBy(() -> ModelFiles.read(Path.of("absent.yaml")))
        .hasMessage("absent.yaml: cannot be read: there is no such file");
  }

  @Test
  void excessIsRefused() {
    StringBuilder laughs = new StringBuilder("a0: &a0 [x]\n");
    for (int level = 1; level < 40; level++) {
      laughs.append("a%d: &a%d [*a%d, *a%d]\n".formatted(level, level, level - 1, level - 1));
    }
    assertThatThrownBy(() -> check(laughs.toString())).hasMessageContaining("aliases stand for");
    assertThatThrownBy(() -> check("a: &a [*a]")).hasMessageContaining("no complete anchor");
    assertThatThrownBy(() -> check("[".repeat(100_000))).hasMessageContaining("nest more than");
    assertThatThrownBy(() -> read(new byte[ModelFiles.MAX_BYTES + 1]))
        .hasMessageContaining("at most");
    assertThatThrownBy(() -> check(CLEAN.replace("pool: mean", "x".repeat(1_000_000))))
        .satisfies(fault -> assertThat(fault.getMessage()).hasSizeLessThan(2000));
  }

  @Test
  void damagedFilesGiveOnlyTheDocumentedException() {
    Random random = new Random(1);
    List<String> pieces =
        List.of(
            "",
            "-",
            ":",
            ": ",
            ",",
            "[",
            "]",
            "{",
            "}",
            "\n",
            "  ",
            "\t",
            "\"",
            "'",
            "\"\\U",
            "&a ",
            "*a",
            "? ",
            "!",
            "%",
            "|",
            "#",
            "0",
            "-1",
            "99999999999",
            "1e999",
            "~",
            "\0",
            "\ud83d",
            "𝔷",
            "---\n",
            "<<: ");
    int rounds = 1000 * Integer.getInteger("argand.effort", 1);
    int refused = 0;
    for (int round = 0; round < rounds; round++) {
      StringBuilder text = new StringBuilder(CLEAN);
      for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
        int at = random.nextInt(text.length());
        text.replace(at, at + random.nextInt(4), pieces.get(random.nextInt(pieces.size())));
      }
      try {
        Model model = ModelFiles.parse(text.toString(), "m.yaml");
        Trace.of(model, PLUGINS);
      } catch (ArgandException fault) {
        assertThat(fault)
            .as("%s", text)
            .hasMessageStartingWith("m.yaml")
            .message()
            .doesNotContain("java.lang");
        refused++;
      }
    }
    assertThat(refused).isBetween(rounds / 2, rounds - 1);
  }
}
