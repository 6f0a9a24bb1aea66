package dev.argand.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Complex;
import dev.argand.core.Tensor;
import dev.argand.io.DataFiles;
import dev.argand.job.DataSource.Simulation;
import dev.argand.train.data.Data;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SimulationTest {
  @Test
  void filesHoldTheExamples(@TempDir Path folder) {
    Path data = folder.resolve("new/data");
    assertThat(Simulation.AMPLIFIER.writeTo(data)).isEmpty();
    assertThat(DataFiles.read(data.resolve("test.npz") + ":y").values().read())
        .isEqualTo(Simulation.AMPLIFIER.test().target().values())
        .isNotEqualTo(Simulation.AMPLIFIER.training().target().values());
    assertThatThrownBy(() -> Simulation.AMPLIFIER.writeTo(data.resolve("test.npz")))
        .hasMessageContaining("is no folder");
  }

  @Test
  void burstsHaveTheStatedSnr() {
    Map<String, Data> arrays = Simulation.MODULATION.arrays(42 * 20, 3);
    Tensor bursts = arrays.get("x").values();
    Data labels = arrays.get("y");
    // A constant envelope in Gaussian noise has E|x|⁴ = 2 − s², for the signal's share s of power
    // 1.
    double fourth =
        IntStream.range(0, bursts.size())
            .filter(at -> labels.names().get((int) labels.values().re(at / 128)).equals("MSK"))
            .filter(at -> arrays.get("snr").values().re(at / 128) == 10)
            .mapToDouble(at -> Math.pow(bursts.get(at).abs(), 4))
            .average()
            .orElseThrow();
    double share = Math.sqrt(2 - fourth);
    assertThat(10 * Math.log10(share / (1 - share))).isCloseTo(10, within(0.5));
  }

  @Test
  void clipsHaveTheStatedSnr() {
    Map<String, Data> arrays = Simulation.SPEECH.arrays(1, 3);
    Tensor noisy = arrays.get("x").values();
    Tensor clean = arrays.get("y").values();
    double ratio =
        sum(4096, at -> Math.pow(clean.re(at), 2))
            / sum(4096, at -> Math.pow(noisy.re(at) - clean.re(at), 2));
    assertThat(10 * Math.log10(ratio)).isCloseTo(arrays.get("snr").values().re(0), within(1e-4));
  }

  @Test
  void flowsAgreeWithFiniteDifferences() {
    Map<String, Data> arrays = Simulation.BURGERS.arrays(1, 3);
    double[] u = arrays.get("x_fine").values().toDoubles();
    int n = u.length;
    int steps = 5000;
    for (int step = 0; step < steps; step++) {
      double[] old = u.clone();
      Arrays.setAll(
          u,
          at -> {
            double left = old[(at + n - 1) % n];
            double right = old[(at + 1) % n];
            double rate =
                0.01 * n * n * (left - 2 * old[at] + right) - n * (right * right - left * left) / 4;
            return old[at] + 0.25 / steps * rate;
          });
    }
    assertThat(arrays.get("y_fine").values().toDoubles()).containsExactly(u, within(5e-3));
    assertThat(arrays.get("y").values().re(5)).isCloseTo(u[20], within(5e-3));
  }

  @Test
  void theCentreOfKspaceIsTheSumOfTheCoilsImage() {
    Map<String, Data> arrays = Simulation.MRI.arrays(1, 3);
    Tensor image = arrays.get("image").values();
    Tensor coil = arrays.get("coils").values().slice(1, 0, 1).slice(2, 4, 36);
    Complex total =
        IntStream.range(0, image.size())
            .mapToObj(at -> image.get(at).times(coil.get(at)))
            .reduce(Complex::plus)
            .orElseThrow();
    Complex centre = arrays.get("kspace").values().get(20 * 32 + 16);
    assertThat(centre.times(Math.sqrt(40 * 32)).minus(total).abs()).isLessThan(1e-4 * total.abs());
    assertThat(Simulation.MRI.examples(1, 3).inputs()).containsOnlyKeys("kspace", "coils", "mask");
  }

  private static double sum(int count, IntToDoubleFunction term) {
    return IntStream.range(0, count).mapToDouble(term).sum();
  }
}
