package dev.argand.nn;

import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.util.concurrent.ExecutionError;
import com.google.common.util.concurrent.UncheckedExecutionException;
import dev.argand.core.ArgandException;
import dev.argand.core.ArgandException.Remedy;
import dev.argand.core.Domain;
import dev.argand.core.Plane;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Backend;
import dev.argand.core.backend.Batch;
import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Node;
import dev.argand.core.internal.Meanwhile;
import dev.argand.core.internal.Suggestions;
import dev.argand.nn.Trace.Mode;
import dev.argand.nn.internal.Bundle;
import dev.argand.nn.internal.FlatArray;
import dev.argand.nn.internal.Interpretation;
import dev.argand.nn.internal.Inversion;
import dev.argand.nn.internal.Limits;
import dev.argand.nn.internal.NamedArrays;
import dev.argand.nn.internal.PreparedCall;
import dev.argand.nn.stream.StreamPlans;
import dev.argand.nn.stream.Window;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a network on inputs of any spatial size, in the user's units. Any number of threads may
 * share one; small jobs run on the caller's. It holds only heap memory, so it needs no closing.
 */
public final class Predictor {
  private static final int PLANS = 16;
  private static final int IDLE_CALLS = 64;
  private static final int LARGE_BATCH_ENTRIES = 1 << 19;

  private record FlatCall(FlatArray input, FlatArray output) {}

  private final Network network;
  private final RunSettings settings;
  private final Backend backend;
  private final LoadingCache<CompiledNetwork.Key, CompiledNetwork> plans;
  private final Supplier<Boolean> canStream;
  private final Supplier<StreamPlans> streamPlans;
  private final Supplier<Boolean> isLocal;
  private final Bundle inputs;
  private final Bundle outputs;
  private final Map<String, Tensor> given;
  // Whether a plain array is all that the network takes, and all that it gives.
  private final boolean takesArrays;
  private final Cache<Bundle, Predictor> resized;
  // Most callers repeat one shape, and the cache's bookkeeping would cost as much as a small job.
  private volatile @Nullable CompiledNetwork latest;
  // This kind of queue, unlike the others, allocates nothing.
  private final Queue<FlatCall> idleFlatCalls = new ArrayBlockingQueue<>(IDLE_CALLS);
  private final Queue<PreparedCall> idleCalls = new ArrayBlockingQueue<>(IDLE_CALLS);

  Predictor(Network network, RunSettings settings) {
    this.backend = settings.backend(network.registry());
    this.network = network;
    this.settings = settings;
    this.isLocal = Suppliers.memoize(network::isLocal);
    this.inputs = network.inputBundle();
    this.outputs = network.outputBundle();
    this.given = Map.of();
    this.takesArrays = inputs.isSingle() && outputs.isSingle();
    this.resized = Predictor.<Predictor>cache(evicted -> evicted.plans.invalidateAll()).build();
    this.canStream = Suppliers.memoize(() -> Window.streams(network.carriedTrace().reach()));
    this.streamPlans = Suppliers.memoize(this::newStreamPlans);
    this.plans = cache(CompiledNetwork::close).build(CacheLoader.from(this::compile));
  }

  private static <V> CacheBuilder<Object, V> cache(Consumer<V> onEviction) {
    return CacheBuilder.newBuilder()
        .concurrencyLevel(1)
        .maximumSize(PLANS)
        .<Object, V>removalListener(
            removed -> onEviction.accept(Objects.requireNonNull(removed.getValue())));
  }

  private CompiledNetwork compile(CompiledNetwork.Key key) {
    for (CompiledNetwork sibling : plans.asMap().values()) {
      if (sibling.lease()) {
        try (sibling) {
          return CompiledNetwork.compile(network, backend, settings, key, Optional.of(sibling));
        }
      }
    }
    return CompiledNetwork.compile(network, backend, settings, key, Optional.empty());
  }

  private StreamPlans newStreamPlans() {
    return new StreamPlans(
        SignalStream.graphs(network),
        network.trace().input().shape().get(1),
        settings.precision(),
        (graph, sibling) -> CompiledNetwork.executable(network, backend, settings, graph, sibling));
  }

