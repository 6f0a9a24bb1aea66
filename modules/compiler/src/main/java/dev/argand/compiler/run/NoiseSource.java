package dev.argand.compiler.run;

import dev.argand.compiler.loop.Axes;
import dev.argand.compiler.loop.Memory;
import dev.argand.compiler.loop.Noise;
import dev.argand.core.Plane;
import java.util.List;
import java.util.stream.IntStream;

/** Counter-based random numbers, the same on every backend, tiling and precision. */
final class NoiseSource {
  private static final long GOLDEN = 0x9E3779B97F4A7C15L;
  private static final int BITS = 21;

  private final Noise noise;
  private final int[] offsets;

  NoiseSource(Noise noise) {
    this.noise = noise;
    offsets =
        Axes.of(
                noise.space(),
                IntStream.range(0, noise.space().rank() - 1).toArray(),
                List.of(noise.target()))
            .offsets(0);
  }

  /** Fills a tile whose first sample has the given place in the batch. */
  void fill(Memory memory, long seed, int firstSample) {
    Plane plane = memory.plane(noise.target().buffer().region());
    int sampleAxis = noise.space().rank() - 1;
    for (int lane = 0; lane < noise.space().get(sampleAxis); lane++) {
      long counter = mix(mix(mix(seed + GOLDEN) + noise.stream()) + firstSample + lane);
      int origin = noise.target().address() + lane * noise.target().stride(sampleAxis);
      for (int index = 0; index < offsets.length; ) {
        counter += GOLDEN;
        long bits = mix(counter);
        for (int end = Math.min(offsets.length, index + Long.SIZE / BITS);
            index < end;
            index++, bits >>>= BITS) {
          plane.set(
              origin + offsets[index], (int) (bits & ((1 << BITS) - 1)) * (1.0 / (1 << BITS)));
        }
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
