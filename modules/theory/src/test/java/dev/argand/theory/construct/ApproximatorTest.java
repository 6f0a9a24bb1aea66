package dev.argand.theory.construct;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.argand.core.ArgandException;
import dev.argand.core.Complex;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.formula.Formula;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.InputSpec;
import dev.argand.nn.Layers;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.nn.RunSettings;
import dev.argand.theory.algebra.Numbers;
import dev.argand.theory.construct.Approximator.Method;
import dev.argand.theory.construct.Approximator.Region;
import dev.argand.theory.construct.Built.Deviation;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApproximatorTest {
  private static final Registry REGISTRY = Registry.load();
  private static final RunSettings SINGLE = RunSettings.defaults().withBackend("scalar");
  private static final RunSettings DOUBLE = SINGLE.withPrecision(Precision.DOUBLE);
  private static final Random RANDOM = new Random(3);
  private static final List<Complex> DISC =
      Stream.generate(() -> new Complex(RANDOM.nextDouble(-1, 1), RANDOM.nextDouble(-1, 1)))
          .filter(z -> z.abs() <= 1)
          .limit(200)
          .toList();

  private static Approximator with(String activation, RunSettings settings) {
    return new Approximator(REGISTRY, LayerSpec.activation(activation), settings);
  }

  private static double error(
      Network network, RunSettings settings, List<Complex> points, UnaryOperator<Complex> target) {
    return Deviation.between(
            network.predictor(settings).predict(Numbers.column(points)),
            Numbers.column(points.stream().map(target).toList()))
        .maximum();
  }

  private static Tensor run(DenseNetwork network, Tensor inputs) {
    return network.toNetwork(REGISTRY, Precision.DOUBLE).predictor(DOUBLE).predict(inputs);
  }

  @ParameterizedTest
  @CsvSource({"split-sigmoid, 1e-3", "modrelu, 5e-2", "zlogz, 0.15"})
  void randomFeaturesMeetTheToleranceInSinglePrecision(String activation, double tolerance) {
    Built built =
        with(activation, SINGLE)
            .approximate(
                Formula.parse("exp(-abs(z)^2) * sin(3 * re(z))"),
                Region.UNIT_DISC,
                tolerance,
                Method.FEATURES);
    assertThat(
            error(
                built.network(),
                SINGLE,
                DISC,
                z -> new Complex(Math.exp(-z.abs() * z.abs()) * Math.sin(3 * z.re()), 0)))
        .isLessThan(tolerance)
        .isGreaterThan(built.error().maximum() / 10);
  }

  @Test
  void coversABoxAwayFromTheOrigin() {
    Region box = Region.box(new Complex(10, -3), new Complex(14, -2));
    Built built =
        with("split-sigmoid", SINGLE)
            .approximate(Formula.parse("1 / conj(z)"), box, 1e-4, Method.FEATURES);
    List<Complex> corners =
        List.of(
            new Complex(10, -3), new Complex(14, -3), new Complex(10, -2), new Complex(12, -2.5));
    assertThat(error(built.network(), SINGLE, corners, z -> z.times(1 / (z.abs() * z.abs()))))
        .isLessThan(1.5e-4);
  }

  @ParameterizedTest
  @CsvSource({
    "split-sigmoid, 0, 1, 1e-3",
    "split-sigmoid, 1, 1, 1e-3",
    "modrelu, 0, 1, 1e-3",
    "modrelu, 1, 1, 1e-3",
    "softsign, 3, 1, 1e-3",
    "real-relu, 1, 1, 5e-2"
  })
  void extractsMonomials(String activation, int m, int l, double tolerance) {
    Network network =
        with(activation, DOUBLE).monomial(m, l, tolerance).toNetwork(REGISTRY, Precision.DOUBLE);
    assertThat(
            error(
                network, DOUBLE, DISC, z -> Numbers.power(z, m).times(Numbers.power(z.conj(), l))))
        .isLessThan(tolerance);
  }

  @Test
  void twoLayersReachWhatOneCannot() {
    Approximator harmonic = with("re(exp(z))", DOUBLE);
    Formula square = Formula.parse("abs(z)^2");
    assertThatThrownBy(() -> harmonic.approximate(square, Region.UNIT_DISC, 1e-3, Method.FEATURES))
        .hasMessageContainingAll("Theorem 1.3", "deep method");
    Network deep = harmonic.approximate(square, Region.UNIT_DISC, 1e-3, Method.DEEP).network();
    assertThat(DenseNetwork.of(deep).widths()).hasSize(2);
    assertThat(error(deep, DOUBLE, DISC, z -> z.times(z.conj()))).isLessThan(1e-3);
  }

  @Test
  void refusesOnlyWhatATheoremForbids() {
    Approximator tanh = with("tanh", SINGLE);
    assertThatThrownBy(() ->
            tanh.approximate(Formula.parse("conj(z)"), Region.UNIT_DISC, 0.1, Method.FEATURES))
        .isInstanceOf(ArgandException.class)
        .hasMessageContainingAll("holomorphic", "Proposition 1.1");
    assertThat(
            tanh.approximate(Formula.parse("exp(z)"), Region.UNIT_DISC, 1e-3, Method.FEATURES)
                .error()
                .maximum())
        .isLessThan(1e-3);
    assertThatThrownBy(() ->
            with("split-sigmoid", DOUBLE)
                .approximate(Formula.parse("conj(z)"), Region.UNIT_DISC, 1e-300, Method.PAPER))
        .hasMessageContaining("was missed");
    assertThatThrownBy(() ->
            tanh.approximate(
                Formula.parse("1 / max(0, re(z))"), Region.UNIT_DISC, 1, Method.FEATURES))
        .hasMessageContaining("no finite value");
  }

  @Test
  void ridgesMakeAProductOfTwoVariables() {
    // 4 a conj(b) = Σ iᵏ |a + iᵏ b|².
    DenseNetwork square = with("split-sigmoid", DOUBLE).monomial(1, 1, 1e-5);
    DenseNetwork product =
        Stream.of(0, 1, 2, 3)
            .map(k -> Complex.polar(1, k * Math.PI / 2))
            .map(unit ->
                square
                    .ridge(List.of(new Complex(0.5, 0), unit.times(0.5)), Numbers.ZERO)
                    .times(unit))
            .reduce(DenseNetwork::plus)
            .orElseThrow();
    Tensor expected =
        Tensor.generateComplex(
            Shape.of(100, 1), row -> DISC.get(2 * row).times(DISC.get(2 * row + 1).conj()));
    assertThat(
            Deviation.between(
                    run(product, Numbers.column(DISC).reshape(Shape.of(100, 2))), expected)
                .maximum())
        .isLessThan(4e-5);
  }

  @Test
  void sumsAndCompositionsKeepLearnedValues() {
    Model model =
        Model.of(
            InputSpec.complex(1),
            Layers.dense(3),
            Layers.layer("modrelu"),
            Layers.dense(2),
            Layers.layer("modrelu"),
            Layers.dense(1));
    Network first =
        Network.of(model, REGISTRY, 1, Precision.DOUBLE)
            .withSomeWeights(Map.of("1.bias", Tensor.real(Shape.of(3), -0.3, 0.2, 0.1)));
    Network second = Network.of(model, REGISTRY, 2, Precision.DOUBLE);
    Tensor inputs = Numbers.column(DISC);
    Tensor one = first.predictor(DOUBLE).predict(inputs);
    Tensor two = second.predictor(DOUBLE).predict(inputs);
    DenseNetwork sum = DenseNetwork.of(first).plus(DenseNetwork.of(second));
    assertThat(sum.widths()).containsExactly(6, 4);
    assertThat(
            Deviation.between(
                    run(sum, inputs),
                    Tensor.generateComplex(one.shape(), at -> one.get(at).plus(two.get(at))))
                .maximum())
        .isLessThan(1e-12);
    assertThat(
            Deviation.between(
                    run(DenseNetwork.of(first).then(DenseNetwork.of(second)), inputs),
                    second.predictor(DOUBLE).predict(one))
                .maximum())
        .isLessThan(1e-12);
  }
}
