package dev.argand.compiler.run;

import dev.argand.compiler.loop.Task;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.compiler.threads.Team;
import java.util.List;

/** A thread that runs stages, with the team that it divides the large ones among. */
final class Worker {
  /** Work in partitions, each for a group of threads. */
  interface GroupTask {
    void run(Worker group, int partition, int partitions);
  }

  /** By thread of the team; the first is the worker's own. */
  private final WorkerMemory[] memories;

  private final Team.Job job = this::runPartition;
  private final Team.Job groupJob = this::runGroup;

  /** By their number, the equal groups of its threads; none until they are needed. */
  private final Worker[][] groupsByCount;

  private Team team = Team.ALONE;
  private Task task = (_, _, _) -> {};
  private GroupTask groupTask = (_, _, _) -> {};

  Worker(WorkerMemory[] memories) {
    this.memories = memories;
    groupsByCount = new Worker[memories.length + 1][0];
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
    task.run(following(partition), partition, partitions);
  }

  /** Runs a task in so many partitions, each on an equal group of the threads. */
  void divideAmongGroups(GroupTask next, int count) {
    if (count == 1) {
      next.run(this, 0, 1);
      return;
    }
    if (groupsByCount[count].length == 0) {
      groupsByCount[count] = groups(count, threads() / count);
    }
    lead(groupsByCount[count], team);
    groupTask = next;
    team.run(groupJob, count);
  }

  private void runGroup(int group, int count) {
    var _ = following(group);
    groupTask.run(groupsByCount[count][group], group, count);
  }

  /** Workers of so many threads each, which lie among its own as {@link Team#groups} has them. */
  Worker[] groups(int count, int threadsEach) {
    Worker[] groups = new Worker[count];
    for (int group = 0; group < count; group++) {
      WorkerMemory[] own = new WorkerMemory[threadsEach];
      for (int thread = 0; thread < threadsEach; thread++) {
        own[thread] = memories[group + thread * count];
      }
      groups[group] = new Worker(own);
    }
    return groups;
  }

  /** Gives each of the workers its group of a team. */
  static void lead(Worker[] workers, Team whole) {
    Team[] teams = whole.groups(workers.length);
    for (int index = 0; index < workers.length; index++) {
      workers[index].lead(teams[index]);
    }
  }

  /** A thread's memory, turned to where the worker's own is. */
  private WorkerMemory following(int thread) {
    if (thread > 0) {
      memories[thread].follow(memories[0]);
    }
    return memories[thread];
  }
}
