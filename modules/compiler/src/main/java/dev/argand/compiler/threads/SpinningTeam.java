package dev.argand.compiler.threads;

import com.google.common.base.Throwables;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A team whose helpers watch one word, the <em>round</em>, which the leader changes to start a job.
 *
 * <p>Each further partition has a {@link Seat}, on a cache line of its own, where it is claimed and
 * reported done. So a job costs one write by the leader and no counter that all threads fight over.
 * The leader claims any seat that is still free when its own partition is done, so it never waits
 * for a thread that is asleep or has no core.
 */
final class SpinningTeam implements Team {
  /** A round counts the jobs in its upper bits, and has the number of partitions in these. */
  private static final int PARTITION_BITS = 16;

  private static final int PARTITION_MASK = (1 << PARTITION_BITS) - 1;

  private final Helper[] helpers;
  private final int level;
  private final Seat[] seats;
  private final SpinningTeam[] @Nullable [] groupsByCount;
  private final AtomicInteger nextTurn = new AtomicInteger();
  private final Job takingTurns = this::takeTurns;
  private @Nullable Turns turns;
  private int turnCount;
  private volatile long round;
  private @Nullable Job job;
  private volatile @Nullable Throwable failure;

  /** A team is at level 0, and a group is one level below what it is a part of. */
  SpinningTeam(Helper[] helpers, int level) {
    this.level = level;
    this.helpers = helpers;
    seats = IntStream.rangeClosed(1, helpers.length).mapToObj(Seat::new).toArray(Seat[]::new);
    groupsByCount = new SpinningTeam[helpers.length + 2][];
    groupsByCount[1] = new SpinningTeam[] {this};
  }

  /** A team whose helpers leave whatever team they were in. */
  static SpinningTeam of(Helper[] helpers) {
    SpinningTeam team = new SpinningTeam(helpers, 0);
    team.seatHelpers();
    return team;
  }

  private void seatHelpers() {
    for (int index = 0; index < helpers.length; index++) {
      helpers[index].join(seats[index], level);
    }
  }

  Helper[] helpers() {
    return helpers;
  }

  @Override
  public int size() {
    return helpers.length + 1;
  }

  @Override
  public void run(Job next, int partitions) {
    if (partitions == 1) {
      next.run(0, 1);
      return;
    }
    job = next;
    long now = (round | PARTITION_MASK) + 1 + partitions;
    round = now;
    for (int index = 0; index < partitions - 1; index++) {
      helpers[index].wake();
    }
    work(0, partitions);
    for (int index = 0; index < partitions - 1; index++) {
      seats[index].serve();
    }
    for (int index = 0; index < partitions - 1; index++) {
      seats[index].await(now);
    }
    job = null;
    Throwable thrown = failure;
    if (thrown != null) {
      failure = null;
      Throwables.throwIfUnchecked(thrown);
    }
  }

  private void work(int partition, int partitions) {
    try {
      Objects.requireNonNull(job).run(partition, partitions);
    } catch (RuntimeException | Error thrown) {
      failure = thrown;
    }
  }

  @Override
  public void deal(Turns next, int count, int threads) {
    if (threads == 1) {
      for (int turn = 0; turn < count; turn++) {
        next.take(turn, 0);
      }
      return;
    }
    turns = next;
    turnCount = count;
    nextTurn.set(threads);
    try {
      run(takingTurns, threads);
    } finally {
      turns = null;
    }
  }

  private void takeTurns(int thread, int threads) {
    for (int turn = thread; turn < turnCount; turn = nextTurn.getAndIncrement()) {
      Objects.requireNonNull(turns).take(turn, thread);
    }
  }

  @Override
  public Team[] groups(int count) {
    SpinningTeam[] groups = groupsByCount[count];
    if (groups == null) {
      groups = new SpinningTeam[count];
      for (int group = 0; group < count; group++) {
        groups[group] = new SpinningTeam(members(group, count), level + 1);
      }
      groupsByCount[count] = groups;
    }
    for (SpinningTeam group : groups) {
      group.seatHelpers();
    }
    return groups;
  }

  private Helper[] members(int group, int count) {
    return IntStream.range(1, size() / count)
        .mapToObj(member -> helpers[group + member * count - 1])
        .toArray(Helper[]::new);
  }

  /** One partition of each job. Its state is the last round claimed, negated once that is done. */
  final class Seat {
    /** The state is in the middle of an array, which keeps other objects off its cache line. */
    private static final int STATE = 8;

    private final AtomicLongArray padded = new AtomicLongArray(2 * STATE);
    private final int partition;

    private Seat(int partition) {
      this.partition = partition;
    }

    boolean hasWork() {
      return isOpen(round, padded.get(STATE));
    }

    private boolean isOpen(long now, long state) {
      return partition < (now & PARTITION_MASK) && Math.abs(state) < now;
    }

    /** Does the partition, unless there is none or another thread has claimed it. */
    boolean serve() {
      long now = round;
      long state = padded.get(STATE);
      if (!isOpen(now, state) || !padded.compareAndSet(STATE, state, now)) {
        return false;
      }
      work(partition, (int) (now & PARTITION_MASK));
      padded.setRelease(STATE, -now);
      return true;
    }

    private void await(long now) {
      if (padded.get(STATE) == -now) {
        return;
      }
      for (long start = System.nanoTime(); padded.get(STATE) != -now; ) {
        if (System.nanoTime() - start < 10 * Helper.SPIN_NANOS) {
          Thread.onSpinWait();
        } else {
          LockSupport.parkNanos(Helper.SPIN_NANOS / 4);
        }
      }
    }
  }
}