  private Predictor(Predictor other, Map<String, Tensor> given, boolean takesArrays) {
    this.network = other.network;
    this.settings = other.settings;
    this.backend = other.backend;
    this.plans = other.plans;
    this.canStream = other.canStream;
    this.streamPlans = other.streamPlans;
    this.isLocal = other.isLocal;
    this.inputs = other.inputs;
    this.outputs = other.outputs;
    this.resized = other.resized;
    this.given = given;
    this.takesArrays = takesArrays;
  }

  /**
   * This predictor with some inputs fixed, such as the power level for a whole recording or stream.
   * If one input and one output are left, they need no names. The compiled plans are shared.
   */
  public Predictor given(Map<String, Tensor> fixed) {
    for (String name : fixed.keySet()) {
      if (!inputs.names().contains(name)) {
        throw Suggestions.unknown("input", name, inputs.names());
      }
    }
    return fixed.isEmpty()
        ? this
        : new Predictor(
            this,
            ImmutableMap.<String, Tensor>builder().putAll(given).putAll(fixed).buildKeepingLast(),
            false);
  }

  /** This predictor on {@linkplain Network#inputBundle packed} arrays. Not part of the API. */
  public Predictor packed() {
    return takesArrays ? this : new Predictor(this, Map.of(), true);
  }

  /** The network that it runs. */
  public Network network() {
    return network;
  }

  /** How it runs. */
  public RunSettings settings() {
    return settings;
  }

  /** The backend that it runs on, which is the slow scalar one where no other works. */
  public Backend backend() {
    return backend;
  }

  /**
   * The outputs [n, *output shape] for samples [n, channels, *space]. One sample may be given
   * without the batch axis, and so is its output; a vector is one recording of one channel. A
   * channel axis of 1 may be left out of a batch whose other sizes are the model's. A long
   * recording is cut up with the same result, so its working memory is bounded.
   */
  public Tensor predict(Tensor input) {
    PreparedCall call = prepare(input);
    if (call == null) {
      return predictInPieces(input);
    }
    Tensor.Builder output = room(call.outputShape());
    call.run(input, output);
    idleCalls.offer(call);
    return output.build();
  }

  /**
   * As {@link #predict(Tensor)}, into room that can be used again. With {@link Tensor#wrap} and
   * {@link Tensor#builder(Shape, Plane...)}, both are your own arrays, of which none may serve
   * twice. Once warm, a batch [n, channels, *space] of the same shape as the last allocates
   * nothing, unless it is a long recording or the model has several inputs.
   *
   * @throws ArgandException if the room has another shape or domain than the outputs
   */
  public void predict(Tensor input, Tensor.Builder output) {
    PreparedCall call = prepare(input);
    if (call == null) {
      Tensor result = predictInPieces(input);
      PreparedCall.requireRoom(output, result.shape(), result.domain());
      output.write(0, result, 0, result.size());
    } else {
      PreparedCall.requireRoom(output, call.outputShape(), network.trace().output().domain());
      call.run(input, output);
      idleCalls.offer(call);
    }
  }

  /**
   * Predicts one or more samples of the model's input shape, which lie one after the other. Complex
   * values, in and out, are I, Q, I, Q, … Once warm, as many samples as the last time allocate
   * nothing.
   *
   * @throws ArgandException if an array has the wrong length, or the model has several inputs
   */
  public void predict(float[] input, float[] output) {
    predictFlat(input, output);
  }

  /** As {@link #predict(float[], float[])}. */
  public void predict(double[] input, double[] output) {
    predictFlat(input, output);
  }

  private void predictFlat(Object input, Object output) {
    FlatCall call = idleFlatCalls.poll();
    if (call == null || !call.input.fits(input)) {
      call = prepareFlat(input);
    }
    predict(call.input.read(input), call.output.room());
    call.output.write(output);
    idleFlatCalls.offer(call);
  }

