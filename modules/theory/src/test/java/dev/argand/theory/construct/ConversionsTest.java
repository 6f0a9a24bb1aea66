package dev.argand.theory.construct;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.Families;
import dev.argand.nn.InputSpec;
import dev.argand.nn.Layers;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.nn.RunSettings;
import dev.argand.nn.Scales;
import dev.argand.theory.construct.Built.Deviation;
import dev.argand.theory.construct.Conversions.Box;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ConversionsTest {
  private static final Registry REGISTRY = Registry.load();
  private static final RunSettings SINGLE = RunSettings.defaults().withBackend("scalar");
  private static final RunSettings DOUBLE = SINGLE.withPrecision(Precision.DOUBLE);
  private static final Box UNIT = new Box(-1, 1);
  private static final LayerSpec NARROW = Layers.fcnn(1, 2, "relu");

  private static Network drawn(Model model) {
    return Network.of(model, REGISTRY, 5, Precision.DOUBLE);
  }

  private static double difference(Network first, Network second, Box box) {
    Tensor inputs = box.sample(first.model().input(), 99);
    return Deviation.between(
            first.predictor(DOUBLE).predict(inputs), second.predictor(DOUBLE).predict(inputs))
        .maximum();
  }

  private static List<Object> channels(Network network) {
    return network.model().layers().stream()
        .filter(layer -> layer.name().equals("fcnn"))
        .map(layer -> layer.options().get("channels"))
        .distinct()
        .toList();
  }

  @Test
  void threeChannelsAreExactEverywhere() {
    Network source =
        drawn(
            Families.resCnn(
                InputSpec.real(1, 3, 4),
                6,
                NARROW.with("kernel", List.of(2, 3)).with("anchor", "center"),
                "max"));
    Network plain = new Conversions(source, UNIT, DOUBLE).toPlain(1e-12).network();
    assertThat(channels(plain)).singleElement().hasToString("3");
    assertThat(difference(source, plain, new Box(-1000, 1000))).isLessThan(1e-11);
  }

  @Test
  void twoChannelsAreExactOnTheBoxAlone() {
    Network source = drawn(Families.eqResCnn(InputSpec.real(1, 8), 64, NARROW));
    Conversions conversions = new Conversions(source, UNIT, DOUBLE);
    Network plain = conversions.toPlainOnBox(1e-10).network();
    assertThat(channels(plain)).singleElement().hasToString("2");
    assertThat(conversions.offset()).isBetween(1.0, 300.0);
    assertThat(difference(source, plain, UNIT)).isLessThan(1e-13 * conversions.offset());
    assertThat(difference(source, plain, new Box(-100, 100))).isGreaterThan(1e-3);
    assertThatThrownBy(() -> new Conversions(source, new Box(-1e6, 1e6), SINGLE).toPlainOnBox(1e-3))
        .hasMessageContainingAll("was missed", "R =");
  }

  @Test
  void theBoxIsInTheUsersUnitsAndBlocksMayBeWideAndScaled() {
    Model model =
        Families.eqCnn(
            InputSpec.real(1, 5),
            4,
            Layers.residual(Layers.fcnn(3, 3, "(z + abs(z)) / 2")).with("scale", 0.5));
    Network source = drawn(model).withScales(new Scales(List.of(0.01)), new Scales(List.of(2.0)));
    assertThat(
            difference(
                source, new Conversions(source, UNIT, DOUBLE).toPlainOnBox(1e-9).network(), UNIT))
        .isLessThan(1e-9);
  }

  @Test
  void residualBlocksApproachAFlowAtFirstOrder() {
    Network source =
        drawn(Families.code(InputSpec.real(1, 6), 2, Layers.fcnn(2, 3, "tanh"), "sum"));
    Conversions conversions = new Conversions(source, UNIT, DOUBLE);
    List<Double> errors =
        List.of(8, 16, 32).stream()
            .map(steps -> difference(source, conversions.inSteps(steps).network(), UNIT))
            .toList();
    assertThat(errors.get(0) / errors.get(1)).isBetween(1.9, 2.1);
    assertThat(errors.get(1) / errors.get(2)).isBetween(1.9, 2.1);
    assertThat(difference(source, conversions.toResidual(errors.get(1)).network(), UNIT))
        .isBetween(errors.get(1) / 3, errors.get(1));
  }

  @Test
  void eulerStepsAreKeptExactlyWithTheirLearnedTime() {
    Network source =
        drawn(
                Model.of(
                    InputSpec.complex(2),
                    Layers.flow(Layers.dense(2), Layers.layer("modrelu"))
                        .with("method", "euler")
                        .with("steps", 3)
                        .with("learn-time", true)))
            .withSomeWeights(Map.of("0.time", Tensor.real(Shape.of(1), -0.7)));
    assertThat(
            difference(
                source, new Conversions(source, UNIT, DOUBLE).toResidual(1e-12).network(), UNIT))
        .isLessThan(1e-12);
  }

  @Test
  void namesWhatCannotBeConverted() {
    Conversions tanh =
        new Conversions(
            drawn(Families.eqResCnn(InputSpec.real(1, 4), 2, Layers.fcnn(1, 2, "tanh"))),
            UNIT,
            DOUBLE);
    assertThatThrownBy(() -> tanh.toPlain(1)).hasMessageContaining("(tanh) must be relu");
    assertThatThrownBy(() -> tanh.toResidual(1)).hasMessageContaining("no flow layer");
  }
}
