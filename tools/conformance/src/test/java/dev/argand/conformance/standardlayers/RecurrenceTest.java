package dev.argand.conformance.standardlayers;

import static dev.argand.conformance.standardlayers.Harness.EXACT;
import static dev.argand.conformance.standardlayers.Harness.assertClose;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.nn.SignalStream;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class RecurrenceTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "gru: 3",
        "lstm: 3",
        "lru: 3",
        "conv: {channels: 2, kernel: 3}, gru: 2, batch-norm, lstm: 2, crop: {margin: 1}"
      })
  void blocksAndLongRecordingsGiveWhatOneGraphGives(String layers) {
    Tensor signal = Harness.random(Domain.COMPLEX, 1, 2, 23);
    Tensor whole = Harness.predict(layers, signal);
    Predictor predictor = Harness.network(Shape.of(2, 6), Domain.COMPLEX, layers).predictor(EXACT);
    assertClose("recording", predictor.predict(signal), whole, 1e-12);

    SignalStream stream = predictor.stream();
    List<Tensor> blocks = new ArrayList<>();
    int[] ends = {0, 1, 5, 14, 23};
    for (int block = 1; block < ends.length; block++) {
      blocks.add(stream.push(signal.slice(2, ends[block - 1], ends[block])));
    }
    blocks.add(stream.finish());
    assertClose("stream", Tensor.concat(2, blocks), whole, 1e-12);
  }

  @Test
  void aRecordingCarriesItsStateFromFrameToFrame() {
    Tensor constant = Tensor.generateReal(Shape.of(1, 1, 10_000), _ -> 1);
    Tensor output =
        Harness.network(Shape.of(1, 50), Domain.REAL, "gru: 1").predictor(EXACT).predict(constant);
    // The state settles, and would start over at each frame if it were not carried.
    assertThat(output.re(9950))
        .isCloseTo(output.re(9949), within(1e-12))
        .isNotEqualTo(output.re(0));
  }

  @Test
  void aLayerThatReadsBackwardCannotStream() {
    Network network =
        Harness.network(Shape.of(1, 4), Domain.REAL, "gru: {units: 1, bidirectional: true}");
    assertThatThrownBy(() -> network.predictor(EXACT).stream())
        .hasMessageContaining("cannot stream");
  }
}
