package dev.argand.plugin.vector.loop;

import static dev.argand.compiler.loop.Expr.ONE;
import static dev.argand.compiler.loop.Expr.ZERO;

import com.google.common.base.Suppliers;
import dev.argand.compiler.loop.Expr;
import dev.argand.compiler.loop.Loop;
import dev.argand.compiler.loop.Operator;
import dev.argand.plugin.vector.codegen.Species;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;

/**
 * The elementary functions as range reductions and polynomials, fitted to the precision. The Vector
 * API's own are slower, and give other bits before and after compilation.
 */
public final class Elementary {
  private static final Map<Species, Elementary> INSTANCES = new ConcurrentHashMap<>();
  private static final double LN2 = Math.log(2);

  /** ln 2 and π/2, each as a double and what that misses. */
  private static final double[] LN2_PARTS = {LN2, 2.3190468138462996e-17};

  private static final double[] HALF_PI_PARTS = {
    Math.PI / 2, 6.123233995736766e-17, -1.4973849048591698e-33
  };
  private static final double TAN_EIGHTH_PI = Math.sqrt(2) - 1;
  private static final double ERF_SATURATES = 6;

  // A minimax fit of tanh(x) / x in x², whose short chains run faster than an exponential. In
  // single precision it first reaches 1, and exactly, at the given point.
  private static final Polynomial TANH_NUMERATOR =
      new Polynomial(1, 0.13434541f, 0.003559531f, 2.1683241e-5f, 1.4903277e-8f);
  private static final Polynomial TANH_DENOMINATOR =
      new Polynomial(1, 0.4676787f, 0.026119187f, 3.3910535e-4f, 8.3964426e-7f);
  private static final double TANH_SATURATES = 8.028885f;

  private final Species species;
  private final double tolerance;
  // Each is what remains of the function once its leading terms, which stay exact, are taken off.
  private final Supplier<Polynomial> expRest =
      fit(series(n -> 1.0 / (n + 2)), -LN2 / 2, LN2 / 2, 3);
  private final Supplier<Polynomial> sinRest =
      fit(series(n -> -1.0 / ((2 * n + 2) * (2 * n + 3))), 0, 0.63, 0.5);
  private final Supplier<Polynomial> cosRest =
      fit(series(n -> -1.0 / ((2 * n + 1) * (2 * n + 2))), 0, 0.63, 0.5);
  private final Supplier<Polynomial> atanRest =
      fit(series(n -> -(2.0 * n + 1) / (2 * n + 3)), 0, 0.172, 3);
  private final Supplier<Polynomial> atanhRest =
      fit(series(n -> (2.0 * n + 1) / (2 * n + 3)), 0, 0.0295, 20);
  private final Supplier<Polynomial> erfRest =
      fit(series(n -> -(2.0 * n + 1) / ((n + 1) * (2 * n + 3))), 0, 1, 1);
  private final Supplier<Polynomial> erfcScaled =
      fit(s -> scaledErfc(3 * (1 + s) / (1 - s)), -0.5, 1.0 / 3, 2);

  private Elementary(Species species) {
    this.species = species;
    tolerance = Math.scalb(1.0, -species.fractionBits() - 1);
  }

  public static Elementary of(Species species) {
    return INSTANCES.computeIfAbsent(species, Elementary::new);
  }

  /** The loop with only operations that are single instructions, or nearly. */
  public Loop expand(Loop loop) {
    return loop.rewrite(term ->
        switch (term.operator()) {
          case ROUND -> roundAny(first(term));
          case EXP -> exp(first(term));
          case EXPM1 -> expm1(first(term));
          case LOG -> log(first(term));
          case LOG1P -> log1p(first(term));
          case SIN -> Expr.of(Operator.SIN_IF_LARGE, first(term), rotation(first(term)).sin);
          case COS -> Expr.of(Operator.COS_IF_LARGE, first(term), rotation(first(term)).cos);
          case TANH -> tanh(first(term));
          case ATAN2 -> atan2(first(term), term.arguments().getLast());
          case ERF -> erf(first(term));
          default -> term;
        });
  }

