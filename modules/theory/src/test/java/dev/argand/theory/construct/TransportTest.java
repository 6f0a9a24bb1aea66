package dev.argand.theory.construct;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.Network;
import dev.argand.nn.RunSettings;
import dev.argand.theory.construct.Built.Deviation;
import dev.argand.theory.construct.Transport.Kind;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TransportTest {
  private static final Registry REGISTRY = Registry.load();
  private static final RunSettings DOUBLE =
      RunSettings.defaults().withBackend("scalar").withPrecision(Precision.DOUBLE);

  private static double error(Network network, Tensor points, Tensor targets) {
    return Deviation.between(network.predictor(DOUBLE).predict(points), targets).maximum();
  }

  private static void checkMatch(Kind kind, Tensor points, Tensor targets) {
    assertThat(error(Transport.match(REGISTRY, kind, points, targets, 1e-6), points, targets))
        .isLessThan(1e-6);
  }

  @ParameterizedTest
  @EnumSource(Kind.class)
  void zoomsEveryEntry(Kind kind) {
    Network zoom =
        Transport.zoom(
            REGISTRY, kind, Shape.of(5), List.of(-1.0, 0.0, 2.0), List.of(3.0, 3.1, 9.1));
    Shape shape = Shape.of(1, 1, 5);
    assertThat(
            error(
                zoom,
                Tensor.real(shape, -2, -0.5, 1, 2, 4),
                Tensor.real(shape, 2, 3.05, 6.1, 9.1, 11.1)))
        .isLessThan(1e-12);
  }

  @Test
  void residualBlocksMatchRandomPoints() {
    Random random = new Random(1);
    Shape shape = Shape.of(3, 1, 4);
    checkMatch(
        Kind.RESIDUAL,
        Tensor.generateReal(shape, _ -> random.nextGaussian()),
        Tensor.generateReal(shape, _ -> random.nextGaussian()));
  }

  @Test
  void equalValuesPartAndMeet() {
    Shape shape = Shape.of(2, 1, 2, 2);
    checkMatch(
        Kind.RESIDUAL,
        Tensor.real(shape, 1, 0, 0, 0, 1, 1, 1, 0),
        Tensor.real(shape, 0, 0, 5, 5, -1, 0, 0, 2));
    checkMatch(
        Kind.FLOW,
        Tensor.real(Shape.of(1, 1, 3), 1, 0, 0),
        Tensor.real(Shape.of(1, 1, 3), 0, 2, 0));
  }

  @Test
  void refusesPointsThatAreShiftsOfEachOther() {
    Shape shape = Shape.of(2, 1, 3);
    Tensor targets = Tensor.real(shape, 1, 2, 3, 4, 5, 6);
    assertThatThrownBy(() ->
            Transport.match(
                REGISTRY, Kind.FLOW, Tensor.real(shape, 1, 2, 3, 2, 3, 1), targets, 1e-6))
        .hasMessageContaining("shift-distinct");
  }
}
