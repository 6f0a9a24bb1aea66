package dev.argand.job.output;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.argand.core.ArgandException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class InputsTest {
  @TempDir Path folder;

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "a mapped file cannot shrink there")
  void aMappedFileThatShrinksIsNamed() throws IOException {
    Path file = Files.write(folder.resolve("x.bin"), new byte[1 << 20]);
    Files.setLastModifiedTime(file, FileTime.fromMillis(0));
    ByteBuffer mapped;
    try (FileChannel channel = FileChannel.open(file)) {
      mapped = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size());
    }
    Supplier<Boolean> work =
        () -> {
          try {
            Files.write(file, new byte[1]);
            mapped.get(new byte[mapped.capacity()]);
            // The JVM raises the error on its next return from native code.
            return Files.readAllBytes(file).length == 1;
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        };

    assertThatThrownBy(() -> Inputs.whileReading(List.of(file), work))
        .isInstanceOf(ArgandException.class)
        .hasMessageContaining("x.bin: was rewritten");
  }
}
