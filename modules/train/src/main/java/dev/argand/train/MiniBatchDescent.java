package dev.argand.train;

import dev.argand.core.Tensor;
import dev.argand.core.backend.Batch;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongToDoubleFunction;
import java.util.stream.IntStream;

/** Steps through shuffled batches: pools in a new order each epoch, and rows within each pool. */
final class MiniBatchDescent implements Descent {
  private final Task task;
  private final Stepper stepper;
  private final Feed feed;
  private final int size;
  private final long seed;
  private final long stepsPerEpoch;
  private final int[] poolOrder;
  private final long[] firstSteps;
  private final int[] rowOrder;
  private long epoch = -1;
  private int visit = -1;

  MiniBatchDescent(Task task, Feed feed) {
    this.task = task;
    this.stepper = new Stepper(task);
    this.feed = feed;
    this.size = task.options().get(Keys.BATCH);
    this.seed = task.seed();
    this.stepsPerEpoch = feed.steps(size);
    this.poolOrder = new int[feed.pools()];
    this.firstSteps = new long[feed.pools()];
    this.rowOrder = new int[IntStream.range(0, feed.pools()).map(feed::rows).max().orElseThrow()];
    // Compiling now reports a faulty graph early, and gives the state its moments.
    stepper.program.select(batch(0).inputs());
  }

  private int steps(int pool) {
    return Math.ceilDiv(feed.rows(pool), size);
  }

  @Override
  public long stepsPerEpoch() {
    return stepsPerEpoch;
  }

  @Override
  public double step(long number, LongToDoubleFunction rates, Tally tally) {
    return update(number, number, rates.applyAsDouble(number), tally);
  }

  /** Learns from the batch of this number, as the optimiser's update of that number. */
  double update(long batch, long update, double rate, Tally tally) {
    return stepper.step(batch(batch), update, rate, tally);
  }

  Batch batch(long number) {
    if (epoch != number / stepsPerEpoch) {
      epoch = number / stepsPerEpoch;
      visit = -1;
      Seeds.shuffle(poolOrder, poolOrder.length, Seeds.of(seed, Seeds.POOL_ORDER, epoch));
      for (int at = 1; at < poolOrder.length; at++) {
        firstSteps[at] = firstSteps[at - 1] + steps(poolOrder[at - 1]);
      }
    }
    long within = number % stepsPerEpoch;
    int found = Arrays.binarySearch(firstSteps, within);
    int place = found >= 0 ? found : -found - 2;
    int pool = poolOrder[place];
    if (visit != place) {
      visit = place;
      long index = epoch * poolOrder.length + pool;
      Seeds.shuffle(rowOrder, feed.rows(pool), Seeds.of(seed, Seeds.ROW_ORDER, index));
    }
    int first = (int) (within - firstSteps[place]) * size;
    return new Batch(
        feed.load(pool),
        Math.min(size, feed.rows(pool) - first),
        at -> rowOrder[first + at],
        Seeds.of(seed, Seeds.NOISE, number));
  }

  @Override
  public boolean hasConverged() {
    return false;
  }

  @Override
  public Optional<String> diagnose(long number, LongToDoubleFunction rates) {
    return new Diagnosis(task).of(weights(), List.of(batch(number)));
  }

  @Override
  public Map<String, Tensor> weights() {
    return stepper.weights();
  }

  @Override
  public Map<String, Tensor> state() {
    return stepper.program.variables();
  }

  @Override
  public void restore(Map<String, Tensor> state) {
    stepper.program.set(state);
  }
}
