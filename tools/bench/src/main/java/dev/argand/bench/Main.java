package dev.argand.bench;

import java.util.Collection;
import java.util.Locale;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Prints each kernel's share of the peak as a Markdown table; JMH reports to standard error. */
public final class Main {
  private Main() {}

  /** Takes JMH's options. The forks inherit this JVM's, and with them its vector width. */
  public static void main(String[] arguments) throws CommandLineOptionException, RunnerException {
    Options given = new CommandLineOptions(arguments);
    Options options =
        new OptionsBuilder()
            .parent(given)
            .forks(given.getForkCount().orElse(1))
            .warmupIterations(given.getWarmupIterations().orElse(3))
            .warmupTime(given.getWarmupTime().orElse(TimeValue.seconds(1)))
            .measurementIterations(given.getMeasurementIterations().orElse(4))
            .measurementTime(given.getMeasurementTime().orElse(TimeValue.milliseconds(500)))
            .shouldFailOnError(true)
            .build();
    print(
        new Runner(
                options, OutputFormatFactory.createFormatInstance(System.err, VerboseMode.NORMAL))
            .run());
  }

  private static void print(Collection<RunResult> results) {
    double peak =
        results.stream()
            .filter(Main::isPeak)
            .mapToDouble(result -> gigaflops(result, PeakBenchmark.OPERATIONS))
            .max()
            .orElse(Double.NaN);
    System.out.println("| Kernel | GFLOP/s | Share of peak | Bytes allocated per run |");
    System.out.println("|---|--:|--:|--:|");
    System.out.printf(
        Locale.ROOT,
        "| FMA peak, %d-bit vectors | %.1f | | |%n",
        PeakBenchmark.SPECIES.vectorBitSize(),
        peak);
    for (RunResult result : results) {
      if (!isPeak(result)) {
        Job job = Kernel.valueOf(result.getParams().getParam("kernel")).job();
        double speed = gigaflops(result, job.operations());
        System.out.printf(
            Locale.ROOT,
            "| %s | %.1f | %.0f%% | %.0f |%n",
            job.title(),
            speed,
            100 * speed / peak,
            total(result, "bytes") / total(result, "runs"));
      }
    }
  }

  private static boolean isPeak(RunResult result) {
    return result.getParams().getBenchmark().startsWith(PeakBenchmark.class.getName());
  }

  /** From the best iteration, since other processes can only slow one down. */
  private static double gigaflops(RunResult result, double operations) {
    return result.getPrimaryResult().getStatistics().getMax() * operations / 1e9;
  }

  private static double total(RunResult result, String counter) {
    var counted = result.getSecondaryResults().get(counter);
    return counted == null ? Double.NaN : counted.getScore();
  }
}
