package dev.argand.compiler.run;

import dev.argand.compiler.loop.Task;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.compiler.threads.Team;
import java.util.List;

/** A thread that runs stages, with the team that it divides the large ones among. */
final class Worker {
  /** By thread of the team; the first is the worker's own. */
  private final WorkerMemory[] memories;

  private final Team.Job job = this::runPartition;
  private Team team = Team.ALONE;
  private Task task = (_, _, _) -> {};

  Worker(WorkerMemory[] memories) {
    this.memories = memories;
  }

  int threads() {
    return memories.length;
  }

  WorkerMemory memory() {
    return memories[0];
  }

  /** Takes a team that has at least {@link #threads} threads. */
  void lead(Team next) {
    team = next;
  }

  void run(List<Stage> stages) {
    for (int index = 0; index < stages.size(); index++) {
      stages.get(index).run(this);
    }
  }

  /** Runs a task in at most {@link #threads} partitions. */
  void divide(Task next, int partitions) {
    task = next;
    team.run(job, partitions);
  }

  private void runPartition(int partition, int partitions) {
    if (partition > 0) {
      memories[partition].follow(memories[0]);
    }
    task.run(memories[partition], partition, partitions);
  }
}
