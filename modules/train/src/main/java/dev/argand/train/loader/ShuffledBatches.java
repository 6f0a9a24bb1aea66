package dev.argand.train.loader;

import com.google.common.primitives.Ints;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Batch;
import dev.argand.nn.internal.Chunks.Range;
import dev.argand.train.graph.Seeds;
import dev.argand.train.loader.DataLoader.Pool;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.SplittableRandom;

/**
 * The batches of mini-batch training, by their number in the run.
 *
 * <p>Rows that fit one pool are shuffled freely. More are shuffled in two stages, so that they can
 * come from disk: each epoch deals short runs of rows to the pools at random, and each pool is then
 * shuffled. Pools come in a random order, and small ones, such as bursts of several lengths, take
 * turns batch by batch.
 */
public final class ShuffledBatches {
  private static final int RUNS = 8192;
  private static final int LEAST_RUN_NUMBERS = 1 << 13;
  private static final int MOST_RUN_NUMBERS = 1 << 16;

  private final DataLoader loader;
  private final List<Stack> stacks;
  private final int size;
  private final long seed;
  private final int steps;

  // The plan of one epoch: its pools, and for each step a pool and the batch's number within it.
  private final List<Visit> visits = new ArrayList<>();
  private final int[] visitOf;
  private final int[] batchOf;
  private long planned = -1;

  /** A pool with the order of its rows in one epoch. */
  private static final class Visit {
    final Pool pool;
    final int rows;
    int[] order = {};
    long shuffledFor = -1;

    Visit(Pool pool) {
      this.pool = pool;
      this.rows = pool.rows();
    }
  }

  private int current = -1;
  private List<Tensor> tensors = List.of();

  ShuffledBatches(DataLoader loader, List<Stack> stacks, int size, long seed) {
    this.loader = loader;
    this.stacks = stacks;
    this.size = size;
    this.seed = seed;
    this.steps = Math.toIntExact(loader.steps());
    this.visitOf = new int[steps];
    this.batchOf = new int[steps];
  }

  /** The batch of a step, counted from 0. */
  public Batch get(long number) {
    long epoch = number / steps;
    if (planned != epoch && visits.size() != 1) {
      plan(epoch);
    }
    int index = visitOf[(int) (number % steps)];
    Visit visit = visits.get(index);
    if (current != index) {
      current = -1;
      tensors = List.of();
      tensors = loader.load(visit.pool);
      current = index;
    }
    if (visit.shuffledFor != epoch) {
      visit.shuffledFor = epoch;
      visit.order = visit.order.length == visit.rows ? visit.order : new int[visit.rows];
      Seeds.shuffle(
          visit.order, visit.rows, Seeds.of(seed, Seeds.ROW_ORDER, epoch * visits.size() + index));
    }
    int[] order = visit.order;
    int first = batchOf[(int) (number % steps)] * size;
    Batch batch =
        new Batch(
            tensors,
            Math.min(size, visit.rows - first),
            at -> order[first + at],
            Seeds.of(seed, Seeds.NOISE, number));
    if (visits.size() > 1 && first + size >= visit.rows) {
      // The pool is used up. Its rows and their order make room for what comes next.
      visit.order = new int[0];
      visit.shuffledFor = -1;
      tensors = List.of();
      current = -1;
    }
    return batch;
  }

  private void plan(long epoch) {
    SplittableRandom random = new SplittableRandom(Seeds.of(seed, Seeds.POOL_ORDER, epoch));
    visits.clear();
    stacks.forEach(stack -> deal(stack, random));
    Collections.shuffle(visits, random);
    int step = 0;
    int turnsFrom = 0;
    long held = 0;
    for (int index = 0; index < visits.size(); index++) {
      Visit visit = visits.get(index);
      long numbers = visit.rows * visit.pool.stack().numbers();
      if (held + numbers > Stack.POOL_NUMBERS) {
        Collections.shuffle(Ints.asList(visitOf).subList(turnsFrom, step), random);
        turnsFrom = step;
        held = 0;
      }
      held += numbers;
      Arrays.fill(visitOf, step, step + Math.ceilDiv(visit.rows, size), index);
      step += Math.ceilDiv(visit.rows, size);
    }
    Collections.shuffle(Ints.asList(visitOf).subList(turnsFrom, step), random);
    int[] taken = new int[visits.size()];
    Arrays.setAll(batchOf, at -> taken[visitOf[at]]++);
    planned = epoch;
    current = -1;
  }

  private void deal(Stack stack, SplittableRandom random) {
    List<Range> pools = loader.pools(stack);
    long runNumbers =
        Math.clamp(stack.rows() * stack.numbers() / RUNS, LEAST_RUN_NUMBERS, MOST_RUN_NUMBERS);
    long runRows = pools.size() == 1 ? stack.rows() : Math.max(1, runNumbers / stack.numbers());
    List<Range> runs = new ArrayList<>(new Range(0, stack.rows()).split(runRows));
    Collections.shuffle(runs, random);
    Deque<Range> left = new ArrayDeque<>(runs);
    for (Range pool : pools) {
      List<Range> dealt = new ArrayList<>();
      for (long room = pool.length(); room > 0; room -= dealt.getLast().length()) {
        Range run = left.pop();
        dealt.add(new Range(run.from(), Math.min(run.to(), run.from() + room)));
        if (run.length() > room) {
          left.push(new Range(run.from() + room, run.to()));
        }
      }
      dealt.sort(Comparator.comparingLong(Range::from));
      visits.add(new Visit(new Pool(stack, dealt)));
    }
  }
}
