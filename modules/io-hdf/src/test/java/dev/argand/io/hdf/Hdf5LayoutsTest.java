package dev.argand.io.hdf;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.primitives.Bytes;
import dev.argand.core.Precision;
import dev.argand.core.Tensor;
import dev.argand.io.DataFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The files of {@code make-layout-fixtures.py}, against what h5py read from them. */
class Hdf5LayoutsTest {
  private static final Path FIXTURES = Path.of("src/test/resources");
  private static final Path LATEST = FIXTURES.resolve("hdf5-1-latest.h5");

  @TempDir Path folder;

  private static Tensor read(Object file, String name) {
    return DataFiles.read(file + ":" + name).values().read(Precision.DOUBLE);
  }

  @TestFactory
  Stream<DynamicTest> everyDataSetHasTheValuesThatH5pyGives() {
    return Stream.of("hdf5-1-earliest", "hdf5-1-latest", "hdf5-2-latest")
        .map(FIXTURES::resolve)
        .flatMap(stem ->
            DataFiles.items(Path.of(stem + ".npz")).stream()
                .map(array ->
                    dynamicTest(
                        stem.getFileName() + ":" + array.name(),
                        () ->
                            assertThat(read(stem + ".h5", array.name()))
                                .isEqualTo(read(stem + ".npz", array.name())))));
  }

  @ParameterizedTest
  @CsvSource({
    "refused/virtual, virtual or external data set",
    "refused/scale-offset, the filter scale-offset",
    "group/circle, a link"
  })
  void whatIsNotReadIsRefusedWithItsCause(String name, String cause) {
    assertThatThrownBy(() -> read(LATEST, name))
        .hasMessageContainingAll(name, cause)
        .hasMessageNotContaining("damaged");
  }

  @Test
  void aFlippedBitIsFoundByItsChecksum() throws IOException {
    byte[] bytes = Files.readAllBytes(FIXTURES.resolve("hdf5-1-earliest.h5"));
    int threeEqualDoubles =
        Bytes.indexOf(bytes, HexFormat.of().parseHex("000000000000f93f".repeat(3)));
    bytes[threeEqualDoubles + 7] ^= Byte.MIN_VALUE;
    Path file = Files.write(folder.resolve("x.h5"), bytes);
    assertThatThrownBy(() -> read(file, "fletcher32")).hasMessageContaining("Fletcher32 checksum");
  }

  @Test
  void aDamagedObjectLeavesItsNeighboursReadable() throws IOException {
    byte[] bytes = Files.readAllBytes(LATEST);
    bytes[Bytes.indexOf(bytes, "Imaginary".getBytes(US_ASCII))]++;
    Path file = Files.write(folder.resolve("x.h5"), bytes);
    assertThatThrownBy(() -> read(file, "long-names")).hasMessageContaining("long-names: damaged");
    assertThat(read(file, "flags").toDoubles()).containsExactly(1, 0);
  }
}