  private FlatCall prepareFlat(Object array) {
    if (!takesArrays) {
      throw new ArgandException(
          "flat arrays serve a model with one input and one output; give tensors by name");
    }
    Node input = network.trace().input();
    Node output = network.trace().output();
    FlatArray samples = FlatArray.ofSamples(input.shape(), input.domain(), array);
    Shape shape = output.shape().prepend(samples.room().shape().get(0));
    checkRoom(shape, output.domain());
    return new FlatCall(samples, new FlatArray(shape, output.domain(), array));
  }

  /** The call for this input, unless it is empty, must be packed or is a recording to be cut up. */
  private @Nullable PreparedCall prepare(Tensor input) {
    PreparedCall idle = idleCalls.poll();
    if (idle != null && idle.takes(input)) {
      return idle;
    }
    if (!takesArrays) {
      return null;
    }
    Interpretation read = interpret(input, network.trace().input());
    Tensor batch = read.apply(input);
    if (batch.size() == 0 || isCutUp(batch)) {
      return null;
    }
    CompiledNetwork.Key key = new CompiledNetwork.Key(batch.shape().from(1), Mode.PREDICTION);
    return new PreparedCall(
        input, read, outputShape(key.shape()), (samples, room) -> run(key, samples, room));
  }

  void run(CompiledNetwork.Key key, Batch batch, List<Tensor.Builder> room) {
    try (CompiledNetwork plan = lease(key)) {
      if (plan.output().isBatched()) {
        plan.executable().run(batch, room);
        return;
      }
      Tensor same = plan.executable().run(batch.inputs().getFirst()).getFirst();
      for (int sample = 0; sample < batch.size(); sample++) {
        room.getFirst().write(sample * same.size(), same, 0, same.size());
      }
    }
  }

  private boolean isCutUp(Tensor batch) {
    return mapsSignals()
        && !isDeclared(batch)
        && PredictedRecording.of(this, Recording.of(batch)).isPresent();
  }

  private Tensor predictInPieces(Tensor input) {
    if (!takesArrays) {
      return only(predict(Map.of(NamedArrays.UNNAMED, input)));
    }
    Interpretation read = interpret(input, network.trace().input());
    Tensor batch = read.apply(input);
    return read.likeInput(
        batch.size() > 0 ? predict(Recording.of(batch)).read() : whole(batch, Mode.PREDICTION));
  }

  /**
   * The outputs by name, for inputs by name. Each array is read as in {@link #predict(Tensor)}. The
   * first input with spatial axes says how many samples there are, and any other that has no axis
   * for samples serves them all.
   */
  public Map<String, Tensor> predict(Map<String, Tensor> arrays) {
    NamedArrays read = read(arrays);
    return ImmutableMap.copyOf(Maps.transformValues(predict(read), read.lead()::likeInput));
  }

  private Map<String, Tensor> predict(NamedArrays read) {
    Bundle sizes = read.bundle();
    if (!inputs.equals(sizes) && (outputs.isFlat() || !inputs.serves(sizes))) {
      return resized
          .asMap()
          .computeIfAbsent(sizes, _ -> new Predictor(network.declaring(sizes), settings))
          .predict(read);
    }
    return outputs.unpackBatch(packed().predict(read.packedAs(inputs)));
  }

  /** The arrays, together with the inputs that are fixed. */
  NamedArrays read(Map<String, Tensor> arrays) {
    List<String> free = inputs.names().stream().filter(name -> !given.containsKey(name)).toList();
    Map<String, Tensor> all = new HashMap<>(NamedArrays.match("input", free, arrays));
    all.putAll(given);
    return NamedArrays.read(inputs, all);
  }

  <T> T only(Map<String, T> results) {
    requireOneOutput();
    return results.values().iterator().next();
  }

  void requireOneOutput() {
    if (!outputs.isSingle()) {
      throw new ArgandException(
          "the model has the outputs "
              + outputs.names()
              + "; give the inputs by name to get them all, or choose one with Network.withOutputs");
    }
  }

  boolean takesArrays() {
    return takesArrays;
  }

