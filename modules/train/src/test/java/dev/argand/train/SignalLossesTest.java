package dev.argand.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Complex;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Loss;
import dev.argand.train.settings.Settings;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The expected values are PyTorch's, from the formulas in the manual and {@code torch.stft}. */
class SignalLossesTest {
  private static final Shape SHAPE = Shape.of(1, 2, 24);

  private static double loss(String keys, Tensor prediction, Tensor target) {
    var chosen =
        Settings.of(Fixtures.network("shape: [1], type: real", "dense: 1", "loss: " + keys)).loss();
    Node found = Node.input("prediction", SHAPE.from(1), target.domain());
    Node wanted = Node.input("target", SHAPE.from(1), target.domain());
    Loss.Terms terms =
        chosen
            .plugin()
            .terms(new Loss.Sample(chosen.options(), found, found, wanted, Optional.empty()));
    Graph graph = new Graph(List.of(found, wanted), List.of(terms.sum().over(terms.weight())));
    return Fixtures.EXACT
        .compile(Fixtures.REGISTRY, graph)
        .run(prediction, target)
        .getFirst()
        .re(0);
  }

  private static Tensor signal(Domain domain, double level, IntFunction<Complex> values) {
    Tensor signal = Tensor.generateComplex(SHAPE, n -> values.apply(n).times(level));
    return domain == Domain.REAL ? signal.realPart() : signal;
  }

  private static double source(int n) {
    return Math.sin(n * n * 0.1) + 0.3;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "si-snr; REAL; -6.520688552365",
        "h1, h1-weight: 0.5; REAL; 0.381876464703",
        "spectral, spectral-sizes: [8, 16]; REAL; 0.788701521719",
        "si-snr; COMPLEX; -6.063398125188",
        "h1, h1-weight: 0.5; COMPLEX; 0.394771391957",
        "spectral, spectral-sizes: [8, 16]; COMPLEX; 0.658441371780",
      })
  void agreeWithPyTorchAtAnyAmplitude(String keys, Domain domain, double expected) {
    for (double level : new double[] {1, 1e-200, 1e200}) {
      Tensor target = signal(domain, level, n -> new Complex(source(n), Math.cos(n * n * 0.2)));
      Tensor prediction =
          signal(
              domain,
              level,
              n ->
                  new Complex(
                      0.7 * source(n) + 0.4 * Math.cos(1.3 * n), Math.cos(n * n * 0.2 + 0.5)));
      assertThat(loss(keys, prediction, target)).isCloseTo(expected, within(1e-9));
    }
  }

  @Test
  void siSnrLeavesOutASilentChannel() {
    Tensor prediction = signal(Domain.REAL, 1, n -> new Complex(Math.cos(n % 24), 0));
    Tensor twice = signal(Domain.REAL, 1, n -> new Complex(source(n % 24), 0));
    Tensor once = signal(Domain.REAL, 1, n -> new Complex(n < 24 ? source(n) : 0, 0));
    assertThat(loss("si-snr", prediction, once))
        .isCloseTo(loss("si-snr", prediction, twice), within(1e-12));
  }
}
