package dev.argand.io.dataset;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.argand.core.ArgandException;
import dev.argand.core.ArgandException.Remedy;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.Reach;
import dev.argand.io.Contents;
import dev.argand.io.Contents.Kind;
import dev.argand.io.Contents.SignalMetadata;
import dev.argand.io.DataArray;
import dev.argand.io.Location;
import dev.argand.io.internal.Spool;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.nn.Recording;
import dev.argand.nn.internal.Chunks;
import dev.argand.nn.internal.Interpretation;
import dev.argand.nn.internal.NamedArrays;
import dev.argand.train.data.Data;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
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
   * @param outputs by name, [samples, *output shape], or [instants, channels] for a recording, less
   *     a channel axis of 1
   * @param description how the input was read, in one line
   */
  public record Prediction(Map<String, Contents> outputs, String description) {
    /** The only output. */
    public Contents contents() {
      return Iterables.getOnlyElement(outputs.values());
    }
  }

  private static final int BLOCK_INSTANTS = 1 << 16;

  private final Predictor predictor;
  private final Network network;
  private final Result result;
  private final ReadOptions options;
  private final InputFiles inputs;
  private final List<String> names;
  private final Sources sources;

  /** Runs a predictor on files that are read with these options. */
  public FilePredictor(Predictor predictor, Result result, ReadOptions options) {
    this.predictor = predictor;
    this.network = predictor.network();
    this.result = result;
    this.options = options;
    this.sources = new Sources(network, options);
    this.inputs = new InputFiles(network, sources, options);
    this.names = network.model().outputNames();
    if (result == Result.INVERSE && !(network.inputBundle().isSingle() && names.size() == 1)) {
      throw new ArgandException("a model with several inputs or outputs has no inverse");
    }
    if (result == Result.LABELS && names.stream().noneMatch(this::isLabelled)) {
      throw new ArgandException(
          "labels come from a classifier, but this model's loss is for regression");
    }
  }

  private boolean isLabelled(String output) {
    return result == Result.LABELS && network.logits(output).classifies();
  }

  /** As {@link #open(Map)}, for a model with one input. */
  public Map<String, Map<String, Contents>> open(List<Location> locations) {
    return open(Map.of(NamedArrays.UNNAMED, locations));
  }

  /**
   * Opens inputs as {@link FileDataset} does. Under what a pattern matched are the inputs by name.
   */
  public Map<String, Map<String, Contents>> open(Map<String, List<Location>> locations) {
    return inputs.open(
        inputs.matched(locations), result == Result.INVERSE ? Sources.TARGET : Sources.INPUT);
  }

  /** Where the input lies whose files, if it is a pattern, each have a result. */
  public Location leading(Map<String, List<Location>> locations) {
    return Objects.requireNonNull(inputs.matched(locations).get(inputs.leadName())).getFirst();
  }

  /** The results for files from {@link #open(Map)}, one after another. */
  public Prediction predict(Collection<Map<String, Contents>> files, boolean fromPattern) {
    Contents first = lead(files.iterator().next());
    if (inputs.isRecording(first, network.outputBundle())) {
      if (files.size() > 1) {
        throw new ArgandException(
            "each recording needs an output file of its own; put a * in its name");
      }
      return recording(files.iterator().next());
    }
    // Outputs may be much larger than inputs, and are held a block at a time too.
    double growth =
        Math.max(
            1, (double) network.trace().output().shape().size() / inputs.lead().shape().size());
    Map<String, Spool> outputs = Maps.toMap(names, _ -> new Spool());
    List<Shape> batches = new ArrayList<>();
    for (Map<String, Contents> file : files) {
      for (Rows all :
          inputs.along(inputs.cut(lead(file), false, fromPattern), file, false, fromPattern)) {
        for (Rows block : all.pieces((long) Math.ceil(ReadOptions.BLOCK_BYTES / growth))) {
          batches.add(lead(block.inputs()).values().shape());
          Map<String, Tensor> results =
              run(Maps.transformValues(Rows.load(List.of(block)).inputs(), Data::values));
          outputs.forEach((name, spool) -> spool.add(Objects.requireNonNull(results.get(name))));
        }
      }
    }
    long count = batches.stream().mapToLong(batch -> batch.get(0)).sum();
    String description =
        new Interpretation(Interpretation.Kind.SAMPLES, batches.getFirst())
            .describe(first.values().domain(), count);
    return new Prediction(
        ImmutableMap.copyOf(
            Maps.transformEntries(
                outputs, (name, spool) -> named(name, spool.finish(), SignalMetadata.NONE))),
        description
            + (options.patchStride().isPresent() ? " as patches, in reading order" : "")
            + network.inputBundle().describeOthers());
  }

  private Contents lead(Map<String, Contents> file) {
    return Objects.requireNonNull(file.get(inputs.leadName()));
  }

  /** What lies between two gaps or retunes is run as a recording of its own. */
  private Prediction recording(Map<String, Contents> file) {
    Contents signal = lead(file);
    Map<String, Spool> spools = Maps.toMap(names, _ -> new Spool());
    for (Rows capture : inputs.along(inputs.cut(signal, true, false), file, true, false)) {
      Map<String, Recording> outputs = run(capture);
      long length = outputs.values().iterator().next().length();
      for (Chunks.Range block : new Chunks.Range(0, length).split(BLOCK_INSTANTS)) {
        outputs.forEach((name, output) ->
            Objects.requireNonNull(spools.get(name))
                .add(
                    DataArray.of(decided(name, output.read(block.from(), block.to())))
                        .permute(2, 1)));
      }
    }
    Reach reach = network.reach().getFirst();
    SignalMetadata metadata = signal.metadata().resampled(reach.outputs(), reach.period());
    Map<String, Contents> results = new LinkedHashMap<>();
    spools.forEach((name, spool) -> {
      DataArray values = spool.finish();
      results.put(
          name,
          named(
              name,
              values.shape().get(1) == 1 && !isLabelled(name) ? values.at(1, 0) : values,
              metadata));
    });
    DataArray values = signal.values();
    Interpretation reading =
        new Interpretation(Interpretation.Kind.RECORDING, values.permute(-1, 1, 0).shape());
    return new Prediction(
        results,
        reading.describe(values.domain(), values.shape().get(0))
            + network.inputBundle().describeOthers());
  }

  private Map<String, Recording> run(Rows capture) {
    capture.fixed().values().forEach(FilePredictor::finite);
    Map<String, Recording> signals =
        ImmutableMap.copyOf(Maps.transformValues(capture.inputs(), FilePredictor::asRecording));
    return result == Result.INVERSE
        ? Map.of(
            names.getFirst(),
            Recording.of(predictor.invert(Iterables.getOnlyElement(signals.values()).read())))
        : predictor.given(capture.fixed()).predictRecordings(signals);
  }

  private static Recording asRecording(Contents signal) {
    DataArray values = signal.values().permute(-1, 1, 0);
    return Recording.of(
        values.shape().get(2),
        (from, to) -> finite(values.slice(2, from.intValue(), to.intValue()).read()));
  }

  private Map<String, Tensor> run(Map<String, Tensor> batches) {
    batches.values().forEach(FilePredictor::finite);
    Map<String, Tensor> outputs =
        result == Result.INVERSE
            ? Map.of(names.getFirst(), predictor.invert(Iterables.getOnlyElement(batches.values())))
            : predictor.predict(batches);
    return ImmutableMap.copyOf(Maps.transformEntries(outputs, this::decided));
  }

  private Tensor decided(String name, Tensor outputs) {
    Tensor checked = predictor.requireFinite(outputs);
    return isLabelled(name) ? network.logits(name).decide(checked) : checked;
  }

  private static Tensor finite(Tensor batch) {
    if (batch.firstNotFinite() >= 0) {
      throw new ArgandException("the input has numbers that are not finite", Remedy.INSPECT_FILE);
    }
    return batch;
  }

  private Contents named(String name, DataArray values, SignalMetadata metadata) {
    if (isLabelled(name)) {
      int count =
          Math.max(2, Objects.requireNonNull(network.trace().outputs().get(name)).shape().get(0));
      List<String> classes =
          network.classes(name).isEmpty()
              ? IntStream.range(0, count).mapToObj(String::valueOf).toList()
              : network.classes(name);
      return new Contents(
          values.shape().get(1) == 1 ? values.at(1, 0) : values,
          Kind.ARRAY,
          List.of("label"),
          classes,
          metadata);
    }
    List<String> columns =
        network.classes(name).isEmpty()
            ? sources.columns(
                result == Result.INVERSE ? Sources.INPUT : Sources.target(network, name))
            : network.classes(name);
    return new Contents(values, Kind.ARRAY, columns, List.of(), metadata);
  }
}
