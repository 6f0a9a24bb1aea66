import dev.argand.compiler.threads.Team;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Cores that the machine need not have. Their partitions really run, one after another, and a clock
 * of their own advances only by the longest of them and by the cost of the barrier.
 *
 * <p>So the times of statements, their unequal partitions and all that runs on one thread are
 * measured. The traffic between caches and the limits of memory bandwidth are not.
 */
final class SimulatedCores implements Team.Source {
  private final long barrierNanos;

  /** The real time that would have passed on other cores. */
  private long hidden;

  /** The stages of the span that is being measured. */
  private List<Span.Stage> stages = new ArrayList<>();

  private boolean skipsJobs;

  /** A barrier takes {@code barrierNanos} for each doubling of its threads. */
  SimulatedCores(long barrierNanos) {
    this.barrierNanos = barrierNanos;
  }

  @Override
  public long nanoTime() {
    return System.nanoTime() - hidden;
  }

  /** Runs something, and gives its times. */
  Span measure(Runnable action) {
    List<Span.Stage> outer = stages;
    List<Span.Stage> inner = new ArrayList<>();
    stages = inner;
    long start = nanoTime();
    action.run();
    long nanos = nanoTime() - start;
    stages = outer;
    return new Span(nanos - new Span(0, inner).nanos(), inner);
  }

  /** Runs something while the teams do nothing. */
  void withoutJobs(Runnable action) {
    skipsJobs = true;
    action.run();
    skipsJobs = false;
  }

  @Override
  public int processors() {
    return Runtime.getRuntime().availableProcessors();
  }

  @Override
  public Team hire(int most) {
    return new SimulatedTeam(most);
  }

  @Override
  public void dismiss(Team team) {}

  private final class SimulatedTeam implements Team {
    private final int size;

    SimulatedTeam(int size) {
      this.size = size;
    }

    @Override
    public int size() {
      return size;
    }

    @Override
    public void run(Job job, int partitions) {
      deal((turn, _) -> job.run(turn, partitions), partitions, partitions);
    }

    @Override
    public void deal(Turns turns, int count, int threads) {
      if (skipsJobs) {
        return;
      }
      long start = nanoTime();
      List<Span> spans = new ArrayList<>();
      for (int index = 0; index < count; index++) {
        int turn = index;
        spans.add(measure(() -> turns.take(turn, turn % threads)));
      }
      int doublings = Integer.SIZE - Integer.numberOfLeadingZeros(threads - 1);
      Span.Stage stage = new Span.Stage(threads, spans, doublings * barrierNanos);
      stages.add(stage);
      long end = start + stage.nanos();
      hidden += nanoTime() - end;
    }

    @Override
    public Team[] groups(int count) {
      return Stream.generate(() -> new SimulatedTeam(size / count)).limit(count).toArray(Team[]::new);
    }
  }
}
