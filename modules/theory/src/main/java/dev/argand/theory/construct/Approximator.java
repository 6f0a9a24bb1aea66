package dev.argand.theory.construct;

import com.google.common.collect.Lists;
import dev.argand.core.ArgandException;
import dev.argand.core.Complex;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Tensor;
import dev.argand.core.formula.Formula;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.Network;
import dev.argand.nn.RunSettings;
import dev.argand.theory.ActivationVerdict;
import dev.argand.theory.ModelVerdict.Answer;
import dev.argand.theory.algebra.LeastSquares;
import dev.argand.theory.algebra.Numbers;
import dev.argand.theory.algebra.Polynomial;
import dev.argand.theory.construct.Built.Deviation;
import dev.argand.theory.construct.Features.Neuron;
import dev.argand.theory.exact.Analysis;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;

/**
 * Builds networks for functions of one complex variable, without gradient descent. The same
 * arguments give the same network.
 */
public final class Approximator {
  private static final int LEAST_WIDTH = 32;
  private static final int MOST_WIDTH = 2048;
  private static final int WIDTH_WITH_ALL_RECIPES = 128;
  private static final int MOST_DEGREE = 16;
  private static final int FRESH_POINTS = 8192;
  private static final int SAMPLES_AT_ONCE = 1024;

  /** The true largest error lies a little above the largest that is sampled. */
  private static final double MARGIN = 0.75;

  /** How to build the network. */
  public enum Method {
    /** One hidden layer of random features, fitted by least squares. Well conditioned. */
    FEATURES,
    /** One hidden layer of difference quotients that make a polynomial (Lemmas 4.2 and 4.3). */
    PAPER,
    /** Two hidden layers: real parts, then polynomials in those (Theorem 4.11). */
    DEEP
  }

  private record Trial(Features recipe, Network network, Deviation error) {}

  private final Registry registry;
  private final LayerSpec activation;
  private final Formula formula;
  private final RunSettings settings;

  /** For one activation. Errors are measured by running the networks with these settings. */
  public Approximator(Registry registry, LayerSpec activation, RunSettings settings) {
    this.registry = registry;
    this.activation = activation;
    this.formula = registry.activation(activation, Domain.COMPLEX).initialFormula();
    this.settings = settings;
  }

  /** zᵐ z̄ˡ on the unit disc, extracted from the activation as in the paper. */
  public DenseNetwork monomial(int m, int l, double tolerance) {
    if (m < 0 || l < 0 || m + l > MOST_DEGREE) {
      throw new ArgandException(
          "the powers must be from 0, and add up to " + MOST_DEGREE + " at most");
    }
    Formula z = Formula.z();
    return DenseNetwork.of(
        approximate(
                z.pow(m).times(Formula.parse("conj(z)").pow(l)),
                Region.UNIT_DISC,
                tolerance,
                Method.PAPER)
            .network());
  }

  /**
   * A small network whose largest measured error is within the tolerance.
   *
   * @throws ArgandException if none was found, with the theorem if one forbids it
   */
  public Built approximate(Formula function, Region region, double tolerance, Method method) {
    Deviation.checkTolerance(tolerance);
    Target target = new Target(function, region);
    Optional<String> forbidden = forbidden(target, method);
    Built best =
        switch (method) {
          case FEATURES ->
              byFeatures(
                  target, tolerance, LEAST_WIDTH, forbidden.isPresent() ? LEAST_WIDTH : MOST_WIDTH);
          case PAPER, DEEP ->
              byPolynomials(target, tolerance, method, forbidden.isPresent() ? 1 : MOST_DEGREE);
        };
    if (best.error().maximum() <= tolerance) {
      return best;
    }
    String found =
        "the best network found has an error of " + Numbers.brief(best.error().maximum());
    throw new ArgandException(
        forbidden
            .map(why -> why + "; " + found)
            .orElseGet(() ->
                "the tolerance "
                    + Numbers.brief(tolerance)
                    + " was missed: "
                    + found
                    + "; "
                    + advice(method)));
  }

  private String advice(Method method) {
    ActivationVerdict verdict = ActivationVerdict.of(formula);
    if ((method == Method.DEEP ? verdict.deep() : verdict.shallow()) == Answer.NO) {
      return "this activation is not universal. " + verdict.reasons().getFirst();
    }
    return "try a larger tolerance, a smaller region or "
        + (settings.precision() == Precision.SINGLE ? "double precision" : "another activation");
  }

