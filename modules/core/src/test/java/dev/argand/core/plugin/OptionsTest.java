package dev.argand.core.plugin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.argand.core.Complex;
import dev.argand.core.plugin.Option.PerAxis;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsTest {
  private static final Option<Integer> UNITS = Option.count("units");
  private static final Option<PerAxis<Integer>> STRIDE = Option.count("stride").orElse(1).perAxis();
  private static final Option<Double> RATE = Option.number("learning-rate").orElse(0.5);

  private static Options read(Map<String, ?> given) {
    return Options.of(List.of(UNITS, STRIDE, RATE, Initializer.Scheme.OPTION), given, Origin.NONE);
  }

  @Test
  void readsShorthandSpellingsAndDefaults() {
    Options options = read(Map.of("", "1e3", "Learning_Rate", "1e-3", "init", "Near_Identity"));
    assertThat(options.get(UNITS)).isEqualTo(1000);
    assertThat(options.get(RATE)).isEqualTo(0.001);
    assertThat(options.find(Initializer.Scheme.OPTION)).contains(Initializer.Scheme.NEAR_IDENTITY);
    assertThat(options.perAxis(STRIDE, 2)).containsExactly(1, 1);
    assertThat(options.isGiven(STRIDE)).isFalse();
  }

  @Test
  void faultsNameTheOption() {
    assertThatThrownBy(() -> read(Map.of())).hasMessageContaining("'units' is missing");
    assertThatThrownBy(() -> read(Map.of("unit", 1))).hasMessageContaining("did you mean 'units'");
    assertThatThrownBy(() -> read(Map.of("units", 1, "UNITS", 1))).hasMessageContaining("twice");
    for (Object bad : List.of(0, 2.5, "1,5", "NaN", "1d", 1e300, List.of(1), true)) {
      assertThatThrownBy(() -> read(Map.of("units", bad)))
          .hasMessageStartingWith("units: expected");
    }
    assertThatThrownBy(() -> read(Map.of("", 1, "stride", List.of(1, 2))).perAxis(STRIDE, 3))
        .hasMessage("stride: has 2 values, but the input has 3 spatial axes");
  }

  @ParameterizedTest
  @CsvSource({
    "1+2i,1,2",
    "1e-3 - 2e-3j,1e-3,-2e-3",
    "-i,0,-1",
    "12i,0,12",
    "-3,-3,0",
    "1e+2i,0,100"
  })
  void readsComplexNumbers(String text, double re, double im) {
    assertThat(Option.complex("a").read(text, Origin.NONE)).isEqualTo(new Complex(re, im));
  }

  @ParameterizedTest
  @CsvSource({
    "split-relu,split-relu",
    "zrelu,zrelu",
    "z,activation",
    "z-1,activation",
    "z*z,activation"
  })
  void tellsNamesFromFormulas(String text, String name) {
    assertThat(LayerSpec.activation(text).name()).isEqualTo(name);
  }
}
