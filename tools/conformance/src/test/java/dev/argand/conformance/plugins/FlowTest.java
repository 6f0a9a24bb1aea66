package dev.argand.conformance.plugins;

import static dev.argand.conformance.plugins.Fixtures.network;
import static dev.argand.conformance.plugins.Fixtures.predict;
import static dev.argand.conformance.plugins.Fixtures.predictor;
import static dev.argand.conformance.plugins.Fixtures.probe;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.testkit.Tensors;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Flows against the logistic equation x′ = x (1 − x), whose solution is known. */
class FlowTest {
  private static final double START = 0.2;

  private static Network logistic(String options) {
    return network("real [1]", "flow: {" + options + ", layers: [activation: z * (1 - z)]}");
  }

  private static double solution(double time) {
    return 1 / (1 + (1 / START - 1) * Math.exp(-time));
  }

  /** The power of the step size that the error follows. */
  private static double order(IntToDoubleFunction errorBySteps) {
    return Math.log(errorBySteps.applyAsDouble(16) / errorBySteps.applyAsDouble(32)) / Math.log(2);
  }

  @ParameterizedTest
  @CsvSource({"rk4, 2, 4", "rk4, -1.5, 4", "euler, 1, 1"})
  void convergesAtItsOrder(String method, double time, double expected) {
    String options = "method: " + method + ", time: " + time + ", steps: ";
    assertThat(order(steps -> predict(logistic(options + steps), START)[0] - solution(time)))
        .isCloseTo(expected, within(0.1));
  }

  @Test
  void theGradientOfALearnedTimeIsTheFieldAtTheEnd() {
    Network network =
        logistic("learn-time: true, steps: 16")
            .withWeights(Map.of("0.time", Tensor.real(Shape.of(1), 1.5)));
    double end = solution(1.5);
    assertThat(
            probe(network).run(Tensor.real(Shape.of(1, 1), START)).gradients().get("0.time").re(0))
        .isCloseTo(end * (1 - end), within(1e-6));
  }

  @ParameterizedTest
  @CsvSource({"rk4, 4", "euler, 4", "euler, 8"})
  void theInverseReturnsTheInputToRounding(String method, int steps) {
    String layers =
        """
        to-complex, repeat: {times: 2, layers: [flow: {method: %s, steps: %s, learn-time: true,
          layers: [fcnn: {channels: 2, kernel: 2, activation: split-tanh}]}]}\
        """
            .formatted(method, steps);
    Network network = network("real [2, 5]", layers);
    Predictor predictor = predictor(network);
    Tensor input = Fixtures.randomBatch(network, 1);
    Tensor miss = Tensors.plus(predictor.invert(predictor.predict(input)), -1, input);
    assertThat(Math.sqrt(Tensors.dot(miss, miss) / Tensors.dot(input, input))).isLessThan(1e-13);
  }
}
