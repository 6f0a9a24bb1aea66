package dev.argand.io.dataset;

import dev.argand.core.ArgandException;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.Reach;
import dev.argand.io.Contents;
import dev.argand.io.Contents.Kind;
import dev.argand.io.DataArray;
import dev.argand.io.Location;
import dev.argand.io.SignalMetadata;
import dev.argand.io.internal.Spool;
import dev.argand.nn.Logits;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.nn.SignalStream;
import dev.argand.train.data.Examples;
import dev.argand.train.data.Reading;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** Predicts from files of any size, into data that are ready to be written. */
public final class FilePredictor {
  /** What is computed. */
  public enum Result {
    /** The network's outputs. */
    OUTPUTS,
    /** The most likely class. */
    LABELS,
    /** The inputs that give the files as outputs. */
    INVERSE
  }

  /**
   * The result for one or more files.
   *
   * @param contents [samples, *output shape], or [instants, channels] for a recording, less a
   *     channel axis of 1
   * @param description how the input was read, in one line
   */
  public record Prediction(Contents contents, String description) {}

  private final Predictor predictor;
  private final Network network;
  private final Result result;
  private final ReadOptions options;
  private final Side input;
  private final Sources sources;

  /** Runs a predictor on files that are read with these options. */
  public FilePredictor(Predictor predictor, Result result, ReadOptions options) {
    this.predictor = predictor;
    this.network = predictor.network();
    this.result = result;
    this.options = options;
    this.input = Side.of(network.trace().input());
    this.sources = new Sources(network, options);
    if (result == Result.LABELS && !Logits.classifies(network.model())) {
      throw new ArgandException(
          "labels come from a classifier, but this model's loss is for regression");
    }
  }

  /** Opens inputs as {@link FileDataset#open} does; each file is under what a pattern matched. */
  public Map<String, Contents> open(List<Location> inputs) {
    return sources.inputs(inputs, result == Result.INVERSE ? Sources.TARGET : Sources.INPUT, input);
  }

  /** The results for files from {@link #open}, one after another. */
  public Prediction predict(Collection<Contents> files, boolean fromPattern) {
    Contents first = files.iterator().next();
    boolean patched = options.patchStride().isPresent();
    if (!patched && input.isRecording(first) && network.trace().output().shape().rank() == 2) {
      if (files.size() > 1) {
        throw new ArgandException(
            "each recording needs an output file of its own; put a * in its name");
      }
      return recording(first);
    }
    Spool outputs = new Spool();
    Reading reading = null;
    long count = 0;
    for (Contents file : files) {
      for (Contents block : blocks(file, fromPattern)) {
        reading = read(block);
        count += reading.count();
        outputs.add(run(reading.values()));
      }
    }
    String description = Objects.requireNonNull(reading).description(count);
    return new Prediction(
        named(outputs.finish(), SignalMetadata.NONE),
        description + (patched ? " as patches, in reading order" : ""));
  }

  private List<Contents> blocks(Contents file, boolean fromPattern) {
    List<Contents> batches;
    if (options.patchStride().isPresent()) {
      Patches patches = new Patches(input, options.patchStride().getAsInt());
      batches =
          patches.cut(patches.scenes(file, input.shape().get(0))).stream()
              .map(Contents::array)
              .toList();
    } else {
      Contents batch = fromPattern || input.isRecording(file) ? input.asBatch(file) : file;
      batches = List.of(input.checked(batch, network, options.memory()));
    }
    // Outputs may be much larger than inputs, and are held a block at a time too.
    double growth =
        Math.max(1, (double) network.trace().output().shape().size() / input.shape().size());
    long bytes = (long) ((double) options.partBytes() / growth);
    return batches.stream()
        .flatMap(all -> all.values().blocks(bytes).stream().map(all::with))
        .toList();
  }

  private Reading read(Contents block) {
    return Reading.of(network, Piece.read(List.of(block)));
  }

  private Prediction recording(Contents signal) {
    DataArray values = signal.values();
    Reach reach = network.reach().getFirst();
    DataArray outputs;
    Reading reading;
    if (values.bytes() <= options.memory() || result == Result.INVERSE) {
      reading = read(signal);
      outputs = byInstant(run(reading.values()));
    } else {
      reading = read(signal.with(values.slice(0, 0, 1)));
      boolean isRing = reach.wraps() && reach.isBounded() && reach.period() == reach.outputs();
      outputs = isRing ? inStretches(signal, reach) : streamed(signal);
    }
    DataArray shown =
        outputs.shape().get(1) == 1 && result != Result.LABELS ? outputs.at(1, 0) : outputs;
    SignalMetadata metadata = signal.metadata().resampled(reach.outputs(), reach.period());
    return new Prediction(named(shown, metadata), reading.description(values.shape().get(0)));
  }

  private DataArray streamed(Contents signal) {
    SignalStream stream = predictor.stream();
    Spool spool = new Spool();
    for (DataArray block : signal.values().blocks(options.partBytes() / 16)) {
      spool.add(byInstant(decided(stream.push(finite(read(signal.with(block)).values())))));
    }
    spool.add(byInstant(decided(stream.finish())));
    return spool.finish();
  }

  /** A ring cannot be streamed, but on disk its other end is at hand. */
  private DataArray inStretches(Contents signal, Reach reach) {
    Spool spool = new Spool();
    for (var part : Parts.stretches(new Piece(signal, signal), reach, 1, options.partBytes())) {
      Examples stretch = part.get();
      Reading read = Reading.of(network, stretch.input());
      DataArray outputs = byInstant(run(read.values()));
      int end = stretch.after() == 0 ? outputs.shape().get(0) : read.count() - stretch.after();
      spool.add(outputs.slice(0, stretch.before(), end));
    }
    return spool.finish();
  }

  private static DataArray byInstant(Tensor recording) {
    return DataArray.of(recording).permute(2, 1);
  }

  private Tensor run(Tensor batch) {
    return result == Result.INVERSE
        ? predictor.requireFinite(predictor.invert(finite(batch)))
        : decided(predictor.predict(finite(batch)));
  }

  private Tensor decided(Tensor outputs) {
    Tensor checked = predictor.requireFinite(outputs);
    return result == Result.LABELS ? Logits.decide(network.model(), checked) : checked;
  }

  private static Tensor finite(Tensor batch) {
    if (batch.firstNotFinite() >= 0) {
      throw new ArgandException(
          "the input has numbers that are not finite; 'argand inspect' counts them");
    }
    return batch;
  }

  private Contents named(DataArray values, SignalMetadata metadata) {
    if (result == Result.LABELS) {
      int count = Math.max(2, network.trace().output().shape().get(0));
      List<String> classes =
          network.classes().isEmpty()
              ? IntStream.range(0, count).mapToObj(String::valueOf).toList()
              : network.classes();
      return new Contents(
          values.shape().get(1) == 1 ? values.at(1, 0) : values,
          Kind.ARRAY,
          List.of("label"),
          classes,
          metadata);
    }
    List<String> columns =
        network.classes().isEmpty()
            ? sources.columns(result == Result.INVERSE ? Sources.INPUT : Sources.TARGET)
            : network.classes();
    return new Contents(values, Kind.ARRAY, columns, List.of(), metadata);
  }
}
