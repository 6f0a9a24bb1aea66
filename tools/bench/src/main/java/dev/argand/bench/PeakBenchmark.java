package dev.argand.bench;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** Fused multiply-adds on registers alone: the most that one core does at this vector width. */
@State(Scope.Thread)
public class PeakBenchmark {
  static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;

  /** Enough independent sums to hide the latency, and few enough for 16 registers. */
  private static final int SUMS = 12;

  private static final int ROUNDS = 4096;
  private static final int LANES = SPECIES.length();
  static final double OPERATIONS = 2.0 * SUMS * ROUNDS * LANES;

  private final float[] sums = new float[SUMS * LANES];
  private final float[] factors = {0.5f, 0.25f};

  @Benchmark
  public void multiplyAdd() {
    FloatVector a = FloatVector.broadcast(SPECIES, factors[0]);
    FloatVector b = FloatVector.broadcast(SPECIES, factors[1]);
    FloatVector s0 = load(0);
    FloatVector s1 = load(1);
    FloatVector s2 = load(2);
    FloatVector s3 = load(3);
    FloatVector s4 = load(4);
    FloatVector s5 = load(5);
    FloatVector s6 = load(6);
    FloatVector s7 = load(7);
    FloatVector s8 = load(8);
    FloatVector s9 = load(9);
    FloatVector s10 = load(10);
    FloatVector s11 = load(11);
    for (int round = 0; round < ROUNDS; round++) {
      s0 = a.fma(b, s0);
      s1 = a.fma(b, s1);
      s2 = a.fma(b, s2);
      s3 = a.fma(b, s3);
      s4 = a.fma(b, s4);
      s5 = a.fma(b, s5);
      s6 = a.fma(b, s6);
      s7 = a.fma(b, s7);
      s8 = a.fma(b, s8);
      s9 = a.fma(b, s9);
      s10 = a.fma(b, s10);
      s11 = a.fma(b, s11);
    }
    s0.intoArray(sums, 0);
    s1.intoArray(sums, LANES);
    s2.intoArray(sums, 2 * LANES);
    s3.intoArray(sums, 3 * LANES);
    s4.intoArray(sums, 4 * LANES);
    s5.intoArray(sums, 5 * LANES);
    s6.intoArray(sums, 6 * LANES);
    s7.intoArray(sums, 7 * LANES);
    s8.intoArray(sums, 8 * LANES);
    s9.intoArray(sums, 9 * LANES);
    s10.intoArray(sums, 10 * LANES);
    s11.intoArray(sums, 11 * LANES);
  }

  private FloatVector load(int sum) {
    return FloatVector.fromArray(SPECIES, sums, sum * LANES);
  }
}