  /**
   * As {@link #predict(Recording)}, for equally long recordings by name. Inputs without spatial
   * axes are {@linkplain #given given} beforehand. Read the outputs side by side, as they are
   * computed together.
   */
  public Map<String, Recording> predictRecordings(Map<String, Recording> recordings) {
    requireSignals();
    Set<Long> lengths =
        recordings.values().stream().map(Recording::length).collect(Collectors.toSet());
    if (lengths.size() != 1) {
      throw new ArgandException(
          "the recordings must be equally long, but have "
              + Maps.transformValues(recordings, Recording::length)
              + " instants");
    }
    Recording all =
        packed()
            .predict(
                Recording.of(
                    lengths.iterator().next(),
                    (from, to) ->
                        read(ImmutableMap.copyOf(
                                Maps.transformValues(recordings, each -> each.read(from, to))))
                            .packedAs(inputs)));
    return Maps.toMap(
        outputs.names(),
        name ->
            Recording.of(
                all.length(),
                (from, to) ->
                    Objects.requireNonNull(outputs.unpackBatch(all.read(from, to)).get(name))));
  }

  /** Refuses inputs and outputs that cannot be cut into pieces together. */
  void requireSignals() {
    if (!(inputs.isSingle() && outputs.isSingle()) && !inputs.mapsSignalsTo(outputs)) {
      throw new ArgandException(
          "the model cannot run piece by piece: its signals must be of one length on each side, and each output must be one");
    }
    for (Bundle.Slot slot : inputs.slots()) {
      if (slot.isSpatial() && given.containsKey(slot.name())) {
        throw new ArgandException(
            "'" + slot.name() + "' is a signal, so it comes piece by piece and cannot be fixed");
      }
    }
  }

  /** Refuses a stream whose inputs without spatial axes are not fixed for all of it. */
  void requireConditions() {
    for (Bundle.Slot slot : inputs.slots()) {
      if (!takesArrays && !slot.isSpatial() && !given.containsKey(slot.name())) {
        throw new ArgandException(
            "'"
                + slot.name()
                + "' holds for the whole stream, so fix it first with Predictor.given");
      }
    }
  }

  /**
   * The outputs for a recording of any length, which are those of {@link #predict(Tensor)}. They
   * are computed as they are read, by one thread at a time.
   *
   * @throws ArgandException unless the model turns a signal into a signal
   */
  public Recording predict(Recording input) {
    if (!takesArrays) {
      return only(predictRecordings(Map.of(NamedArrays.UNNAMED, input)));
    }
    if (!mapsSignals()) {
      throw new ArgandException("the model does not turn a signal into a signal");
    }
    return PredictedRecording.of(this, input)
        .map(Recording.class::cast)
        .orElseGet(() -> Recording.of(whole(input.read(), Mode.PREDICTION)));
  }

  private boolean mapsSignals() {
    return network.reach().size() == 1 && network.trace().output().shape().rank() == 2;
  }

  private boolean isDeclared(Tensor signals) {
    return signals.shape().get(2) == network.model().input().shape().get(1)
        && network.segment().isEmpty();
  }

  /**
   * Gives what {@code reading} does. If that takes a while, another thread meanwhile plans for a
   * long recording and for a large batch of the declared shape, so that the first prediction starts
   * sooner. Results are the same either way.
   */
  public <T> T planWhile(Supplier<T> reading) {
    return Meanwhile.of(reading, List.of(this::planRecording, this::planBatch));
  }

  private void planRecording() {
    if (mapsSignals()) {
      PredictedRecording.planLong(packed());
    }
  }

  private void planBatch() {
    Shape sample = network.trace().input().shape();
    plan(sample, Math.ceilDiv(LARGE_BATCH_ENTRIES, sample.size()));
  }

  void plan(Shape sample, int samples) {
    try (CompiledNetwork plan = lease(new CompiledNetwork.Key(sample, Mode.PREDICTION))) {
      plan.executable().prepare(samples);
    }
  }

