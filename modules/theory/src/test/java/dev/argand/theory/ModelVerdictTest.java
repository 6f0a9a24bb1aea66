package dev.argand.theory;

import static dev.argand.theory.ModelVerdict.Answer.NO;
import static dev.argand.theory.ModelVerdict.Answer.UNKNOWN;
import static dev.argand.theory.ModelVerdict.Answer.YES;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Registry;
import dev.argand.core.plugin.Symmetry;
import dev.argand.nn.Families;
import dev.argand.nn.InputSpec;
import dev.argand.nn.Layers;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.store.ModelFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ModelVerdictTest {
  private static final Registry REGISTRY = Registry.load();

  static Stream<String> models() throws IOException {
    return Resources.readLines(
            Resources.getResource(ModelVerdictTest.class, "models.txt"), StandardCharsets.UTF_8)
        .stream()
        .filter(line -> !line.startsWith("#"));
  }

  @ParameterizedTest
  @MethodSource("models")
  void decides(String line) {
    List<String> cells = Splitter.on(" | ").splitToList(line);
    String input = cells.get(1).replace("] ", "], type: ").replace(" periodic", ", periodic: true");
    Model model = ModelFiles.parse("input: {shape: " + input + "}\nlayers: [" + cells.get(2) + "]");
    ModelVerdict verdict = ModelVerdict.of(model, REGISTRY);
    assertThat(verdict.universal()).as("%s", verdict.reasons()).hasToString(cells.get(0));
    if (ModelVerdict.restriction(Network.of(model, REGISTRY)).isPresent()) {
      assertThat(verdict.universal()).isEqualTo(NO);
    }
    if (model.input().spatialRank() == 0 && verdict.universal() != UNKNOWN) {
      boolean isFree = verdict.approximates().phase().equals(Optional.of(ModelVerdict.Phase.FREE));
      assertThat(verdict.universal() == YES ? verdict.approximates().verdict() == NO : isFree)
          .isFalse();
    }
    if (cells.size() > 3) {
      assertThat(String.join(" ", verdict.reasons())).contains(cells.get(3));
    }
    if (cells.size() > 4) {
      assertThat(verdict.remedy().map(ModelVerdict.Remedy::description)).contains(cells.get(4));
    }
    verdict
        .remedy()
        .ifPresent(remedy ->
            assertThat(ModelVerdict.of(remedy.model(), REGISTRY).universal()).isEqualTo(YES));
  }

  /** Each row gives the answers for plain, residual and flow blocks, without and with pooling. */
  @ParameterizedTest
  @CsvSource({
    "8, 2, 2, relu, yes yes yes, yes yes yes",
    "3, 2, 2, relu, yes yes yes, yes yes yes",
    "8, 5, 7, relu, yes yes yes, yes yes yes",
    "8, 1, 2, relu, no yes yes, no yes yes",
    "8, 1, 9, relu, no yes yes, no yes yes",
    "8, 2, 1, relu, no no no, no no no",
    "3, 9, 1, tanh, no no no, no no no",
    "8, 1, 2, tanh, unknown yes yes, unknown yes yes",
    "8, 2, 2, sigmoid, unknown yes yes, unknown yes yes",
    "8, 2, 2, 2 * z, no no no, no no no",
    "8, 2, 2, z^3, unknown unknown unknown, unknown unknown unknown",
    "2, 2, 2, relu, unknown unknown no, unknown unknown unknown",
    "2, 2, 1, relu, no no no, unknown unknown unknown",
    "1, 2, 1, relu, unknown unknown no, unknown unknown unknown"
  })
  void pinsTheTableOfFamilies(
      int length,
      int channels,
      int kernel,
      String activation,
      String equivariant,
      String invariant) {
    InputSpec input = InputSpec.real(1, length);
    LayerSpec layer = Layers.fcnn(channels, kernel, activation);
    List<Model> models =
        List.of(
            Families.eqCnn(input, 2, layer),
            Families.eqResCnn(input, 2, layer),
            Families.eqCode(input, 2, layer));
    assertThat(answers(models, Symmetry.EQUIVARIANT)).isEqualTo(equivariant);
    assertThat(
            answers(
                models.stream().map(model -> model.then(Layers.pool("max"))).toList(),
                Symmetry.INVARIANT))
        .isEqualTo(invariant);
  }

  private static String answers(List<Model> models, Symmetry symmetry) {
    List<ModelVerdict> verdicts =
        models.stream().map(model -> ModelVerdict.of(model, REGISTRY)).toList();
    assertThat(verdicts).allMatch(verdict -> verdict.symmetry() == symmetry);
    return String.join(
        " ", verdicts.stream().map(verdict -> verdict.universal().toString()).toList());
  }

  @ParameterizedTest
  @CsvSource({"sum", "mean", "max", "min", "logsumexp"})
  void anyGoodPoolingServes(String pooling) {
    InputSpec input = InputSpec.real(1, 4, 4);
    assertThat(
            ModelVerdict.of(Families.cnn(input, 3, Layers.fcnn(2, 2, "relu"), pooling), REGISTRY)
                .universal())
        .isEqualTo(YES);
    assertThat(
            ModelVerdict.of(Families.cnn(input, 3, Layers.fcnn(1, 2, "relu"), pooling), REGISTRY)
                .universal())
        .isEqualTo(NO);
  }

  @Test
  void judgesALayerOfAnotherPluginByItsGraph() {
    Registry registry =
        REGISTRY.with(
            new Gate("holomorphic-gate", "a * tanh(b)"), new Gate("mixed-gate", "a * tanh(re(b))"));
    Model start = Model.of(InputSpec.complex(2), Layers.dense(4));
    assertThat(
            ModelVerdict.of(start.then(Layers.layer("holomorphic-gate"), Layers.dense(1)), registry)
                .universal())
        .isEqualTo(NO);
    assertThat(
            ModelVerdict.of(start.then(Layers.layer("mixed-gate"), Layers.dense(1)), registry)
                .universal())
        .isEqualTo(UNKNOWN);
  }

  @Test
  void nonnegativeLogitsRestrictNoClassifier() {
    Model model =
        Model.of(
            InputSpec.complex(2),
            Layers.dense(8),
            Layers.layer("modrelu"),
            Layers.dense(3),
            Layers.layer("modulus"));
    assertThat(ModelVerdict.of(model, REGISTRY).universal()).isEqualTo(NO);
    assertThat(ModelVerdict.of(model.withTrain("loss", "cross-entropy"), REGISTRY).universal())
        .isNotEqualTo(NO);
  }

  private static final class Gate extends AbstractPlugin implements Layer {
    private final String formula;

    Gate(String name, String formula) {
      super(name, "Gates each channel by its neighbour");
      this.formula = formula;
    }

    @Override
    public Node apply(LayerContext context, Node x) {
      return Node.map(formula, Map.of("a", x, "b", x.roll(0, 1)));
    }
  }
}
