package dev.argand.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Standard output that remembers why a write failed, which a {@link PrintWriter} forgets. */
final class StandardOutput extends FilterOutputStream {
  private @Nullable String fault;

  StandardOutput() {
    super(new FileOutputStream(FileDescriptor.out));
  }

  @Override
  public void write(byte[] bytes, int from, int count) {
    try {
      out.write(bytes, from, count);
    } catch (IOException e) {
      fault = String.valueOf(e.getMessage());
    }
  }

  /** Why some results were not written, if any were not. */
  @Nullable String fault() {
    return fault;
  }
}