  /** The best network of random features with this many hidden neurons, whatever its error. */
  public Built ofWidth(Formula function, Region region, int width) {
    if (width < 1 || width > MOST_WIDTH) {
      throw new ArgandException("the width must be from 1 to " + MOST_WIDTH + ", not " + width);
    }
    return byFeatures(new Target(function, region), 0, width, width);
  }

  /** The deep construction with polynomials of this degree, whatever its error. */
  public Built ofDegree(Formula function, Region region, int degree) {
    if (degree < 1 || degree > MOST_DEGREE) {
      throw new ArgandException("the degree must be from 1 to " + MOST_DEGREE + ", not " + degree);
    }
    Target target = new Target(function, region);
    return measured(target, deep(target, degree, 0));
  }

  /**
   * Why no network of this kind comes arbitrarily close, if a derivative of the target shows it.
   */
  private Optional<String> forbidden(Target target, Method method) {
    Analysis analysis = new Analysis(formula);
    String every =
        "every network with "
            + (method == Method.DEEP ? "" : "one hidden layer of ")
            + "this activation is ";
    String isNot = ", and so is any limit of them; the target is not, so no width helps ";
    if (analysis.isHolomorphic() && isSomewhereNonzero(target, 0, 1)) {
      return Optional.of(
          every + "holomorphic wherever it is bounded" + isNot + "(Proposition 1.1, Theorem 1.4)");
    }
    if (analysis.isAntiholomorphic()
        && isSomewhereNonzero(
            target, method == Method.DEEP ? 0 : 1, method == Method.DEEP ? 1 : 0)) {
      return Optional.of(
          every
              + (method == Method.DEEP
                  ? "holomorphic at two hidden layers"
                  : "the conjugate of a holomorphic function")
              + isNot
              + "(Theorem 1.4)");
    }
    int order = analysis.polyharmonicOrder().orElse(0);
    if (method == Method.DEEP
        || order == 0
        || order > 4
        || !isSomewhereNonzero(target, order, order)) {
      return Optional.empty();
    }
    return Optional.of(
        every
            + "polyharmonic of order "
            + order
            + isNot
            + "(Theorem 1.3)"
            + (ActivationVerdict.of(formula).deep() == Answer.YES
                ? ", but the deep method can reach it"
                : ""));
  }

  private static boolean isSomewhereNonzero(Target target, int m, int l) {
    List<Complex> points = target.region.lattice(64);
    double size = target.at(points).stream().mapToDouble(Complex::abs).max().orElse(0);
    try {
      return new Target(Wirtinger.derivative(target.formula, m, l), target.region)
          .at(points).stream()
              .anyMatch(
                  value -> value.abs() * Math.pow(target.region.radius(), m + l) > 1e-6 * size);
    } catch (ArgandException _) {
      return false; // a derivative is undefined at one of the points, which shows nothing
    }
  }

  private Built byFeatures(Target target, double tolerance, int leastWidth, int mostWidth) {
    List<Features> recipes = List.of(Features.values());
    List<Built> built = new ArrayList<>();
    for (int width = leastWidth; width <= mostWidth; width *= 2) {
      List<Trial> trials = new ArrayList<>();
      for (Features recipe : recipes) {
        trials.add(trial(target, recipe, width));
        if (trials.getLast().error.maximum() <= tolerance / 2) {
          break;
        }
      }
      trials.sort(Comparator.comparingDouble(trial -> trial.error.maximum()));
      built.add(measured(target, trials.getFirst().network));
      if (built.getLast().error().maximum() <= MARGIN * tolerance || hasStalled(built)) {
        break;
      }
      if (width >= WIDTH_WITH_ALL_RECIPES) {
        recipes =
            trials.stream()
                .limit(width == WIDTH_WITH_ALL_RECIPES ? 3 : 1)
                .map(Trial::recipe)
                .toList();
      }
    }
    return best(built);
  }

  /** Whether four times the width has gained next to nothing, as at the limit of the precision. */
  private static boolean hasStalled(List<Built> built) {
    return built.size() > 3
        && built.getLast().error().maximum() > 0.9 * built.get(built.size() - 3).error().maximum();
  }

  private static Built best(List<Built> built) {
    return built.stream()
        .min(Comparator.comparingDouble(each -> each.error().maximum()))
        .orElseThrow();
  }

