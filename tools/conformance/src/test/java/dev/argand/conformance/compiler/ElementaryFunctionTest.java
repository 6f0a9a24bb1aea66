package dev.argand.conformance.compiler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Backend;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.hipparchus.special.Erf;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The real functions, over their whole range, against the JDK's. */
class ElementaryFunctionTest {
  private static final double ULPS = 6;

  static Stream<Arguments> functions() {
    double any = Double.POSITIVE_INFINITY;
    return Stream.of(
        function("exp(z)", Math::exp, any, 0),
        function("expm1(z)", Math::expm1, any, 0),
        function("log(abs(z))", x -> Math.log(Math.abs(x)), any, 0),
        function("log1p(z)", Math::log1p, any, 0),
        function("tanh(z)", Math::tanh, any, 0),
        function("sigmoid(z)", x -> 1 / (1 + Math.exp(-x)), any, 0),
        function("sinh(z)", Math::sinh, 80, 0),
        function("arctan(z)", Math::atan, any, 0),
        function("arg(z + i)", x -> Math.atan2(1, x), any, 0),
        function(
            "erf(z)",
            x -> Math.abs(x) < 1e-9 ? x * 2 / Math.sqrt(Math.PI) : Double.isNaN(x) ? x : Erf.erf(x),
            any,
            1),
        function("sin(z)", Math::sin, any, 0),
        function("cos(z)", Math::cos, any, 0),
        function("tan(z)", Math::tan, any, 0),
        function("im(exp(i * z))", Math::sin, any, 0));
  }

  /** Below {@code floor} the error counts as absolute. */
  private static Arguments function(
      String formula, DoubleUnaryOperator exact, double limit, double floor) {
    return Arguments.of(formula, exact, limit, floor);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("functions")
  void isRightToAFewUnitsInTheLastPlace(
      String formula, DoubleUnaryOperator exact, double limit, double floor) {
    Node x = Node.input("x", Shape.SCALAR, Domain.REAL);
    for (Precision precision : Precision.values()) {
      double[] points = points(precision).filter(point -> !(Math.abs(point) > limit)).toArray();
      for (Backend backend : RandomGraphTest.BACKENDS) {
        Tensor found =
            backend
                .compile(new Graph(List.of(x), List.of(x.map(formula))), precision, 1)
                .run(Tensor.real(Shape.of(points.length), points))
                .getFirst();
        for (int index = 0; index < points.length; index++) {
          double expected = precision.round(exact.applyAsDouble(points[index]));
          double size = Math.max(floor, Math.abs(expected));
          double allowed =
              ULPS * (precision == Precision.SINGLE ? Math.ulp((float) size) : 2 * Math.ulp(size))
                  + 4 * precision.minNormal();
          assertThat(found.re(index))
              .as("%s %s at %s", backend.name(), precision, points[index])
              .isCloseTo(expected, within(Double.isFinite(expected) ? allowed : 0));
        }
      }
    }
  }

  @Test
  void tanhNeverLeavesTheUnitInterval() {
    Node x = Node.input("x", Shape.of(1 << 19), Domain.REAL);
    // Every single-precision number from 7.8 to 8.1 or so, where rounding could carry it past 1.
    Tensor points =
        Tensor.generateReal(
            x.shape().prepend(1),
            index -> Float.intBitsToFloat(Float.floatToIntBits(7.8f) + index));
    for (Backend backend : RandomGraphTest.BACKENDS) {
      Tensor largest =
          backend
              .compile(new Graph(List.of(x), List.of(x.map("tanh(z)").max(0))), Precision.SINGLE, 1)
              .run(points)
              .getFirst();
      assertThat(largest.re(0)).isBetween(0.9999997, 1.0);
    }
  }

  private static DoubleStream points(Precision precision) {
    Random random = new Random(1);
    int exponents = precision == Precision.SINGLE ? 127 : 1023;
    double largest = precision == Precision.SINGLE ? Float.MAX_VALUE : Double.MAX_VALUE;
    return Stream.of(
            DoubleStream.of(
                0,
                1,
                0.5,
                largest,
                Math.log(largest) - 0.01,
                Math.log(largest) + 0.01,
                precision.minNormal() / 64,
                Double.POSITIVE_INFINITY,
                Double.NaN),
            DoubleStream.of(1, 2, 3, 1001, 83_001).map(quarters -> quarters * Math.PI / 2),
            random.doubles(50, 15, 44).map(power -> Math.pow(2, power)),
            random.doubles(150, 0, 7),
            random.doubles(50, 0, 100),
            random.doubles(50, -20, 17).map(power -> Math.pow(2, power)),
            random.doubles(50, -exponents, exponents).map(power -> Math.pow(2, power)))
        .flatMapToDouble(points -> points)
        .map(precision::round)
        .flatMap(point -> DoubleStream.of(point, -point));
  }
}
