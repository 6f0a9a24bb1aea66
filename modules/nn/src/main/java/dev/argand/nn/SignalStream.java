package dev.argand.nn;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.math.IntMath;
import dev.argand.core.ArgandException;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Reach;
import dev.argand.nn.Trace.Mode;
import dev.argand.nn.internal.Carries;
import dev.argand.nn.internal.Chunks;
import dev.argand.nn.internal.Interpretation;
import dev.argand.nn.internal.NamedArrays;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A signal that arrives block by block. The blocks that come out, joined, are the prediction for
 * the whole signal. Equal blocks are fastest, and a recurrent model is compiled for each new
 * length. For one thread at a time; a predictor serves any number of streams.
 */
public final class SignalStream {
  /** Past this length, the predictor cuts a window up and its length no longer matters. */
  private static final int LONGEST_FILLED = 1 << 16;

  private final Predictor named;
  private final Predictor predictor;
  private final Trace whole;
  private final Reach reach;
  private final Chunks chunks;
  private final int longestStep;
  private final Map<String, Tensor> carried = new HashMap<>();

  /** The inputs from {@code start} on. */
  private @Nullable Tensor held;

  private long start;
  private long previousStart;
  private long previousEnd;
  private long emitted;
  private int previousLength;
  private boolean hasBatchAxis;
  private boolean finished;

  SignalStream(Predictor predictor) {
    predictor.requireSignals();
    this.named = predictor;
    this.predictor = predictor.packed();
    this.whole = predictor.network().trace();
    if (whole.reach().size() != 1) {
      throw new ArgandException(
          "only a model with one spatial axis streams; this one has " + whole.reach().size());
    }
    predictor.requireConditions();
    Trace windowed = predictor.network().carriedTrace();
    reach = windowed.reach().getFirst();
    if (!streams(reach)) {
      TracedLayer culprit =
          windowed.steps().stream()
              .filter(step -> step.output().shape().rank() > 1 || step.input().shape().rank() > 1)
              .filter(step -> !step.field().stream().allMatch(SignalStream::streams))
              .findFirst()
              .orElse(windowed.steps().getLast());
      throw new ArgandException(
          "the model cannot stream: "
              + culprit
              + (reach.isBounded()
                  ? " wraps around, so the first outputs need the last inputs"
                  : " reads the whole signal"));
    }
    chunks = Chunks.of(reach, 1);
    // A recurrence's graph grows with its length, so it takes long blocks in steps.
    longestStep =
        whole.recurrent().isEmpty()
            ? Integer.MAX_VALUE
            : reach.wholeStrides(whole.input().shape().get(1));
  }

  static boolean suits(Network network) {
    return streams(network.carriedTrace().reach().getFirst());
  }

  private static boolean streams(Reach reach) {
    return reach.isBounded() && !reach.wraps();
  }

  /** The most inputs that are run at once. */
  int step() {
    return longestStep;
  }

  /** The most inputs that must follow a position before its output is given; 0 if causal. */
  public int latency() {
    return reach.after();
  }

  /**
   * Takes the next block, [channels, length] or a vector of one channel, and gives the outputs that
   * it settles, [output channels, count]; the count may be 0. Blocks [n, channels, length] run n
   * signals side by side.
   */
  public Tensor push(Tensor block) {
    if (!named.takesArrays()) {
      named.requireOneOutput();
      return named.only(push(Map.of(NamedArrays.UNNAMED, block)));
    }
    Interpretation read = Predictor.interpret(block, whole.input());
    return shaped(take(read.apply(block), read));
  }

  /** As {@link #push(Tensor)}, for equally long blocks by name; it gives the outputs by name. */
  public Map<String, Tensor> push(Map<String, Tensor> blocks) {
    NamedArrays read = named.read(blocks);
    return byName(take(read.packedAs(predictor.network().inputBundle()), read.lead()));
  }

  private Map<String, Tensor> byName(Tensor outputs) {
    return ImmutableMap.copyOf(
        Maps.transformValues(
            predictor.network().outputBundle().unpackBatch(outputs), this::shaped));
  }

