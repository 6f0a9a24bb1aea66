package dev.argand.compiler.run;

import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Axes;
import dev.argand.compiler.loop.Statement.Noise;
import dev.argand.compiler.loop.Task;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.core.Plane;
import java.util.List;
import java.util.stream.IntStream;

/** Counter-based random numbers, the same on every backend, tiling and precision. */
final class NoiseTask implements Task {
  private static final long GOLDEN = 0x9E3779B97F4A7C15L;
  private static final int BITS = 21;
  private static final int PER_DRAW = Long.SIZE / BITS;

  /** The draws for one sample before the next has its turn, which share cache lines. */
  private static final int DRAWS_PER_TURN = 128;

  private final long stream;
  private final Access target;
  private final int samples;
  private final int sampleStride;
  private final int[] offsets;

  NoiseTask(Noise noise) {
    int sampleAxis = noise.space().rank() - 1;
    stream = noise.stream();
    target = noise.target();
    samples = noise.space().get(sampleAxis);
    sampleStride = target.stride(sampleAxis);
    offsets =
        Axes.of(noise.space(), IntStream.range(0, sampleAxis).toArray(), List.of(target))
            .offsets(0);
  }

  @Override
  public void run(WorkerMemory memory, int partition, int partitions) {
    Plane plane = memory.plane(target.buffer().region());
    long source = mix(mix(memory.seed() + GOLDEN) + stream) + memory.firstSample();
    int draws = Math.ceilDiv(offsets.length, PER_DRAW);
    int end = Task.start(draws, partition + 1, partitions);
    for (int from = Task.start(draws, partition, partitions); from < end; from += DRAWS_PER_TURN) {
      for (int lane = 0; lane < samples; lane++) {
        fill(
            plane,
            target.address() + lane * sampleStride,
            mix(source + lane),
            from,
            Math.min(end, from + DRAWS_PER_TURN));
      }
    }
  }

  private void fill(Plane plane, int origin, long counter, int from, int to) {
    for (int draw = from; draw < to; draw++) {
      long bits = mix(counter + (draw + 1) * GOLDEN);
      for (int piece = PER_DRAW - 1; piece >= 0; piece--) {
        // Past the end, a piece lands on the last entry, whose own piece comes after it.
        int entry = Math.min(draw * PER_DRAW + piece, offsets.length - 1);
        plane.set(
            origin + offsets[entry],
            (int) (bits >>> (piece * BITS) & ((1 << BITS) - 1)) * (1f / (1 << BITS)));
      }
    }
  }

  /** The finaliser of SplitMix64. */
  private static long mix(long value) {
    value = (value ^ (value >>> 30)) * 0xBF58476D1CE4E5B9L;
    value = (value ^ (value >>> 27)) * 0x94D049BB133111EBL;
    return value ^ (value >>> 31);
  }
}