  private Trial trial(Target target, Features recipe, int width) {
    Region region = target.region;
    List<Neuron> neurons = recipe.draw(width, new SplittableRandom(width));
    DenseNetwork inner =
        target
            .normalisation()
            .then(
                DenseNetwork.affine(
                    neurons.stream().map(Neuron::weight).toList(),
                    neurons.stream().map(Neuron::bias).toList()));
    // Fitting with the rounded weights keeps their rounding out of the error.
    Network linear = inner.toNetwork(registry, settings.precision());
    var hidden =
        Network.of(linear.model().then(activation), registry, 0, settings.precision())
            .withSomeWeights(linear.weights())
            .predictor(settings.withPrecision(Precision.DOUBLE));
    List<Complex> points = region.lattice(256 + 8 * width);
    LeastSquares problem = new LeastSquares(width + 1);
    for (List<Complex> some : Lists.partition(points, SAMPLES_AT_ONCE)) {
      Tensor ones = Numbers.column(Collections.nCopies(some.size(), Numbers.ONE));
      problem.add(
          Tensor.concat(1, List.of(hidden.predict(Numbers.column(some)), ones)), target.at(some));
    }
    // Without the ridge, weights that cancel in double precision would not in single.
    List<Complex> weights = problem.solve(settings.precision() == Precision.SINGLE ? 1e-12 : 1e-13);
    Network network =
        inner
            .then(
                activation,
                DenseNetwork.affine(weights.subList(0, width), List.of(weights.getLast())))
            .toNetwork(registry, settings.precision());
    return new Trial(
        recipe,
        network,
        error(target, network, region.sample(FRESH_POINTS, new SplittableRandom(1))));
  }

  private Built byPolynomials(Target target, double tolerance, Method method, int mostDegree) {
    IntFunction<Target.Fit> fit =
        degree ->
            target.fit(
                monomials(degree).stream().<UnaryOperator<Complex>>map(term -> term::at).toList());
    int degree = 1;
    while (degree < mostDegree && fit.apply(degree).error() > tolerance / 2) {
      degree++;
    }
    if (method == Method.DEEP) {
      return measured(target, deep(target, degree, tolerance));
    }
    List<Polynomial.Term> all = monomials(degree);
    List<Complex> weights = fit.apply(degree).weights();
    List<Polynomial.Term> terms = new ArrayList<>();
    for (int index = 0; index < all.size(); index++) {
      if (weights.get(index).abs() > tolerance / 10 / all.size()) {
        terms.add(new Polynomial.Term(all.get(index).m(), all.get(index).l(), weights.get(index)));
      }
    }
    return measured(
        target,
        new Monomials(formula, settings.precision())
            .extract(new Polynomial(terms), tolerance / 2)
            .network(activation));
  }

  private static List<Polynomial.Term> monomials(int degree) {
    List<Polynomial.Term> terms = new ArrayList<>();
    for (int m = 0; m <= degree; m++) {
      for (int l = 0; m + l <= degree; l++) {
        terms.add(new Polynomial.Term(m, l, Numbers.ONE));
      }
    }
    return terms;
  }

  /**
   * A polynomial in u and ū is a sum of polynomials in real parts of multiples of u. The first
   * layer makes those real parts; on them, powers of z or of its conjugate are the same.
   */
  private DenseNetwork deep(Target target, int degree, double tolerance) {
    int count = degree + 1;
    List<UnaryOperator<Complex>> basis = new ArrayList<>();
    for (int index = 0; index < count * count; index++) {
      Complex direction = Complex.polar(1, Math.PI * Math.floorDiv(index, count) / count);
      int power = index % count;
      basis.add(u -> new Complex(Math.pow(direction.times(u).re(), power), 0));
    }
    List<Complex> weights = target.fit(basis).weights();
    Monomials monomials = new Monomials(formula, settings.precision());
    Complex half = new Complex(0.5, 0);
    double enough = tolerance > 0 ? tolerance / count : Double.POSITIVE_INFINITY;
    DenseNetwork realPart =
        monomials
            .extract(
                new Polynomial(
                    List.of(new Polynomial.Term(1, 0, half), new Polynomial.Term(0, 1, half))),
                enough)
            .network(activation);
    List<DenseNetwork> ridges = new ArrayList<>();
    for (int ridge = 0; ridge < count; ridge++) {
      List<Polynomial.Term> plain = new ArrayList<>();
      for (int power = 0; power < count; power++) {
        plain.add(new Polynomial.Term(power, 0, weights.get(ridge * count + power)));
      }
      List<Polynomial.Term> conjugate =
          plain.stream().map(term -> new Polynomial.Term(0, term.m(), term.coefficient())).toList();
      Monomials.Candidate outer =
          monomials
              .extract(new Polynomial(plain), Double.POSITIVE_INFINITY)
              .better(monomials.extract(new Polynomial(conjugate), Double.POSITIVE_INFINITY));
      ridges.add(
          realPart
              .ridge(List.of(Complex.polar(1, Math.PI * ridge / count)), Numbers.ZERO)
              .then(outer.network(activation)));
    }
    return ridges.stream().reduce(DenseNetwork::plus).orElseThrow();
  }

