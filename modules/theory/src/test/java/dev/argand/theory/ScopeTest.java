package dev.argand.theory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import dev.argand.core.ArgandException;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.Model;
import dev.argand.nn.Model.Guarantee;
import dev.argand.nn.Network;
import dev.argand.nn.Trace;
import dev.argand.nn.TracedLayer;
import dev.argand.store.ModelFiles;
import dev.argand.theory.ModelVerdict.Scope;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ScopeTest {
  static final Registry REGISTRY = Registry.load();
  private static final Path ROOT = Path.of("../..");
  private static final String CAUSAL_AMPLIFIER =
      "conv: {channels: 2, kernel: 3, anchor: last, bias: false}, modrelu, conv: {channels: 1, kernel: 1, bias: false}";

  static Model model(String input, String layers) {
    String spec = input.replace("] ", "], type: ").replace(" periodic", ", periodic: true");
    return ModelFiles.parse("input: {shape: " + spec + "}\nlayers: [" + layers + "]");
  }

  static Scope scope(Model model) {
    return new Scopes(new Layout(model, REGISTRY, Trace.of(model, REGISTRY))).verdict();
  }

  private static String brief(Scope scope) {
    return scope.verdict()
        + scope.phase().map(phase -> " " + scope.span() + " " + phase).orElse("");
  }

  static Stream<String> models() throws IOException {
    return Resources.readLines(
            Resources.getResource(ScopeTest.class, "scopes.txt"), StandardCharsets.UTF_8)
        .stream()
        .filter(line -> !line.startsWith("#"));
  }

  @ParameterizedTest
  @MethodSource("models")
  void decides(String line) {
    List<String> cells = Splitter.on(" | ").splitToList(line);
    Scope scope = scope(model(cells.get(1), cells.get(2)));
    assertThat(brief(scope)).as("%s: %s", line, scope).isEqualTo(cells.get(0));
    if (cells.size() > 3) {
      assertThat(scope.summary() + scope.reasons()).contains(cells.get(3));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "examples/amplifier | yes [5] equivariant",
        "examples/amplifier-best | yes [9] equivariant",
        "examples/predistorter | yes [29] equivariant",
        "examples/sar | yes [3, 3] invariant",
        "examples/unet | unknown",
        "bench/models/workloads/conv1d-iq | yes [13] free",
        "bench/models/workloads/conv2d-sar | yes [3, 3] free",
        "bench/models/workloads/cnn-real | yes [3, 3] free"
      })
  void answersForTheExamples(String name, String expected) {
    Scope scope = scope(ModelFiles.read(ROOT.resolve("tools/" + name + ".yaml")));
    assertThat(brief(scope)).as("%s", scope).isEqualTo(expected);
  }

  @Test
  void agreesWithTheReferenceScopes() throws IOException {
    Path file = ROOT.resolve("../shared/scopes.yaml");
    assumeTrue(Files.exists(file), "the reference scopes are absent");
    List<String> rows = Splitter.on("\n- ").splitToList(Files.readString(file));
    assertThat(rows).hasSizeGreaterThan(1);
    for (String row : rows.subList(1, rows.size())) {
      List<String> halves = Splitter.on("approximates:").splitToList(row);
      String expected = halves.get(1).replaceAll("[{}\"]|(, )?(verdict|span|phase):", "").strip();
      assertThat(brief(scope(ModelFiles.parse("  " + halves.get(0))))).as(row).isEqualTo(expected);
    }
  }

  @Test
  void namesUnreadOffsetsAndTheNarrowestLayer() {
    Scope scope =
        scope(
            model(
                "[1, 32] real",
                "conv: {channels: 8, kernel: 2, anchor: last}, relu, conv: {channels: 3, kernel: 2, dilation: 4, anchor: last}, relu, conv: {channels: 1, kernel: 1}"));
    assertThat(scope.unread()).containsExactly(List.of(-3, -2));
    assertThat(scope.narrowest().map(TracedLayer::key)).contains("2");
  }

  @Test
  void readsSeveralInputsOnlyWhenItSeesThemAll() {
    String text =
        """
        inputs: {a: {shape: [1, 8], type: real}, b: {shape: [1, 8], type: real}}
        layers: [%s conv: {channels: 4, kernel: 3}, relu, conv: {channels: 1, kernel: 1}]
        """;
    assertThat(brief(scope(ModelFiles.parse(text.formatted("concat: [a, b],")))))
        .isEqualTo("yes [3] free");
    Model deaf = ModelFiles.parse(text.formatted(""));
    assertThat(brief(scope(deaf))).isEqualTo("unknown");
    assertThat(ModelVerdict.restriction(Network.of(deaf, REGISTRY)))
        .contains("no output depends on the input 'b'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "[1, 8] complex | " + CAUSAL_AMPLIFIER + " |",
        "[1, 8] real | conv: {channels: 2, kernel: 1, bias: false}, relu |",
        "[1, 8] complex | conv: {channels: 2, kernel: 3}, activation: z * abs(z)^2 |",
        "[1, 8] complex | conv: {channels: 2, kernel: 3}, tanh | holomorphic",
        "[1, 8] real | conv: {channels: 2, kernel: 3}, batch-norm | affine",
        "[1, 8] complex | real, conv: {channels: 2, kernel: 3}, relu | discards"
      })
  void warnsOnlyOfWhatIsHardlyEverMeant(String input, String layers, @Nullable String words) {
    String note = ModelVerdict.restriction(Network.of(model(input, layers), REGISTRY)).orElse("");
    assertThat(note).matches(words == null ? "" : ".*" + words + ".*");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "[1, 8] complex | "
            + CAUSAL_AMPLIFIER
            + " | [causal, time-invariant, phase-equivariant, sign-equivariant]",
        "[1, 8] complex | conv: {channels: 2, kernel: 3, bias: false}, modulus, pool: mean | [phase-invariant, sign-invariant]",
        "[1, 8] real | conv: {channels: 2, kernel: 3, bias: false}, tanh | [time-invariant, sign-equivariant]",
        "[1, 8] real periodic | conv: {channels: 2, kernel: 3, anchor: last} | [time-invariant]",
        "[1, 8] real | conv: {channels: 2, kernel: 3, anchor: last, stride: 2} | [causal]",
        "[1, 8] real | gru: 2 | [causal, time-invariant]",
        "[1, 8] real | gru: {units: 2, bidirectional: true} | []",
        "[2, 8] real | conv: {channels: 2, kernel: 1}, group-norm | []"
      })
  void provesGuarantees(String input, String layers, String expected) {
    assertThat(Trace.of(model(input, layers), REGISTRY).guarantees()).hasToString(expected);
  }

  @Test
  void keepsDeclaredGuaranteesInTheModelFile() {
    Model model =
        model("[1, 8] complex", CAUSAL_AMPLIFIER)
            .withGuarantees(Guarantee.PHASE_EQUIVARIANT, Guarantee.CAUSAL);
    assertThat(model.toString()).contains("guarantees", "phase-equivariant");
    assertThat(Network.of(ModelFiles.parse(model.toString()), REGISTRY).model().guarantees())
        .containsExactly(Guarantee.CAUSAL, Guarantee.PHASE_EQUIVARIANT);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "causal | conv: {channels: 1, kernel: 3, bias: false} | layer 3 (conv) may read later inputs",
        "time-invariant | conv: {channels: 1, kernel: 1, stride: 2} | layer 3 (conv) has a stride",
        "phase-equivariant | split-relu | layer 3 (split-relu) may break",
        "phase-equivariant | modulus | does not turn",
        "sign-equivariant | conv: {channels: 1, kernel: 1} | layer 3 (conv) may break"
      })
  void refusesABrokenGuarantee(String guarantee, String layer, String words) {
    Model model =
        ModelFiles.parse(
            model("[1, 8] complex", CAUSAL_AMPLIFIER + ", " + layer)
                + "\nguarantees: ["
                + guarantee
                + "]");
    assertThatThrownBy(() -> Network.of(model, REGISTRY))
        .isInstanceOf(ArgandException.class)
        .hasMessageContainingAll("declared " + guarantee, words);
  }
}
