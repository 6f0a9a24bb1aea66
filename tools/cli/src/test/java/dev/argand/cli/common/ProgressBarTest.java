package dev.argand.cli.common;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.OptionalInt;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProgressBarTest {
  @ParameterizedTest
  @ValueSource(ints = {10, 40, 60, 80, 200})
  void theBarKeepsToOneLine(int columns) {
    StringWriter screen = new StringWriter();
    new ProgressBar(new PrintWriter(screen), OptionalInt.of(columns))
        .show(0.5, "epoch 1234  loss 0.00012345 / 0.00023456");

    String shown = screen.toString().replaceAll("\r|\u001b\\[[?\\d]*[a-zA-Z]", "");
    assertThat(shown).hasSizeLessThan(columns).contains("50%");
    assertThat(shown.contains("█")).isEqualTo(columns >= 60);
  }
}
