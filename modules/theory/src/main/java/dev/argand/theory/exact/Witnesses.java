package dev.argand.theory.exact;

import com.google.common.math.BigIntegerMath;
import dev.argand.core.Complex;
import dev.argand.core.formula.Formula;
import dev.argand.theory.exact.Program.Point;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * Searches for proofs that a function is not polyharmonic. The search is random, with a fixed seed;
 * what it finds is verified in ball arithmetic, and finding nothing proves nothing.
 *
 * <p>A polyharmonic function is Σ wᵏ fₖ(z) + zᵏ gₖ(w) at w = conj z, with entire f and g, so it
 * continues to all of ℂ² with no branching and no pole.
 */
final class Witnesses {
  private static final int EFFORT = 6000;
  private static final int MAX_DEGREE = 40;
  private static final List<Complex> SQUARE =
      List.of(new Complex(0, 1), new Complex(-1, 0), new Complex(0, -1), new Complex(1, 0));

  /** Where to look: around the origin and around each point at which an affine part is zero. */
  private record Site(Complex centre, double scale) {}

  private final Formula formula;
  private final NormalForm forms;
  private final List<Site> sites;
  private final int attempts;
  private final SplittableRandom random = new SplittableRandom(1);

  Witnesses(Formula formula, NormalForm forms) {
    this.formula = formula;
    this.forms = forms;
    Set<Site> found = new LinkedHashSet<>(List.of(new Site(new Complex(0, 0), 1)));
    List<Formula> terms = formula.terms();
    for (Formula term : terms) {
      if (!term.isCondition()
          && Classes.isPolynomial(forms.of(term))
          && Classes.degree(forms.of(term)) == 1) {
        addSite(forms.of(term), found);
      }
    }
    this.sites = new ArrayList<>(found);
    this.attempts = Math.clamp(EFFORT / terms.size(), 4, 160);
  }

  private static void addSite(Poly affine, Set<Site> sites) {
    Complex offset = affine.at(Ball.ZERO).centre();
    Complex alongZ = Classes.derivative(affine, Symbol.Z).at(Ball.ZERO).centre();
    Complex alongZBar = Classes.derivative(affine, Symbol.Z_BAR).at(Ball.ZERO).centre();
    double slope = alongZ.abs() + alongZBar.abs();
    Complex centre =
        offset.times(alongZ.conj()).plus(offset.conj().times(alongZBar)).times(-1 / slope / slope);
    if (Double.isFinite(centre.abs() + 1 / slope)) {
      sites.add(new Site(centre, 1 / slope));
    }
  }

  /** The sites at their own scale first, then at ever more different ones. */
  private Site site(int attempt) {
    Site site = sites.get(sites.size() - 1 - attempt % sites.size());
    double spread = Math.min(1 + attempt / 4.0, 16);
    return new Site(site.centre, site.scale * Math.pow(2, random.nextDouble(-spread / 2, spread)));
  }

  private Complex offset(double scale) {
    return new Complex(random.nextDouble(-1, 1) * scale, random.nextDouble(-1, 1) * scale);
  }

  private Complex near(Site site) {
    return site.centre.plus(offset(site.scale));
  }

  Ball valueAt(Complex point) {
    return Germ.of(formula, forms, point)
        .map(germ -> germ.value(germ.result()))
        .orElse(Ball.UNKNOWN);
  }

  /** Whether some difference of order degree + 1 is surely not zero. */
  boolean exceedsDegree(int degree) {
    for (int attempt = 0;
        degree <= MAX_DEGREE && attempt < 4 * attempts / (degree + 2);
        attempt++) {
      Site site = site(attempt);
      Complex start = near(site);
      Complex stride = offset(2 * site.scale / (degree + 1));
      // On this grid the points are equally spaced without rounding.
      double grid = Math.scalb(1.0, Math.getExponent(start.abs() + 4 * site.scale) - 48);
      Ball sum = Ball.ZERO;
      for (int k = 0; k <= degree + 1 && sum.isKnown(); k++) {
        Complex point = snap(start, grid).plus(snap(stride, grid).times(k));
        sum = sum.plus(valueAt(point).times(signedBinomial(degree + 1, k)));
      }
      if (sum.excludesZero()) {
        return true;
      }
    }
    return false;
  }

  private static Complex snap(Complex point, double grid) {
    return new Complex(Math.rint(point.re() / grid) * grid, Math.rint(point.im() / grid) * grid);
  }

  private static double signedBinomial(int n, int k) {
    return BigIntegerMath.binomial(n, k).doubleValue() * (k % 2 == 0 ? 1 : -1);
  }

  /** Whether continuing along a line in the plane leads to another value than the formula's. */
  boolean breaksInThePlane(boolean thorough) {
    return branches(0, thorough ? attempts : Math.min(attempts, 12));
  }

