package dev.argand.nn;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.argand.core.ArgandException;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.Reach;
import dev.argand.nn.internal.Bundle;
import dev.argand.nn.internal.Interpretation;
import dev.argand.nn.internal.NamedArrays;
import dev.argand.nn.stream.BlockGraphs;
import dev.argand.nn.stream.BlockRunner;
import dev.argand.nn.stream.Interleaved;
import dev.argand.nn.stream.Lanes;
import dev.argand.nn.stream.Rehearsal;
import dev.argand.nn.stream.StreamPlans;
import dev.argand.nn.stream.Window;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.Buffer;
import java.nio.FloatBuffer;
import java.nio.ShortBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A signal that arrives block by block. The blocks that come out, joined, are the prediction for
 * the whole signal, whatever their lengths. A stream is for one thread at a time. A predictor
 * serves any number of them with the same plans, so opening another costs microseconds.
 *
 * <p>Arrays, buffers and segments are <i>interleaved</i>: an instant has its channels in order, and
 * a complex one is I and then Q. Shorts are fractions of 32768. Once the stream is {@linkplain
 * #warmUp warm}, pushing them allocates nothing. Every count is of instants, not of numbers.
 */
public final class SignalStream {
  /** What becomes of an input sample that is NaN or infinite. */
  public enum NonFinite {
    /** Its block is refused with an exception, and the stream goes on as if it had not come. */
    REFUSE,
    /** It is taken as zero, and {@linkplain #nonFiniteSamples counted}. */
    ZERO
  }

  private final Predictor predictor;
  private final StreamPlans plans;
  private final Interleaved source;
  private final Interleaved sink;
  private BlockRunner runner;
  private NonFinite nonFinite = NonFinite.REFUSE;
  private boolean hasBatchAxis;

  SignalStream(Predictor predictor) {
    this.predictor = predictor;
    plans = predictor.streamPlans();
    predictor.requireSignals();
    predictor.requireConditions();
    source = new Interleaved(Lanes.of(predictor.inputs()));
    sink = new Interleaved(Lanes.of(predictor.outputs()));
    runner = new BlockRunner(plans, 1);
    if (plans.isWarm()) {
      prepare();
    }
  }

  /**
   * The graphs that run a network block by block. Not part of the API.
   *
   * @throws ArgandException naming the layer that keeps it from streaming
   */
  @SuppressWarnings("exports")
  public static BlockGraphs graphs(Network network) {
    List<Reach> reach = network.carriedTrace().reach();
    if (reach.size() != 1) {
      throw new ArgandException(
          "only a model with one spatial axis streams; this one has " + reach.size());
    }
    if (!Window.streams(reach)) {
      boolean wraps = reach.getFirst().isBounded();
      throw new ArgandException(
          "the model cannot stream: "
              + network.firstLayer(wraps ? Reach::wraps : field -> !field.isBounded())
              + (wraps
                  ? " wraps around, so the first outputs need the last inputs"
                  : " reads the whole signal"));
    }
    return new BlockGraphs(network::window, reach.getFirst());
  }

  /** The most inputs that must follow a position before its output is given; 0 if causal. */
  public int latency() {
    return plans.graphs().reach().after();
  }

  /** The numbers in one interleaved instant of the input, such as 2 for one complex channel. */
  public int inputWidth() {
    return source.width();
  }

  /** The numbers in one interleaved instant of the output. */
  public int outputWidth() {
    return sink.width();
  }

  /** How many outputs the next push gives if it has so many instants. */
  public int outputsFor(int instants) {
    return runner.outputsFor(instants);
  }

  /** The most outputs that any push of so many instants can give, to size an array by. */
  public int maxOutputs(int instants) {
    return plans.graphs().reach().outputsIn(plans.graphs().reach().wholeStrides(instants));
  }

  /** How many outputs finishing now would give. */
  public int outputsAtFinish() {
    return runner.outputsAtFinish();
  }

  /**
   * Compiles every plan and brings it to full speed, so that no later block is slow. That takes
   * seconds the first time, and serves all streams of the predictor. The signal is left as it is.
   *
   * @return this stream
   */
  public SignalStream warmUp() {
    prepare();
    Rehearsal.warm(plans, source, new Interleaved(Lanes.of(predictor.outputs())));
    return this;
  }

  private void prepare() {
    runner.prepare();
    if (predictor.fixesOneSample()) {
      fixConditions();
    }
  }

  /** Forgets the signal and the counts, finished or not, so that the next block starts anew. */
  public void reset() {
    runner.reset();
    sink.fullScale().reset();
  }

  /**
   * Chooses what becomes of samples that are not finite; at first they are refused.
   *
   * @return this stream
   */
  public SignalStream onNonFinite(NonFinite policy) {
    nonFinite = policy;
    return this;
  }

  /** How many input samples were taken as zero because they were not finite. */
  public long nonFiniteSamples() {
    return runner.zeroed();
  }

  /**
   * How often finite inputs drove a recurrent layer's state to values that are not finite. Those
   * start again from zero.
   */
  public long overflows() {
    return runner.overflows();
  }

  /** How many shorts of the output were out of range and saturated, or were NaN and became 0. */
  public long saturated() {
    return sink.fullScale().saturated();
  }

  /**
   * Takes all of {@code input}, and writes the outputs that it settles from the start of {@code
   * output}.
   *
   * @return how many outputs there are, which may be 0
   * @throws ArgandException if the input is no whole number of instants, the output has too little
   *     room or would overwrite unread input, or a sample is not finite; then nothing is taken
   */
  public int push(float[] input, float[] output) {
    return push(input, 0, instantsIn(input.length), output, 0);
  }

  /** As {@link #push(float[], float[])}, for so many instants. The offsets are array indices. */
  public int push(float[] input, int offset, int instants, float[] output, int outputOffset) {
    from(input, JAVA_FLOAT, offset, input.length, instants);
    return push(instants, into(output, JAVA_FLOAT, outputOffset, output.length));
  }

  /** As {@link #push(float[], float[])}. */
  public int push(short[] input, short[] output) {
    return push(input, 0, instantsIn(input.length), output, 0);
  }

  /** As {@link #push(float[], int, int, float[], int)}. */
  public int push(short[] input, int offset, int instants, short[] output, int outputOffset) {
    from(input, JAVA_SHORT, offset, input.length, instants);
    return push(instants, into(output, JAVA_SHORT, outputOffset, output.length));
  }

  /** As {@link #push(float[], float[])}. */
  public int push(double[] input, double[] output) {
    return push(input, 0, instantsIn(input.length), output, 0);
  }

  /** As {@link #push(float[], int, int, float[], int)}. */
  public int push(double[] input, int offset, int instants, double[] output, int outputOffset) {
    from(input, JAVA_DOUBLE, offset, input.length, instants);
    return push(instants, into(output, JAVA_DOUBLE, outputOffset, output.length));
  }

  /**
   * As {@link #push(float[], float[])}, for the whole instants that remain in a buffer. Both
   * positions advance; a part of an instant stays in the input.
   */
  public int push(FloatBuffer input, FloatBuffer output) {
    return push(input, output, JAVA_FLOAT);
  }

  /** As {@link #push(FloatBuffer, FloatBuffer)}. */
  public int push(ShortBuffer input, ShortBuffer output) {
    return push(input, output, JAVA_SHORT);
  }

  private int push(Buffer input, Buffer output, ValueLayout number) {
    int instants = input.remaining() / inputWidth();
    from(input, number, input.position(), input.limit(), instants);
    int count = push(instants, into(output, number));
    input.position(input.position() + instants * inputWidth());
    return advance(output, count);
  }

  /**
   * As {@link #push(float[], float[])}, for so many instants at the start of a segment. A layout,
   * such as {@link ValueLayout#JAVA_SHORT}, is of floats, shorts or doubles in either byte order.
   */
  public int push(
      MemorySegment input,
      ValueLayout inputNumber,
      int instants,
      MemorySegment output,
      ValueLayout outputNumber) {
    from(input, inputNumber, 0, input.byteSize() / inputNumber.byteSize(), instants);
    return push(instants, into(output, outputNumber));
  }

  /**
   * Ends the signal, and writes the outputs that waited for more.
   *
   * @return how many there are
   * @throws ArgandException if they have too little room; then the signal has not ended
   */
  public int finish(float[] output, int offset) {
    return finish(into(output, JAVA_FLOAT, offset, output.length));
  }

  /** As {@link #finish(float[], int)}. */
  public int finish(short[] output, int offset) {
    return finish(into(output, JAVA_SHORT, offset, output.length));
  }

  /** As {@link #finish(float[], int)}. */
  public int finish(double[] output, int offset) {
    return finish(into(output, JAVA_DOUBLE, offset, output.length));
  }

  /** As {@link #finish(float[], int)}; the position advances. */
  public int finish(FloatBuffer output) {
    return advance(output, finish(into(output, JAVA_FLOAT)));
  }

  /** As {@link #finish(float[], int)}; the position advances. */
  public int finish(ShortBuffer output) {
    return advance(output, finish(into(output, JAVA_SHORT)));
  }

  /** As {@link #finish(float[], int)}, from the start of a segment. */
  public int finish(MemorySegment output, ValueLayout number) {
    return finish(into(output, number));
  }

  private int instantsIn(int numbers) {
    if (numbers % inputWidth() != 0) {
      throw new ArgandException(
          "an instant has %d numbers, so %d are no whole number of instants"
              .formatted(inputWidth(), numbers));
    }
    return numbers / inputWidth();
  }

  private void from(Object memory, ValueLayout number, long offset, long end, int instants) {
    if (offset < 0 || instants < 0 || offset + (long) instants * inputWidth() > end) {
      throw new ArgandException(
          "%d instants of %d numbers from index %d do not lie in an input of %d numbers"
              .formatted(instants, inputWidth(), offset, end));
    }
    source.pointAt(memory, number, offset);
  }

  /** Points the sink at some memory, and gives the number of outputs that fit there. */
  private long into(Object memory, ValueLayout number, long offset, long end) {
    if (offset < 0 || offset > end) {
      throw new ArgandException(
          "index %d does not lie in an output of %d numbers".formatted(offset, end));
    }
    sink.pointAt(memory, number, offset);
    return (end - offset) / outputWidth();
  }

  private long into(Buffer output, ValueLayout number) {
    requireWritable(output.isReadOnly());
    return into(output, number, output.position(), output.limit());
  }

  private long into(MemorySegment output, ValueLayout number) {
    requireWritable(output.isReadOnly());
    return into(output, number, 0, output.byteSize() / number.byteSize());
  }

  private static void requireWritable(boolean isReadOnly) {
    if (isReadOnly) {
      throw new ArgandException("the output is read-only");
    }
  }

  private int advance(Buffer output, int count) {
    output.position(output.position() + count * outputWidth());
    return count;
  }

  private int push(int instants, long room) {
    runSideBySide(1);
    requireRoom(outputsFor(instants), room);
    requireInputKept(instants);
    fixConditions();
    if (nonFinite == NonFinite.REFUSE) {
      requireFinite(source.firstNotFinite(instants));
    }
    int count = runner.push(source, instants, sink, repairs());
    source.release();
    sink.release();
    return count;
  }

  private int finish(long room) {
    runSideBySide(1);
    requireRoom(outputsAtFinish(), room);
    int count = runner.finish(sink);
    sink.release();
    return count;
  }

  private BlockRunner.Repairs repairs() {
    return nonFinite == NonFinite.ZERO
        ? BlockRunner.Repairs.STATE_AND_INPUT
        : BlockRunner.Repairs.STATE;
  }

  private void requireRoom(int outputs, long room) {
    if (outputs > room) {
      throw new ArgandException(
          "there are %d outputs of %d numbers each, but room for only %d"
              .formatted(outputs, outputWidth(), room));
    }
  }

  /** A long block is read in parts, so outputs that get ahead would replace unread inputs. */
  private void requireInputKept(int instants) {
    Reach rate = plans.graphs().reach();
    boolean isSafeInPlace = rate.period() == 1 && rate.outputs() == 1 && sink.staysBehind(source);
    if (!isSafeInPlace && source.overlaps(instants, sink, outputsFor(instants))) {
      throw new ArgandException(
          "the outputs would overwrite inputs that are not yet read; give them memory of their own");
    }
  }

  private void requireFinite(int firstBad) {
    if (firstBad >= 0) {
      throw new ArgandException(
          "instant %d of the stream, at %d in this block, is not finite, so the block was not taken; onNonFinite(ZERO) takes such samples as zero"
              .formatted(runner.taken() + firstBad, firstBad));
    }
  }

  /** Interleaved memory holds only signals, so the other inputs are packed beside them. */
  private void fixConditions() {
    if (source.lacksConditions()) {
      Map<String, Tensor> silence = new HashMap<>();
      for (Bundle.Slot slot : predictor.inputs().slots()) {
        if (slot.isSpatial()) {
          silence.put(slot.name(), Tensor.generateReal(slot.shape().with(1, 1), _ -> 0));
        }
      }
      source.fix(predictor.read(silence).packedAs(predictor.inputs()));
    }
  }

  /**
   * Takes the next block, [channels, length] or a vector of one channel, and gives the outputs that
   * it settles, [output channels, count]; the count may be 0. Blocks [n, channels, length] run n
   * signals side by side.
   */
  public Tensor push(Tensor block) {
    if (!predictor.takesArrays()) {
      predictor.requireOneOutput();
      return predictor.only(push(Map.of(NamedArrays.UNNAMED, block)));
    }
    Interpretation read = Predictor.interpret(block, predictor.network().trace().input());
    return shaped(take(read.apply(block), read));
  }

  /** As {@link #push(Tensor)}, for equally long blocks by name; it gives the outputs by name. */
  public Map<String, Tensor> push(Map<String, Tensor> blocks) {
    NamedArrays read = predictor.read(blocks);
    return byName(take(read.packedAs(predictor.inputs()), read.lead()));
  }

  private Tensor take(Tensor batch, Interpretation read) {
    runSideBySide(batch.shape().get(0));
    hasBatchAxis = read.kind() == Interpretation.Kind.SAMPLES;
    if (nonFinite == NonFinite.REFUSE && batch.firstNotFinite() >= 0) {
      requireFinite(batch.firstNotFinite() % batch.shape().get(2));
    }
    return runner.push(batch, repairs());
  }

  private void runSideBySide(int signals) {
    if (signals == runner.signals()) {
      return;
    }
    if (runner.taken() > 0 || signals == 0) {
      throw new ArgandException(
          "the stream has " + runner.signals() + " signals, but the block has " + signals);
    }
    runner = new BlockRunner(plans, signals);
  }

  /** Ends the signal, and gives the outputs that waited for more. */
  public Tensor finish() {
    if (!predictor.takesArrays()) {
      predictor.requireOneOutput();
    }
    return shaped(runner.finish());
  }

  /** As {@link #finish()}, with the outputs by name. */
  public Map<String, Tensor> finishAll() {
    return byName(runner.finish());
  }

  private Map<String, Tensor> byName(Tensor outputs) {
    return ImmutableMap.copyOf(
        Maps.transformValues(predictor.outputs().unpackBatch(outputs), this::shaped));
  }

  private Tensor shaped(Tensor outputs) {
    return hasBatchAxis ? outputs : outputs.reshape(outputs.shape().from(1));
  }
}
