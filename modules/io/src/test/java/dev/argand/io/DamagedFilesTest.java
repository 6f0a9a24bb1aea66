package dev.argand.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.core.ArgandException;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DamagedFilesTest {
  private static final byte[] TELLING = "0199-.,;e\"'(\n\0".getBytes(UTF_8);

  @ParameterizedTest
  @ValueSource(strings = {"a.npy", "a.npz", "a.wav", "a.sigmf-meta", "a.csv"})
  @Timeout(60)
  void onlyTheDocumentedExceptionEscapes(String name, @TempDir Path folder) throws IOException {
    Path file = folder.resolve(name);
    DataFiles.write(
        file, Contents.array(DataArray.of(Tensor.interleaved(Shape.of(3, 1), 1, 2, 3, 4, 5, 6))));
    byte[] whole = Files.readAllBytes(file);
    Random random = new Random(name.hashCode());
    int refused = 0;
    for (int round = 0; round < 200; round++) {
      byte[] damaged = whole.clone();
      for (int edits = random.nextInt(1, 4); edits > 0; edits--) {
        damaged[random.nextInt(damaged.length)] =
            random.nextBoolean()
                ? TELLING[random.nextInt(TELLING.length)]
                : (byte) random.nextInt();
      }
      Files.write(
          file, round % 5 == 0 ? Arrays.copyOf(damaged, random.nextInt(whole.length)) : damaged);
      try {
        DataFiles.read(file.toString()).values().read();
      } catch (ArgandException expected) {
        assertThat(expected).hasMessageContaining(name);
        refused++;
      }
    }
    assertThat(refused).isBetween(20, 199);
  }
}
