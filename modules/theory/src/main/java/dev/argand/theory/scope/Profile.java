package dev.argand.theory.scope;

import com.google.common.base.Suppliers;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.formula.Formula;
import dev.argand.core.formula.Op;
import dev.argand.core.graph.Node;
import dev.argand.nn.tracing.Grading;
import dev.argand.nn.tracing.Turn;
import dev.argand.theory.exact.Analysis;
import dev.argand.theory.scope.Skill.Kind;
import dev.argand.theory.scope.Skill.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What is proved of a function of each entry. Each proof is sought only once it is needed. */
final class Profile {
  /** The linear functions that keep classes of functions whole. */
  enum Linearity {
    SCALING,
    CONJUGATION,
    PART,
    NONE
  }

  private static final Formula Z = Formula.z();
  private static final Formula X = Z.apply(Op.RE);
  private static final Formula ZERO = Formula.of(0);
  private static final Formula MODULUS = Z.apply(Op.ABS);

  private final Formula formula;
  private final Domain domain;
  private final Domain result;
  private final Supplier<Analysis> analysis;
  private final Supplier<Integer> hiddenLayers;
  private final Supplier<Linearity> linearity = Suppliers.memoize(this::findLinearity);
  private final Supplier<Boolean> keepsZero =
      Suppliers.memoize(() -> Analysis.same(at(ZERO), ZERO));
  private final Supplier<Boolean> isSmooth = Suppliers.memoize(this::provesSmooth);
  private final Supplier<Boolean> isUneven = Suppliers.memoize(this::provesUneven);
  private final Supplier<Boolean> isRadial = Suppliers.memoize(this::provesRadial);
  private final Supplier<Boolean> bendsModulus = Suppliers.memoize(this::provesBendingModulus);

  /**
   * Takes the hidden layers that make the function universal: 1, 2, or 0 for none that is proved.
   */
  Profile(Formula formula, Domain domain, Domain result, IntSupplier hiddenLayers) {
    this.formula = formula;
    this.domain = domain;
    this.result = result;
    this.analysis = Suppliers.memoize(() -> Analysis.on(domain, formula));
    this.hiddenLayers = Suppliers.memoize(hiddenLayers::getAsInt);
  }

  Linearity linearity() {
    return linearity.get();
  }

  boolean keepsZero() {
    return keepsZero.get();
  }

  /** Whether it is known to take a value that is not 0, and not infinite. */
  boolean givesConstants() {
    return hiddenLayers.get() > 0 || isSmooth.get();
  }

  boolean isFinite() {
    return analysis.get().possibleSingularity().isEmpty();
  }

  boolean isModulus() {
    return domain == Domain.COMPLEX && List.of(MODULUS, MODULUS.pow(2)).contains(formula);
  }

  /** What the span of its results holds, where each of many channels holds this skill. */
  List<Skill> after(Skill skill) {
    List<Skill> gained = new ArrayList<>();
    if (skill.level() == Level.BIASED) {
      gained.addAll(withBias(skill));
    }
    if (domain == Domain.COMPLEX && skill.holds(Kind.LINEAR) && isRadial.get()) {
      gained.add(skill.as(Kind.MODULI));
    }
    boolean lacksFreedom = gained.stream().noneMatch(each -> each.holds(Kind.FREE));
    if (lacksFreedom
        && domain == Domain.COMPLEX
        && skill.holds(Kind.LINEAR)
        && bendsModulus.get()) {
      gained.add(skill.as(Kind.EQUIVARIANT));
    }
    if (gained.isEmpty() && domain == Domain.REAL && isUneven.get()) {
      gained.addAll(separating(skill));
    }
    return gained.stream().map(each -> each.at(Level.SPAN)).toList();
  }

  /** Lemmas 4 and 5. */
  private List<Skill> withBias(Skill skill) {
    if (hiddenLayers.get() == 1) {
      return separating(skill).stream()
          .map(each -> each.as(each.kind() == Kind.COORDINATES ? Kind.FREE : Kind.INVARIANT))
          .toList();
    }
    List<Skill> gained = new ArrayList<>();
    if (hiddenLayers.get() == 2 && result == domain) {
      if (skill.begun().filter(formula::equals).isPresent()) {
        gained.add(skill.as(Kind.FREE));
      } else if (skill.holds(Kind.COORDINATES)) {
        gained.add(skill.halfway(formula));
      }
    }
    if (isSmooth.get()) {
      gained.addAll(skill.holds(Kind.INVARIANT) ? List.of(skill) : separating(skill));
    }
    return gained;
  }

