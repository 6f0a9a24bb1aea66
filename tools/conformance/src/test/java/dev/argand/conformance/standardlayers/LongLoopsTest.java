package dev.argand.conformance.standardlayers;

import static dev.argand.conformance.standardlayers.Harness.EXACT;
import static dev.argand.conformance.standardlayers.Harness.assertClose;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.nn.Trace;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Loops of layers with enough steps to become scans. */
final class LongLoopsTest {

  private static Network repeated(int times, boolean tied, String padding, String inner) {
    String step =
        "residual: {scale: 0.1, layers: [conv: {channels: 2, kernel: 3, padding: %s}, %s]}"
            .formatted(padding, inner);
    return Harness.network(
        Shape.of(2, 6),
        Domain.REAL,
        "repeat: {times: %s, tied: %s, layers: [%s]}".formatted(times, tied, step));
  }

  private static boolean scans(Trace trace) {
    return Node.closure(List.of(trace.output())).stream()
        .anyMatch(node -> node.primitive() instanceof Primitive.Scan);
  }

  @ParameterizedTest
  @ValueSource(strings = {"zeros", "circular", "zeros, anchor: first"})
  void reachAndSymmetryAreThoseOfAsManyCopies(String padding) {
    Trace tied = repeated(40, true, padding, "tanh").trace();
    Trace copies = repeated(40, false, padding, "tanh").trace();
    assertThat(scans(tied)).isTrue();
    assertThat(tied.reach()).isEqualTo(copies.reach());
    assertThat(tied.symmetry()).isEqualTo(copies.symmetry());
  }

  @ParameterizedTest
  @ValueSource(strings = {"dropout: 0.5", "batch-norm"})
  void stepsThatDifferInTrainingAreWrittenOut(String inner) {
    Network network = repeated(20, true, "zeros", inner);
    assertThat(scans(network.trace())).isTrue();
    assertThat(scans(network.trace(network.trace().input(), Trace.Mode.TRAINING))).isFalse();
  }

  @Test
  void aFlowOfVeryManyStepsSolvesItsEquationAndIsUndone() {
    Tensor x = Tensor.real(Shape.of(1, 1), 2);
    Predictor flow =
        Harness.network(x, "flow: {steps: 70000, layers: [activation: \"-z\"]}").predictor(EXACT);
    assertThat(flow.predict(x).re(0)).isCloseTo(2 / Math.E, within(1e-10));
    assertClose("inverse", flow.invert(flow.predict(x)), x, 1e-10);
  }

  @Test
  void aLongSampleGivesWhatItsFramesGive() {
    Tensor signal = Harness.random(Domain.COMPLEX, 1, 1, 8200);
    Tensor framed =
        Harness.network(Shape.of(1, 2050), Domain.COMPLEX, "lstm: 1")
            .predictor(EXACT)
            .predict(signal);
    assertClose("whole", Harness.predict("lstm: 1", signal), framed, 1e-12);
  }
}