  /** From this size on every number is whole, so adding it drops the fraction of a smaller one. */
  private Expr roundAny(Expr x) {
    Expr whole = Expr.of(Math.scalb(1.0, species.fractionBits()));
    Expr rounded = Expr.of(Operator.COPY_SIGN, x.abs().plus(whole).minus(whole), x);
    return Expr.of(Operator.LESS, x.abs(), whole).select(rounded, x);
  }

  private static Expr first(Expr term) {
    return term.arguments().getFirst();
  }

  /** eˣ = 2ᵏ (1 + fraction). */
  private record Exponential(Expr k, Expr fraction) {
    Expr minusOne() {
      Expr scale = k.apply(Operator.POWER_OF_TWO);
      return scale.times(fraction).plus(scale.minus(ONE));
    }
  }

  private Exponential reduce(Expr x) {
    Expr k = round(x.times(1 / LN2));
    Expr r = subtractMultiple(x, k, LN2_PARTS);
    return new Exponential(k, r.plus(r.times(r).times(expRest.get().at(r))));
  }

  /** Results in the subnormal range, and the factor of √8 above it, become 0. */
  private Expr exp(Expr x) {
    Exponential e = reduce(clamp(x, (1 - species.bias()) * LN2, (species.bias() + 2) * LN2));
    // 2ᵏ itself may overflow where the result does not.
    return e.fraction.times(2).plus(2).times(e.k.plus(-1).apply(Operator.POWER_OF_TWO));
  }

  private Expr expm1(Expr x) {
    Exponential e = reduce(clamp(x, (1 - species.bias()) * LN2, (species.bias() + 2) * LN2));
    return x.above(40).select(exp(x), e.minusOne());
  }

  private Expr tanh(Expr x) {
    if (species.isSingle()) {
      Expr held = clamp(x, -TANH_SATURATES, TANH_SATURATES);
      return held.times(TANH_NUMERATOR.at(held.times(held)))
          .over(TANH_DENOMINATOR.at(held.times(held)));
    }
    Expr grown = reduce(clamp(x.plus(x), -40, 40)).minusOne();
    return grown.over(grown.plus(2));
  }

  private Expr log(Expr x) {
    int lift = species.fractionBits() + 2;
    Expr small = x.below(4 * species.precision().minNormal());
    Expr normal = small.select(x.times(Math.scalb(1.0, lift)), x);
    Expr binade = normal.times(Math.sqrt(0.5)).apply(Operator.BINADE);
    // normal = 2 · binade · m with m near 1, and log m = 2 artanh((m − 1) / (m + 1)).
    Expr twice = normal.times(0.5).times(binade.times(0.5).apply(Operator.INVERSE_BINADE));
    Expr s = twice.plus(-2).over(twice.plus(2));
    Expr square = s.times(s);
    Expr exponent = binade.apply(Operator.EXPONENT).plus(small.select(Expr.of(1 - lift), ONE));
    Expr value =
        exponent
            .times(LN2 / 2)
            .plus(s.plus(s.times(square).times(atanhRest.get().at(square))))
            .times(2);
    Expr positive = x.below(Double.POSITIVE_INFINITY).select(value, x);
    return x.above(0)
        .select(positive, x.is(0).select(Expr.of(Double.NEGATIVE_INFINITY), Expr.of(Double.NaN)));
  }

  private Expr log1p(Expr x) {
    Expr sum = Expr.of(Operator.ADD, x, ONE);
    // What the rounding of 1 + x lost comes back to first order.
    Expr lost = x.minus(sum.minus(ONE)).over(sum);
    return log(sum).plus(lost.abs().below(1).select(lost, ZERO));
  }

  private record Rotation(Expr cos, Expr sin) {}

