package dev.argand.theory.exact;

import com.google.common.base.Suppliers;
import com.google.common.collect.Sets;
import dev.argand.core.Domain;
import dev.argand.core.formula.Formula;
import dev.argand.core.formula.Op;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * What can be proved about a formula in z. True means proved; false means only that no proof was
 * found. Statements hold almost everywhere unless they say otherwise, and a removable singularity
 * counts as filled.
 */
public final class Analysis {
  private static final int MAX_CASES = 24;
  private static final int MAX_SUMMANDS = 200;

  /** Why a function is not polyharmonic. */
  public enum Proof {
    /** It is bounded and not constant. */
    BOUNDED,
    /** It is made of different analytic pieces. */
    PIECES,
    /** It grows no faster than a polynomial and is none. */
    GROWTH,
    /** It holds an exponential that depends on both z and its conjugate. */
    EXPONENTIAL,
    /** Its continuation to two complex variables branches. */
    BRANCH,
    /** Its continuation to two complex variables has a pole. */
    POLE
  }

  private final Formula formula;
  private final NormalForm pointwise = NormalForm.pointwise();
  private final Poly form;
  private final Supplier<Formula> essence = Suppliers.memoize(this::withoutPolyharmonicTerms);
  private final Supplier<Sizes.Result> size =
      Suppliers.memoize(() -> Sizes.of(essence.get(), pointwise));

  /** Studies a formula whose only variable is z. */
  public Analysis(Formula formula) {
    this.formula = formula;
    this.form = NormalForm.where(Set.of()).of(formula);
  }

  /** Studies a formula whose only variable is z, on real or complex values. */
  public static Analysis on(Domain domain, Formula formula) {
    return new Analysis(
        domain == Domain.REAL ? formula.substitute("z", Formula.z().apply(Op.RE)) : formula);
  }

  /** Whether the two formulas are equal everywhere. */
  public static boolean same(Formula first, Formula second) {
    Analysis difference = new Analysis(first.minus(second));
    return difference.form.isZero() && difference.holdsEverywhere();
  }

  private static boolean proves(BooleanSupplier attempt) {
    try {
      return attempt.getAsBoolean();
    } catch (TooHard _) {
      return false;
    }
  }

  /** An m with Δᵐf = 0 on the whole plane. */
  public OptionalInt polyharmonicOrder() {
    return Classes.polyharmonicOrder(form);
  }

  /** A limit on the degree, if it is a polynomial in z and its conjugate. */
  public OptionalInt polynomialDegree() {
    return Classes.isPolynomial(form) ? OptionalInt.of(Classes.degree(form)) : OptionalInt.empty();
  }

  /** Whether it is holomorphic apart from isolated singularities. */
  public boolean isHolomorphic() {
    return !form.dependsOn(Symbol.Z_BAR) && Classes.hasIsolatedSingularities(form);
  }

  /** Whether its conjugate is holomorphic apart from isolated singularities. */
  public boolean isAntiholomorphic() {
    return !form.dependsOn(Symbol.Z) && Classes.hasIsolatedSingularities(form);
  }

  /** Whether it is polyharmonic, yet no polynomial and neither entire nor the conjugate of that. */
  public boolean isMixedTranscendental() {
    return proves(() ->
        polyharmonicOrder().isPresent()
            && Classes.variesWith(form, Symbol.Z)
            && Classes.variesWith(form, Symbol.Z_BAR)
            && Classes.holdsExponential(form, Classes::varies));
  }

  /** Whether what was found of it holds on the null sets where its conditions switch, too. */
  public boolean holdsEverywhere() {
    Set<Set<Poly>> seen = new HashSet<>();
    Deque<Set<Poly>> open = new ArrayDeque<>(List.of(Set.of()));
    while (!open.isEmpty()) {
      Set<Poly> zeros = open.pop();
      NormalForm forms = NormalForm.where(zeros);
      if (seen.size() > MAX_CASES
          || !proves(() -> vanishesWith(forms.of(formula).minus(form), zeros))) {
        return false;
      }
      for (Poly next : Sets.difference(forms.switches(), zeros)) {
        Set<Poly> more = Sets.union(zeros, Set.of(next)).immutableCopy();
        if (seen.add(more)) {
          open.add(more);
        }
      }
    }
    return true;
  }

