package dev.argand.theory;

import static dev.argand.theory.ModelVerdict.Answer.NO;
import static dev.argand.theory.ModelVerdict.Answer.UNKNOWN;
import static dev.argand.theory.ModelVerdict.Answer.YES;

import com.google.common.base.Ascii;
import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.formula.Formula;
import dev.argand.core.plugin.Activation;
import dev.argand.theory.ModelVerdict.Answer;
import dev.argand.theory.exact.Analysis;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Whether dense networks with an activation approximate every continuous function on compact sets,
 * at a fixed depth and with growing width. Theorem numbers are those of Voigtlaender, "The
 * universal approximation theorem for complex-valued neural networks".
 *
 * @param shallow with one hidden layer
 * @param deep with two or more
 * @param reasons why, in plain words
 */
public record ActivationVerdict(Answer shallow, Answer deep, List<String> reasons) {
  private static final int LAPLACIANS_TRIED = 3;

  /** Copies the reasons. */
  public ActivationVerdict {
    reasons = List.copyOf(reasons);
  }

  private ActivationVerdict(Answer shallow, Answer deep, String... reasons) {
    this(shallow, deep, List.of(reasons));
  }

  /** The verdict on a real or complex activation, with learned parameters at their first values. */
  public static ActivationVerdict of(Activation.Resolved activation) {
    Formula formula = activation.initialFormula();
    ActivationVerdict verdict =
        activation.domain() == Domain.REAL ? RealVerdict.of(formula).dense() : of(formula);
    if (activation.parameters().isEmpty() || verdict.shallow == YES) {
      return verdict;
    }
    List<String> reasons = new ArrayList<>(verdict.reasons);
    reasons.add(
        "This holds for the initial values of the learned parameters; training may move them.");
    return new ActivationVerdict(verdict.shallow, verdict.deep, reasons);
  }

  /**
   * The verdict on a formula in a complex z.
   *
   * @throws ArgandException if it has another variable or is ill typed
   */
  public static ActivationVerdict of(Formula formula) {
    formula.domain(Map.of("z", Domain.COMPLEX));
    Analysis analysis = new Analysis(formula);
    if (analysis.polyharmonicOrder().isPresent()) {
      return polyharmonic(formula, analysis);
    }
    if (analysis.isHolomorphic() || analysis.isAntiholomorphic()) {
      return withSingularities(analysis);
    }
    Optional<Formula> singular = analysis.possibleSingularity();
    if (singular.isPresent()) {
      return new ActivationVerdict(
          UNKNOWN,
          UNKNOWN,
          "Theorems 1.3 and 1.4 are about locally bounded functions (class M), and "
              + quoted(singular.get())
              + " may be undefined or unbounded near some point.");
    }
    return analysis
        .whyNotPolyharmonic()
        .map(proof ->
            new ActivationVerdict(
                YES,
                YES,
                "It is locally bounded and continuous outside a closed null set (class M).",
                explain(proof)
                    + ", so it is not polyharmonic: one hidden layer is universal (Theorem 1.3).",
                "It is then no polynomial, not entire and not the conjugate of an entire function: every depth is universal (Theorem 1.4)."))
        .orElseGet(() -> undecided(analysis));
  }

  static String quoted(Formula part) {
    return Ascii.truncate(part.toString(), 60, "...");
  }

  private static String explain(Analysis.Proof proof) {
    return switch (proof) {
      case BOUNDED -> "It is bounded and not constant";
      case PIECES ->
          "It has a kink, a jump or a cut, where one analytic piece gives way to another";
      case GROWTH ->
          "Polyharmonic terms aside, it grows no faster than a polynomial without being one";
      case EXPONENTIAL ->
          "It holds an exponential in both z and conj(z), which no power of the Laplacian removes";
      case BRANCH ->
          "With z and conj(z) as two variables it has a branch point, as abs(z) has at 0";
      case POLE -> "With z and conj(z) as two variables it has a pole";
    };
  }

