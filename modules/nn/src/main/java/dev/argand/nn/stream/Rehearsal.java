package dev.argand.nn.stream;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.argand.core.ArgandException;
import dev.argand.core.backend.Executable;
import dev.argand.nn.stream.BlockRunner.Repairs;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.FloatBuffer;
import java.nio.ShortBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/**
 * Brings plans to full speed with a signal of its own. Kernels are compiled once they have run. The
 * code around them is compiled once it has run often, and stays compiled only if it has met every
 * case, so the rehearsal goes through all lengths of block and all kinds of memory.
 */
public final class Rehearsal {
  private record Memory(Object input, Object output, ValueLayout number) {}

  /** With the pushes of a signal, this passes the count at which the JVM optimises a method. */
  private static final int SIGNALS = 600;

  private static final int SHORT_PUSHES = 24;

  /** A model so slow as to take longer gains nothing from the code around its kernels. */
  private static final Duration LONGEST = Duration.ofSeconds(1);

  private final StreamPlans plans;
  private final BlockRunner runner;
  private final Interleaved source;
  private final Interleaved sink;
  private final float[] floats;
  private final short[] shorts;
  private final double[] doubles;
  private final List<Memory> memories;
  private final Random random = new Random(1);

  private Rehearsal(StreamPlans plans, Interleaved source, Interleaved sink) {
    this.plans = plans;
    this.source = source;
    this.sink = sink;
    runner = new BlockRunner(plans, 1);
    int instants = plans.headLength() + plans.longest() + plans.shortLength();
    floats = new float[instants * source.width()];
    shorts = new short[floats.length];
    doubles = new double[floats.length];
    for (int index = 0; index < floats.length; index++) {
      shorts[index] = (short) random.nextInt();
      doubles[index] = floats[index] = (float) random.nextGaussian();
    }
    runner.prepare();
    int room =
        (plans.graphs().reach().outputsIn(2 * instants) + runner.longestTail()) * sink.width();
    float[] floatRoom = new float[room];
    short[] shortRoom = new short[room];
    memories =
        List.of(
            new Memory(floats, floatRoom, JAVA_FLOAT),
            new Memory(shorts, shortRoom, JAVA_SHORT),
            new Memory(doubles, new double[room], JAVA_DOUBLE),
            new Memory(FloatBuffer.wrap(floats), FloatBuffer.wrap(floatRoom), JAVA_FLOAT),
            new Memory(ShortBuffer.wrap(shorts), ShortBuffer.wrap(shortRoom), JAVA_SHORT),
            new Memory(MemorySegment.ofArray(floats), MemorySegment.ofArray(floatRoom), JAVA_FLOAT),
            new Memory(
                MemorySegment.ofArray(shorts), MemorySegment.ofArray(shortRoom), JAVA_SHORT));
  }

  /** Warms the plans unless they are warm. It points the source and the sink at its own memory. */
  public static void warm(StreamPlans plans, Interleaved source, Interleaved sink) {
    if (!plans.isWarm()) {
      new Rehearsal(plans, source, sink).run();
      plans.markWarm();
    }
  }

  private void run() {
    try {
      signal(0, true);
    } catch (ArgandException _) {
      // The model takes indices, as an embedding does, and only 0 is sure to be one.
      Arrays.fill(floats, 0);
      Arrays.fill(shorts, (short) 0);
      Arrays.fill(doubles, 0);
      signal(0, true);
    }
    for (int rest = 1; rest < runner.preparedTails(); rest++) {
      signal(rest, false);
    }
    plans.executables().forEach(Executable::warmUp);
    long deadline = System.nanoTime() + LONGEST.toNanos();
    for (int number = 0; number < SIGNALS && System.nanoTime() - deadline < 0; number++) {
      signal(number, number % 8 == 0);
    }
  }

  /** The number picks the kind of memory, the repairs and where the signal ends. */
  private void signal(int number, boolean hasLongBlocks) {
    Memory memory = memories.get(number % memories.size());
    source.pointAt(memory.input, memory.number, 0);
    sink.pointAt(memory.output, memory.number, 0);
    Repairs repairs = number % 2 == 0 ? Repairs.STATE : Repairs.STATE_AND_INPUT;
    runner.reset();
    push(plans.headLength() / 2, repairs);
    push(plans.headLength() - plans.headLength() / 2, repairs);
    for (int block = 0; block < (hasLongBlocks ? plans.blocks() : 1); block++) {
      push(plans.length(block), repairs);
    }
    for (int count = 0; count < SHORT_PUSHES; count++) {
      push(random.nextInt(plans.shortLength() + 1), repairs);
    }
    if (runner.preparedTails() > 0) {
      push(Math.floorMod(number - runner.taken(), runner.preparedTails()), repairs);
      // Finishing runs the strides that are pending one by one.
      push(runner.taken() % plans.shortLength() == 0 ? plans.length(0) : 0, repairs);
      var _ = runner.outputsAtFinish();
      var _ = runner.finish(sink);
    }
  }

  private void push(int instants, Repairs repairs) {
    var _ = source.firstNotFinite(instants);
    var _ = runner.outputsFor(instants);
    var _ = runner.push(source, instants, sink, repairs);
  }
}
