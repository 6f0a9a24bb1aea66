package dev.argand.theory.exact;

import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.compiler.FormulaEvaluator;
import dev.argand.core.Complex;
import dev.argand.core.formula.Formula;
import dev.argand.theory.ActivationVerdict;
import dev.argand.theory.ModelVerdict.Answer;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Holds each kind of exact reasoning to the compiler's values, on random formulas. */
class SoundnessTest {
  private static final List<Formula> LEAVES =
      parsed(
          "z", "z", "z", "conj(z)", "re(z)", "im(z)", "abs(z)", "z - 1", "2", "0.5", "i", "1",
          "pi");
  private static final List<Formula> STEPS =
      parsed(
          "a + b",
          "a - b",
          "a * b",
          "a * b",
          "a / b",
          "-a",
          "a^2",
          "a^3",
          "a^-1",
          "a^1.5",
          "a^i",
          "sqrt(a)",
          "log(a)",
          "exp(a)",
          "exp(i * a)",
          "re(a)",
          "im(a)",
          "conj(a)",
          "abs(a)",
          "arg(a)",
          "phase(a)",
          "sin(a)",
          "cos(a)",
          "tan(a)",
          "sinh(a)",
          "cosh(a)",
          "tanh(a)",
          "sigmoid(a)",
          "arcsin(a)",
          "arccos(a)",
          "arctan(a)",
          "arcsinh(a)",
          "arctanh(a)",
          "erf(re(a))",
          "expm1(im(a))",
          "log1p(abs(a))",
          "max(re(a), re(b))",
          "min(0, re(a))",
          "where(re(a) > 0, a, b)",
          "where(abs(a) < 1 or im(b) >= 0, b, a)",
          "a / (1 + abs(b))");

  private final Random random = new Random(Long.getLong("seed", 7));

  private static List<Formula> parsed(String... texts) {
    return List.of(texts).stream().map(Formula::parse).toList();
  }

  private Formula formula(int depth) {
    return depth == 0
        ? LEAVES.get(random.nextInt(LEAVES.size()))
        : STEPS
            .get(random.nextInt(STEPS.size()))
            .replace(
                Map.of(
                    new Formula.Variable("a"),
                    formula(depth - 1),
                    new Formula.Variable("b"),
                    formula(random.nextInt(depth))));
  }

  /** On a cut, floating point takes the side of a zero's sign, which mathematics does not have. */
  private static boolean liesOnACut(Formula formula, Complex point) {
    return formula.terms().stream()
        .filter(term ->
            term instanceof Formula.Call call
                && call.op().spelling().matches("sqrt|log|arg|arc.*|\\^"))
        .flatMap(term -> term.arguments().stream().limit(1))
        .map(argument -> FormulaEvaluator.of(argument, List.of("z")).at(point))
        .anyMatch(value ->
            (Math.abs(value.im()) < 1e-9 && (value.re() < 1e-9 || value.re() > 1))
                || Math.abs(value.re()) < 1e-9);
  }

  /** A value such as sin(pi), which is 0 in mathematics alone, or one that overflows. */
  private static boolean restsOnRounding(Formula formula, Complex point) {
    return formula.terms().stream()
        .filter(term -> !term.isCondition())
        .mapToDouble(term -> FormulaEvaluator.of(term, List.of("z")).at(point).abs())
        .anyMatch(size -> size != 0 && !(size > 1e-7 && size < 1e7));
  }

  @Test
  void formsGermsAndBoundsHoldTheTrueValue() {
    int compared = 0;
    int tries = Integer.getInteger("formulas", 150);
    for (int count = 0; count < tries; count++) {
      Formula formula = formula(1 + count % 4);
      Complex point = new Complex(random.nextGaussian(), random.nextGaussian());
      Complex value = FormulaEvaluator.of(formula, List.of("z")).at(point);
      if (!(value.abs() < 1e6) || liesOnACut(formula, point) || restsOnRounding(formula, point)) {
        continue;
      }
      double slack = 1e-7 * (1 + value.abs());
      NormalForm forms = NormalForm.pointwise();
      Ball germ = new Witnesses(formula, forms).valueAt(point);
      for (Ball ball :
          List.of(
              germ,
              forms.of(formula).at(Ball.at(point)),
              NormalForm.where(Set.of()).of(formula).at(Ball.at(point)))) {
        assertThat(ball.centre().minus(value).abs())
            .as("%s at %s", formula, point)
            .isLessThanOrEqualTo(ball.radius() + slack);
        compared += ball.radius() < slack ? 1 : 0;
      }
      Size size = Sizes.of(formula, forms).size();
      assertThat(value.re())
          .as("re %s at %s", formula, point)
          .isBetween(size.re().low() - slack, size.re().high() + slack);
      assertThat(value.im())
          .as("im %s at %s", formula, point)
          .isBetween(size.im().low() - slack, size.im().high() + slack);
    }
    assertThat(compared).isGreaterThan(tries);
  }

  @Test
  void noWitnessIsFoundAgainstAPolyharmonicFunction() {
    for (String text :
        List.of(
            "sqrt(z)^2 * exp(z)",
            "cos(sqrt(z))",
            "abs(z) * phase(z)",
            "log(exp(re(z)))",
            "tanh(z) * cosh(z) * conj(z)",
            "arcsinh(sinh(im(z)))")) {
      Witnesses witnesses = new Witnesses(Formula.parse(text), NormalForm.pointwise());
      assertThat(
              List.of(
                  witnesses.breaksInThePlane(true),
                  witnesses.branchesOffThePlane(),
                  witnesses.hasPoleOffThePlane()))
          .as(text)
          .containsOnly(false);
    }
  }

  @Test
  void aFormulaAndItsConjugateNeverGetOppositeVerdicts() {
    for (int count = 0; count < Integer.getInteger("formulas", 150) / 5; count++) {
      Formula formula = formula(1 + count % 3);
      ActivationVerdict plain = ActivationVerdict.of(formula);
      ActivationVerdict turned =
          ActivationVerdict.of(
              Formula.parse("conj(f)")
                  .substitute("f", formula.substitute("z", Formula.parse("2i * z + 1"))));
      assertThat(Set.of(Answer.YES, Answer.NO))
          .as("%s", formula)
          .isNotEqualTo(Set.copyOf(List.of(plain.shallow(), turned.shallow())));
    }
  }
}
