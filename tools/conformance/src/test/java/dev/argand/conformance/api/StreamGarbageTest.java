package dev.argand.conformance.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.argand.nn.Network;
import dev.argand.nn.RunSettings;
import dev.argand.nn.SignalStream;
import dev.argand.store.ModelFiles;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A stream makes no garbage. Waiting for its kernels would take seconds, so they may still be in
 * their plain form here; StreamIT pushes a million blocks after a warm-up.
 */
class StreamGarbageTest {
  private static final int BLOCKS = 200;
  private static final int ROUNDS = 50;

  @ParameterizedTest
  @ValueSource(strings = {"tools/examples/amplifier.yaml", "tools/bench/streams/gru.yaml"})
  void blocksOfLengthsThatItHasNotSeenAllocateNothing(String model) {
    Path file = Path.of(System.getProperty("argand.root"), model);
    SignalStream stream =
        Network.of(ModelFiles.read(file).withTrain("standardize", false))
            .predictor(RunSettings.defaults().withBackend("vector").withThreads(1))
            .stream();
    Random random = new Random(1);
    float[] input = new float[2 * 200];
    float[] output = new float[input.length];
    // These meet the plans for the head and for the shortest blocks.
    for (int count : new int[] {1, 63, 63, 17}) {
      stream.push(input, 0, count, output, 0);
    }
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long least = Long.MAX_VALUE;

    // A kernel that changes its form allocates once; garbage for each block shows in every round.
    for (int round = 0; round < ROUNDS && least > 0; round++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      for (int block = 0; block < BLOCKS; block++) {
        stream.push(input, 0, random.nextInt(24), output, 0);
      }
      least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
    }

    assertThat(least).isZero();
  }
}
