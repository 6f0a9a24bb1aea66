package dev.argand.conformance.standardlayers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.nn.InputSpec;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.nn.SignalStream;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Models with short-time transforms give the same in one piece, in chunks and as a stream. */
final class SpectrogramTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "stft: {size: 8, hop: 4}",
        "stft: {size: 7, hop: 3}, conv: {channels: 4, kernel: 3}, istft: {size: 7, hop: 3}",
        "stft: {size: 8, hop: 4, frequency: axis}, residual: [conv: {channels: 1, kernel: 3}], istft: {size: 8, hop: 4}",
        "stft: {size: 8, hop: 4}, gru: 5, istft: {size: 8, hop: 4}",
        "stft: {size: 6, hop: 2, center: false}, istft: {size: 6, hop: 2, center: false, window: hamming}",
        "pad: {before: 3, after: 2, mode: reflect}"
      })
  void piecesJoinUp(String layers) {
    Network network = Harness.network(Shape.of(1, 24), Domain.REAL, layers);
    assertThat(network.reach().getFirst().after()).isLessThan(32);
    Predictor predictor = network.predictor(Harness.EXACT);
    for (int length : new int[] {204, 211}) {
      Tensor batch = Harness.random(Domain.REAL, 1, 1, length);
      Network sized =
          Network.of(
              Model.of(InputSpec.real(1, length), network.model().layers()),
              Harness.REGISTRY,
              network.weights());
      Tensor whole = sized.predictor(Harness.EXACT).predict(batch);
      Harness.assertClose("at another length", predictor.predict(batch), whole, 1e-12);
      Tensor signal = batch.reshape(Shape.of(1, length));
      SignalStream stream = predictor.stream();
      List<Tensor> pieces = new ArrayList<>();
      for (int from = 0; from < length; from += 13) {
        pieces.add(stream.push(signal.slice(1, from, Math.min(length, from + 13))));
      }
      pieces.add(stream.finish());
      Harness.assertClose("streamed", Tensor.concat(1, pieces), whole, 1e-12);
    }
  }

  @Test
  void theInverseGivesTheSignalBack() {
    Tensor signal = Harness.random(Domain.COMPLEX, 2, 2, 40);
    Harness.assertClose(
        "signal",
        Harness.predict("stft: 16, istft: {size: 16, type: complex}", signal),
        signal,
        1e-12);
  }

  @Test
  void windowsThatLeaveGapsAreRefused() {
    assertThatThrownBy(
            () -> Harness.network(Shape.of(5, 6), Domain.COMPLEX, "istft: {size: 8, hop: 8}"))
        .hasMessageContaining("uncovered");
  }

  @Test
  void anEmbeddingRefusesWhatIsNoIndex() {
    assertThatThrownBy(() ->
            Harness.predict(
                "embedding: {entries: 4, channels: 2}", Tensor.real(Shape.of(2, 1), 3, 4)))
        .isInstanceOf(ArgandException.class)
        .hasMessageContaining("the index 4 is not a whole number from 0 to 3");
  }
}