  private static ActivationVerdict undecided(Analysis analysis) {
    int nonzero = analysis.lastNonzeroLaplacian(LAPLACIANS_TRIED);
    return new ActivationVerdict(
        UNKNOWN,
        UNKNOWN,
        "It is in class M, but whether it is polyharmonic could not be decided from its formula (Theorem 1.3).",
        "Numerical evidence, not a proof: "
            + (nonzero == LAPLACIANS_TRIED
                ? "the first "
                    + nonzero
                    + " powers of the Laplacian do not remove it, which points to universal."
                : "power "
                    + (nonzero + 1)
                    + " of the Laplacian was zero to rounding at the points tried, which points to not universal with one hidden layer."));
  }

  private static ActivationVerdict withSingularities(Analysis analysis) {
    String shallow =
        (analysis.isHolomorphic() ? "It" : "Its conjugate")
            + " is holomorphic apart from isolated singularities, so one hidden layer cannot approximate max(0, 1 - abs(z)) (Proposition 1.1).";
    return analysis.holdsEverywhere()
        ? new ActivationVerdict(
            NO,
            NO,
            shallow,
            "Nor can more layers: the proposition is stated for one, but a deep network's singularities are countable, and so removable where it is bounded.")
        : new ActivationVerdict(NO, UNKNOWN, shallow, differsOnNullSet());
  }

  private static ActivationVerdict polyharmonic(Formula formula, Analysis analysis) {
    int order = analysis.polyharmonicOrder().orElseThrow();
    Optional<String> kind = closedUnderComposition(analysis);
    String shallow =
        "It is "
            + kind.map(name -> name + ", hence ").orElse("")
            + (order == 1
                ? "harmonic"
                : "polyharmonic (power " + order + " of the Laplacian removes it)")
            + ", and so is every network with one hidden layer: not universal (Theorem 1.3).";
    if (kind.isPresent() && analysis.holdsEverywhere()) {
      return new ActivationVerdict(
          NO,
          NO,
          shallow,
          "Networks of any fixed depth stay polyharmonic: not universal (Theorem 1.4).");
    }
    if (kind.isPresent()) {
      return composesToUniversal(formula)
          ? new ActivationVerdict(
              NO,
              YES,
              shallow,
              "That holds only almost everywhere. Applied twice or more it is not polyharmonic: two hidden layers are universal (Example 4.13).")
          : new ActivationVerdict(NO, UNKNOWN, shallow, differsOnNullSet());
    }
    return analysis.isMixedTranscendental() && analysis.possibleSingularity().isEmpty()
        ? new ActivationVerdict(
            NO,
            YES,
            shallow,
            "It is no polynomial, not entire and not the conjugate of an entire function: two or more hidden layers are universal (Theorem 1.4).")
        : new ActivationVerdict(
            NO,
            UNKNOWN,
            shallow,
            "The conditions of Theorem 1.4 could not be decided from its formula.");
  }

  private static Optional<String> closedUnderComposition(Analysis analysis) {
    if (analysis.polynomialDegree().isPresent()) {
      return Optional.of("a polynomial in z and conj(z)");
    }
    if (analysis.isHolomorphic()) {
      return Optional.of("entire");
    }
    return analysis.isAntiholomorphic()
        ? Optional.of("the conjugate of an entire function")
        : Optional.empty();
  }

  private static String differsOnNullSet() {
    return "That may fail on a null set, which can make deep networks universal (Example 4.13).";
  }

  private static boolean composesToUniversal(Formula once) {
    Formula twice = once.substitute("z", once);
    Analysis analysis = new Analysis(twice);
    return new Analysis(once).possibleSingularity().isEmpty()
        && Analysis.same(once.substitute("z", twice), twice)
        && analysis.possibleSingularity().isEmpty()
        && analysis.whyNotPolyharmonic().isPresent();
  }
}
