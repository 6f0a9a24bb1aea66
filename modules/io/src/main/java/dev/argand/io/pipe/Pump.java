package dev.argand.io.pipe;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Plane;
import dev.argand.io.DataArray;
import dev.argand.io.format.SampleType;
import dev.argand.nn.Predictor;
import dev.argand.nn.SignalStream;
import dev.argand.nn.internal.Bundle;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Consumer;

/**
 * Moves raw samples through a model. Whatever one read gives is pushed at once, so no output waits
 * for a buffer to fill. A live signal must not stop for one bad sample, so what is not finite
 * becomes zero, on the way in and on the way out.
 */
public final class Pump {
  /** Takes interleaved outputs. */
  public interface Drain {
    /** Takes so many numbers, and says whether it wants more. */
    boolean write(double[] numbers, int count) throws IOException;
  }

  /** As much as a pipe holds on Linux. */
  private static final int READ_BYTES = 1 << 16;

  private final SignalStream stream;
  private final SampleType type;
  private final Consumer<String> warnings;
  private final int numbersRead;
  private final int instantBytes;
  private final byte[] bytes;
  private final DataArray.Numbers decoder;
  private final double[] decoded;
  private final double[] inputs;
  private double[] outputs;
  private int held;
  private long instants;
  private long given;
  private long nonFiniteOutputs;

  /**
   * For a model with one signal in and one out, whose other inputs are given.
   *
   * @param warnings hears at once of the first input, and the first output, that is not finite
   */
  public Pump(Predictor predictor, SampleType type, Consumer<String> warnings) {
    stream = predictor.stream().onNonFinite(SignalStream.NonFinite.ZERO);
    Bundle.Slot signal = predictor.network().inputBundle().lead();
    if (type.domain() == Domain.COMPLEX && signal.domain() == Domain.REAL) {
      throw new ArgandException(
          "the model's input is real, so its type must start with r, as rf32_le; its %d channel(s) are interleaved"
              .formatted(signal.channels()));
    }
    this.type = type;
    this.warnings = warnings;
    numbersRead = signal.channels() * type.domain().parts();
    instantBytes = signal.channels() * type.bytes();
    int most = Math.max(1, READ_BYTES / instantBytes);
    bytes = new byte[most * instantBytes];
    decoder = type.encoding().fractions(MemorySegment.ofArray(bytes));
    inputs = new double[most * stream.inputWidth()];
    decoded = numbersRead == stream.inputWidth() ? inputs : new double[most * numbersRead];
    outputs = new double[stream.maxOutputs(most) * stream.outputWidth()];
  }

  /** Refuses a model that does not take one signal, apart from its other inputs. */
  public static void requireOneSignal(Bundle inputs) {
    List<String> signals =
        inputs.slots().stream().filter(Bundle.Slot::isSpatial).map(Bundle.Slot::name).toList();
    if (signals.size() > 1) {
      throw new ArgandException("a pipe feeds one signal, but the model takes " + signals);
    }
  }

  /** Runs until the input ends or the drain wants no more. */
  public void run(InputStream in, Drain drain) throws IOException {
    for (int read = fill(in); read >= 0; read = fill(in)) {
      held += read;
      int count = held / instantBytes;
      decode(count);
      held -= count * instantBytes;
      System.arraycopy(bytes, count * instantBytes, bytes, 0, held);
      if (!give(push(count), drain)) {
        held = 0;
        return;
      }
    }
    outputs = new double[stream.outputsAtFinish() * stream.outputWidth()];
    var _ = give(stream.finish(outputs, 0), drain);
  }

  private int fill(InputStream in) {
    try {
      return in.read(bytes, held, bytes.length - held);
    } catch (IOException e) {
      throw new ArgandException("the input cannot be read: " + e.getMessage(), e);
    }
  }

  /** Real samples for a complex model keep the imaginary parts of zero that the array has. */
  private void decode(int count) {
    Plane numbers = Plane.wrap(decoded);
    decoder.copy(0, type.encoding().bytes(), count * numbersRead, numbers);
    if (numbersRead != stream.inputWidth()) {
      numbers.copy(0, 1, Plane.wrap(inputs), 0, 2, count * numbersRead);
    }
  }

  private int push(int count) {
    boolean wasClean = stream.nonFiniteSamples() == 0;
    int settled = stream.push(inputs, 0, count, outputs, 0);
    if (wasClean && stream.nonFiniteSamples() > 0) {
      int first = 0;
      // A double may also be too large for the model's precision.
      while (first < count * stream.inputWidth() - 1 && Float.isFinite((float) inputs[first])) {
        first++;
      }
      warnings.accept(
          "instant %d of the input is not finite; such samples are taken as zero. If there are many, check the sample type"
              .formatted(instants + first / stream.inputWidth()));
    }
    instants += count;
    return settled;
  }

  private boolean give(int count, Drain drain) throws IOException {
    int numbers = count * stream.outputWidth();
    for (int index = 0; index < numbers; index++) {
      if (!Double.isFinite(outputs[index])) {
        outputs[index] = 0;
        if (nonFiniteOutputs++ == 0) {
          warnings.accept(
              "instant %d of the output is not finite: the numbers overflow, or leave the domain of an activation; such numbers are written as zero"
                  .formatted(given + index / stream.outputWidth()));
        }
      }
    }
    given += count;
    return count == 0 || drain.write(outputs, numbers);
  }

  /**
   * Refuses an input that ended within an instant.
   *
   * @throws ArgandException if it did; all whole instants have had their outputs by then
   */
  public void requireWholeInstants() {
    if (held > 0) {
      throw new ArgandException(
          "cut short or of another type: it ends with %d byte(s) of an instant of %d; the %d outputs for the %d whole instants were written"
              .formatted(held, instantBytes, given, instants));
    }
  }

  /** How many instants were read. */
  public long instants() {
    return instants;
  }

  /** How many outputs they gave. */
  public long outputs() {
    return given;
  }

  /** How many input samples were taken as zero. */
  public long nonFiniteInputs() {
    return stream.nonFiniteSamples();
  }

  /** How many numbers of the output were given as zero. */
  public long nonFiniteOutputs() {
    return nonFiniteOutputs;
  }
}
