package dev.argand.compiler.threads;

/** Some threads that work for the one that calls them, which is the team's thread 0. */
public interface Team {
  /** Work in partitions that may run at once. Their results do not depend on who runs them. */
  interface Job {
    /** Does one of the partitions. */
    void run(int partition, int partitions);
  }

  /** Work in turns that may run at once, each on one of some threads. */
  interface Turns {
    /** Does one of the turns. */
    void take(int turn, int thread);
  }

  /** Where a run gets its team. */
  interface Source {
    /** The threads that it has for all teams together. */
    int processors();

    /** A team of at least one thread and at most so many, until it is dismissed. */
    Team hire(int most);

    /** Takes back a team that has no job running. */
    void dismiss(Team team);

    /** The clock by which its teams work. */
    default long nanoTime() {
      return System.nanoTime();
    }
  }

  /** The caller and nobody else. */
  Team ALONE = new SpinningTeam(new Helper[0], 0);

  /** The number of threads, the caller included. */
  int size();

  /** Runs a job in at most {@link #size} partitions, and returns when all are done. */
  void run(Job job, int partitions);

  /** Has the first {@code threads} threads take turns as they come free, until all are done. */
  void deal(Turns turns, int count, int threads);

  /**
   * Divides the team into equal groups. Group g is for thread g to call, and has the threads g, g +
   * count, g + 2 count and so on. A group can be divided once more.
   */
  Team[] groups(int count);
}
