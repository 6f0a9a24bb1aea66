package dev.argand.io.hdf.mat;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Bytes;
import dev.argand.core.Complex;
import dev.argand.io.Contents;
import dev.argand.io.DataFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class Mat5Test {
  private static final String ODD = "src/test/resources/scipy-odd.mat";

  /** x = 7 − 2i, with unsigned sizes, a UTF-8 name, and its parts as one byte and as two. */
  private static final String X =
      "0e000000 38000000 06000000 08000000 06080000 00000000 06000000 08000000 01000000 01000000"
          + " 10000100 78000000 02000100 07000000 03000200 feff0000";

  /** c = ['ab'; 'cd'], with a length that is 4 too large. */
  private static final String C =
      "0e000000 34000000 06000000 08000000 04000000 01000000 05000000 08000000 02000000 02000000"
          + " 01000100 63000000 10000400 61636264";

  @TempDir Path folder;

  private Path mat(String... variables) throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    file.writeBytes(("Written by an instrument" + " ".repeat(100) + "\0\1IM").getBytes(US_ASCII));
    for (String variable : variables) {
      ByteArrayOutputStream packed = new ByteArrayOutputStream();
      try (OutputStream out = new DeflaterOutputStream(packed)) {
        out.write(HexFormat.of().parseHex(variable.replace(" ", "")));
      }
      file.writeBytes(new byte[] {15, 0, 0, 0, (byte) packed.size(), 0, 0, 0});
      packed.writeTo(file);
    }
    return Files.write(folder.resolve("a.mat"), file.toByteArray());
  }

  @ParameterizedTest
  @ValueSource(strings = {"z", "s.z"})
  void textAndSparseMatricesDoNotHideTheirNeighbours(String name) {
    assertThat(DataFiles.read(ODD + ":" + name).values().read().get(6))
        .isEqualTo(new Complex(6, -3));
  }

  @Test
  void aMatrixOfCharactersIsClassNames() {
    Contents labels = DataFiles.read(ODD + ":labels");
    assertThat(labels.classes()).containsExactly("Grün 😀", "sea");
    assertThat(labels.values().read().toDoubles()).containsExactly(1, 0, 1);
  }

  @Test
  void theLibertiesOfOtherWritersAreAccepted() throws IOException {
    Path file = mat(C, X);
    assertThat(DataFiles.read(file + ":x").values().read().toDoubles()).containsExactly(7, -2);
    assertThat(DataFiles.read(file.toString()).values().read().toDoubles()).containsExactly(7, -2);
    assertThat(DataFiles.read(file + ":c").classes()).containsExactly("ab", "cd");
  }

  @Test
  void aDamagedVariableIsRefusedAlone() throws IOException {
    Path file = mat(C.replace("02000000 02000000", "02000000 03000000"), X);
    assertThatThrownBy(() -> DataFiles.read(file + ":c")).hasMessageContaining("c: damaged");
    assertThat(DataFiles.read(file + ":x").values().read().toDoubles()).containsExactly(7, -2);
  }

  @Test
  void namesBeyondAsciiAreWrittenAsUtf16() throws IOException {
    Path file = folder.resolve("y.mat");
    DataFiles.write(file, Contents.names(List.of("Grün", "sea")));
    assertThat(Bytes.indexOf(Files.readAllBytes(file), "Grün".getBytes(UTF_16LE))).isPositive();
    assertThat(DataFiles.read(file.toString()).classes()).containsExactly("Grün", "sea");
  }
}
