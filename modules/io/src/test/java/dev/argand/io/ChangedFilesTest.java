package dev.argand.io;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.argand.core.ArgandException;
import dev.argand.core.Plane;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.io.DataArray.Encoding;
import dev.argand.io.DataArray.Numbers;
import dev.argand.io.internal.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that are large enough to be mapped, and that another program writes while they are. */
class ChangedFilesTest {
  private static final int BYTES = 3 << 20;

  @TempDir Path folder;
  private Path file;

  @BeforeEach
  void writeHalves() throws IOException {
    byte[] halves = new byte[BYTES];
    Arrays.fill(halves, (byte) 64);
    file = Files.write(folder.resolve("r.ci8"), halves);
    Files.setLastModifiedTime(file, FileTime.fromMillis(0));
  }

  @ParameterizedTest
  @ValueSource(ints = {100, BYTES})
  void aRewrittenFileIsRefusedByName(int newSize) throws IOException {
    DataArray view = DataFiles.read(file.toString()).values().slice(0, 9000, 9001);
    Files.write(file, new byte[newSize]);
    assertThatThrownBy(view::read)
        .isInstanceOf(ArgandException.class)
        .hasMessageContaining(file + " was changed while in use");
  }

  @Test
  void aFileThatShrinksInTheMiddleOfAReadIsRefusedByName() throws IOException {
    Numbers mapped = Encoding.of(Precision.SINGLE).numbers(Storage.map(file));
    Numbers shrinking =
        new Numbers() {
          @Override
          public Precision precision() {
            return Precision.SINGLE;
          }

          @Override
          public boolean followsFile() {
            return true;
          }

          @Override
          public void copy(long from, long step, int count, Plane target) {
            try {
              Files.write(file, new byte[0]);
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
            mapped.copy(from, step, count, target);
          }
        };
    DataArray view =
        DataArray.of(Shape.of(100), shrinking, 4).watchedBy(FileWatch.of(List.of(file)));
    assertThatThrownBy(view::read)
        .isInstanceOf(ArgandException.class)
        .hasMessageContaining(file + " was changed while in use");
  }

  @Test
  void aFileThatIsReplacedByAnotherKeepsItsNumbers() throws IOException {
    DataArray view = DataFiles.read(file.toString()).values().slice(0, 9000, 9001);
    Files.move(Files.write(folder.resolve("new"), new byte[2]), file, REPLACE_EXISTING);
    assertThat(view.read().toDoubles()).containsExactly(0.5, 0.5);
  }
}
