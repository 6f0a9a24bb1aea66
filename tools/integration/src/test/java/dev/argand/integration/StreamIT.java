package dev.argand.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.argand.nn.Network;
import dev.argand.nn.SignalStream;
import dev.argand.store.ModelFiles;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A service's stream on the vector backend, for as long as it takes to meet every length. */
class StreamIT {
  private static final int BLOCKS = 1_000_000;
  private static final int BLOCKS_PER_SIGNAL = 10_000;
  private static final int LONGEST = 4096;

  @ParameterizedTest
  @ValueSource(strings = {"tools/examples/amplifier.yaml", "tools/bench/streams/gru.yaml"})
  void aWarmStreamAllocatesNothing(String model) {
    SignalStream stream =
        Network.of(
                ModelFiles.read(OutsideMaven.ROOT.resolve(model)).withTrain("standardize", false))
            .predictor()
            .stream()
            .warmUp();
    Random random = new Random(1);
    float[] floats = new float[2 * LONGEST];
    short[] shorts = new short[floats.length];
    for (int index = 0; index < floats.length; index++) {
      floats[index] = (float) random.nextGaussian();
      shorts[index] = (short) random.nextInt();
    }
    float[] floatRoom = new float[floats.length];
    short[] shortRoom = new short[floats.length];
    FloatBuffer buffer = ByteBuffer.allocateDirect(4 * floats.length).asFloatBuffer().put(floats);
    FloatBuffer bufferRoom = FloatBuffer.wrap(floatRoom);
    MemorySegment segment = Arena.ofAuto().allocateFrom(ValueLayout.JAVA_SHORT, shorts);
    MemorySegment segmentRoom = Arena.ofAuto().allocateFrom(ValueLayout.JAVA_FLOAT, floats);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long instants = 0;
    long outputs = 0;
    long[] bytesBySignal = new long[BLOCKS / BLOCKS_PER_SIGNAL];

    long before = threads.getCurrentThreadAllocatedBytes();
    for (int block = 1; block <= BLOCKS; block++) {
      int count = random.nextInt(1 + (block % 101 == 0 ? LONGEST : 64));
      instants += count;
      outputs +=
          switch (block % 4) {
            case 0 -> stream.push(floats, 0, count, floatRoom, 0);
            case 1 -> stream.push(shorts, 0, count, shortRoom, 0);
            case 2 -> stream.push(buffer.clear().limit(2 * count), bufferRoom.clear());
            default ->
                stream.push(
                    segment, ValueLayout.JAVA_SHORT, count, segmentRoom, ValueLayout.JAVA_FLOAT);
          };
      if (block % BLOCKS_PER_SIGNAL == 0) {
        outputs += stream.finish(floatRoom, 0);
        stream.reset();
        long now = threads.getCurrentThreadAllocatedBytes();
        bytesBySignal[block / BLOCKS_PER_SIGNAL - 1] = now - before;
        before = now;
      }
    }

    assertThat(outputs).isEqualTo(instants);
    // The JVM puts a few objects of its own on this thread's account when it compiles a method.
    assertThat(LongStream.of(bytesBySignal).filter(bytes -> bytes == 0).count()).isGreaterThan(75);
    assertThat(LongStream.of(bytesBySignal).sum()).isLessThan(BLOCKS / 20);
  }
}
