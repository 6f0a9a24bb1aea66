package dev.argand.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.nn.Network;
import dev.argand.nn.internal.Limits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class DocumentedModelsTest {
  private static String page() throws IOException {
    return Files.readString(Path.of(System.getProperty("argand.root"), "docs", "models.md"));
  }

  @Test
  void everyModelBuilds() throws IOException {
    assertThat(Pattern.compile("(?s)```yaml\n(.*?)```").matcher(page()).results())
        .isNotEmpty()
        .allMatch(block -> Network.of(ModelFiles.parse(block.group(1))).parameterCount() > 0);
  }

  @Test
  void theLimitsAreTheCodes() throws IOException {
    for (int limit : new int[] {Limits.NESTING, Limits.LAYER_APPLICATIONS, ModelFiles.MAX_BYTES}) {
      assertThat(page()).contains(String.format(Locale.ROOT, "| %,d |", limit));
    }
  }
}
