package dev.argand.theory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.formula.Formula;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Registry;
import dev.argand.theory.ModelVerdict.Answer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ActivationVerdictTest {
  private static final Registry REGISTRY = Registry.load();
  private static final List<String> SUBSTITUTES =
      List.of(
          "z",
          "2 * z",
          "conj(z)",
          "i * z - 1",
          "0.3 * z + 0.7i",
          "(1 + 2i) * conj(z) + 5",
          "100 * z - 30",
          "z / 64");
  private static final List<String> WRAPPERS =
      List.of(
          "f",
          "conj(f)",
          "(2 - 3i) * f + 1",
          "1e-6 * f",
          "f + abs(z) - abs(z)",
          "tanh(z) + f - sinh(z) / cosh(z)",
          "f + max(0, re(z)) - max(0, -re(z)) - re(z)",
          "f + sqrt(z)^2 - z",
          "f * (sin(re(z))^2 + cos(re(z))^2)",
          "re(f) + i * im(f)",
          "f * exp(z) / exp(z)",
          "where(re(z) > 1, f, f)");

  /** A formula whose answers were worked out from the theorems, not by the code under test. */
  private record Case(String shallow, String deep, Formula formula) {}

  private static List<Case> cases() throws IOException {
    return Resources.readLines(
            Resources.getResource(ActivationVerdictTest.class, "formulas.txt"),
            StandardCharsets.UTF_8)
        .stream()
        .filter(line -> !line.startsWith("#"))
        .map(line -> Splitter.on(' ').limit(3).splitToList(line))
        .map(parts -> new Case(parts.get(0), parts.get(1), Formula.parse(parts.get(2))))
        .toList();
  }

  private static List<String> allowed(String answer, boolean mayBeUnknown) {
    return mayBeUnknown || answer.endsWith("?")
        ? List.of(answer.replace("?", ""), "unknown")
        : List.of(answer);
  }

  private static ActivationVerdict check(
      SoftAssertions softly, Case expected, Formula formula, boolean mayBeUnknown) {
    ActivationVerdict verdict = ActivationVerdict.of(formula);
    softly
        .assertThat(verdict.shallow().toString())
        .as("shallow %s", formula)
        .isIn(allowed(expected.shallow, mayBeUnknown));
    softly
        .assertThat(verdict.deep().toString())
        .as("deep %s", formula)
        .isIn(allowed(expected.deep, mayBeUnknown));
    return verdict;
  }

  @Test
  void decidesKnownFormulas() throws IOException {
    SoftAssertions softly = new SoftAssertions();
    for (Case each : cases()) {
      check(softly, each, each.formula, false);
    }
    softly.assertAll();
  }

  @Test
  void disguisesNeverGiveAWrongVerdict() throws IOException {
    List<Case> cases =
        cases().stream().filter(each -> !each.formula.toString().contains("==")).toList();
    Random random = new Random(Long.getLong("seed", 4));
    SoftAssertions softly = new SoftAssertions();
    int tries = Integer.getInteger("disguises", 200);
    int decidable = 0;
    int decided = 0;
    for (int count = 0; count < tries; count++) {
      Case each = cases.get(random.nextInt(cases.size()));
      Formula inner =
          each.formula.substitute(
              "z", Formula.parse(SUBSTITUTES.get(random.nextInt(SUBSTITUTES.size()))));
      Formula disguised =
          Formula.parse(WRAPPERS.get(random.nextInt(WRAPPERS.size()))).substitute("f", inner);
      ActivationVerdict verdict = check(softly, each, disguised, true);
      if (List.of("yes", "no").contains(each.shallow)) {
        decidable++;
        decided += verdict.shallow() == Answer.UNKNOWN ? 0 : 1;
      }
    }
    softly.assertAll();
    assertThat(decided).isGreaterThan(decidable * 9 / 10);
  }

  @Test
  void agreesWithTheReferenceTable() throws IOException {
    Path table = Path.of(System.getProperty("argand.root"), "../shared/verdicts.csv");
    assumeTrue(Files.exists(table), "the reference table is absent");
    Pattern row = Pattern.compile("\"?(.+?)\"?,(yes|no|unknown),([a-z|]+),(yes|no),.*");
    for (String line : Files.readAllLines(table).stream().skip(1).toList()) {
      Matcher cells = row.matcher(line);
      assertThat(cells.matches()).as(line).isTrue();
      ActivationVerdict verdict =
          ActivationVerdict.of(
              REGISTRY.activation(LayerSpec.activation(cells.group(1)), Domain.COMPLEX));
      assertThat(verdict.shallow()).as(line).hasToString(cells.group(2));
      assertThat(verdict.deep().toString()).as(line).matches(cells.group(3));
    }
  }

  @Test
  void usesTheActualValuesOfOptions() {
    ActivationVerdict identity =
        ActivationVerdict.of(
            REGISTRY.activation(LayerSpec.of("modrelu").with("bias", 0), Domain.COMPLEX));
    assertThat(identity.deep()).isEqualTo(Answer.NO);
    assertThat(identity.reasons().getLast()).contains("initial values");
    assertThat(
            ActivationVerdict.of(
                    REGISTRY.activation(LayerSpec.of("modrelu").with("bias", 1e-7), Domain.COMPLEX))
                .shallow())
        .isEqualTo(Answer.YES);
  }

  @Test
  void labelsEvidenceAndNamesWhatBlowsUp() {
    assertThat(ActivationVerdict.of(Formula.parse("cosh(abs(z))")).reasons().getLast())
        .startsWith("Numerical evidence")
        .endsWith("points to universal.");
    assertThat(ActivationVerdict.of(Formula.parse("cos(sqrt(z))")).reasons().getLast())
        .contains("points to not universal");
    assertThat(ActivationVerdict.of(Formula.parse("abs(z) + 2 * arctan(z)")).reasons().getFirst())
        .contains("and arctan(z) may");
    assertThatThrownBy(() -> ActivationVerdict.of(Formula.parse("a * z")))
        .isInstanceOf(ArgandException.class);
  }

  @Test
  void givesUpOnFormulasThatWouldExplode() {
    Formula nested = Formula.z();
    for (int depth = 0; depth < 40; depth++) {
      nested = Formula.parse("sin(z) * conj(z) + z^3").substitute("z", nested);
    }
    assertThat(ActivationVerdict.of(nested).shallow()).isNotEqualTo(Answer.NO);
    assertThat(ActivationVerdict.of(Formula.parse("(1 + z + conj(z))^100000")).shallow())
        .isNotEqualTo(Answer.YES);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "max(0, z); yes; yes; yes",
        "(z + abs(z)) / 2; yes; yes; yes",
        "where(z > 0, z, 0); yes; yes; yes",
        "3 * min(0, z); yes; yes; yes",
        "max(0.1 * z, z); yes; yes; unknown",
        "tanh(z); yes; yes; unknown",
        "sigmoid(z); yes; yes; unknown",
        "sin(z); yes; yes; unknown",
        "z / (1 + abs(z)); yes; yes; unknown",
        "z * sigmoid(z); yes; yes; unknown",
        "log(1 + exp(z)); yes; yes; unknown",
        "z * (1 + erf(z / sqrt(2))) / 2; yes; yes; unknown",
        "where(z > 0, z, expm1(z)); yes; yes; unknown",
        "where(abs(z) < 1, z^2 / 2, abs(z) - 0.5); yes; yes; unknown",
        "where(z > 0, 1, 0); yes; unknown; unknown",
        "sqrt(abs(z)); yes; unknown; unknown",
        "exp(z); yes; unknown; unknown",
        "tan(z); unknown; unknown; unknown",
        "floor(z); unknown; unknown; unknown",
        "round(sigmoid(z) / 3) + z; unknown; unknown; unknown",
        "z^2; no; unknown; unknown",
        "2 * z + 1; no; no; no",
        "max(0, z) - max(0, -z); no; no; no"
      })
  void decidesRealActivations(String formula, String dense, String residual, String plain) {
    RealVerdict verdict = RealVerdict.of(Formula.parse(formula));
    assertThat(
            List.of(
                verdict.dense().shallow(),
                verdict.dense().deep(),
                verdict.residual(),
                verdict.plain()))
        .map(Answer::toString)
        .containsExactly(dense, dense, residual, plain);
  }
}
