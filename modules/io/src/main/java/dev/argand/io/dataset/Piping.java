package dev.argand.io.dataset;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.IfExists;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.io.Contents;
import dev.argand.io.DataArray;
import dev.argand.io.DataFiles;
import dev.argand.io.Location;
import dev.argand.io.dataset.FilePredictor.Piped;
import dev.argand.io.format.RawSignal;
import dev.argand.io.format.SampleType;
import dev.argand.io.internal.Packing;
import dev.argand.io.internal.Spool;
import dev.argand.io.pipe.Pump;
import dev.argand.io.pipe.RawEnd;
import dev.argand.io.pipe.SampleWriter;
import dev.argand.nn.Predictor;
import dev.argand.nn.internal.Bundle;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One prediction with a pipe or raw samples on either side, and a file of any format on the other.
 */
final class Piping {
  private final Predictor predictor;
  private final Bundle.Slot output;
  private final Consumer<String> warnings;
  private @Nullable SampleWriter writer;

  Piping(Predictor predictor, Consumer<String> warnings) {
    Bundle outputs = predictor.network().outputBundle();
    if (!outputs.isSingle()) {
      throw new ArgandException(
          "raw samples hold one output, but the model has " + outputs.names() + "; choose one");
    }
    this.predictor = predictor;
    this.output = outputs.lead();
    this.warnings = warnings;
  }

  /** Whether an output is a pipe, or a raw file that only its sample type describes. */
  static boolean takesRawSamples(Location out) {
    return out.isPipe() || !out.selection().isEmpty() || RawSignal.holdsIntegers(out.file());
  }

  /** From one of the caller's streams to another. */
  Piped between(InputStream in, SampleType inType, OutputStream out, SampleType outType)
      throws IOException {
    Pump pump = pump(inType);
    SampleWriter.requireFit(outType, output.domain());
    pump.run(in, writer(out, outType)::write);
    return report(pump, List.of());
  }

  /**
   * From a pipe to a pipe or a file.
   *
   * @param naming gives the outputs what a file holds beside their values
   */
  Piped from(Location input, Location out, IfExists policy, Function<DataArray, Contents> naming) {
    RawEnd source = RawEnd.of(input);
    Pump pump = pump(source.type());
    RawEnd target = takesRawSamples(out) ? target(out) : null;
    List<Path> kept;
    try (InputStream in = source.read()) {
      kept =
          target == null
              ? DataFiles.write(out.file(), naming.apply(collect(pump, in, input)), policy)
              : target
                  .write(policy, bytes -> pump.run(in, writer(bytes, target.type())::write))
                  .stream()
                  .toList();
    } catch (IOException e) {
      throw new ArgandException(input + " cannot be read: " + e.getMessage(), e);
    }
    try {
      return report(pump, kept);
    } catch (ArgandException fault) {
      throw fault.at(input.toString());
    }
  }

  /** The raw output at a location, checked before any work is done. */
  RawEnd target(Location out) {
    RawEnd target = RawEnd.of(out);
    SampleWriter.requireFit(target.type(), output.domain());
    target.requireNoScreen();
    return target;
  }

  /** Writes what was predicted from a file of so many instants or samples, row by row. */
  Piped write(DataArray outputs, long instants, RawEnd target, IfExists policy) {
    List<Path> kept =
        target
            .write(
                policy,
                bytes -> {
                  SampleWriter samples = writer(bytes, target.type());
                  for (DataArray block : outputs.blocks(Packing.BLOCK_BYTES)) {
                    double[] numbers = block.read().toDoubles();
                    if (!samples.write(numbers, numbers.length)) {
                      return;
                    }
                  }
                })
            .stream()
            .toList();
    SampleWriter done = Objects.requireNonNull(writer);
    return new Piped(
        instants, outputs.shape().get(0), 0, 0, done.saturated(), done.isReaderClosed(), kept);
  }

  private Pump pump(SampleType type) {
    Pump.requireOneSignal(predictor.network().inputBundle());
    return new Pump(predictor, type, warnings);
  }

  private SampleWriter writer(OutputStream out, SampleType type) {
    writer = new SampleWriter(out, type);
    return writer;
  }

  /** All outputs as [instants, channels], less a channel axis of 1, for a format with a header. */
  private DataArray collect(Pump pump, InputStream in, Location input) throws IOException {
    Spool spool = new Spool();
    pump.run(
        in,
        (numbers, count) -> {
          Shape shape =
              Shape.of(count / output.domain().parts() / output.channels(), output.channels());
          double[] some = Arrays.copyOf(numbers, count);
          Tensor block =
              output.domain() == Domain.REAL
                  ? Tensor.real(shape, some)
                  : Tensor.interleaved(shape, some);
          spool.add(block.to(predictor.settings().precision()));
          return true;
        });
    if (pump.outputs() == 0) {
      throw new ArgandException(input + " ended before it gave any output, so no file is written");
    }
    DataArray values = spool.finish();
    return output.channels() == 1 ? values.at(1, 0) : values;
  }

  private Piped report(Pump pump, List<Path> kept) {
    pump.requireWholeInstants();
    return new Piped(
        pump.instants(),
        pump.outputs(),
        pump.nonFiniteInputs(),
        pump.nonFiniteOutputs(),
        writer == null ? 0 : writer.saturated(),
        writer != null && writer.isReaderClosed(),
        kept);
  }
}
