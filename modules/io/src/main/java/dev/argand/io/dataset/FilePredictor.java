package dev.argand.io.dataset;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.argand.core.ArgandException;
import dev.argand.core.ArgandException.Remedy;
import dev.argand.core.IfExists;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Reach;
import dev.argand.io.Contents;
import dev.argand.io.Contents.Kind;
import dev.argand.io.Contents.SignalMetadata;
import dev.argand.io.DataArray;
import dev.argand.io.DataFiles;
import dev.argand.io.Location;
import dev.argand.io.format.SampleType;
import dev.argand.io.internal.Spool;
import dev.argand.io.pipe.Pump;
import dev.argand.io.pipe.RawEnd;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.nn.Recording;
import dev.argand.nn.internal.Chunks.Range;
import dev.argand.nn.internal.Interpretation;
import dev.argand.nn.internal.NamedArrays;
import dev.argand.nn.internal.ReusedTensor;
import dev.argand.train.data.Data;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Predicts from files of any size, into data that are ready to be written. */
public final class FilePredictor {
  /** What is computed. */
  public enum Result {
    /** The network's outputs. */
    OUTPUTS,
    /** The most likely class. */
    LABELS,
    /** The probability of each class. */
    PROBABILITIES,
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

  /**
   * What went through a pipe.
   *
   * @param instants how many were read; from a file of samples, how many of those
   * @param outputs how many they gave
   * @param nonFiniteInputs the input samples that were not finite, and were taken as zero
   * @param nonFiniteOutputs the numbers of the output that were not finite, and were written as
   *     zero
   * @param saturated the numbers of the output that were out of range
   * @param readerClosed whether it stopped because nobody read the output any more
   * @param kept where the earlier files of the output's name are now
   */
  public record Piped(
      long instants,
      long outputs,
      long nonFiniteInputs,
      long nonFiniteOutputs,
      long saturated,
      boolean readerClosed,
      List<Path> kept) {}

  private static final int BLOCK_INSTANTS = 1 << 16;

  /** A predictor computes this many outputs in one burst, and the writer works meanwhile. */
  private static final int NUMBERS_AHEAD = 1 << 19;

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
    if ((result == Result.LABELS || result == Result.PROBABILITIES)
        && names.stream().noneMatch(name -> network.logits(name).classifies())) {
      throw new ArgandException(
          (result == Result.LABELS ? "labels" : "probabilities")
              + " come from a classifier, but this model's loss is for regression");
    }
  }

  /**
   * Runs a model on raw samples as they arrive, until the input ends or the output's reader closes.
   * Each output is written and flushed as soon as the model's latency allows. Channels are
   * interleaved, and integers are fractions of full scale. Both streams are left open.
   *
   * @param predictor of a model with one signal in and one out; any other inputs are given
   * @param inputType as in SigMF, such as {@code cf32_le} or {@code ci16_be}
   * @throws ArgandException if the input ends within an instant, once all outputs are written
   */
  public static Piped pipe(
      Predictor predictor, InputStream in, String inputType, OutputStream out, String outputType)
      throws IOException {
    return new Piping(predictor, _ -> {})
        .between(in, SampleType.parse(inputType), out, SampleType.parse(outputType));
  }

  /**
   * Whether these ends are for {@link #pipe(Map, Location, IfExists, Consumer)}: one is {@code -}
   * or a named pipe, or the output is raw samples of a given type or of integers.
   */
  public static boolean isPiped(Map<String, List<Location>> locations, Location out) {
    return Piping.takesRawSamples(out)
        || locations.values().stream().flatMap(List::stream).anyMatch(Location::isPipe);
  }

  /**
   * As {@link #pipe(Predictor, InputStream, String, OutputStream, String)}, between locations.
   * Either may be an ordinary file of any format instead.
   *
   * @param warnings hears at once of the first input, and the first output, that is not finite
   */
  public Piped pipe(
      Map<String, List<Location>> locations,
      Location out,
      IfExists policy,
      Consumer<String> warnings) {
    if (result != Result.OUTPUTS) {
      throw new ArgandException(
          "a pipe carries a model's outputs, not its labels, probabilities or inverse");
    }
    Map<String, List<Location>> matched = inputs.matched(locations);
    Location leading = leading(locations);
    if (!leading.isPipe()) {
      Piping piping = new Piping(predictor, warnings);
      RawEnd target = piping.target(out);
      Collection<Map<String, Contents>> files = open(locations).values();
      long count = files.stream().mapToLong(file -> Pair.count(lead(file))).sum();
      return piping.write(predict(files, leading, true).contents().values(), count, target, policy);
    }
    if (matched.values().stream().anyMatch(each -> each.size() > 1)
        || options.layout().isPresent()
        || options.patchStride().isPresent()) {
      throw new ArgandException(
          "a pipe is one recording with interleaved channels; it cannot be joined to another, laid out or cut into patches");
    }
    Pump.requireOneSignal(network.inputBundle());
    return new Piping(predictor.given(inputs.conditions(matched)), warnings)
        .from(leading, out, policy, values -> named(names.getFirst(), values, SignalMetadata.NONE));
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
    Map<String, List<Location>> matched = inputs.matched(locations);
    return result == Result.INVERSE
        ? inputs.open(matched, Sources.TARGET)
        : predictor.planWhile(() -> inputs.open(matched, Sources.INPUT));
  }

