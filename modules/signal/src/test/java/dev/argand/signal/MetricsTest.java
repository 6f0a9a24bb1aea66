package dev.argand.signal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Complex;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.signal.Spectrum.Leakage;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class MetricsTest {
  private static Complex tone(double frequency, int at) {
    return new Complex(
        Math.cos(2 * Math.PI * frequency * at), Math.sin(2 * Math.PI * frequency * at));
  }

  @Test
  void tonesOfKnownPowerGiveTheirRatios() {
    Shape shape = Shape.of(1, 5000);
    Tensor clean = Tensor.generateComplex(shape, at -> tone(0.03, at));
    Tensor dirty =
        Tensor.generateComplex(
            shape,
            at ->
                tone(0.03, at)
                    .plus(tone(-0.17, at).times(0.01))
                    .plus(tone(0.22, at).times(0.001))
                    .times(new Complex(0, 2)));
    Leakage leakage = new Leakage(0.2);
    leakage.add(dirty);
    assertThat(leakage.acprDb()).isCloseTo(-40, within(1e-3));
    double[] power = Spectrum.of(clean).power();
    assertThat(Arrays.stream(power).sum()).isCloseTo(1, within(1e-9));
    assertThat(power[1024 + 61]).isEqualTo(Arrays.stream(power).max().orElseThrow());
  }
}
