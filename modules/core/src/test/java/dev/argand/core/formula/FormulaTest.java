package dev.argand.core.formula;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormulaTest {
  private static final Map<String, Domain> VARIABLES =
      Map.of("x", Domain.REAL, "z", Domain.COMPLEX);
  private static final List<String> LEAVES =
      List.of("x", "z", "i", "pi", "2", "0", "0.5", "1e-7", "3e21", "2i", "-3", "-0.5i");

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "1 + 2 * z; 1 + (2 * z)",
        "z - x - 1; (z - x) - 1",
        "z / x * 2; (z / x) * 2",
        "-z^2; -(z^2)",
        "-2^2; -(2^2)",
        "z^x^2; z^(x^2)",
        "z**-x; z^(-x)",
        "atan(real(z)) * ln(angle); arctan(re(z)) * log(angle)",
        "where(x > 0 or x < 1 and x < 2, 1, 0); where(0 < x or (x < 1 and x < 2), 1, 0)",
        "2j · Tanh(z) − 1; 2i * tanh(z) - 1"
      })
  void bindsAsInMathematics(String typed, String meant) {
    assertThat(Formula.parse(typed)).isEqualTo(Formula.parse(meant));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "x * x + 1; REAL",
        "abs(z) + arg(z); REAL",
        "sqrt(x); COMPLEX",
        "sqrt(x^2 + 1); REAL",
        "log(x); COMPLEX",
        "log(1 + exp(x)); REAL",
        "where(x > 0, log(x), 0); REAL",
        "where(x > 0, 0, log(x)); COMPLEX",
        "arcsin(x); COMPLEX",
        "arcsin(tanh(x)); REAL",
        "x^-3; REAL",
        "x^0.5; COMPLEX",
        "conj(z); COMPLEX"
      })
  void isRealOnlyWhereProvably(String text, Domain domain) {
    assertThat(Formula.parse(text).domain(VARIABLES)).isEqualTo(domain);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "z +; column 4",
        "tahn(z); did you mean 'tanh'",
        "relu(z); known: abs",
        "(z; expected ')'",
        "2 z; expected an operator",
        "max(z); takes 2",
        "max(z, 0); needs real values",
        "where(x, 1, 0); needs a comparison",
        "x > 0; is a comparison",
        "1e999; too large",
        "y; unknown variable 'y'"
      })
  void faultsNameTheirCause(String text, String cause) {
    assertThatThrownBy(() -> Formula.parse(text).domain(VARIABLES))
        .isInstanceOf(ArgandException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void sizeIsLimited() {
    for (String text :
        List.of("(".repeat(5000), "-".repeat(5000), "z+".repeat(5000), "z^".repeat(5000))) {
      assertThatThrownBy(() -> Formula.parse(text + "z")).hasMessageContaining("nest more than");
    }
    assertThatThrownBy(() -> Formula.parse(" ".repeat(30_000))).hasMessageContaining("limit");
  }

  @Test
  void printsWhatItReads() {
    Random random = new Random(1);
    for (int round = 0; round < 2000; round++) {
      Formula formula = Formula.parse(text(random, 4, false));
      assertThat(Formula.parse(formula.toString())).isEqualTo(formula);
    }
  }

  @Test
  void damagedTextGivesOnlyTheDocumentedException() {
    Random random = new Random(2);
    String alphabet = "()+-*/^,.<>=!eij019 z\\$%é\n";
    int refused = 0;
    for (int round = 0; round < 3000; round++) {
      StringBuilder text = new StringBuilder(text(random, 3, false));
      int at = random.nextInt(text.length());
      text.replace(
          at, at + random.nextInt(3), "" + alphabet.charAt(random.nextInt(alphabet.length())));
      try {
        Formula.parse(text.toString()).typed(VARIABLES);
      } catch (ArgandException _) {
        refused++;
      }
    }
    assertThat(refused).isBetween(1000, 2999);
  }

  private static String text(Random random, int depth, boolean condition) {
    if (!condition && (depth <= 0 || random.nextInt(5) == 0)) {
      return LEAVES.get(random.nextInt(LEAVES.size()));
    }
    List<Op> ops =
        Arrays.stream(Op.values())
            .filter(op -> op.isCondition() == condition)
            .filter(op -> depth > 0 || (op != Op.AND && op != Op.OR))
            .toList();
    Op op = ops.get(random.nextInt(random.nextBoolean() ? 4 : ops.size()));
    String[] arguments = new String[op.arity()];
    Arrays.setAll(
        arguments,
        index ->
            text(random, depth - 1, op == Op.AND || op == Op.OR || (op == Op.WHERE && index == 0)));
    return op.isInfix()
        ? "(" + String.join(") " + op.spelling() + " (", arguments) + ")"
        : (op == Op.NEGATE ? "-" : op.spelling()) + "(" + String.join(", ", arguments) + ")";
  }
}