  /**
   * Brings every batch of up to so many samples of the declared shape to full speed. It predicts a
   * batch of zeros of each size, and waits for the compiler, which takes some seconds.
   *
   * @return this predictor
   */
  public Predictor warmUp(int mostSamples) {
    if (mostSamples < 1) {
      throw new ArgandException("a warm-up takes at least 1 sample, not " + mostSamples);
    }
    Node input = network.trace().input();
    try (CompiledNetwork plan = lease(new CompiledNetwork.Key(input.shape(), Mode.PREDICTION))) {
      IntStream.rangeClosed(1, mostSamples).forEach(plan.executable()::prepare);
      plan.executable().warmUp();
    }
    for (int samples = 1; samples <= mostSamples; samples++) {
      Shape batch = input.shape().prepend(samples);
      var _ = packed().predict(Tensor.builder(batch, input.domain(), settings.precision()).build());
    }
    return this;
  }

  /** The compiled prediction for the declared input shape, which can explain itself. */
  public Executable executable() {
    // The caller may keep it, so the lease is never returned.
    return lease(new CompiledNetwork.Key(network.model().input().shape(), Mode.PREDICTION))
        .executable();
  }

  /**
   * The class of each sample, by its name or else its index. Where the output has positions, or
   * several logits under {@code binary-cross-entropy}, there is one for each, in row-major order.
   *
   * @throws ArgandException if the outputs are complex or not numbers
   */
  public List<String> classify(Tensor input) {
    return classify(Map.of(NamedArrays.UNNAMED, input));
  }

  /** As {@link #classify(Tensor)}, for inputs by name. */
  public List<String> classify(Map<String, Tensor> arrays) {
    requireOneOutput();
    if (network.trace().output().domain() == Domain.COMPLEX) {
      throw new ArgandException("the outputs are complex, not logits; end with modulus or real");
    }
    Tensor logits = only(predict(read(arrays)));
    if (IntStream.range(0, logits.size()).mapToDouble(logits::re).anyMatch(Double::isNaN)) {
      throw new ArgandException("an output is NaN, so it has no class; is the input finite?");
    }
    Tensor decided = network.logits().decide(logits);
    List<String> names = network.classes();
    return IntStream.range(0, decided.size())
        .map(at -> (int) decided.re(at))
        .mapToObj(index -> names.isEmpty() ? Integer.toString(index) : names.get(index))
        .toList();
  }

  /**
   * A classifier's outputs as probabilities, [n, classes, *space]: their softmax over the classes,
   * or under a binary loss the sigmoid of each. A model that ends in such a layer gets no second
   * one.
   *
   * @throws ArgandException if the model's loss is not one for labels
   */
  public Tensor probabilities(Tensor input) {
    requireOneOutput();
    Tensor logits = only(predict(read(Map.of(NamedArrays.UNNAMED, input))));
    return asProbabilities(network.model().outputNames().getFirst(), logits);
  }

  /** As {@link #probabilities}, for what one output gave. Not part of the API. */
  public Tensor asProbabilities(String output, Tensor values) {
    if (!network.logits(output).classifies() || values.domain() == Domain.COMPLEX) {
      throw new ArgandException(
          "probabilities come from a classifier, with real logits and a loss for labels");
    }
    Node end = Objects.requireNonNull(network.trace().outputs().get(output));
    return network.trace().lastSquashing(end).isPresent()
        ? values
        : network.logits(output).probabilities(values);
  }

  /**
   * The inputs that give these outputs, for a network of flows. Each is checked, and is right to
   * within 0.1% and as a rule to rounding.
   *
   * @throws ArgandException naming a layer that has no inverse, or if the check fails
   */
  public Tensor invert(Tensor output) {
    requireOneOutput();
    if (network.outputLimit().isPresent()) {
      throw new ArgandException("the network ends in a limiter, which has no inverse");
    }
    Interpretation read = interpret(output, network.trace().output());
    Inversion inversion =
        new Inversion(
            batch -> whole(batch, Mode.PREDICTION),
            batch -> whole(batch, Mode.INVERSE),
            settings.precision(),
            largest(network.outputScales()) / largest(network.inputScales()));
    boolean isComplex = network.trace().output().domain() == Domain.COMPLEX;
    return read.likeInput(inversion.of(read.apply(isComplex ? output.toComplex() : output)));
  }

