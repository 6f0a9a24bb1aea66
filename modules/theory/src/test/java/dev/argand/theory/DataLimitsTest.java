package dev.argand.theory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Complex;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.nn.Network;
import dev.argand.store.ModelFiles;
import dev.argand.theory.DataLimits.Kind;
import dev.argand.theory.DataLimits.Limit;
import dev.argand.train.data.Dataset;
import dev.argand.train.data.Examples;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Systems with one planted part, whose floor is known in closed form. */
class DataLimitsTest {
  private static final int INSTANTS = 3000;
  private static final double NOISE = 1e-3;
  private static final String SIGNAL = "shape: [1, 64], type: complex";
  private static final String BLOCK =
      "conv: {channels: 4, kernel: 3}, softsign, conv: {channels: 1, kernel: 1}";
  private static final String BIAS_FREE = BLOCK.replace("}", ", bias: false}");
  private static final Tensor WHITE = noise(1, INSTANTS);

  private static Network network(String input, String layers) {
    return Network.of(ModelFiles.parse("input: {%s}\nlayers: [%s]".formatted(input, layers)));
  }

  private static Tensor noise(long seed, int... shape) {
    Random random = new Random(seed);
    return Tensor.generateComplex(
        Shape.of(shape),
        _ -> new Complex(random.nextGaussian(), random.nextGaussian()).times(Math.sqrt(0.5)));
  }

  private static Complex at(Tensor x, int instant) {
    return x.get(Math.floorMod(instant, x.size()));
  }

  /** A filter of three taps and a saturation, which {@link #BLOCK} can fit. */
  private static Complex amplifier(Tensor x, int n) {
    Complex filtered = x.get(n).plus(at(x, n - 1).times(0.3)).minus(at(x, n + 1).times(0.2));
    return filtered.times(1 / Math.sqrt(1 + 0.3 * filtered.abs() * filtered.abs()));
  }

  private static Tensor noisy(Shape shape, double level, IntFunction<Complex> system) {
    Tensor noise = noise(2, shape.size());
    return Tensor.generateComplex(shape, n -> system.apply(n).plus(noise.get(n).times(level)));
  }

  private static double power(Tensor values) {
    return Arrays.stream(values.toDoubles()).map(each -> each * each).sum() / values.size();
  }

  /** The only limit, after checking its kind and that its floor is the planted part's power. */
  private static Limit only(Network network, Tensor x, Tensor y, Kind kind, double missing) {
    List<Limit> limits = DataLimits.of(network, Examples.of(x, y)).limits();
    assertThat(limits).extracting(Limit::kind).containsExactly(kind);
    assertThat(limits.getFirst().floorDb())
        .isCloseTo(10 * Math.log10(missing / power(y)), within(1.0));
    return limits.getFirst();
  }

  private static Limit planted(String layers, Kind kind, double power, IntFunction<Complex> part) {
    Tensor y = noisy(WHITE.shape(), NOISE, n -> amplifier(WHITE, n).plus(part.apply(n)));
    return only(network(SIGNAL, layers), WHITE, y, kind, power);
  }

  @Test
  void anEchoIsBeyondTheReachUntilTheRemedyIsFollowed() {
    Tensor y =
        noisy(WHITE.shape(), NOISE, n -> amplifier(WHITE, n).plus(at(WHITE, n - 9).times(0.03)));
    Limit limit = only(network(SIGNAL, BLOCK), WHITE, y, Kind.REACH, 9e-4);
    assertThat(limit.remedy()).isEqualTo("set 'kernel: 19' in layer 0 (conv)");
    assertThat(limit.remediedDb().orElseThrow()).isLessThan(-45);

    DataLimits remedied =
        DataLimits.of(
            network(SIGNAL, BLOCK.replace("kernel: 3", "kernel: 19")), Examples.of(WHITE, y));
    assertThat(remedied.limits()).isEmpty();
    DataLimits.Profile memory = remedied.memory().getFirst();
    assertThat(memory.sharesDb().get(-9 - memory.first()))
        .isCloseTo(10 * Math.log10(9e-4 / power(y)), within(1.0));
  }

  @Test
  void aCausalModelMissesALookAhead() {
    String causal = BLOCK.replace("kernel: 3", "kernel: 3, anchor: last");
    Tensor y = noisy(WHITE.shape(), NOISE, n -> WHITE.get(n).plus(at(WHITE, n + 2).times(0.1)));
    assertThat(only(network(SIGNAL, causal), WHITE, y, Kind.REACH, 0.01).remedy())
        .contains("kernel: 5, anchor: center");
  }

  @Test
  void whatTheWindowPredictsOfAnEchoIsNotMissing() {
    // Of the past of this process, the window's oldest value predicts all that can be predicted.
    double pole = 0.9;
    Complex[] process = new Complex[INSTANTS];
    for (int n = 0; n < INSTANTS; n++) {
      Complex fresh = WHITE.get(n).times(Math.sqrt(1 - pole * pole));
      process[n] = n == 0 ? fresh : process[n - 1].times(pole).plus(fresh);
    }
    Tensor x = Tensor.generateComplex(WHITE.shape(), n -> process[n]);
    Tensor y = noisy(x.shape(), NOISE, n -> amplifier(x, n).plus(at(x, n - 2).times(0.1)));
    only(network(SIGNAL, BLOCK), x, y, Kind.REACH, 0.01 * (1 - pole * pole));
  }

