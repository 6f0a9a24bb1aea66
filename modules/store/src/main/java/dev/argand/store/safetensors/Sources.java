package dev.argand.store.safetensors;

import dev.argand.core.ArgandException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Opens files for reading, with failures worded for the user. */
public final class Sources {
  private Sources() {}

  public interface Reader<T> {
    T read(InputStream in) throws IOException;
  }

  public static <T> T read(Path file, Reader<T> reader) {
    try (InputStream in = Files.newInputStream(file)) {
      return reader.read(in);
    } catch (IOException fault) {
      throw unreadable(file.toString(), fault);
    }
  }

  public static ArgandException unreadable(String name, IOException fault) {
    String reason =
        switch (fault) {
          case NoSuchFileException _ -> "there is no such file";
          case AccessDeniedException _ -> "permission denied";
          default -> String.valueOf(fault.getMessage());
        };
    return new ArgandException(name + ": cannot be read: " + reason, fault);
  }
}