  private Built measured(Target target, DenseNetwork onUnitDisc) {
    return measured(
        target, target.normalisation().then(onUnitDisc).toNetwork(registry, settings.precision()));
  }

  private Built measured(Target target, Network network) {
    return new Built(
        network,
        error(target, network, target.region.sample(FRESH_POINTS, new SplittableRandom(2))));
  }

  private Deviation error(Target target, Network network, List<Complex> points) {
    return Deviation.between(
        network.predictor(settings).predict(Numbers.column(points)),
        Numbers.column(target.at(points)));
  }

  /**
   * A closed disc or box in the complex plane.
   *
   * @param centre its middle
   * @param halfWidth how far it reaches along the real axis
   * @param halfHeight how far it reaches along the imaginary axis
   * @param round whether it is a disc
   */
  public record Region(Complex centre, double halfWidth, double halfHeight, boolean round) {
    /** |z| ≤ 1. */
    public static final Region UNIT_DISC = disc(new Complex(0, 0), 1);

    private static final double GOLDEN = (Math.sqrt(5) - 1) / 2;

    /** Checks that it is finite and has an inside. */
    public Region {
      if (!(halfWidth > 0
          && halfHeight > 0
          && Double.isFinite(centre.abs() + halfWidth + halfHeight))) {
        throw new ArgandException(
            round
                ? "a disc needs a finite, positive radius"
                : "a box needs finite limits, each lower one below its upper one");
      }
    }

    /** |z − centre| ≤ radius. */
    public static Region disc(Complex centre, double radius) {
      return new Region(centre, radius, radius, true);
    }

    /** The box between two corners. */
    public static Region box(Complex low, Complex high) {
      Complex half = high.minus(low).times(0.5);
      return new Region(low.plus(half), half.re(), half.im(), false);
    }

    /** The radius of the smallest disc around it. */
    double radius() {
      return round ? Math.max(halfWidth, halfHeight) : Math.hypot(halfWidth, halfHeight);
    }

    /** A point in the coordinate for which that disc is the unit disc. */
    Complex normalised(Complex point) {
      return point.minus(centre).times(1 / radius());
    }

    /** Evenly spread points, one in eight on the edge, where a fit is worst. */
    List<Complex> lattice(int count) {
      List<Complex> points = new ArrayList<>();
      int edge = count / 8;
      for (int index = 0; index < count - edge; index++) {
        points.add(at((index + 0.5) / (count - edge), index * GOLDEN % 1));
      }
      for (int index = 0; index < edge; index++) {
        points.add(at(1, (index + 0.5) / edge));
      }
      return points;
    }

    /** Random points, one in eight on the edge. */
    List<Complex> sample(int count, RandomGenerator random) {
      List<Complex> points = new ArrayList<>();
      for (int index = 0; index < count; index++) {
        points.add(at(index % 8 == 0 ? 1 : random.nextDouble(), random.nextDouble()));
      }
      return points;
    }

    /** The point on the copy of the edge that encloses this share of the area, so far round it. */
    private Complex at(double share, double turn) {
      double along = 2 * (4 * turn % 1) - 1;
      Complex edge =
          round
              ? Complex.polar(1, 2 * Math.PI * turn)
              : new Complex(1, along).times(Complex.polar(1, Math.floor(4 * turn) * Math.PI / 2));
      return centre.plus(
          new Complex(edge.re() * halfWidth, edge.im() * halfHeight).times(Math.sqrt(share)));
    }
  }
}
