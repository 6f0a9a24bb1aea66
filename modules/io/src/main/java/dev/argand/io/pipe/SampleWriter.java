package dev.argand.io.pipe;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.internal.FullScale;
import dev.argand.io.format.SampleType;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;

/** Writes a model's outputs as raw samples, at once, until the reader has had enough. */
public final class SampleWriter {
  private final OutputStream out;
  private final SampleType type;
  private final FullScale fullScale;
  private ByteBuffer bytes = ByteBuffer.allocate(0);
  private boolean isReaderClosed;

  /** Leaves the stream open. */
  public SampleWriter(OutputStream out, SampleType type) {
    this.out = out;
    this.type = type;
    fullScale = new FullScale(Byte.SIZE * type.encoding().bytes());
  }

  /** Refuses a type that would drop a part of the outputs, or make one up. */
  public static void requireFit(SampleType type, Domain outputs) {
    if (type.domain() != outputs) {
      throw new ArgandException(
          "the model's output is %s, so its type must start with %s"
              .formatted(outputs, outputs == Domain.REAL ? "r, as rf32_le" : "c, as cf32_le"));
    }
  }

  /**
   * Writes so many numbers.
   *
   * @return whether anybody reads on
   */
  public boolean write(double[] numbers, int count) throws IOException {
    if (bytes.capacity() < count * type.encoding().bytes()) {
      bytes = ByteBuffer.allocate(count * type.encoding().bytes());
    }
    type.encode(numbers, count, bytes.clear(), fullScale);
    try {
      out.write(bytes.array(), 0, bytes.position());
      out.flush();
    } catch (IOException fault) {
      if (!meansClosedReader(fault)) {
        throw fault;
      }
      isReaderClosed = true;
    }
    return !isReaderClosed;
  }

  /** How many numbers were out of range. */
  public long saturated() {
    return fullScale.saturated();
  }

  /** Whether the reader closed its end. */
  public boolean isReaderClosed() {
    return isReaderClosed;
  }

  /** Only the message tells, and it is in the user's language; so a pipe is broken to compare. */
  private static boolean meansClosedReader(IOException fault) throws IOException {
    String message = String.valueOf(fault.getMessage());
    Pipe pipe = Pipe.open();
    pipe.source().close();
    try (Pipe.SinkChannel sink = pipe.sink()) {
      sink.write(ByteBuffer.allocate(1));
    } catch (IOException broken) {
      if (message.equals(broken.getMessage())) {
        return true;
      }
    }
    // Windows, and Java's own piped streams.
    return message.matches("(?i).*pipe.*(closed|ended).*|Read end dead");
  }
}