  /** Where the input lies whose files, if it is a pattern, each have a result. */
  public Location leading(Map<String, List<Location>> locations) {
    return Objects.requireNonNull(inputs.matched(locations).get(inputs.leadName())).getFirst();
  }

  /** The results for files from {@link #open(Map)}, one after another. */
  public Prediction predict(Collection<Map<String, Contents>> files, boolean fromPattern) {
    return isRecording(files) ? spooled(files.iterator().next()) : samples(files, fromPattern);
  }

  /**
   * The results for files that were opened at a location, which faults then name, ready to be
   * written once to {@code out}. Where its format allows, a recording is computed while it is
   * written, and needs no temporary file; a fault may then come from the writing.
   */
  public Prediction predict(Collection<Map<String, Contents>> files, Location from, Path out) {
    return predict(files, from, DataFiles.writesInOnePass(out));
  }

  private Prediction predict(
      Collection<Map<String, Contents>> files, Location from, boolean isReadOnce) {
    return at(
        from,
        () ->
            names.size() == 1 && isReadOnce && isRecording(files)
                ? onDemand(files.iterator().next(), from)
                : predict(files, from.isPattern()));
  }

  private static <T> T at(Location from, Supplier<T> work) {
    try {
      return work.get();
    } catch (ArgandException fault) {
      throw fault.at(from.toString());
    }
  }

  private boolean isRecording(Collection<Map<String, Contents>> files) {
    boolean isRecording = inputs.isRecording(lead(files.iterator().next()), network.outputBundle());
    if (isRecording && files.size() > 1) {
      throw new ArgandException(
          "each recording needs an output file of its own; put a * in its name");
    }
    return isRecording;
  }

