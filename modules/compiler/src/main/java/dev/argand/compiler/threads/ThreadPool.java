package dev.argand.compiler.threads;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Helper threads, one for each further processor, lent to one run at a time.
 *
 * <p>A run gets at most an equal part of the processors among the runs that are under way. Teams
 * are hired anew for each run, so the parts even out within a step when a job starts or ends. A
 * dismissed team stays together until its helpers are needed, so a lone job allocates nothing.
 */
public final class ThreadPool implements Team.Source {
  /** The pool of this process. */
  public static final ThreadPool SHARED =
      new ThreadPool(Runtime.getRuntime().availableProcessors());

  private final int processors;
  private final Deque<Helper> free = new ArrayDeque<>();
  private final List<SpinningTeam> idle = new ArrayList<>();
  private int lent;
  private int runs;

  /** A pool for so many processors. Its threads start when they first get work. */
  public ThreadPool(int processors) {
    this.processors = processors;
    IntStream.range(1, processors).mapToObj(Helper::new).forEach(free::add);
  }

  @Override
  public int processors() {
    return processors;
  }

  @Override
  public synchronized Team hire(int most) {
    runs++;
    int size = Math.min(Math.min(most, processors / runs), processors - lent);
    if (size <= 1) {
      return Team.ALONE;
    }
    lent += size - 1;
    for (int index = idle.size() - 1; index >= 0; index--) {
      if (idle.get(index).size() == size) {
        return idle.remove(index);
      }
    }
    while (free.size() < size - 1) {
      Collections.addAll(free, idle.removeFirst().helpers());
    }
    return SpinningTeam.of(Stream.generate(free::remove).limit(size - 1).toArray(Helper[]::new));
  }

  @Override
  public synchronized void dismiss(Team team) {
    runs--;
    if (team.size() > 1) {
      lent -= team.size() - 1;
      idle.add((SpinningTeam) team);
    }
  }
}
