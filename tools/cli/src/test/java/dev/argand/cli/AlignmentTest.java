package dev.argand.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Complex;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AlignmentTest extends Workspace {
  private static final String DATA = " --input @x.npy --target @y.npy";
  private static final String TRAIN = "train @m.yaml --epochs 15 --out @m.safetensors" + DATA;

  /** A sum of tones, which has a closed form at any delay. */
  private static Tensor signal(double delay, double frequency, double gain) {
    double[] tones = new Random(1).doubles(60, -0.3, 0.3).toArray();
    return Tensor.generateComplex(
        Shape.of(1500),
        at -> {
          Complex sum = new Complex(0, 0);
          for (double tone : tones) {
            double angle = 2 * Math.PI * (tone * (at - delay + 1e4) + frequency * at);
            sum = sum.plus(new Complex(Math.cos(angle), Math.sin(angle)));
          }
          return sum.times(gain / 8);
        });
  }

  @BeforeEach
  void files() {
    write("m.yaml", FILTER);
    write("x.npy", signal(0, 0, 1));
  }

  @ParameterizedTest
  @CsvSource({"40, 0", "-7.3, 0", "0, 0.0002", "123.5, -0.07"})
  void anOffsetStopsTrainingUntilItIsCorrected(double delay, double frequency) {
    write("y.npy", signal(delay, frequency, 3));
    String message = refusal(TRAIN);
    Matcher estimate =
        Pattern.compile("(lags|leads) the input by ([\\d.]+)(?:.* frequency by (\\S+))?")
            .matcher(message);
    assertThat(estimate.find()).as(message).isTrue();
    assertThat(Double.parseDouble(estimate.group(2)) * (estimate.group(1).equals("lags") ? 1 : -1))
        .isCloseTo(delay, within(0.02));
    assertThat(estimate.group(3) == null ? 0 : Double.parseDouble(estimate.group(3)))
        .isCloseTo(frequency, within(2e-6));
    assertThat(succeed(TRAIN + " --align").err()).contains("aligned a target that");
    assertThat(succeed("eval @m.safetensors --json" + DATA).figure("nmse_db")).isLessThan(-36);
  }

  @Test
  void whatTheModelCanAbsorbOrWhatIsUnrelatedIsLeftAlone() {
    write("y.npy", signal(0.8, 0, 3));
    succeed(TRAIN);
    write("y.npy", noise(5, 1500));
    succeed(TRAIN);
    assertThat(refusal(TRAIN + " --align")).contains("does not resemble");
    write("y.npy", signal(40, 0, 3));
    succeed(TRAIN + " --no-align");
  }
}
