package dev.argand.compiler.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.IntToLongFunction;
import org.junit.jupiter.api.Test;

class ThreadTunerTest {
  private static final int RUNS = 20_000;

  private final ThreadTuner tuner = new ThreadTuner();

  @Test
  void settlesWhereMeetingStartsToCostMoreThanItSaves() {
    assertThat(shareOfRuns(8, 64, threads -> 64_000 / threads + 1_000L * threads))
        .isGreaterThan(0.97);
  }

  @Test
  void followsTheMachineWhenItChanges() {
    assertThat(shareOfRuns(1, 2, threads -> 40_000L * threads)).isGreaterThan(0.97);
    assertThat(shareOfRuns(2, 2, threads -> 40_000 / threads)).isGreaterThan(0.85);
  }

  @Test
  void aLongRunAlwaysHasAllItsThreads() {
    assertThat(shareOfRuns(16, 16, threads -> 20_000_000 / threads)).isOne();
  }

  private double shareOfRuns(int expected, int limit, IntToLongFunction nanos) {
    int hits = 0;
    for (int run = 0; run < RUNS; run++) {
      int threads = tuner.threads(limit);
      assertThat(threads).isBetween(1, limit);
      tuner.took(nanos.applyAsLong(threads));
      hits += threads == expected ? 1 : 0;
    }
    return (double) hits / RUNS;
  }
}
