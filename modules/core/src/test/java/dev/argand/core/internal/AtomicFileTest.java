package dev.argand.core.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.argand.core.ArgandException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class AtomicFileTest {
  @TempDir Path folder;

  @Test
  void aFullDiskLeavesTheEarlierFileAndNothingElse() throws IOException {
    Path file = Files.writeString(folder.resolve("model"), "earlier");
    assertThatThrownBy(() ->
            AtomicFile.write(
                file,
                out -> {
                  out.write(new byte[200_000]);
                  throw new IOException("No space left on device");
                }))
        .isInstanceOf(ArgandException.class)
        .hasMessageEndingWith("model: cannot be written: No space left on device");
    assertThat(file).hasContent("earlier");
    assertThat(folder.toFile().list()).containsExactly("model");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aPrivateFileStaysPrivateAndALinkStaysALink() throws IOException {
    Path file = Files.writeString(folder.resolve("model"), "earlier");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
    Path link = Files.createSymbolicLink(folder.resolve("latest"), file);
    AtomicFile.write(link, out -> out.write('x'));
    assertThat(link).isSymbolicLink();
    assertThat(file).hasContent("x");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
  }

  @Test
  void anUnwritablePlaceIsFoundBeforehand() {
    AtomicFile.requireWritable(folder.resolve("model"));
    assertThat(folder).isEmptyDirectory();
    assertThatThrownBy(() -> AtomicFile.requireWritable(folder.resolve("no/model")))
        .hasMessageEndingWith("its folder does not exist");
    assertThatThrownBy(() -> AtomicFile.requireWritable(folder))
        .hasMessageEndingWith("it is a folder");
  }
}