  private Tensor take(Tensor batch, Interpretation read) {
    checkState(!finished, "the stream is finished");
    if (held != null && held.shape().get(0) != batch.shape().get(0)) {
      throw new ArgandException(
          "the stream has "
              + held.shape().get(0)
              + " signals, but the block has "
              + batch.shape().get(0));
    }
    hasBatchAxis = read.kind() == Interpretation.Kind.SAMPLES;
    List<Tensor> outputs = new ArrayList<>();
    int length = batch.shape().get(2);
    int at = 0;
    do {
      int count = Math.min(longestStep, length - at);
      Tensor piece = count == length ? batch : batch.slice(2, at, at + count);
      held = held == null ? piece : Tensor.concat(2, List.of(held, piece));
      outputs.add(advance(held, false));
      at += count;
    } while (at < length);
    return outputs.size() == 1 ? outputs.getFirst() : Tensor.concat(2, outputs);
  }

  /** Ends the signal, and gives the outputs that waited for more. */
  public Tensor finish() {
    if (!named.takesArrays()) {
      named.requireOneOutput();
    }
    return shaped(rest());
  }

  /** As {@link #finish}, with the outputs by name. */
  public Map<String, Tensor> finishAll() {
    return byName(rest());
  }

  private Tensor rest() {
    checkState(!finished, "the stream is finished");
    finished = true;
    return held == null || start + held.shape().get(2) == 0 ? none() : advance(held, true);
  }

  private Tensor advance(Tensor inputs, boolean last) {
    int length = inputs.shape().get(2);
    long settled = Carries.settled(reach, start + length);
    if (!last && settled <= emitted) {
      return none();
    }
    Tensor outputs = run(last ? inputs : filled(inputs), length, last);
    long first = chunks.outputsBefore(start);
    int from = (int) (emitted - first);
    int to = (int) Math.min(outputs.shape().get(2), last ? Long.MAX_VALUE : settled - first);
    emitted = first + to;
    previousStart = start;
    previousEnd = start + length;
    previousLength = length;
    // The next window keeps all that the last output read, so it is never too short to run.
    long needed = previousEnd - chunks.after() - chunks.before() - 1;
    start = Math.max(start, Math.floorDiv(needed, reach.period()) * reach.period());
    held = inputs.slice(2, (int) (start - previousStart), length);
    return outputs.slice(2, from, to);
  }

  /**
   * The inputs followed by filling, which no settled output reads: up to a whole stride, and to a
   * power of two while the length varies, so that a few plans serve all lengths.
   */
  private Tensor filled(Tensor inputs) {
    int length = inputs.shape().get(2);
    boolean exact =
        length == previousLength || length > LONGEST_FILLED || !whole.recurrent().isEmpty();
    int size = reach.wholeStrides(exact ? length : IntMath.ceilingPowerOfTwo(length));
    // Repeated data rather than zeros, at which a logarithm or a quotient would not be finite.
    return size == length
        ? inputs
        : Tensor.concat(2, Collections.nCopies(Math.ceilDiv(size, length), inputs))
            .slice(2, 0, size);
  }

  private Tensor run(Tensor window, int known, boolean last) {
    if (whole.recurrent().isEmpty()) {
      return predictor.predict(window);
    }
    Carries.Streamed place = new Carries.Streamed((int) (previousEnd - start), known, last);
    try (CompiledNetwork plan =
        predictor.lease(new CompiledNetwork.Key(window.shape().from(1), Mode.PREDICTION, place))) {
      return run(window, plan);
    }
  }

  private Tensor run(Tensor window, CompiledNetwork plan) {
    List<Tensor> inputs = new ArrayList<>(List.of(window));
    for (Carries.Input feed : plan.feeds()) {
      Node node = feed.node();
      Tensor value = carried.get(feed.name());
      if (feed.isHistory()) {
        int from = (int) Chunks.of(feed.rate(), 1).outputsBefore(start - previousStart);
        value = Objects.requireNonNull(value).slice(2, from, from + node.shape().get(1));
      } else if (value == null) {
        value = zeros(node.shape().prepend(window.shape().get(0)), node);
      }
      inputs.add(value);
    }
    List<Tensor> outputs = plan.executable().run(inputs.toArray(Tensor[]::new));
    for (int index = 0; index < plan.results().size(); index++) {
      carried.put(plan.results().get(index), outputs.get(index + 1));
    }
    return outputs.getFirst();
  }

  private Tensor none() {
    int signals = held == null ? 1 : held.shape().get(0);
    return zeros(Shape.of(signals, whole.output().shape().get(0), 0), whole.output());
  }

  private Tensor zeros(Shape shape, Node like) {
    Precision precision = predictor.settings().precision();
    return Tensor.builder(shape, like.domain(), precision).build();
  }

  private Tensor shaped(Tensor outputs) {
    return hasBatchAxis ? outputs : outputs.reshape(outputs.shape().from(1));
  }
}
