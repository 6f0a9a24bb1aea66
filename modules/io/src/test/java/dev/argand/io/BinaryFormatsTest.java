package dev.argand.io;

import static dev.argand.io.Samples.hex;
import static dev.argand.io.Samples.npy;
import static dev.argand.io.Samples.sigmf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.argand.core.Complex;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.io.Contents.SignalMetadata.Annotation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BinaryFormatsTest {
  @TempDir Path folder;

  private Contents read(String name, byte[] bytes) throws IOException {
    return DataFiles.read(Files.write(folder.resolve(name), bytes).toString());
  }

  @ParameterizedTest
  @CsvSource({
    "|b1, 01, 1, 0",
    "|i1, fe, -2, 0",
    "|u1, fe, 254, 0",
    "<i2, feff, -2, 0",
    ">u2, fffe, 65534, 0",
    ">i4, fffffffe, -2, 0",
    "<u4, feffffff, 4294967294, 0",
    "<i8, feffffffffffffff, -2, 0",
    "<u8, 0000000000000080, 9223372036854775808, 0",
    "<f2, 00be, -1.5, 0",
    ">f4, bfc00000, -1.5, 0",
    "<f8, 000000000000f8bf, -1.5, 0",
    "<f16, 00000000000000c0 ffbf 123456789abc, -1.5, 0",
    "<f16, 0000000000000000 000000000080 ffbf, -1.5, 0",
    ">f16, 123456789abc bfff c000000000000000, -1.5, 0",
    ">f16, bfff 800000000000 0000000000000000, -1.5, 0",
    "<c8, 0000803f 000000c0, 1, -2",
    ">c16, 3ff0000000000000 c000000000000000, 1, -2",
  })
  void everyNumPyTypeIsRead(String type, String bytes, double re, double im) throws IOException {
    assertThat(read("a.npy", npy(type, false, "(1,)", bytes)).values().read().get(0))
        .isEqualTo(new Complex(re, im));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {
        "[('re', '<i2'), ('im', '<i2')]; 0100 feff",
        "[('Q', '>f4'), ('I', '>f4')]; c0000000 3f800000",
        "[('r', '|i1'), ('', '|V1'), ('i', '<i2')]; 01 77 feff"
      })
  void recordsOfTwoPartsAreComplex(String type, String bytes) throws IOException {
    assertThat(read("a.npy", npy(type, false, "(2,)", bytes + bytes)).values().read().toDoubles())
        .containsExactly(1, -2, 1, -2);
  }

  @Test
  void fortranOrderShowsWhatNumPyShows() throws IOException {
    Tensor read = read("a.npy", npy("|u1", true, "(2, 3)", "01 04 02 05 03 06")).values().read();
    assertThat(read).isEqualTo(Tensor.real(Shape.of(2, 3), new float[] {1, 2, 3, 4, 5, 6}));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "|O; (1,); Python objects",
        "<f8; (2,); takes 16 bytes, but only 8 are there",
        "<f8; (2000000000, 2000000000, 2000000000); cut short",
        "<f8; (99999999999,); has a size outside",
      })
  void aBadArrayIsRefusedBeforeAnythingIsAllocated(String type, String shape, String message) {
    assertThatThrownBy(() -> read("a.npy", npy(type, false, shape, "0000000000000000")))
        .hasMessageContaining(message);
  }

  @Test
  void anArchiveListsItsArraysUntilOneIsPicked() throws IOException {
    Path file = folder.resolve("a.npz");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
      zip.putNextEntry(new ZipEntry("x.npy"));
      zip.write(npy("|u1", false, "(2,)", "0709"));
      zip.putNextEntry(new ZipEntry("labels.npy"));
      zip.write(npy("<U2", false, "(2,)", "e9000000 00000000 61000000 62000000"));
    }
    assertThat(DataFiles.read(file + ":x").values().read().toDoubles()).containsExactly(7, 9);
    assertThat(DataFiles.read(file + ":labels").classes()).containsExactly("ab", "é");
    assertThatThrownBy(() -> DataFiles.read(file.toString()))
        .hasMessageEndingWith("FILE:NAME; the file holds x (real [2]), labels (names [2])");
    assertThatThrownBy(() -> DataFiles.read(file + ":label")).hasMessageContaining("'labels'?");
  }

  @ParameterizedTest
  @CsvSource({
    "ci16_le, 0040 00c0",
    "ci16_be, 4000 c000",
    "cu8, c0 40",
    "ci8, 40 c0",
    "cu16_le, 00c0 0040",
    "ci32_le, 00000040 000000c0",
    "cu32_be, c0000000 40000000",
    "cf32_be, 3f000000 bf000000"
  })
  void integerSamplesAreFractionsOfFullScale(String type, String bytes) throws IOException {
    Files.writeString(
        folder.resolve("r.sigmf-meta"), sigmf("'core:datatype': '" + type + "'", "", ""));
    Complex expected = new Complex(0.5, -0.5);
    assertThat(read("r.sigmf-data", hex(bytes)).values().read().get(0)).isEqualTo(expected);
    Path raw = Files.write(folder.resolve("r.bin"), hex(bytes));
    assertThat(DataFiles.read(raw + ":" + type).values().read().get(0)).isEqualTo(expected);
  }

  @Test
  void sigmfChannelsHeadersOffsetsAndAnnotationsAreFollowed() throws IOException {
    String metadata =
        sigmf(
            "'core:datatype': 'ri8', 'core:num_channels': 2, 'core:offset': 100,"
                + " 'core:trailing_bytes': 1, 'core:dataset': 'r.dat', 'core:sample_rate': 1e6",
            "{'core:sample_start': 100, 'core:header_bytes': 1},"
                + " {'core:sample_start': 102, 'core:header_bytes': 3}",
            "{'core:sample_start': 101, 'core:label': 'burst'}");
    Files.write(folder.resolve("r.dat"), hex("ff 0010 2030 ffffff 4050 ff"));
    Contents signal = read("r.sigmf-meta", metadata.getBytes(UTF_8));
    assertThat(signal.values().read(Precision.DOUBLE))
        .isEqualTo(Tensor.generateReal(Shape.of(3, 2), index -> index / 8.0));
    assertThat(signal.annotations()).containsExactly(new Annotation(1, 2, "burst"));
    assertThat(signal.sampleRate()).hasValue(1e6);
  }

  @Test
  void sigmfMetadataCannotPointOutsideItsFolder() {
    String metadata = sigmf("'core:datatype': 'ri8', 'core:dataset': '../other.dat'", "", "");
    assertThatThrownBy(() -> read("r.sigmf-meta", metadata.getBytes(UTF_8)))
        .hasMessageContaining("beside the metadata");
  }

  @Test
  void aWavOf24BitsWithAnOddChunkIsRead() throws IOException {
    byte[] wav =
        hex(
            "52494646 00000000 57415645 4c495354 01000000 0000 666d7420 10000000 0100 0200"
                + " 401f0000 80bb0000 0600 1800 64617461 06000000 000040 0000c0");
    Contents signal = read("a.wav", wav);
    assertThat(signal.values().read().toDoubles()).containsExactly(0.5, -0.5);
    assertThat(signal.sampleRate()).hasValue(8000);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.npy", "a.npz", "a.cf32", "a.sigmf-meta", "a.wav"})
  void aRecordingLargerThanABlockComesBackAsWritten(String name) {
    Tensor signal =
        Tensor.generateComplex(Shape.of(300_001, 1), index -> new Complex(index, -0.5 * index))
            .to(Precision.SINGLE);
    DataFiles.write(
        folder.resolve(name), Contents.signal(DataArray.of(signal), OptionalDouble.of(5)));
    DataArray read = DataFiles.read(folder.resolve(name).toString()).values();
    assertThat(read.read().toFloats()).isEqualTo(signal.toFloats());
  }

  @Test
  void aPatternListsFilesInNaturalOrderByWhatItMatched() throws IOException {
    for (String name : List.of("in_10.npy", "in_2.npy", "out_2.npy", ".in_3.npy")) {
      Files.createFile(folder.resolve(name));
    }
    assertThat(Location.parse(folder + "/in_*.npy:x").expand())
        .containsExactly(
            Map.entry("2", new Location(folder.resolve("in_2.npy"), "x")),
            Map.entry("10", new Location(folder.resolve("in_10.npy"), "x")));
    assertThatThrownBy(() -> Location.parse(folder + "/*.csv").expand())
        .hasMessageEndingWith("no file matches this pattern");
  }
}