  private static boolean vanishesWith(Poly value, Set<Poly> zeros) {
    Poly rest = value;
    for (Poly zero : zeros) {
      for (Poly divisor : List.of(zero, zero.conj())) {
        Fractions.Division division = Fractions.divide(rest, divisor);
        rest = Classes.isEntire(division.quotient()) ? division.remainder() : rest;
      }
    }
    return rest.isZero();
  }

  /** A part that may be undefined or blow up; empty if the whole is locally bounded everywhere. */
  public Optional<Formula> possibleSingularity() {
    return size.get().degree().isPresent() ? Optional.empty() : Optional.of(size.get().suspect());
  }

  /** A proof that a locally bounded function is not polyharmonic. */
  public Optional<Proof> whyNotPolyharmonic() {
    try {
      return Optional.of(findProof());
    } catch (TooHard _) {
      return Optional.empty();
    }
  }

  private Proof findProof() {
    Witnesses witnesses = new Witnesses(essence.get(), pointwise);
    double degree = size.get().degree().orElse(Size.INFINITE);
    if (degree <= 0 && essence.get().equals(formula) && witnesses.exceedsDegree(0)) {
      return Proof.BOUNDED;
    }
    if (proves(
        () ->
            Classes.isEntire(form)
                && Classes.holdsExponential(
                    form,
                    g -> Classes.variesWith(g, Symbol.Z) && Classes.variesWith(g, Symbol.Z_BAR)))) {
      return Proof.EXPONENTIAL;
    }
    if (witnesses.breaksInThePlane(false)) {
      return Proof.PIECES;
    }
    if (degree < Size.INFINITE && witnesses.exceedsDegree((int) Math.max(0, degree + 1e-9))) {
      return Proof.GROWTH;
    }
    if (witnesses.breaksInThePlane(true)) {
      return Proof.PIECES;
    }
    if (witnesses.branchesOffThePlane()) {
      return Proof.BRANCH;
    }
    TooHard.unless(witnesses.hasPoleOffThePlane());
    return Proof.POLE;
  }

  /** The largest m up to {@code limit} for which Δᵐf was found not to vanish; 0 if none. */
  public int lastNonzeroLaplacian(int limit) {
    try {
      return new Witnesses(essence.get(), pointwise).lastNonzeroLaplacian(limit);
    } catch (TooHard _) {
      return 0;
    }
  }

  /** Whether it is not constant. */
  public boolean varies() {
    return proves(() -> new Witnesses(formula, pointwise).exceedsDegree(0));
  }

  /** Whether it is locally bounded, and bounded far out by a power of |z| below 1. */
  public boolean growsSlowerThanLinearly() {
    return Sizes.of(formula, pointwise).degree().orElse(1) < 1 - 1e-6;
  }

  /** Whether its values are real and never change sign. */
  public boolean keepsItsSign() {
    Size whole = Sizes.of(formula, pointwise).size();
    return whole.isNonnegative() || whole.negate().isNonnegative();
  }

  /** Whether its values avoid a half-line of the reals, or a half-plane. */
  public boolean isOneSided(Domain values) {
    Size whole = Sizes.of(formula, pointwise).size();
    return whole.degree().orElse(1) <= 0
        || whole.re().hasAnEnd()
        || (values == Domain.COMPLEX && whole.im().hasAnEnd());
  }

  /**
   * For a function of re(z) alone: whether it is Lipschitz on bounded sets and grows at most
   * linearly.
   */
  public boolean isGentleOnTheLine() {
    return Sizes.of(formula, pointwise).degree().orElse(2) <= 1 && isLipschitzOnTheLine();
  }

