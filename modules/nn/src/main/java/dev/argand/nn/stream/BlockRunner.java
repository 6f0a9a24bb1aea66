package dev.argand.nn.stream;

import static com.google.common.base.Preconditions.checkState;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Batch;
import dev.argand.core.graph.Node;
import dev.argand.nn.internal.Carries;
import dev.argand.nn.stream.StreamPlans.Kind;
import dev.argand.nn.stream.StreamPlans.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One stream's state, and the running of plans on it, which allocates nothing.
 *
 * <p>What arrives is cut into the longest blocks that have a plan. Instants that fill no block are
 * <i>pending</i>. Their outputs are still due at once, so they are run with filling behind them,
 * and the state from that run is dropped; they are run again when more have come. The head is
 * filled in the same way.
 */
public final class BlockRunner {
  /** Where instants come from. */
  public interface Source {
    /** Puts so many, counted from the start of what is pushed, into a block. */
    void read(int from, int count, Block target, int to);
  }

  /** Where outputs go. */
  public interface Sink {
    /** Takes so many of a block, which follow {@code to} others of this push. */
    void write(Block source, int from, int count, int to);
  }

  /** What is set to zero where it is not finite. */
  public enum Repairs {
    /** Nothing, as in a prediction in one piece. */
    NONE,
    /** The state of recurrences, which would stay so for good. */
    STATE,
    /** That, and the input. */
    STATE_AND_INPUT
  }

  /** With more remainders than these, a plan for the end is compiled when it is needed. */
  private static final int PREPARED_TAILS = 8;

  private final StreamPlans plans;
  private final int stride;
  private final int signals;
  private final Block waiting;

  /** A run reads one of these and writes the other. */
  private final Block[][] states = new Block[2][];

  private final @Nullable Call[] blocks;
  private final List<Optional<Call>> tails = new ArrayList<>();
  private @Nullable Call head;
  private int current;
  private long consumed;
  private int pending;
  private long emitted;
  private int written;
  private boolean isFinished;
  private long overflows;
  private long zeroed;

  /** For so many signals side by side. */
  public BlockRunner(StreamPlans plans, int signals) {
    this.plans = plans;
    this.signals = signals;
    stride = plans.graphs().reach().period();
    Node signal = plans.graphs().sample().input();
    waiting = block(signal, signal.shape().with(1, Math.max(plans.headLength(), plans.longest())));
    List<Node> state = plans.graphs().state();
    for (int side = 0; side < 2; side++) {
      states[side] = state.stream().map(node -> block(node, node.shape())).toArray(Block[]::new);
    }
    blocks = new Call[plans.blocks()];
  }

  private Block block(Node like, Shape shape) {
    return new Block(shape.prepend(signals), like.domain(), plans.precision());
  }

  /** Makes every buffer that a later block could need, and so compiles the plans. */
  public void prepare() {
    for (int index = 0; index < blocks.length; index++) {
      var _ = blockCall(index);
    }
    while (tails.size() < stride && stride <= PREPARED_TAILS) {
      tails.add(call(Kind.TAIL, tails.size()));
    }
    if (plans.headLength() > 0) {
      var _ = headCall();
    }
  }

  /** For how many remainders of a stride the end is {@linkplain #prepare prepared}. */
  int preparedTails() {
    return tails.size();
  }

  /** The most outputs of any of those. */
  int longestTail() {
    return tails.stream()
        .flatMap(Optional::stream)
        .mapToInt(tail -> tail.output.length())
        .max()
        .orElse(0);
  }

  /** How many signals it runs. */
  public int signals() {
    return signals;
  }

  /** How many instants it has taken. */
  public long taken() {
    return consumed + pending;
  }

  /** How often a recurrence's state had values that were not finite, which were set to zero. */
  public long overflows() {
    return overflows;
  }

  /** How many values of the input were set to zero. */
  public long zeroed() {
    return zeroed;
  }

  /** Starts a new signal. */
  public void reset() {
    for (Block value : states[current]) {
      value.clear();
    }
    consumed = emitted = overflows = zeroed = 0;
    pending = 0;
    isFinished = false;
  }

  /** How many outputs so many more instants give. */
  public int outputsFor(int count) {
    return Math.toIntExact(settled(taken() + count) - emitted);
  }

  private long settled(long instants) {
    return Carries.settled(plans.graphs().reach(), instants);
  }

  private boolean isInHead() {
    return consumed < plans.headLength();
  }

  /** Takes [signals, channels, instants], and gives the outputs. */
  public Tensor push(Tensor instants, Repairs repairs) {
    int count = instants.shape().get(2);
    Block outputs = outputs(outputsFor(count));
    Source source = (from, some, target, to) -> target.write(to, instants, from, some);
    var _ = push(source, count, into(outputs), repairs);
    return outputs.tensor();
  }

  /** Takes instants, and gives the number of outputs. */
  public int push(Source source, int count, Sink sink, Repairs repairs) {
    checkState(!isFinished, "the stream is finished; reset() starts a new signal");
    written = 0;
    for (int at = 0; at < count; ) {
      Call call = isInHead() ? headCall() : blockCall(blockFor(pending + (long) count - at));
      int more = Math.min(count - at, call.length - pending);
      source.read(at, more, waiting, pending);
      if (repairs == Repairs.STATE_AND_INPUT) {
        zeroed += waiting.zeroNonFinite(pending, more);
      }
      at += more;
      int known = pending + more;
      if (known == call.length || settled(consumed + known) > emitted) {
        call.run(0, known);
        emit(call, settled(consumed + known), sink);
      }
      pending = known;
      if (known == call.length) {
        advance(call, repairs);
      }
    }
    return written;
  }

