package dev.argand.io;

import static dev.argand.io.Samples.hex;
import static dev.argand.io.Samples.sigmf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZOutputStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class SigmfTest {
  private static final String TYPE = "'core:datatype': 'ri8'";
  private static final byte[] EIGHTHS = hex("00 10 20 30 40 50");

  @TempDir Path folder;

  private Contents read(String global, String captures, String annotations) throws IOException {
    Files.write(folder.resolve("r.sigmf-data"), EIGHTHS);
    Path meta = folder.resolve("r.sigmf-meta");
    return DataFiles.read(
        Files.writeString(meta, sigmf(TYPE + global, captures, annotations)).toString());
  }

  private static List<String> labels(Contents signal) {
    return signal.annotations().stream()
        .map(each -> each.label() + " " + each.from() + "-" + each.to())
        .toList();
  }

  @Test
  void theChecksumIsCompared() throws IOException, NoSuchAlgorithmException {
    String digest = HexFormat.of().formatHex(MessageDigest.getInstance("SHA-512").digest(EIGHTHS));
    assertThat(read(", 'core:sha512': '" + digest + "'", "", "").values().read().re(4))
        .isEqualTo(0.5);
    assertThatThrownBy(() -> read(", 'core:sha512': '" + "0".repeat(128) + "'", "", ""))
        .hasMessageContaining("do not match their checksum");
  }

  @Test
  void aRequiredExtensionIsRefusedUnlessItOnlyDescribes() throws IOException {
    String extension = ", 'core:extensions': [{'name': 'NAME', 'optional': false}]";
    assertThatThrownBy(() -> read(extension.replace("NAME", "packed"), "", ""))
        .hasMessageContaining("extension 'packed'");
    assertThat(read(extension.replace("NAME", "antenna"), "", "").values().read().size())
        .isEqualTo(6);
  }

  @Test
  void anAnnotationBelowTheOffsetIsRefused() {
    String annotation = "{'core:sample_start': 0, 'core:label': 'a'}";
    assertThatThrownBy(() -> read(", 'core:offset': 2", "{'core:sample_start': 0}", annotation))
        .hasMessageContaining("0 is below core:offset 2");
  }

  @Test
  void capturesMayCountFromTheFileWhileAnnotationsAreAbsolute() throws IOException {
    Contents signal =
        read(
            ", 'core:offset': 500",
            "{'core:sample_start': 0, 'core:header_bytes': 2}",
            "{'core:sample_start': 501, 'core:sample_count': 2, 'core:label': 'a'}");
    assertThat(signal.values().read().toDoubles()).containsExactly(0.25, 0.375, 0.5, 0.625);
    assertThat(labels(signal)).containsExactly("a 1-3");
  }

  @Test
  void commentsAreLabelsOnlyWhereThereAreNoOthers() throws IOException {
    String comment = "{'core:sample_start': 1, 'core:comment': 'warm-up'}";
    assertThat(labels(read("", "", comment))).containsExactly("warm-up 1-6");
    assertThat(labels(read("", "", comment + ", {'core:sample_start': 2, 'core:label': 'a'}")))
        .containsExactly("a 2-6");
  }

  @ParameterizedTest
  @ValueSource(strings = {"'core:frequency': 2e9", "'core:global_index': 90"})
  void aRetuneOrALossEndsACapture(String change) throws IOException {
    Contents signal =
        read(
            "",
            "{'core:sample_start': 0, 'core:frequency': 1e9, 'core:global_index': 10},"
                + " {'core:sample_start': 2, 'core:frequency': 1e9, 'core:global_index': 12},"
                + " {'core:sample_start': 4, "
                + change
                + "}",
            "{'core:sample_start': 1, 'core:sample_count': 4, 'core:label': 'a'}");
    assertThat(labels(signal)).containsExactly("a 1-4", "a 4-5");
    assertThatThrownBy(signal::requireContinuous).hasMessageContaining("at instant 4");
    Contents second = DataFiles.read(folder.resolve("r.sigmf-meta") + ":2").requireContinuous();
    assertThat(second.values().read().toDoubles()).containsExactly(0.5, 0.625);
    assertThat(labels(second)).containsExactly("a 0-1");
    DataFiles.write(folder.resolve("y.sigmf-meta"), signal);
    assertThat(DataFiles.read(folder.resolve("y.sigmf-meta").toString()).metadata())
        .isEqualTo(signal.metadata());
  }

  @Test
  void aWrittenRecordingKeepsItsFrequencyAndAnnotationsAtItsOwnRate() throws IOException {
    Contents signal =
        read(
            ", 'core:sample_rate': 1e6",
            "{'core:sample_start': 0, 'core:frequency': 2.4e9}",
            "{'core:sample_start': 2, 'core:sample_count': 4, 'core:label': 'a', 'core:freq_lower_edge': 7}");
    Path file = folder.resolve("y.sigmf-meta");
    DataFiles.write(
        file, Contents.signal(signal.values().slice(0, 0, 3), signal.metadata().resampled(1, 2)));
    JsonNode written = JsonMapper.shared().readTree(file);
    assertThat(written.at("/global/core:sample_rate").asDouble()).isEqualTo(5e5);
    assertThat(written.at("/captures/0/core:frequency").asDouble()).isEqualTo(2.4e9);
    assertThat(written.get("annotations").toString().replace('"', '\''))
        .isEqualTo(
            "[{'core:sample_start':1,'core:sample_count':2,'core:label':'a','core:freq_lower_edge':7}]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.sigmf", "a.sigmf.gz", "a.sigmf.xz", "a.sigmf.zip"})
  void eachRecordingOfAnArchiveCanBePicked(String name) throws IOException {
    Path file = folder.resolve(name);
    pack(
        file,
        Map.of(
            "tx/capture.sigmf-meta", sigmf(TYPE, "", "").getBytes(UTF_8),
            "tx/capture.sigmf-data", hex("40"),
            "rx/capture.sigmf-meta",
                sigmf(TYPE + ", 'core:dataset': 'r.dat'", "", "").getBytes(UTF_8),
            "rx/r.dat", hex("c0"),
            "bad.sigmf-meta", hex("00")));
    assertThat(DataFiles.read(file + ":tx/capture").values().read().re(0)).isEqualTo(0.5);
    assertThat(DataFiles.read(file + ":rx/capture").values().read().re(0)).isEqualTo(-0.5);
  }

  @Test
  void aRecordingWhoseNameIsItsOwnNeedsNoPath() throws IOException {
    Path file = folder.resolve("a.sigmf");
    pack(
        file,
        Map.of("a/r.sigmf-meta", sigmf(TYPE, "", "").getBytes(UTF_8), "a/r.sigmf-data", hex("40")));
    assertThat(DataFiles.read(file + ":r").values().read().re(0)).isEqualTo(0.5);
  }

  private static void pack(Path file, Map<String, byte[]> members) throws IOException {
    if (Format.ending(file).equals("zip")) {
      try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
        for (Map.Entry<String, byte[]> member : members.entrySet()) {
          zip.putNextEntry(new ZipEntry(member.getKey()));
          zip.write(member.getValue());
        }
      }
      return;
    }
    try (TarArchiveOutputStream tar = new TarArchiveOutputStream(compressing(file))) {
      for (Map.Entry<String, byte[]> member : members.entrySet()) {
        TarArchiveEntry entry = new TarArchiveEntry(member.getKey());
        entry.setSize(member.getValue().length);
        tar.putArchiveEntry(entry);
        tar.write(member.getValue());
        tar.closeArchiveEntry();
      }
    }
  }

  private static OutputStream compressing(Path file) throws IOException {
    OutputStream out = Files.newOutputStream(file);
    return switch (Format.ending(file)) {
      case "gz" -> new GZIPOutputStream(out);
      case "xz" -> new XZOutputStream(out, new LZMA2Options(0));
      default -> out;
    };
  }
}
