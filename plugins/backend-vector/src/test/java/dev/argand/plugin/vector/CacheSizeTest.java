package dev.argand.plugin.vector;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CacheSizeTest {
  @TempDir Path folder;

  @ParameterizedTest(name = "level {0}, {1}, shared by {2}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2 | 1024K | 1                 | 1024
          2 | 2048K | 00000001,00000001 | 1024
          2 | 3072K | f0                | 768
          3 | 8192K | 1                 | 512
          2 | large | 1                 | 512
          2 | 1024K | 0                 | 512
          """)
  void aProcessorGetsItsShare(String level, String size, String sharers, int kib)
      throws IOException {
    Files.writeString(folder.resolve("level"), level + "\n");
    Files.writeString(folder.resolve("size"), size + "\n");
    Files.writeString(folder.resolve("shared_cpu_map"), sharers + "\n");
    assertThat(CacheSize.read(folder)).isEqualTo(kib);
  }

  @Test
  void aSystemThatDoesNotSayGetsTheUsualSize() {
    assertThat(CacheSize.read(folder.resolve("absent"))).isEqualTo(512);
  }
}
