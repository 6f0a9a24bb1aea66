package dev.argand.theory;

import static dev.argand.theory.ModelVerdict.Answer.NO;
import static dev.argand.theory.ModelVerdict.Answer.UNKNOWN;
import static dev.argand.theory.ModelVerdict.Answer.YES;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.formula.Formula;
import dev.argand.core.formula.Op;
import dev.argand.core.plugin.Activation;
import dev.argand.theory.ModelVerdict.Answer;
import dev.argand.theory.exact.Analysis;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What an activation on real values makes possible. The convolutional theorems are those of "On the
 * Universal Approximation Property of Deep Fully Convolutional Neural Networks".
 *
 * @param dense for dense networks of fixed depth and growing width
 * @param residual for residual and flow networks of kernel 2, one channel and growing depth
 * @param plain for plain networks of kernel 2, two channels and growing depth
 * @param reasons why, for the last two
 */
public record RealVerdict(
    ActivationVerdict dense, Answer residual, Answer plain, List<String> reasons) {
  private static final Formula X = Formula.z().apply(Op.RE);

  /** Copies the reasons. */
  public RealVerdict {
    reasons = List.copyOf(reasons);
  }

  /**
   * The verdict on a formula in a real z.
   *
   * @throws ArgandException if it has another variable or can leave the reals
   */
  public static RealVerdict of(Formula formula) {
    // A function of re(z) alone is polyharmonic just when it is a polynomial.
    Analysis analysis =
        Analysis.on(
            Domain.REAL, new Activation.Resolved(formula, List.of(), Domain.REAL).formula());
    ActivationVerdict dense = dense(analysis);
    if (analysis.polynomialDegree().orElse(2) <= 1 && dense.deep() == NO) {
      return new RealVerdict(
          dense, NO, NO, List.of("It is affine, and so is every network, however deep."));
    }
    if (dense.shallow() != YES || !analysis.isGentleOnTheLine()) {
      return new RealVerdict(
          dense,
          UNKNOWN,
          UNKNOWN,
          List.of(
              "The convolutional theorems need a Lipschitz function that is no polynomial, which this was not shown to be."));
    }
    String well =
        "It is Lipschitz on bounded sets, grows at most linearly and is no polynomial, so its closed span holds a well function: residual and flow convolutional networks are universal (Theorem 2.3).";
    return isRectifier(formula)
        ? new RealVerdict(
            dense,
            YES,
            YES,
            List.of(well, "It is a ReLU, so plain ones are too, from two channels (Lemma 2.1)."))
        : new RealVerdict(
            dense,
            YES,
            UNKNOWN,
            List.of(well, "Plain ones are proved universal for ReLU only (Theorem 2.2)."));
  }

  /** Whether a formula in a real z is provably max(0, z), however it is spelt. */
  public static boolean isRelu(Formula formula) {
    return formula.variables().equals(List.of("z"))
        && Analysis.same(formula.substitute("z", X), Formula.call(Op.MAX, Formula.of(0), X));
  }

  /** Whether it is ReLU up to the scale of its value and the sign of its argument. */
  static boolean isRectifier(Formula formula) {
    for (int sign : List.of(1, -1)) {
      Formula turned = formula.substitute("z", Formula.z().times(Formula.of(sign)));
      if (isRelu(turned.over(turned.replace(Map.of(Formula.z(), Formula.of(1)))))) {
        return true;
      }
    }
    return false;
  }

  private static ActivationVerdict dense(Analysis analysis) {
    if (analysis.polynomialDegree().isPresent()) {
      return new ActivationVerdict(
          NO,
          analysis.holdsEverywhere() ? NO : UNKNOWN,
          List.of(
              "It is a polynomial, so a real network of fixed depth is one of bounded degree: not universal (Leshno et al.)."));
    }
    Optional<Formula> singular = analysis.possibleSingularity();
    if (singular.isEmpty() && analysis.whyNotPolyharmonic().isPresent()) {
      return new ActivationVerdict(
          YES,
          YES,
          List.of(
              "It is locally bounded and no polynomial, so real dense networks are universal from one hidden layer (Leshno et al.)."));
    }
    return new ActivationVerdict(
        UNKNOWN,
        UNKNOWN,
        List.of(
            singular
                .map(part ->
                    "The theorem of Leshno et al. is about locally bounded functions, and "
                        + ActivationVerdict.quoted(part.replace(Map.of(X, Formula.z())))
                        + " may be undefined or unbounded near some point.")
                .orElse("Whether it is a polynomial could not be decided from its formula.")));
  }
}
