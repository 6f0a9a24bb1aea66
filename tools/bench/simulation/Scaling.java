import dev.argand.compiler.run.TiledExecutable;
import dev.argand.compiler.schedule.Scheduler;
import dev.argand.compiler.threads.Team;
import dev.argand.compiler.threads.ThreadPool;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Executable;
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
import java.util.Arrays;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleSupplier;

/**
 * Prints a Markdown table of how models would scale on {@link SimulatedCores}, as many as the JVM
 * has processors declared.
 */
public final class Scaling {
  private static final int CORES = Runtime.getRuntime().availableProcessors();
  private static final long ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
  private static final int QUIET_ROUNDS = 3;
  private static final int EMPTY_STEPS = 12_000;
  private static final int BARRIERS = 50_000;
  private static final long PARTITION_NANOS = 3_000;

  private record Step(DoubleSupplier run, Executable executable) {
    TiledExecutable tiled() {
      return (TiledExecutable) executable;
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
    System.out.println("| Model | Mode | Workers x threads | One core, ms | Simulated, ms | Efficiency |");
    System.out.println("|---|---|--:|--:|--:|--:|");
    for (String model : models) {
      for (Mode mode : Mode.values()) {
        printRow(Path.of(model), mode, new SimulatedCores(barrier));
      }
    }
  }

  private static void printRow(Path model, Mode mode, SimulatedCores cores) {
    Network network = Network.of(ModelFiles.read(model));
    int batch = Settings.of(network).batch();
    double alone = fastestMillis(step(network, mode, batch, 1), cores);
    compileWhatDrives(step(network, mode, batch, CORES), cores);
    Step step = step(network, mode, batch, CORES);
    double together = fastestMillis(step, cores);
    Scheduler.Division division = step.tiled().division(batch, CORES);
    System.out.printf(
        Locale.ROOT,
        "| %s | %s | %d x %d | %.3f | %.3f | %.0f%% |%n",
        model.getFileName(),
        mode.name().toLowerCase(Locale.ROOT),
        division.workers(),
        division.threadsEach(),
        alone,
        together,
        100 * alone / together / CORES);
  }

  /**
   * Real cores would take thousands of steps a second, and HotSpot would soon compile the code
   * around the jobs. Simulated steps are too few for that, so a spare one repeats without its jobs.
   */
  private static void compileWhatDrives(Step spare, SimulatedCores cores) {
    spare.tiled().useThreadsOf(cores);
    cores.withoutJobs(() -> {
      for (int count = 0; count < EMPTY_STEPS; count++) {
        var _ = spare.run.getAsDouble();
      }
    });
  }

  private static Step step(Network network, Mode mode, int batch, int threads) {
    RunSettings settings = RunSettings.defaults().withBackend("vector").withThreads(threads);
    if (mode == Mode.TRAIN) {
      BenchmarkStep step = BenchmarkStep.of(network, settings, batch);
      return new Step(step, step.executable());
    }
    InputSpec spec = network.model().input();
    Tensor input =
        Initializer.normal(1)
            .create(spec.shape().prepend(batch), spec.domain(), new SplittableRandom(1))
            .to(settings.precision());
    Predictor predictor = network.predictor(settings).packed();
    return new Step(() -> predictor.predict(input).re(0), predictor.executable());
  }

  /** Goes on until several rounds in a row bring neither a faster step nor much compiling. */
  private static double fastestMillis(Step step, SimulatedCores cores) {
    step.tiled().useThreadsOf(cores);
    var _ = step.run.getAsDouble();
    step.executable.warmUp();
    CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
    long best = Long.MAX_VALUE;
    for (int quiet = 0; quiet < QUIET_ROUNDS; ) {
      long compiled = compiler.getTotalCompilationTime();
      long before = best;
      for (long start = System.nanoTime(); System.nanoTime() - start < ROUND_NANOS; ) {
        long begun = cores.nanoTime();
        var _ = step.run.getAsDouble();
        best = Math.min(best, cores.nanoTime() - begun);
      }
      boolean settled = best > 0.98 * before && compiler.getTotalCompilationTime() - compiled < 20;
      quiet = settled ? quiet + 1 : 0;
    }
    return best / 1e6;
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