  /** For a function of re(z) alone: whether it is Lipschitz on bounded sets. */
  public boolean isLipschitzOnTheLine() {
    Sizes.Result whole = Sizes.of(formula, pointwise);
    return whole.degree().isPresent()
        && !whole.steep()
        && formula.terms().stream()
            .allMatch(term ->
                !(term instanceof Formula.Call call && call.op() == Op.WHERE)
                    || proves(() -> branchesMeet(call)));
  }

  private boolean branchesMeet(Formula.Call where) {
    Formula jump = where.argument(1).minus(where.argument(2));
    for (Formula term : where.argument(0).terms()) {
      if (term.isCondition() && !term.arguments().getFirst().isCondition()) {
        for (Formula root : roots(term.arguments().getFirst().minus(term.arguments().getLast()))) {
          if (!pointwise.of(jump.substitute("z", root)).isZero()) {
            return false;
          }
        }
      }
    }
    return true;
  }

  /** Numbers among which are all real zeros of a·x + b or a·|x| + b. */
  private List<Formula> roots(Formula gap) {
    Formula x = Formula.z().apply(Op.RE);
    Formula offset = gap.substitute("z", Formula.of(0));
    Formula slope = gap.substitute("z", Formula.of(1)).minus(offset);
    Formula root = offset.over(slope).apply(Op.NEGATE);
    TooHard.unless(Classes.isSomewhereNonzero(pointwise.of(slope)));
    if (pointwise.of(gap.minus(slope.times(x).plus(offset))).isZero()) {
      return List.of(root);
    }
    TooHard.unless(pointwise.of(gap.minus(slope.times(x.apply(Op.ABS)).plus(offset))).isZero());
    return List.of(root, root.apply(Op.NEGATE));
  }

  /** The formula less the summands that cancel or are polyharmonic, which change no verdict. */
  private Formula withoutPolyharmonicTerms() {
    try {
      List<Formula> summands = new ArrayList<>();
      split(formula, part -> part, summands);
      Map<Poly, List<Formula>> alike = new LinkedHashMap<>();
      for (Formula summand : summands) {
        alike.computeIfAbsent(pointwise.of(summand).monic(), _ -> new ArrayList<>()).add(summand);
      }
      List<Formula> groups = alike.values().stream().map(Analysis::sum).toList();
      List<Formula> kept =
          groups.stream().filter(group -> !isHarmless(pointwise.of(group))).toList();
      return kept.size() == groups.size() ? formula : sum(kept);
    } catch (TooHard _) {
      return formula;
    }
  }

  private static boolean isHarmless(Poly form) {
    return Classes.polyharmonicOrder(form).isPresent() && form.at(Ball.ZERO).isKnown();
  }

  private static Formula sum(List<Formula> terms) {
    return terms.stream().reduce(Formula::plus).orElse(Formula.of(0));
  }

  private void split(Formula part, UnaryOperator<Formula> around, List<Formula> summands) {
    TooHard.unless(summands.size() < MAX_SUMMANDS);
    if (!(part instanceof Formula.Call call) || call.variables().isEmpty()) {
      summands.add(around.apply(part));
      return;
    }
    Formula first = call.argument(0);
    Formula last = call.arguments().getLast();
    switch (call.op()) {
      case ADD, SUBTRACT -> {
        split(first, around, summands);
        split(call.op() == Op.ADD ? last : last.apply(Op.NEGATE), around, summands);
      }
      case NEGATE, CONJ, RE, IM ->
          split(first, inner -> around.apply(inner.apply(call.op())), summands);
      case MULTIPLY, DIVIDE -> {
        if (last.variables().isEmpty()) {
          split(first, inner -> around.apply(Formula.call(call.op(), inner, last)), summands);
        } else if (call.op() == Op.MULTIPLY && first.variables().isEmpty()) {
          split(last, inner -> around.apply(first.times(inner)), summands);
        } else {
          summands.add(around.apply(part));
        }
      }
      default -> summands.add(around.apply(part));
    }
  }
}