  /** x as whole quarter turns and a rest within ±π/4. Right up to {@link LargeAngles#limit}. */
  private Rotation rotation(Expr x) {
    Expr quarters = round(x.times(2 / Math.PI));
    Expr rest = subtractMultiple(x, quarters, HALF_PI_PARTS);
    Expr square = rest.times(rest);
    Expr sin = rest.plus(rest.times(square).times(sinRest.get().at(square)));
    Expr cos = square.times(cosRest.get().at(square)).plus(1);
    // From −2 to 2. Its cosine and sine are 0 or ±1, so turning by it rounds nothing.
    Expr quadrant = quarters.plus(round(quarters.times(0.25)).times(-4));
    Expr turnCos = ONE.minus(quadrant.abs());
    Expr turnSin = quadrant.plus(quadrant.times(turnCos));
    return new Rotation(
        cos.times(turnCos).minus(sin.times(turnSin)), sin.times(turnCos).plus(cos.times(turnSin)));
  }

  private Expr atan2(Expr y, Expr x) {
    Expr steep = x.abs().below(y.abs());
    Expr large = steep.select(y.abs(), x.abs());
    Expr small = steep.select(x.abs(), y.abs());
    Expr wide = large.times(TAN_EIGHTH_PI).below(small);
    Expr t =
        wide.select(small.minus(large), small)
            .over(wide.select(small.plus(large), large.is(0).select(ONE, large)));
    Expr square = t.times(t);
    Expr angle =
        t.plus(t.times(square).times(atanRest.get().at(square)))
            .plus(wide.select(Expr.of(Math.PI / 4), ZERO));
    angle = steep.select(Expr.of(Math.PI / 2).minus(angle), angle);
    return ONE.withSignOf(x).below(0).select(Expr.of(Math.PI).minus(angle), angle).withSignOf(y);
  }

  private Expr erf(Expr x) {
    Expr size = x.abs().above(ERF_SATURATES).select(Expr.of(ERF_SATURATES), x.abs());
    Expr square = size.times(size);
    Expr near =
        size.plus(size.times(square).times(erfRest.get().at(square))).times(2 / Math.sqrt(Math.PI));
    Exponential decay = reduce(square.negate());
    Expr far =
        ONE.minus(
            decay
                .fraction
                .plus(1)
                .times(decay.k.apply(Operator.POWER_OF_TWO))
                .times(erfcScaled.get().at(size.plus(-3).over(size.plus(3)))));
    return size.below(1).select(near, far).withSignOf(x);
  }

  /** exp(x²) erfc(x), by its continued fraction. */
  private static double scaledErfc(double x) {
    double tail = x;
    for (int n = 600; n > 0; n--) {
      tail = x + n / 2.0 / tail;
    }
    return 1 / (Math.sqrt(Math.PI) * tail);
  }

  /** The nearest whole number: at this magnitude a sum has no bits after the point. */
  private Expr round(Expr x) {
    Expr shift = Expr.of(Math.scalb(1.5, species.fractionBits()));
    return x.plus(shift).minus(shift);
  }

  /**
   * x − k times a constant, which is cut into as many numbers of this precision as it has parts.
   */
  private Expr subtractMultiple(Expr x, Expr k, double[] parts) {
    Expr result = x;
    double left = 0;
    for (double part : parts) {
      double piece = species.precision().round(left + part);
      result = result.plus(k.times(-piece));
      left = left - piece + part;
    }
    return result;
  }

  private static Expr clamp(Expr x, double low, double high) {
    Expr raised = x.below(low).select(Expr.of(low), x);
    return raised.above(high).select(Expr.of(high), raised);
  }

  /** Σ cₙ xⁿ, where c₀ = ratio(0) and cₙ = cₙ₋₁ · ratio(n). */
  private static DoubleUnaryOperator series(IntToDoubleFunction ratio) {
    return x -> {
      double sum = 1;
      for (int n = 40; n > 0; n--) {
        sum = 1 + sum * x * ratio.applyAsDouble(n);
      }
      return sum * ratio.applyAsDouble(0);
    };
  }

  /** {@code slack} is how much less the polynomial's error weighs in the function's value. */
  private Supplier<Polynomial> fit(
      DoubleUnaryOperator function, double low, double high, double slack) {
    return Suppliers.memoize(
        () -> Polynomial.fit(function, low, high, Math.max(slack * tolerance, 4e-17)));
  }
}