  @Test
  void anImageAndAnOffsetDoNotTurnWithThePhase() {
    IntFunction<Complex> image = n -> new Complex(WHITE.re(n), -WHITE.im(n)).times(0.05);
    assertThat(planted(BIAS_FREE, Kind.PHASE, 25e-4, image).cause()).contains("image");
    assertThat(planted(BIAS_FREE, Kind.PHASE, 4e-4, _ -> new Complex(0, 0.02)).cause())
        .contains("offset");
  }

  @Test
  void aLinearModelMissesTheCubicHermitePolynomial() {
    Tensor y =
        noisy(
            WHITE.shape(),
            NOISE,
            n -> WHITE.get(n).times(1 - 0.05 * (Math.pow(WHITE.get(n).abs(), 2) - 2)));
    only(network(SIGNAL, "conv: {channels: 1, kernel: 3}"), WHITE, y, Kind.NONLINEARITY, 2 * 25e-4);
  }

  @Test
  void aFilterAfterTheActivationDoesNotLetInputsInteract() {
    String filtered = BLOCK.replace("kernel: 1", "kernel: 15");
    Limit limit =
        planted(filtered, Kind.SPAN, 0.01, n -> WHITE.get(n).times(at(WHITE, n - 5)).times(0.1));
    assertThat(limit.remedy()).contains("kernel: 6");
  }

  @Test
  void aGainThatVariesOverAPeriodicFieldDependsOnPosition() {
    Tensor x = noise(3, 60, 1, 8, 8).realPart();
    Network model = network("shape: [1, 8, 8], type: real, periodic: true", BLOCK);
    Tensor even = Tensor.generateReal(x.shape(), n -> Math.tanh(x.re(n)));
    assertThat(DataLimits.of(model, Examples.of(x, even)).limits()).isEmpty();
    Tensor uneven =
        Tensor.generateReal(x.shape(), n -> even.re(n) + 0.1 * Math.cos(Math.PI * n / 4) * x.re(n));
    only(model, x, uneven, Kind.POSITION, 0.01 / 4);
  }

  @Test
  void channelsAndAxesAreToldApart() {
    Tensor x = noise(4, 8, 2, 6, 6, 12).realPart();
    int field = 6 * 6 * 12;
    Tensor y =
        Tensor.generateReal(
            Shape.of(8, 1, 6, 6, 12),
            n -> {
              int first = n / field * 2 * field + n % field;
              return x.re(first) + 0.1 * x.re(first + field - n % 12 + (n + 3) % 12);
            });
    Network model = network("shape: [2, 6, 6, 12], type: real, periodic: true", BLOCK);
    assertThat(only(model, x, y, Kind.REACH, 0.005).remedy()).contains("kernel: [3, 3, 7]");
  }

  @ParameterizedTest
  @CsvSource({"3000, 0", "3000, 0.5", "300, 0.001", "300, 0.3"})
  void noLimitIsFoundWhereThereIsNone(int instants, double level) {
    Tensor x = noise(instants, instants);
    Tensor y = noisy(x.shape(), level, n -> amplifier(x, n));
    DataLimits found = DataLimits.of(network(SIGNAL, BIAS_FREE), Examples.of(x, y));
    assertThat(found.limits()).isEmpty();
    assertThat(found.probeDb()).isPresent();
  }

  @Test
  void thePartsOfADataSetChangeNothing() {
    Tensor y = noisy(WHITE.shape(), NOISE, n -> WHITE.get(n).plus(at(WHITE, n - 4).times(0.1)));
    Dataset parts =
        Dataset.of(
            List.of(
                Examples.of(WHITE.slice(0, 0, 777), y.slice(0, 0, 777)).continued(),
                Examples.of(WHITE.slice(0, 777, INSTANTS), y.slice(0, 777, INSTANTS))));
    Network model = network(SIGNAL, BLOCK);
    assertThat(DataLimits.of(model, parts)).isEqualTo(DataLimits.of(model, Examples.of(WHITE, y)));
  }

  @Test
  void itSaysWhyItDidNotProbe() {
    Network model = network(SIGNAL, BLOCK);
    for (int instants : List.of(1, 2, 100)) {
      Tensor few = noise(1, instants, 1, 1);
      assertThat(DataLimits.of(model, Examples.of(few, few)).basis()).contains("at least 150");
    }
    Tensor zero = Tensor.generateReal(WHITE.shape(), _ -> 0);
    assertThat(DataLimits.of(model, Examples.of(WHITE, zero)).basis()).contains("target is zero");
    assertThat(DataLimits.of(model, Examples.of(zero.toComplex(), WHITE)).limits()).isEmpty();
    Examples pooled = Examples.of(noise(1, 9, 1, 64), noise(2, 9, 1));
    assertThat(DataLimits.of(network(SIGNAL, BLOCK + ", pool: mean"), pooled).probeDb()).isEmpty();
  }
}
