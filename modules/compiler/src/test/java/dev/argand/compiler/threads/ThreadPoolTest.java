package dev.argand.compiler.threads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ThreadPoolTest {
  @ParameterizedTest(name = "{0} processors in {1} groups")
  @CsvSource({"1, 1", "2, 2", "16, 1", "16, 3", "64, 8"})
  void everyPartitionOfEveryTurnRunsOnce(int processors, int count) {
    Team team = new ThreadPool(processors).hire(processors);
    Team[] groups = team.groups(count);
    int[][] runs = new int[40][processors / count];
    team.deal(
        (turn, thread) -> {
          for (int partitions = 1; partitions <= groups[thread].size(); partitions++) {
            groups[thread].run((partition, _) -> runs[turn][partition]++, partitions);
          }
        },
        runs.length,
        count);
    int size = processors / count;
    int[] expected = IntStream.range(0, size).map(partition -> size - partition).toArray();
    assertThat(List.of(runs)).allSatisfy(turn -> assertThat(turn).isEqualTo(expected));
  }

  @Test
  void allThreeLevelsRunAtOnce() {
    Team team = new ThreadPool(16).hire(16);
    Team[] groups = team.groups(4);
    CountDownLatch absent = new CountDownLatch(16);
    Team.Job meeting =
        (_, _) -> {
          absent.countDown();
          assertThat(Uninterruptibles.awaitUninterruptibly(absent, Duration.ofMinutes(3))).isTrue();
        };
    team.deal(
        (_, thread) -> {
          Team[] pairs = groups[thread].groups(2);
          groups[thread].run((pair, _) -> pairs[pair].run(meeting, 2), 2);
        },
        4,
        4);
    assertThat(absent.getCount()).isZero();
  }

  @Test
  void concurrentJobsGetEqualPartsFromTheirNextRunOn() {
    ThreadPool pool = new ThreadPool(16);
    Team[] teams = {pool.hire(16), pool.hire(16), pool.hire(16), pool.hire(16)};
    assertThat(Stream.of(teams).map(Team::size)).containsExactly(16, 1, 1, 1);
    for (int job = 0; job < teams.length; job++) {
      pool.dismiss(teams[job]);
      teams[job] = pool.hire(16);
    }
    assertThat(Stream.of(teams).map(Team::size)).containsExactly(4, 4, 4, 4);
    assertThat(Stream.of(teams).flatMap(team -> Stream.of(((SpinningTeam) team).helpers())))
        .doesNotHaveDuplicates();
    Stream.of(teams).forEach(pool::dismiss);
    assertThat(pool.hire(64).size()).isEqualTo(16);
  }

  @Test
  void anInterruptedHelperEndsAndIsReplaced() throws InterruptedException {
    Team team = new ThreadPool(2).hire(2);
    Thread first = helperOf(team);
    first.interrupt();
    assertThat(first.join(Duration.ofMinutes(3))).isTrue();
    assertThat(helperOf(team)).isNotIn(first, Thread.currentThread());
  }

  private static Thread helperOf(Team team) {
    Thread[] threads = new Thread[2];
    CountDownLatch absent = new CountDownLatch(2);
    team.run(
        (partition, _) -> {
          threads[partition] = Thread.currentThread();
          absent.countDown();
          assertThat(Uninterruptibles.awaitUninterruptibly(absent, Duration.ofMinutes(3))).isTrue();
        },
        2);
    return threads[1];
  }

  @Test
  void aFailureReachesTheCallerAndLeavesTheTeamUsable() {
    Team team = new ThreadPool(4).hire(4);
    int[] runs = new int[4];
    Team.Job failing =
        (partition, _) -> {
          if (partition == 2) {
            throw new IllegalStateException("broken");
          }
        };
    assertThatThrownBy(() -> team.run(failing, 4)).hasMessage("broken");
    team.run((partition, _) -> runs[partition]++, 4);
    assertThat(runs).containsOnly(1);
  }
}
