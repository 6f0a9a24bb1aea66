package dev.argand.io;

import static dev.argand.io.Samples.hex;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WavTest {
  /** Six samples of 16 bits. */
  private static final String SAMPLES = "0040 00c0 0020 00e0 0010 00f0";

  @TempDir Path folder;

  /** A file of one channel whose header has these sizes, true or not. */
  private Path wav(int width, int riffSize, int dataSize, String rest) throws IOException {
    String digits =
        "52494646 %08x 57415645 666d7420 10000000 0100 0100 401f0000 00000000 %02x00 %02x00 64617461 %08x"
            .formatted(
                Integer.reverseBytes(riffSize), width, 8 * width, Integer.reverseBytes(dataSize));
    return Files.write(folder.resolve("a.wav"), hex(digits + rest));
  }

  private static DataArray read(Path file) {
    return DataFiles.read(file.toString()).values();
  }

  @ParameterizedTest
  @CsvSource({
    "0x7ffff024, 0x7ffff000, ''",
    "-1, -1, 7f",
    "36, 0, ''",
    "48, 28, ''",
    "60, 12, 4c495354 04000000 494e464f",
    "48, 12, 0000000000000000 0000"
  })
  void allSamplesAreReadWhateverTheirWriterLeftAsSize(int riffSize, int dataSize, String after)
      throws IOException {
    assertThat(read(wav(2, riffSize, dataSize, SAMPLES + after)).read().toDoubles())
        .containsExactly(0.5, -0.5, 0.25, -0.25, 0.125, -0.125);
  }

  @ParameterizedTest
  @CsvSource({"64, 28, cut short", "38, 2, 10 more follow"})
  void aSizeThatLeavesDoubtIsRefused(int riffSize, int dataSize, String message) {
    assertThatThrownBy(() -> read(wav(2, riffSize, dataSize, SAMPLES)))
        .hasMessageContaining(message);
  }

  @Test
  void aSizeThatWrappedAroundAt4GbIsUnwrapped() throws IOException {
    Path file = wav(4, 4036, 4000, "");
    try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.setLength(44 + (1L << 32) + 4000);
    }
    assertThat(read(file).shape()).isEqualTo(Shape.of(1_073_742_824, 1));
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 5, 6, 7})
  void integersOfEveryWidthAreRead(int width) throws IOException {
    String sample = "01" + "00".repeat(width - 2) + "fe";
    assertThat(read(wav(width, 36 + width, width, sample)).read().re(0))
        .isEqualTo(-1.0 / 64 + Math.scalb(1.0, 1 - 8 * width));
  }

  @ParameterizedTest
  @ValueSource(doubles = {5e9, 983.04e6, 5512.5, 0.1})
  void aRateThatTheHeaderCannotHoldIsRefused(double rate) {
    DataArray signal = DataArray.of(Tensor.interleaved(Shape.of(1, 1), 1, 2));
    Path file = folder.resolve("y.wav");
    assertThatThrownBy(
            () -> DataFiles.write(file, Contents.signal(signal, OptionalDouble.of(rate))))
        .hasMessageContaining("a whole sample rate of at most 536870911 Hz");
    assertThat(file).doesNotExist();
  }
}
