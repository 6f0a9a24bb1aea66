package dev.argand.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.util.Optional;

/** Standard output that remembers why a write failed, which a {@link PrintWriter} forgets. */
final class StandardOutput extends FilterOutputStream {
  private Optional<IOException> fault = Optional.empty();

  StandardOutput() {
    super(new FileOutputStream(FileDescriptor.out));
  }

  @Override
  public void write(byte[] bytes, int from, int count) {
    try {
      out.write(bytes, from, count);
    } catch (IOException e) {
      fault = Optional.of(e);
    }
  }

  /** Why some results were not written. */
  Optional<String> fault() {
    return fault.map(IOException::getMessage);
  }
}
