package dev.argand.io.hdf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.argand.core.ArgandException;
import dev.argand.core.Complex;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.io.Contents;
import dev.argand.io.DataArray;
import dev.argand.io.DataFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FixturesTest {
  private static final Path FIXTURES = Path.of("src/test/resources");
  private static final Tensor Z =
      Tensor.generateComplex(Shape.of(2, 3, 4), index -> new Complex(index, 0 - 0.5 * index));

  @TempDir Path folder;

  private static Contents read(String location) {
    return DataFiles.read(FIXTURES + "/" + location);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "h5py.h5:/run/z",
        "h5py.h5:chunked",
        "h5py.h5:lzf",
        "scipy-5.mat:z",
        "scipy-5.mat:s.z"
      })
  void complexArraysHaveTheElementsThatPythonShows(String location) {
    assertThat(read(location).values().read(Precision.DOUBLE)).isEqualTo(Z);
  }

  @Test
  void version4IsRead() {
    assertThat(read("scipy-4.mat").values().read())
        .isEqualTo(Z.slice(0, 0, 1).reshape(Shape.of(3, 4)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"h5py.h5", "scipy-5.mat"})
  void unsignedNumbersAndNamesAreRead(String file) {
    assertThat(read(file + ":counts").values().read().toDoubles()).containsExactly(1, 65535);
    assertThat(read(file + ":names").classes()).containsExactly("sea", "town");
    assertThat(read(file + ":names").values().read().toDoubles()).containsExactly(0, 1, 0);
  }

  @Test
  void rareTypesAreReadAndLinksAreNotFollowed() {
    assertThat(read("scipy-5.mat:big").values().read().re(0)).isEqualTo(0x1p63);
    assertThat(read("h5py.h5:flags").values().read().toDoubles()).containsExactly(1, 0);
    assertThatThrownBy(() -> read("h5py.h5:elsewhere")).hasMessageContaining("elsewhere (a link)");
  }

  @Test
  void aMatFileComesBackAsWritten() {
    Path file = folder.resolve("y.mat");
    DataFiles.write(file, Contents.array(DataArray.of(Z)));
    assertThat(DataFiles.read(file.toString()).values().read()).isEqualTo(Z);
    DataFiles.write(file, Contents.names(List.of("sea", "town")));
    assertThat(DataFiles.read(file + ":y").classes()).containsExactly("sea", "town");
  }

  @ParameterizedTest
  @ValueSource(strings = {"y.mat", "y.npy"})
  void classesThatAreNumbersAreWrittenAsNumbers(String name) {
    DataFiles.write(folder.resolve(name), Contents.names(List.of("7", "-1", "7")));
    assertThat(DataFiles.read(folder.resolve(name).toString()).values().read().toDoubles())
        .containsExactly(7, -1, 7);
  }

  @ParameterizedTest
  @ValueSource(strings = {"h5py.h5", "scipy-5.mat", "scipy-4.mat"})
  void aTruncatedFileIsRefused(String name) throws IOException {
    byte[] whole = Files.readAllBytes(FIXTURES.resolve(name));
    for (int length : new int[] {0, 3, 30, 150}) {
      Path file = Files.write(folder.resolve(name), Arrays.copyOf(whole, length));
      assertThatThrownBy(() -> DataFiles.read(file.toString()))
          .isInstanceOf(ArgandException.class)
          .hasMessageContaining(name);
    }
  }
}