  private static double largest(Scales scales) {
    return scales.byChannel().stream().max(Double::compare).orElse(1.0);
  }

  /**
   * Starts a signal that arrives block by block.
   *
   * @throws ArgandException unless the model has one spatial axis and looks only so far ahead
   */
  public SignalStream stream() {
    return new SignalStream(this);
  }

  /**
   * The same outputs, if all are finite. Finite inputs can still overflow, or meet a pole.
   *
   * @throws ArgandException if any is not
   */
  public Tensor requireFinite(Tensor outputs) {
    if (outputs.firstNotFinite() >= 0) {
      Optional<String> undefined =
          network.trace().steps().stream()
              .flatMap(step -> step.undefinedValues().stream())
              .findFirst();
      if (undefined.isPresent()) {
        throw new ArgandException(
            "the model's output is not finite: "
                + undefined.get()
                + "; keep it in that range, as by a relu or a modulus");
      }
      String problem =
          "the model's output is not finite: the numbers overflow, or leave the domain of an"
              + " activation";
      throw settings.precision() == Precision.SINGLE
          ? new ArgandException(problem, Remedy.DOUBLE_PRECISION)
          : new ArgandException(problem);
    }
    return outputs;
  }

  static Interpretation interpret(Tensor given, Node declared) {
    return Interpretation.ofInput(given.shape(), given.domain(), declared);
  }

  boolean isLocal() {
    return isLocal.get();
  }

  StreamPlans streamPlans() {
    return streamPlans.get();
  }

  Bundle inputs() {
    return inputs;
  }

  Bundle outputs() {
    return outputs;
  }

  /**
   * Whether each input that is fixed has one value, rather than one for each of several samples.
   */
  boolean fixesOneSample() {
    return inputs.slots().stream()
        .allMatch(slot ->
            slot.isSpatial()
                || (given.containsKey(slot.name())
                    && given.get(slot.name()).size() == slot.channels()));
  }

  boolean canStream() {
    return canStream.get();
  }

  Tensor whole(Tensor batch, Mode mode) {
    CompiledNetwork.Key key = new CompiledNetwork.Key(batch.shape().from(1), mode);
    try (CompiledNetwork plan = lease(key)) {
      Shape shape = plan.output().shape().prepend(batch.shape().get(0));
      checkRoom(shape, plan.output().domain());
      Tensor.Builder room = Tensor.builder(shape, plan.output().domain(), settings.precision());
      if (shape.get(0) > 0) {
        run(key, Batch.of(List.of(batch)), List.of(room));
      }
      return room.build();
    }
  }

  /** Room for outputs. */
  Tensor.Builder room(Shape shape) {
    Domain domain = network.trace().output().domain();
    checkRoom(shape, domain);
    return Tensor.builder(shape, domain, settings.precision());
  }

  private void checkRoom(Shape output, Domain domain) {
    double bytes = (double) output.size() * domain.parts() * settings.precision().bytes();
    if (bytes > 1e6) {
      Limits.checkMemory(bytes, "the predictions " + output);
    }
  }

  /** The shape of the output for one sample of this shape. */
  Shape outputShape(Shape sample) {
    try (CompiledNetwork plan = lease(new CompiledNetwork.Key(sample, Mode.PREDICTION))) {
      return plan.output().shape();
    }
  }

  /** The plan for a key, which stays open until the caller closes it, even if it is evicted. */
  CompiledNetwork lease(CompiledNetwork.Key key) {
    CompiledNetwork plan = latest;
    while (plan == null || !plan.key().equals(key) || !plan.lease()) {
      if (key.shape().size() == 0) {
        throw new ArgandException("a sample of shape " + key.shape() + " is empty");
      }
      try {
        plan = plans.getUnchecked(key);
      } catch (UncheckedExecutionException | ExecutionError wrapped) {
        Throwables.throwIfUnchecked(Objects.requireNonNull(wrapped.getCause()));
        throw wrapped;
      }
      latest = plan;
    }
    return plan;
  }
}
