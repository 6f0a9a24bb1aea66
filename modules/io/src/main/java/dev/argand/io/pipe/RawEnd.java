package dev.argand.io.pipe;

import dev.argand.core.ArgandException;
import dev.argand.core.IfExists;
import dev.argand.core.internal.AtomicFile;
import dev.argand.io.Location;
import dev.argand.io.format.RawSignal;
import dev.argand.io.format.SampleType;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** Where raw samples come from or go: a standard stream, a named pipe, a device or a file. */
public record RawEnd(Location location, SampleType type) {
  /**
   * The end at a location.
   *
   * @throws ArgandException if neither its selection nor its ending gives a sample type
   */
  public static RawEnd of(Location location) {
    String type =
        RawSignal.type(location.file(), location.selection())
            .orElseThrow(() ->
                new ArgandException(
                    "%s: a pipe does not say what its samples are; add their type, as in %s:cf32_le or :ci16_le"
                        .formatted(location, location)));
    try {
      return new RawEnd(location, SampleType.parse(type));
    } catch (ArgandException fault) {
      throw fault.at(location.toString());
    }
  }

  /** Opens it for reading, which for a named pipe waits for a writer. */
  public InputStream read() throws IOException {
    if (isTerminal("/dev/stdin")) {
      throw new ArgandException(
          "the input is a terminal, which gives no samples; put a program before it with |, or a file with <");
    }
    if (!location.isStandard()) {
      return new FileInputStream(location.file().toFile());
    }
    return new FilterInputStream(new FileInputStream(FileDescriptor.in)) {
      @Override
      public void close() {
        // Standard input is the process's.
      }
    };
  }

  /** Refuses an output that would fill the user's screen with bytes. */
  public void requireNoScreen() {
    if (isTerminal("/dev/stdout")) {
      throw new ArgandException(
          "the output is a terminal, which cannot show raw samples; send them to a program with |, or to a file with >");
    }
  }

  /**
   * Writes a pipe as the bytes come, and a file once it is complete.
   *
   * @return where an earlier file is now, if it was kept
   */
  public Optional<Path> write(IfExists policy, AtomicFile.Body body) {
    if (!location.isPipe()) {
      return AtomicFile.write(location.file(), policy, body);
    }
    try {
      if (location.isStandard()) {
        body.writeTo(new FileOutputStream(FileDescriptor.out));
      } else {
        try (OutputStream out = new FileOutputStream(location.file().toFile())) {
          body.writeTo(out);
        }
      }
    } catch (IOException e) {
      throw new ArgandException(location + " cannot be written: " + e.getMessage(), e);
    }
    return Optional.empty();
  }

  /** Java's console says nothing of a single stream, so this goes by the device's name. */
  private boolean isTerminal(String standardDevice) {
    try {
      String device =
          (location.isStandard() ? Path.of(standardDevice) : location.file())
              .toRealPath()
              .toString();
      return Stream.of("/dev/pts/", "/dev/tty", "/dev/console").anyMatch(device::startsWith)
          && !device.matches("/dev/tty(USB|ACM).*");
    } catch (IOException _) {
      return false;
    }
  }
}