  private Prediction samples(Collection<Map<String, Contents>> files, boolean fromPattern) {
    Contents first = lead(files.iterator().next());
    // Outputs may be much larger than inputs, and are held a block at a time too.
    double growth =
        Math.max(
            1, (double) network.trace().output().shape().size() / inputs.lead().shape().size());
    Map<String, Spool> outputs = Maps.toMap(names, _ -> new Spool());
    List<Shape> batches = new ArrayList<>();
    long count = 0;
    for (Map<String, Contents> file : files) {
      for (Rows all :
          inputs.along(inputs.cut(lead(file), false, fromPattern), file, false, fromPattern)) {
        List<Rows> blocks = all.pieces((long) Math.ceil(ReadOptions.BLOCK_BYTES / growth));
        long[] firsts = new long[blocks.size()];
        for (int block = 0; block < firsts.length; block++) {
          firsts[block] = count;
          batches.add(lead(blocks.get(block).inputs()).values().shape());
          count += batches.getLast().get(0);
        }
        ReadAhead<Map<String, Tensor>> loaded =
            new ReadAhead<>(one -> load(blocks.get((int) one.from())), blocks.size(), 1);
        ReadAhead<Map<String, Tensor>> results =
            new ReadAhead<>(
                one -> run(loaded.read(one), firsts[(int) one.from()]), blocks.size(), 1);
        for (Range one : new Range(0, blocks.size()).split(1)) {
          addTo(outputs, results.read(one), DataArray::of);
        }
      }
    }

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

  private static Map<String, Tensor> load(Rows block) {
    return Maps.transformValues(Rows.load(List.of(block)).inputs(), Data::values);
  }

  private void addTo(
      Map<String, Spool> spools, Map<String, Tensor> outputs, Function<Tensor, DataArray> arrange) {
    outputs.forEach((name, values) ->
        Objects.requireNonNull(spools.get(name)).add(arrange.apply(decided(name, values))));
  }

  /** What lies between two gaps or retunes is run as a recording of its own. */
  private List<Rows> captures(Map<String, Contents> file) {
    return inputs.along(inputs.cut(lead(file), true, false), file, true, false);
  }

  private Prediction spooled(Map<String, Contents> file) {
    Map<String, Spool> spools = Maps.toMap(names, _ -> new Spool());
    for (Rows capture : captures(file)) {
      Map<String, Recording> outputs = run(capture);
      long length = outputs.values().iterator().next().length();
      ReadAhead<Map<String, Tensor>> blocks =
          new ReadAhead<>(
              range ->
                  ImmutableMap.copyOf(
                      Maps.transformValues(outputs, each -> each.read(range.from(), range.to()))),
              length,
              blocksAhead());
      for (Range range : new Range(0, length).split(BLOCK_INSTANTS)) {
        addTo(spools, blocks.read(range), block -> DataArray.of(block).permute(2, 1));
      }
    }
    return ofRecording(lead(file), Maps.transformValues(spools, Spool::finish));
  }

  private Prediction onDemand(Map<String, Contents> file, Location from) {
    List<Rows> captures = captures(file);
    if (captures.size() > 1 || lead(file).values().shape().get(0) <= BLOCK_INSTANTS) {
      return spooled(file);
    }
    String name = names.getFirst();
    Recording outputs = Objects.requireNonNull(run(captures.getFirst()).get(name));
    Node declared = result == Result.INVERSE ? network.trace().input() : network.trace().output();
    int channels = declared.shape().get(0);
    ReadAhead<Tensor> blocks =
        ReadAhead.reusing(
            outputs::read,
            outputs.length(),
            blocksAhead(),
            channels,
            () -> new ReusedTensor(declared.domain(), predictor.settings().precision()));
    List<Range> ranges = new Range(0, outputs.length()).split(BLOCK_INSTANTS);
    Function<Range, Tensor> block = range -> decided(name, blocks.read(range));
    DataArray values =
        ComputedArray.of(
            ranges, block.apply(ranges.getFirst()), range -> at(from, () -> block.apply(range)));
    return ofRecording(lead(file), Map.of(name, values));
  }

  private int blocksAhead() {
    return Math.ceilDiv(NUMBERS_AHEAD / BLOCK_INSTANTS, network.trace().output().shape().get(0));
  }

  private Prediction ofRecording(Contents signal, Map<String, DataArray> outputs) {
    Reach reach = network.reach().getFirst();
    SignalMetadata metadata = signal.metadata().resampled(reach.outputs(), reach.period());
    Map<String, Contents> results = new LinkedHashMap<>();
    outputs.forEach((name, values) ->
        results.put(
            name,
            named(
                name,
                values.shape().get(1) == 1 && !isLabelled(name) ? values.at(1, 0) : values,
                metadata)));
    DataArray values = signal.values();
    Interpretation reading =
        new Interpretation(Interpretation.Kind.RECORDING, values.permute(-1, 1, 0).shape());
    return new Prediction(
        results,
        reading.describe(values.domain(), values.shape().get(0))
            + network.inputBundle().describeOthers());
  }

  private Map<String, Recording> run(Rows capture) {
    capture.fixed().values().forEach(value -> requireFinite(value, _ -> ""));
    Map<String, Recording> signals =
        ImmutableMap.copyOf(Maps.transformValues(capture.inputs(), FilePredictor::asRecording));
    if (result == Result.INVERSE) {
      Tensor whole = Iterables.getOnlyElement(signals.values()).read();
      return Map.of(names.getFirst(), Recording.of(predictor.invert(whole)));
    }
    // Without names to pack and unpack, the blocks' memory is used again.
    return network.inputBundle().isSingle() && names.size() == 1
        ? Map.of(names.getFirst(), predictor.predict(Iterables.getOnlyElement(signals.values())))
        : predictor.given(capture.fixed()).predictRecordings(signals);
  }

  private static Recording asRecording(Contents signal) {
    DataArray values = signal.values().permute(-1, 1, 0);
    return new FileRecording(
        values,
        (block, from) ->
            requireFinite(block, at -> ", as at instant " + (from + at % block.shape().get(2))));
  }

  private Map<String, Tensor> run(Map<String, Tensor> batches, long firstSample) {
    for (Tensor batch : batches.values()) {
      requireFinite(
          batch, at -> ", as in sample " + (firstSample + at / batch.shape().from(1).size()));
    }
    return result == Result.INVERSE
        ? Map.of(names.getFirst(), predictor.invert(Iterables.getOnlyElement(batches.values())))
        : predictor.predict(batches);
  }

  private Tensor decided(String name, Tensor outputs) {
    Tensor checked = predictor.requireFinite(outputs);
    if (result == Result.PROBABILITIES && network.logits(name).classifies()) {
      return predictor.asProbabilities(name, checked);
    }
    return isLabelled(name) ? network.logits(name).decide(checked) : checked;
  }

  private static void requireFinite(Tensor input, IntFunction<String> placeOfEntry) {
    int entry = input.firstNotFinite();
    if (entry >= 0) {
      throw new ArgandException(
          "the input has numbers that are not finite" + placeOfEntry.apply(entry),
          Remedy.INSPECT_FILE);
    }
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
