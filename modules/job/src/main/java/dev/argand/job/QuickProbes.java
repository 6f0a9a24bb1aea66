package dev.argand.job;

import dev.argand.nn.Network;
import dev.argand.theory.DataLimits;
import dev.argand.theory.probe.Effort;
import dev.argand.train.Callback;
import dev.argand.train.Training;
import dev.argand.train.data.internal.Corpus;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * Runs the quick probes of a training run's data on a thread of their own, while the first step is
 * compiled, and mentions the highest floor once they are done.
 */
final class QuickProbes implements Callback {
  /** A floor is worth a line if its remedy gains this much. */
  private static final double WORTH_DB = 3;

  private final JobListener listener;
  private CompletableFuture<Optional<DataLimits>> found =
      CompletableFuture.completedFuture(Optional.empty());
  private boolean isPending;

  QuickProbes(JobListener listener) {
    this.listener = listener;
  }

  /** Reads what it needs of the data at once, so that it shares nothing with the run. */
  void start(Network network, Corpus data) {
    found =
        CompletableFuture.supplyAsync(
                () -> DataLimits.prepare(network, data, Effort.QUICK), Runnable::run)
            .thenApplyAsync(
                probes -> Optional.of(probes.get()),
                task -> Thread.ofPlatform().daemon().name("argand-probes").start(task));
    isPending = true;
  }

  @Override
  public void afterStep(Training training) {
    if (isPending && found.isDone()) {
      var _ = finish();
    }
  }

  /** Waits for the probes. They are only advice, so their failure does not end the job. */
  Optional<DataLimits> finish() {
    if (isPending) {
      isPending = false;
      try {
        found.join().flatMap(QuickProbes::line).ifPresent(listener::note);
      } catch (CompletionException fault) {
        listener.warn("The data could not be probed: " + fault.getCause());
        found = CompletableFuture.completedFuture(Optional.empty());
      }
    }
    return found.join();
  }

  private static Optional<String> line(DataLimits found) {
    double best = found.probeDb().orElse(0);
    return found.limits().stream()
        .findFirst()
        .filter(limit -> limit.floorDb() - best >= WORTH_DB)
        .map(limit ->
            String.format(
                Locale.ROOT,
                "Note: a quick estimate puts this model's floor on these data at an NMSE of %.0f dB, since %s.",
                limit.floorDb(),
                limit.cause()));
  }
}
