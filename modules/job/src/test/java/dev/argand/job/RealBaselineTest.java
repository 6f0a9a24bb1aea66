package dev.argand.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.store.ModelFiles;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RealBaselineTest {
  private static Network network(String input, String layers) {
    return Network.of(ModelFiles.parse("input: {%s}\nlayers: [%s]".formatted(input, layers)));
  }

  @Test
  void aBaselineThatWouldTurnComplexAgainIsRefused() {
    Network spectral =
        network("shape: [1, 16], type: complex", "conv: {channels: 2, kernel: 3}, fft, modulus");
    assertThatThrownBy(() -> RealBaseline.of(spectral))
        .hasMessageContainingAll("no real baseline", "'fft' gives complex values");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          shape: [8], type: complex | dense: 24, modrelu, dense: 24, zlogz, dense: 1
          shape: [1, 16], type: complex | conv: {channels: 16, kernel: 5}, cardioid, conv: {channels: 16, kernel: 3}, pool: mean, dense: 4, modulus
          shape: [1, 16], type: complex | repeat: {times: 2, layers: [residual: {layers: [conv: {channels: 9, kernel: 3}, split-tanh, conv: {channels: 1, kernel: 3}]}]}
          shape: [1, 16], type: complex | conv: {channels: 48, kernel: 3}, group-norm: 3, conv: {channels: 48, kernel: 3, groups: 2}, conv: {channels: 1, kernel: 1}
          shape: [1, 16], type: complex | conv: {channels: 48, kernel: 3}, residual: [attention: 4], conv: {channels: 1, kernel: 1}
          """)
  void theRealBaselineHasTheSameSizeAndOnlyRealWeights(String input, String layers) {
    Network complex = network(input, layers);
    Model model = RealBaseline.of(complex);
    Network real = Network.of(model, complex.registry());
    assertThat(real.weights().values()).allMatch(value -> value.domain().parts() == 1);
    assertThat((double) real.parameterCount() / complex.parameterCount()).isBetween(0.93, 1.07);
    assertThat(real.trace().output().toString())
        .endsWith(complex.trace().output().domain() + " " + complex.trace().output().shape());
  }
}