  /** The same, by a detour through ℂ², which also goes round points such as the tip of |z|. */
  boolean branchesOffThePlane() {
    return branches(2, attempts / 2);
  }

  private boolean branches(int detours, int tries) {
    for (int attempt = 0; attempt < tries; attempt++) {
      Site site = site(attempt);
      Optional<Program> germ = Germ.of(formula, forms, near(site));
      if (germ.isPresent()) {
        Program program = germ.get();
        Optional<Ball[]> reached = Optional.of(program.start());
        for (int detour = 0; detour < detours; detour++) {
          Point via = new Point(near(site), near(site).conj());
          reached = reached.flatMap(values -> program.follow(values, via));
        }
        Complex end = near(site);
        if (reached
            .flatMap(values -> program.follow(values, Point.onPlane(end)))
            .filter(values -> values[program.result()].minus(valueAt(end)).excludesZero())
            .isPresent()) {
          return true;
        }
      }
    }
    return false;
  }

  /** Whether the continuation winds backward around some small loop, as only a pole makes it. */
  boolean hasPoleOffThePlane() {
    for (int attempt = 0; attempt < attempts / 4; attempt++) {
      Site site = site(attempt);
      Complex start = near(site);
      Optional<Program> germ = Germ.of(formula, forms, start);
      if (germ.isEmpty() || germ.get().denominators().isEmpty()) {
        continue;
      }
      Program program = germ.get();
      List<Integer> denominators = program.denominators();
      Point direction = new Point(offset(site.scale), offset(site.scale));
      Point pole =
          zeroOf(
              program,
              denominators.get(random.nextInt(denominators.size())),
              Point.onPlane(start),
              direction);
      if (windsBackward(program, pole, direction, attempt % 2 == 0 ? 1e-2 : 1e-6)) {
        return true;
      }
    }
    return false;
  }

  /** A guess by the secant method. */
  private static Point zeroOf(Program program, int step, Point start, Point direction) {
    Point at = start;
    Ball value = program.value(step);
    Complex move = new Complex(0.5, 0.5);
    for (int round = 0; round < 40 && move.abs() > 1e-10; round++) {
      at = at.plus(direction, move);
      Ball next = program.next(program.start(), Ball.at(at.z()), Ball.at(at.w()))[step];
      move = move.times(next.times(value.minus(next).inverse()).centre());
      move = move.times(1 / Math.max(1, move.abs() / 2));
      value = next;
    }
    return at;
  }

  private static boolean windsBackward(
      Program program, Point centre, Point direction, double radius) {
    Optional<Ball[]> reached =
        program.follow(program.start(), centre.plus(direction, new Complex(radius, 0)));
    if (reached.isEmpty()) {
      return false;
    }
    Ball[] values = reached.get();
    double first = values[program.result()].log(0).im();
    double angle = first;
    Complex corner = SQUARE.getLast();
    for (Complex nextCorner : SQUARE) {
      Complex side = nextCorner.minus(corner);
      for (int piece = 0; piece < 32; piece++) {
        Point middle =
            centre.plus(direction, corner.plus(side.times((piece + 0.5) / 32)).times(radius));
        double reach = radius / 40;
        values =
            program.next(
                values,
                Ball.around(middle.z(), direction.z().abs() * reach),
                Ball.around(middle.w(), direction.w().abs() * reach));
        if (!values[program.result()].excludesZero()) {
          return false;
        }
        angle = values[program.result()].log(angle).im();
      }
      corner = nextCorner;
    }
    return angle - first < -1.5 * Math.PI;
  }

  /** The largest m up to {@code limit} for which Δᵐ was found not to vanish; 0 if none. */
  int lastNonzeroLaplacian(int limit) {
    int found = 0;
    for (int attempt = 0; attempt < Math.min(attempts, 12) && found < limit; attempt++) {
      Site site = site(attempt);
      Complex start = near(site);
      Optional<Program> germ = Germ.of(formula, forms, start);
      while (germ.isPresent()
          && found < limit
          && mixedDifference(germ.get(), start, site.scale / 16, found + 1).excludesZero()) {
        found++;
      }
    }
    return found;
  }

  private static Ball mixedDifference(Program program, Complex start, double stride, int order) {
    double reach = stride * order;
    Ball[] all =
        program.next(program.start(), Ball.around(start, reach), Ball.around(start.conj(), reach));
    Ball sum = all[program.result()].isKnown() ? Ball.ZERO : Ball.UNKNOWN;
    for (int j = 0; j <= order; j++) {
      for (int k = 0; k <= order; k++) {
        Ball z = Ball.at(start).plus(Ball.ONE.times(j * stride));
        Ball w = Ball.at(start.conj()).plus(Ball.ONE.times(k * stride));
        Ball value = program.next(all, z, w)[program.result()];
        sum = sum.plus(value.times(signedBinomial(order, j) * signedBinomial(order, k)));
      }
    }
    return sum;
  }
}
