import dev.argand.compiler.run.TiledExecutable;
import dev.argand.compiler.schedule.Scheduler;
import dev.argand.compiler.threads.Team;
import dev.argand.compiler.threads.ThreadPool;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Initializer;
import dev.argand.nn.InputSpec;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.nn.RunSettings;
import dev.argand.store.ModelFiles;
import dev.argand.train.loop.BenchmarkStep;
import dev.argand.train.settings.Settings;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/**
 * Prints a Markdown table of how models would scale on {@link SimulatedCores}, as many as the JVM
 * has processors declared.
 */
public final class Scaling {
  private static final int CORES = Runtime.getRuntime().availableProcessors();
  private static final long ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
  private static final int FEWEST_STEPS = 5;
  private static final int QUIET_ROUNDS = 3;
  private static final int EMPTY_STEPS = 12_000;
  private static final int BARRIERS = 50_000;
  private static final long PARTITION_NANOS = 3_000;

  /** A step on some cores, and the least that it has taken so far. */
  private static final class Step {
    final Runnable run;
    final TiledExecutable executable;
    final SimulatedCores cores;
    long typical = Long.MAX_VALUE;
    long fastest = Long.MAX_VALUE;

    Step(Runnable run, Executable executable, SimulatedCores cores) {
      this.run = run;
      this.executable = (TiledExecutable) executable;
      this.cores = cores;
      this.executable.useThreadsOf(cores);
    }

    void warmUp() {
      cores.measure(run);
      executable.warmUp();
    }

    /** Runs for a while, and tells whether the typical step has become clearly faster. */
    boolean round() {
      List<Span> runs = new ArrayList<>();
      long start = System.nanoTime();
      while (runs.size() < FEWEST_STEPS || System.nanoTime() - start < ROUND_NANOS) {
        runs.add(cores.measure(run));
      }
      runs.forEach(each -> fastest = Math.min(fastest, each.nanos()));
      // The tuner tries other numbers of threads now and then.
      List<Span> usual =
          Collections.max(
              runs.stream().collect(Collectors.groupingBy(Span::shape)).values(),
              Comparator.comparingInt(List::size));
      long before = typical;
      typical = Math.min(typical, Span.typical(usual).nanos());
      return typical < 0.98 * before;
    }
  }

  private enum Mode {
    TRAIN,
    PREDICT
  }

  private Scaling() {}

  /** Takes model files. */
  public static void main(String[] models) {
    long barrier = barrierNanos();
    System.out.printf("A simulation of %d cores. A barrier of two takes %d ns.%n%n", CORES, barrier);
    System.out.println(
        "| Model | Mode | Workers x threads | One core, ms | Simulated, ms | Efficiency | With jitter |");
    System.out.println("|---|---|--:|--:|--:|--:|--:|");
    for (String model : models) {
      for (Mode mode : Mode.values()) {
        printRow(Path.of(model), mode, new SimulatedCores(barrier));
      }
    }
  }

  private static void printRow(Path model, Mode mode, SimulatedCores cores) {
    Network network = Network.of(ModelFiles.read(model));
    int batch = Settings.of(network).batch();
    Step alone = step(network, mode, batch, 1, cores);
    alone.warmUp();
    compileWhatDrives(step(network, mode, batch, CORES, cores));
    Step together = step(network, mode, batch, CORES, cores);
    together.warmUp();
    measureInTurn(alone, together);
    Scheduler.Division division = together.executable.division(batch, CORES);
    System.out.printf(
        Locale.ROOT,
        "| %s | %s | %d x %d | %.3f | %.3f | %.0f%% | %.0f%% |%n",
        model.getFileName(),
        mode.name().toLowerCase(Locale.ROOT),
        division.workers(),
        division.threadsEach(),
        alone.typical / 1e6,
        together.typical / 1e6,
        100.0 * alone.typical / together.typical / CORES,
        100.0 * alone.fastest / together.fastest / CORES);
  }

  /**
   * Real cores would take thousands of steps a second, and HotSpot would soon compile the code
   * around the jobs. Simulated steps are too few for that, so a spare one repeats without its jobs.
   */
  private static void compileWhatDrives(Step spare) {
    spare.cores.withoutJobs(() -> {
      for (int count = 0; count < EMPTY_STEPS; count++) {
        spare.run.run();
      }
    });
  }

  private static Step step(
      Network network, Mode mode, int batch, int threads, SimulatedCores cores) {
    RunSettings settings = RunSettings.defaults().withBackend("vector").withThreads(threads);
    if (mode == Mode.TRAIN) {
      BenchmarkStep step = BenchmarkStep.of(network, settings, batch);
      return new Step(step::getAsDouble, step.executable(), cores);
    }
    InputSpec spec = network.model().input();
    Tensor input =
        Initializer.normal(1)
            .create(spec.shape().prepend(batch), spec.domain(), new SplittableRandom(1))
            .to(settings.precision());
    Predictor predictor = network.predictor(settings).packed();
    Node output = network.trace().output();
    Tensor.Builder room =
        Tensor.builder(output.shape().prepend(batch), output.domain(), settings.precision());
    return new Step(() -> predictor.predict(input, room), predictor.executable(), cores);
  }

  /**
   * Goes on until several rounds in a row bring neither a faster step nor much compiling. The steps
   * alternate, so that both see the machine at the same speed.
   */
  private static void measureInTurn(Step alone, Step together) {
    CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
    for (int quiet = 0; quiet < QUIET_ROUNDS; ) {
      long compiled = compiler.getTotalCompilationTime();
      boolean faster = alone.round();
      faster |= together.round();
      quiet = faster || compiler.getTotalCompilationTime() - compiled >= 20 ? 0 : quiet + 1;
    }
  }

  /** How much longer than its partitions a job takes on two real threads, as the median. */
  private static long barrierNanos() {
    Team team = new ThreadPool(2).hire(2);
    long[] times = new long[BARRIERS];
    for (int index = 0; index < times.length; index++) {
      long start = System.nanoTime();
      team.run((_, _) -> spin(), 2);
      long together = System.nanoTime();
      spin();
      times[index] = (together - start) - (System.nanoTime() - together);
    }
    Arrays.sort(times);
    return times[times.length / 2];
  }

  private static void spin() {
    for (long start = System.nanoTime(); System.nanoTime() - start < PARTITION_NANOS; ) {
      Thread.onSpinWait();
    }
  }
}