  /**
   * The longest block that the instants fill, or else the short one. A single stride costs as much
   * as that, except in a recurrence, which takes its steps one by one.
   */
  private int blockFor(long instants) {
    if (instants <= stride && plans.graphs().recurrences() > 0) {
      return 0;
    }
    int index = 0;
    while (index + 1 < blocks.length
        && plans.length(index + 1) <= Math.max(instants, plans.shortLength())) {
      index++;
    }
    return index;
  }

  private void advance(Call call, Repairs repairs) {
    current = 1 - current;
    consumed += call.length;
    pending -= call.length;
    int spoilt = 0;
    for (int index = 0; repairs != Repairs.NONE && index < plans.graphs().recurrences(); index++) {
      Block value = states[current][index];
      spoilt += value.zeroNonFinite(0, value.length());
    }
    overflows += spoilt > 0 ? 1 : 0;
  }

  /** Gives those of a call's outputs that are new, up to one of the whole signal's. */
  private void emit(Call call, long end, Sink sink) {
    int count = (int) (end - emitted);
    if (count > 0) {
      sink.write(call.output, (int) (emitted - settled(consumed)), count, written);
      written += count;
      emitted = end;
    }
  }

  /** How many outputs finishing gives. */
  public int outputsAtFinish() {
    return outputsOf(isFinished ? null : endCall(rest()), taken() - rest());
  }

  /** The instants that are left to the end's plan: less than a stride, unless there was no head. */
  private int rest() {
    return isInHead() ? pending : pending % stride;
  }

  private int outputsOf(@Nullable Call end, long start) {
    return end == null ? 0 : (int) (settled(start) + end.output.length() - emitted);
  }

  /** Ends the signal, and gives the outputs that waited for more. */
  public Tensor finish() {
    Block outputs = outputs(outputsAtFinish());
    var _ = finish(into(outputs));
    return outputs.tensor();
  }

  /** Ends the signal, and gives the number of outputs. */
  public int finish(Sink sink) {
    checkState(!isFinished, "the stream is finished; reset() starts a new signal");
    int rest = rest();
    Call end = endCall(rest);
    int from = 0;
    for (; end != null && pending > rest; from += stride) {
      blockCall(0).run(from, stride);
      advance(blockCall(0), Repairs.NONE);
    }
    return end(end, from, sink);
  }

  /**
   * Ends the signal with its last instants, which are too few for the head or the longest block.
   * That takes one plan, where pushing them might take several.
   */
  public Tensor finishWith(Tensor last) {
    int count = last.shape().get(2);
    waiting.write(pending, last, 0, count);
    pending += count;
    Call end = endCall(pending);
    Block outputs = outputs(outputsOf(end, consumed));
    var _ = end(end, 0, into(outputs));
    return outputs.tensor();
  }

  private int end(@Nullable Call end, int from, Sink sink) {
    isFinished = true;
    written = 0;
    if (end != null) {
      end.run(from, pending);
      emit(end, settled(consumed) + end.output.length(), sink);
    }
    return written;
  }

  private Block outputs(int count) {
    Node output = plans.graphs().sample().output();
    return block(output, output.shape().with(1, count));
  }

  private static Sink into(Block outputs) {
    return (source, from, count, to) -> outputs.write(to, source.tensor(), from, count);
  }

  private Call headCall() {
    if (head == null) {
      head = call(Kind.HEAD, plans.headLength()).orElseThrow();
    }
    return head;
  }

  private Call blockCall(int index) {
    Call call = blocks[index];
    if (call == null) {
      call = blocks[index] = call(Kind.BLOCK, plans.length(index)).orElseThrow();
    }
    return call;
  }

  /** Null if the end gives no outputs. */
  private @Nullable Call endCall(int rest) {
    if (!isInHead()) {
      return tail(rest).orElse(null);
    }
    boolean holdsNothingBack = emitted == settled(rest) && stride == 1 && tail(0).isEmpty();
    return rest == 0 || holdsNothingBack ? null : call(Kind.WHOLE, rest).orElse(null);
  }

  private Optional<Call> tail(int rest) {
    return rest < tails.size() ? tails.get(rest) : call(Kind.TAIL, rest);
  }

  private Optional<Call> call(Kind kind, int length) {
    return plans.plan(kind, length).map(plan -> new Call(plan, length));
  }

  /** A plan with this stream's arrays for it. */
  private final class Call {
    private final Plan plan;
    private final int length;
    private final Block input;
    private final Block output;

    // For each of the two states that it may start from.
    private final List<Batch> batches = new ArrayList<>();
    private final List<List<Tensor.Builder>> rooms = new ArrayList<>();

    Call(Plan plan, int length) {
      this.plan = plan;
      this.length = length;
      Node first = plan.graph().inputs().getFirst();
      input = block(first, first.shape());
      output = outputs(plan.outputs());
      boolean givesState = plan.graph().outputs().size() > 1;
      for (int side = 0; side < 2; side++) {
        List<Tensor> inputs = new ArrayList<>(List.of(input.tensor()));
        List<Tensor.Builder> room = new ArrayList<>(List.of(output.room()));
        for (int index = 0; index < states[side].length; index++) {
          inputs.add(states[side][index].tensor());
          if (givesState) {
            room.add(states[1 - side][index].room());
          }
        }
        batches.add(Batch.of(inputs));
        rooms.add(room);
      }
    }

    /** Runs on so many of the waiting instants. */
    void run(int from, int count) {
      if (count > 0) {
        input.write(0, waiting.tensor(), from, count);
        input.repeat(count);
      }
      plan.executable().run(batches.get(current), rooms.get(current));
    }
  }
}
