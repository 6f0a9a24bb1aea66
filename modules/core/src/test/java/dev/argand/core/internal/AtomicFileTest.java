package dev.argand.core.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.argand.core.ArgandException;
import dev.argand.core.IfExists;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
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
  void aFileThatIsForcedOutAsItGrowsIsWhole() throws IOException {
    byte[] bytes = new byte[2 * DurableStream.STRETCH_BYTES + 5];
    new Random(1).nextBytes(bytes);
    Path file = folder.resolve("long");
    AtomicFile.write(file, out -> new ByteArrayInputStream(bytes).transferTo(out));
    assertThat(Arrays.mismatch(Files.readAllBytes(file), bytes)).isEqualTo(-1);
    assertThat(folder.toFile().list()).containsExactly("long");
  }

  @Test
  void aFaultOfTheDiskThatOnlyTheOtherThreadMeetsIsReported() throws IOException {
    IOException fault = new IOException("a bad block");
    AtomicBoolean reported = new AtomicBoolean();
    DurableStream stream =
        new DurableStream(
            OutputStream.nullOutputStream(),
            _ -> {
              if (!reported.getAndSet(true)) {
                throw fault;
              }
            });
    stream.write(new byte[DurableStream.STRETCH_BYTES]);
    assertThatThrownBy(stream::finish).isSameAs(fault);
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
  void aLinkToAFileThatIsYetToBeMadeStaysALink() throws IOException {
    Path link = Files.createSymbolicLink(folder.resolve("latest"), Path.of("model"));
    AtomicFile.write(link, out -> out.write('x'));
    assertThat(link).isSymbolicLink();
    assertThat(folder.resolve("model")).hasContent("x");
  }

  private static Optional<Path> write(Path file, IfExists policy, String text) {
    return AtomicFile.write(file, policy, out -> out.write(text.getBytes(UTF_8)));
  }

  @Test
  void onlyAFileWithOtherBytesIsKeptAndLaterBackupsHaveHigherNumbers() throws IOException {
    Path file = Files.createFile(folder.toRealPath().resolve("model"));
    assertThat(write(file, IfExists.BACK_UP, "first")).isEmpty();
    assertThat(write(file, IfExists.BACK_UP, "first")).isEmpty();
    Files.writeString(folder.resolve("model.~9~"), "ninth");
    assertThat(write(file, IfExists.BACK_UP, "second")).contains(file.resolveSibling("model.~10~"));
    assertThat(write(file, IfExists.OVERWRITE, "third")).isEmpty();
    assertThat(folder.toFile().list())
        .containsExactlyInAnyOrder("model", "model.~9~", "model.~10~");
    assertThat(folder.resolve("model.~10~")).hasContent("first");
    assertThat(file).hasContent("third");
  }

  @Test
  void aDeadProcessLeavesNoDraftButALivingWriterKeepsItsOwn() throws IOException {
    Path file = folder.resolve("model");
    Files.writeString(folder.resolve(".model.1f2e.part"), "abandoned");
    AtomicFile.write(
        file,
        out -> {
          write(file, IfExists.BACK_UP, "inner");
          out.write('x');
        });
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("model", "model.~1~");
    assertThat(file).hasContent("x");
  }

  /** Writes many versions of a file once told to, and exits in the middle of one more. */
  static final class Writer {
    static final int VERSIONS = 25;

    public static void main(String[] arguments) throws IOException {
      Path file = Path.of(arguments[0]);
      System.out.println();
      var _ = System.in.read();
      for (int version = 0; version < VERSIONS; version++) {
        write(file, IfExists.BACK_UP, arguments[1] + version);
      }
      AtomicFile.write(file, _ -> System.exit(0));
    }
  }

  @Test
  void twoProcessesLoseNoVersionAndLeaveNoDraft() throws IOException, InterruptedException {
    String java = ProcessHandle.current().info().command().orElseThrow();
    String classes = System.getProperty("java.class.path");
    List<Process> writers = new ArrayList<>();
    for (String name : List.of("a", "b")) {
      String file = folder.resolve("model").toString();
      writers.add(
          new ProcessBuilder(java, "-cp", classes, Writer.class.getName(), file, name).start());
      assertThat(writers.getLast().getInputStream().read()).isNotNegative();
    }
    for (Process writer : writers) {
      writer.getOutputStream().close();
    }
    for (Process writer : writers) {
      assertThat(writer.waitFor()).isZero();
    }
    List<String> contents = new ArrayList<>();
    for (String name : folder.toFile().list()) {
      contents.add(Files.readString(folder.resolve(name)));
    }
    assertThat(contents).hasSize(2 * Writer.VERSIONS).doesNotHaveDuplicates().doesNotContain("");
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
