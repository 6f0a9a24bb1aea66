package dev.argand.io.dataset;

import com.google.common.collect.Iterables;
import dev.argand.core.ArgandException;
import dev.argand.core.Remedy;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.Reach;
import dev.argand.io.Contents;
import dev.argand.io.Contents.Kind;
import dev.argand.io.DataArray;
import dev.argand.io.Location;
import dev.argand.io.SignalMetadata;
import dev.argand.io.internal.Spool;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.nn.Recording;
import dev.argand.nn.internal.Interpretation;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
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

  private static final int BLOCK_INSTANTS = 1 << 16;

  private final Predictor predictor;
  private final Network network;
  private final Result result;
  private final ReadOptions options;
  private final Arranger input;
  private final Sources sources;

  /** Runs a predictor on files that are read with these options. */
  public FilePredictor(Predictor predictor, Result result, ReadOptions options) {
    this.predictor = predictor;
    this.network = predictor.network();
    this.result = result;
    this.options = options;
    this.input = new Arranger(network.trace().input());
    this.sources = new Sources(network, options);
    if (result == Result.LABELS && !network.logits().classifies()) {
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
      return recording(input.recording(first));
    }
    Spool outputs = new Spool();
    List<Interpretation> readings = new ArrayList<>();
    for (Contents file : files) {
      for (DataArray block : blocks(file, fromPattern)) {
        readings.add(new Interpretation(Interpretation.Kind.SAMPLES, block.shape()));
        outputs.add(run(block.read()));
      }
    }
    long count = readings.stream().mapToLong(reading -> reading.batch().get(0)).sum();
    String description = readings.getFirst().describe(first.values().domain(), count);
    return new Prediction(
        named(outputs.finish(), SignalMetadata.NONE),
        description + (patched ? " as patches, in reading order" : ""));
  }

  private List<DataArray> blocks(Contents file, boolean fromPattern) {
    List<Contents> batches = List.of(file);
    if (options.patchStride().isPresent()) {
      Patches patches = new Patches(input, options.patchStride().getAsInt());
      batches =
          patches.cut(patches.scenes(file, input.shape().get(0))).stream()
              .map(row -> file.as(Kind.ARRAY, row))
              .toList();
    }
    // Outputs may be much larger than inputs, and are held a block at a time too.
    double growth =
        Math.max(1, (double) network.trace().output().shape().size() / input.shape().size());
    long bytes = (long) (ReadOptions.BLOCK_BYTES / growth);
    return batches.stream()
        .flatMap(all -> input.samples(all, fromPattern).values().blocks(bytes).stream())
        .toList();
  }

  /** What lies between two gaps or retunes is run as a recording of its own. */
  private Prediction recording(Contents signal) {
    Spool spool = new Spool();
    for (Contents capture : signal.captures()) {
      DataArray values = capture.values().permute(-1, 1, 0);
      Recording given =
          Recording.of(
              values.shape().get(2),
              (from, to) -> finite(values.slice(2, from.intValue(), to.intValue()).read()));
      Iterable<Tensor> blocks =
          result == Result.INVERSE
              ? List.of(run(given.read()))
              : Iterables.transform(predictor.predict(given).blocks(BLOCK_INSTANTS), this::decided);
      blocks.forEach(block -> spool.add(DataArray.of(block).permute(2, 1)));
    }
    DataArray outputs = spool.finish();
    DataArray shown =
        outputs.shape().get(1) == 1 && result != Result.LABELS ? outputs.at(1, 0) : outputs;
    Reach reach = network.reach().getFirst();
    DataArray values = signal.values();
    Interpretation reading =
        new Interpretation(Interpretation.Kind.RECORDING, values.permute(-1, 1, 0).shape());
    return new Prediction(
        named(shown, signal.metadata().resampled(reach.outputs(), reach.period())),
        reading.describe(values.domain(), values.shape().get(0)));
  }

  private Tensor run(Tensor batch) {
    return result == Result.INVERSE
        ? predictor.requireFinite(predictor.invert(finite(batch)))
        : decided(predictor.predict(finite(batch)));
  }

  private Tensor decided(Tensor outputs) {
    Tensor checked = predictor.requireFinite(outputs);
    return result == Result.LABELS ? network.logits().decide(checked) : checked;
  }

  private static Tensor finite(Tensor batch) {
    if (batch.firstNotFinite() >= 0) {
      throw new ArgandException("the input has numbers that are not finite", Remedy.INSPECT_FILE);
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