  private static List<Skill> separating(Skill skill) {
    if (skill.holds(Kind.COORDINATES)) {
      return List.of(skill.as(Kind.COORDINATES));
    }
    return skill.holds(Kind.MODULI) ? List.of(skill.as(Kind.MODULI)) : List.of();
  }

  private Formula at(Formula argument) {
    return formula.substitute("z", argument);
  }

  private Linearity findLinearity() {
    if (analysis.get().polynomialDegree().orElse(0) != 1 || !analysis.get().varies()) {
      return Linearity.NONE;
    }
    Formula slope = at(Formula.of(1));
    if (domain == Domain.REAL) {
      return Analysis.same(at(X), slope.times(X)) ? Linearity.SCALING : Linearity.NONE;
    }
    if (Analysis.same(formula, slope.times(Z))) {
      return Linearity.SCALING;
    }
    if (Analysis.same(formula, slope.times(Z.apply(Op.CONJ)))) {
      return Linearity.CONJUGATION;
    }
    return result == Domain.REAL && keepsZero() && analysis.get().holdsEverywhere()
        ? Linearity.PART
        : Linearity.NONE;
  }

  /** Whether it is analytic and not constant, apart from isolated singularities. */
  private boolean provesSmooth() {
    Analysis whole = analysis.get();
    return (whole.polyharmonicOrder().isPresent()
            || whole.isHolomorphic()
            || whole.isAntiholomorphic())
        && whole.holdsEverywhere()
        && whole.varies();
  }

  private boolean provesUneven() {
    return isContinuousAndVaries(at(X))
        && new Analysis(at(X).minus(at(X.apply(Op.NEGATE)))).varies();
  }

  private boolean provesRadial() {
    return turns() == 0 && isContinuousAndVaries(alongTheRadius(formula));
  }

  /** Whether it is g(|z|) z/|z| for a g that vanishes at 0 faster than it grows (Lemma 8). */
  private boolean provesBendingModulus() {
    if (turns() != 1) {
      return false;
    }
    Formula profile = alongTheRadius(awayFromZero());
    Analysis radial = new Analysis(profile);
    return (isKnownToBend() || radial.growsSlowerThanLinearly())
        && radial.isLipschitzOnTheLine()
        && radial.varies()
        && Analysis.same(profile.substitute("z", ZERO), ZERO)
        && keepsZero();
  }

  /** The function at r = |re z|, where a modulus changes nothing. */
  private static Formula alongTheRadius(Formula function) {
    Formula radius = X.apply(Op.ABS);
    return function
        .substitute("z", radius)
        .replace(Map.of(radius.apply(Op.ABS).apply(Op.ABS), radius, radius.apply(Op.ABS), radius));
  }

  /** The formula as it is for positive z: without the phase, and without a special case for 0. */
  private Formula awayFromZero() {
    boolean isGuarded =
        formula instanceof Formula.Call call
            && call.op() == Op.WHERE
            && call.argument(0).equals(Formula.call(Op.EQUAL, MODULUS, ZERO));
    Formula general = isGuarded ? formula.arguments().getLast() : formula;
    return general.replace(Map.of(Z.apply(Op.PHASE), Formula.of(1)));
  }

  /** Whether it is a modReLU that is 0 on a disc, or a softsign; bounds on growth show neither. */
  private boolean isKnownToBend() {
    return formula.terms().stream()
        .map(term -> term instanceof Formula.Constant constant ? Math.abs(constant.re()) : 0)
        .filter(radius -> radius > 0)
        .flatMap(radius ->
            Stream.of(
                Formula.call(Op.MAX, ZERO, MODULUS.plus(Formula.of(-radius)))
                    .times(Z.apply(Op.PHASE)),
                Z.over(Formula.of(radius).plus(MODULUS))))
        .anyMatch(known -> known.equals(formula) || Analysis.same(known, formula));
  }

  private static boolean isContinuousAndVaries(Formula onTheLine) {
    Analysis line = new Analysis(onTheLine);
    return line.isLipschitzOnTheLine() && line.varies();
  }

  private double turns() {
    Node value = Node.input("z", Shape.of(1), Domain.COMPLEX).map(formula);
    return Grading.of(Turn.ROTATION, Node.closure(List.of(value)));
  }
}
