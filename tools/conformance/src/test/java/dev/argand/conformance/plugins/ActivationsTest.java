package dev.argand.conformance.plugins;

import static dev.argand.conformance.plugins.Fixtures.REGISTRY;
import static dev.argand.conformance.plugins.Fixtures.network;
import static dev.argand.conformance.plugins.Fixtures.predict;
import static dev.argand.conformance.plugins.Fixtures.predictor;
import static dev.argand.conformance.plugins.Fixtures.probe;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.Network;
import dev.argand.testkit.ActivationContract;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.hipparchus.complex.Complex;
import org.hipparchus.special.Erf;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every built-in activation through its contract, with a closed form in Hipparchus. */
class ActivationsTest {
  private static final List<Case> CASES =
      List.of(
          new Case("relu", split(x -> Math.max(0, x))),
          new Case("real-relu", z -> new Complex(Math.max(0, z.getReal()))),
          new Case(
              "axis-relu", z -> new Complex(z.isReal() ? Math.max(0, z.getReal()) : z.getReal())),
          new Case("split-relu", split(x -> Math.max(0, x))),
          new Case("split-sigmoid", split(x -> 1 / (1 + Math.exp(-x)))),
          new Case("split-tanh", split(Math::tanh)),
          new Case("modrelu: {bias: -0.6}", polar(r -> Math.max(0, r - 0.6))),
          new Case(
              "zlogz", z -> z.isReal() && z.getReal() <= 0 ? Complex.ZERO : z.multiply(z.log())),
          new Case("softsign", polar(r -> r / (1 + r))),
          new Case("cardioid", z -> z.multiply((1 + Math.cos(z.getArgument())) / 2)),
          new Case("zrelu", z -> z.getReal() >= 0 && z.getImaginary() >= 0 ? z : Complex.ZERO),
          new Case("sigmoid", z -> z.negate().exp().add(1).reciprocal()),
          new Case("tanh", Complex::tanh),
          new Case("tan", Complex::tan),
          new Case("sin", Complex::sin),
          new Case("sinh", Complex::sinh),
          new Case("arcsin", Complex::asin),
          new Case("arccos", Complex::acos),
          new Case("arctan", Complex::atan),
          new Case("arcsinh", Complex::asinh),
          new Case("arctanh", Complex::atanh),
          new Case("leaky-relu", split(x -> Math.max(x, 0.01 * x))),
          new Case("prelu", split(x -> Math.max(x, 0.25 * x))),
          new Case("elu: 1.5", split(x -> x > 0 ? x : 1.5 * Math.expm1(x))),
          new Case("gelu", split(x -> x * Erf.erfc(-x / Math.sqrt(2)) / 2)),
          new Case("silu", split(x -> x / (1 + Math.exp(-x)))),
          new Case("softplus: 2", split(x -> Math.log(1 + Math.exp(2 * x)) / 2)),
          new Case("polar-tanh", polar(Math::tanh)),
          new Case("polar-log", polar(Math::log1p)),
          new Case("squash", polar(r -> r * r / (1 + r * r))),
          new Case("split: {function: {prelu: 0.5}}", split(x -> Math.max(x, 0.5 * x))),
          new Case("polar: log(1 + z)", polar(Math::log1p)),
          new Case(
              "activation: {formula: z * sigmoid(a * abs(z) + b), options: {a: 2}, parameters: {b: -1}}",
              polar(r -> r / (1 + Math.exp(1 - 2 * r)))));

  private static final class Case extends ActivationContract {
    private final LayerSpec spec;
    private final UnaryOperator<Complex> form;

    Case(String item, UnaryOperator<Complex> form) {
      this(Fixtures.model("real [1]", item).layers().getFirst(), form);
    }

    private Case(LayerSpec spec, UnaryOperator<Complex> form) {
      super(spec);
      this.spec = spec;
      this.form = form;
    }

    @Override
    protected Registry registry() {
      return REGISTRY;
    }

    @Override
    protected Optional<UnaryOperator<dev.argand.core.Complex>> closedForm() {
      return Optional.of(z -> {
        Complex value = form.apply(new Complex(z.re(), z.im()));
        return Fixtures.complex(value.getReal(), value.getImaginary());
      });
    }
  }

  private static UnaryOperator<Complex> split(DoubleUnaryOperator f) {
    return z ->
        new Complex(
            f.applyAsDouble(z.getReal()), z.isReal() ? 0 : f.applyAsDouble(z.getImaginary()));
  }

  private static UnaryOperator<Complex> polar(DoubleUnaryOperator f) {
    return z -> z.multiply(f.applyAsDouble(z.norm()) / z.norm());
  }

  @TestFactory
  Stream<DynamicNode> keepTheContract() {
    return CASES.stream().map(each -> dynamicContainer(each.spec.toString(), each.checks()));
  }

  @Test
  void noneIsLeftOut() {
    assertThat(CASES.stream().map(each -> each.spec.name()))
        .containsAll(Fixtures.names(Registry.Kind.ACTIVATION));
  }

  @Test
  void noneHidesANaN() {
    for (Case each : CASES) {
      String type = each.spec.name().startsWith("arc") ? "complex" : "real";
      Network network = network(Fixtures.model(type + " [1]", "").then(each.spec));
      assertThat(predict(network, Double.NaN)[0]).as(each.spec.name()).isNaN();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "relu, 0",
    "leaky-relu, 0.01",
    "elu, 1",
    "softplus, 0.5",
    "polar-tanh, 1",
    "polar-log, 1",
    "softsign, 1",
    "squash, 0"
  })
  void slopeAtZeroIsPyTorchsOrTheLimit(String name, double slope) {
    Tensor zero = Tensor.real(Shape.of(1, 1), 0.0);
    assertThat(probe(network("real [1]", name)).run(zero).inputGradient().re(0)).isEqualTo(slope);
  }

  @Test
  void axisReluTwiceIsRealRelu() {
    Network twice = network("complex [20]", "axis-relu, axis-relu");
    Tensor input = Fixtures.randomBatch(twice, 1);
    assertThat(predictor(twice).predict(input))
        .isEqualTo(predictor(network("complex [20]", "real-relu")).predict(input));
  }

  @Test
  void formulaParametersTakeTheirShapeAndTypeFromTheFile() {
    Network network =
        network(
            "complex [3, 4]",
            "activation: {formula: a * z + b * conj(z) + c, parameters:"
                + " {a: 1, b: 0.5+0i, c: {initial: 2, type: complex, per-channel: false}}}");
    assertThat(network.weights().entrySet())
        .map(each -> each.getKey() + " " + each.getValue().domain() + " " + each.getValue().shape())
        .containsExactly("0.a real [3]", "0.b complex [3]", "0.c complex [1]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "activation: relu",
        "activation: 'max(0, z)'",
        "split: relu",
        "split: 'max(z, 0)'"
      })
  void namesAndFormulasStandForEachOther(String item) {
    assertThat(predict(network("real [2]", item), -1, 2)).containsExactly(0, 2);
  }
}
