package dev.argand.cli.command;

import com.google.common.collect.ImmutableMap;
import dev.argand.core.ArgandException;
import dev.argand.core.backend.Executable;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Where a step's time goes, summed over its threads. A statement that is fused from several layers
 * counts equally toward each.
 */
record StepProfile(List<Row> layers, List<Row> kernels) {
  private static final String BACKWARD = " (backward)";

  /** The time of one step, in all and in the backward pass, and its part of the whole. */
  record Row(String name, double ms, double backwardMs, double share) {}

  /** Runs a warm step for about that long, and at least once. */
  static StepProfile measure(StepOptions.Step step, double seconds) {
    long start = System.nanoTime();
    var _ = step.run().getAsDouble();
    int steps =
        Math.clamp((long) (seconds * 1e9 / (System.nanoTime() - start)), 1, Integer.MAX_VALUE);
    List<Executable.Timing> timings =
        step.executable()
            .profile(
                () -> {
                  var _ = step.run().getAsDouble();
                },
                steps);
    if (timings.isEmpty()) {
      throw new ArgandException("this backend does not time its kernels; leave out --profile");
    }
    double total = timings.stream().mapToLong(Executable.Timing::nanos).sum();
    Map<String, Row> layers = new LinkedHashMap<>();
    Map<String, Row> kernels = new LinkedHashMap<>();
    for (Executable.Timing timing : timings.stream().filter(each -> each.nanos() > 0).toList()) {
      List<String> labels = timing.labels().isEmpty() ? List.of("other") : timing.labels();
      double nanos = (double) timing.nanos() / labels.size();
      double ms = nanos / 1e6 / steps;
      for (String label : labels) {
        double backward = label.endsWith(BACKWARD) ? ms : 0;
        add(layers, new Row(label.replace(BACKWARD, ""), ms, backward, nanos / total));
        add(kernels, new Row(timing.kernel(), ms, backward, nanos / total));
      }
    }
    return new StepProfile(slowestFirst(layers), slowestFirst(kernels));
  }

  private static void add(Map<String, Row> rows, Row row) {
    rows.merge(
        row.name,
        row,
        (a, b) -> new Row(a.name, a.ms + b.ms, a.backwardMs + b.backwardMs, a.share + b.share));
  }

  private static List<Row> slowestFirst(Map<String, Row> rows) {
    return rows.values().stream().sorted(Comparator.comparingDouble(Row::ms).reversed()).toList();
  }

  Map<String, Object> toJson() {
    return ImmutableMap.of("layers", toJson(layers), "kernels", toJson(kernels));
  }

  private static List<? extends Map<String, ?>> toJson(List<Row> rows) {
    return rows.stream()
        .map(row ->
            ImmutableMap.of(
                "name", row.name, "ms", row.ms, "backward_ms", row.backwardMs, "share", row.share))
        .toList();
  }

  List<String> toLines() {
    return Stream.concat(table("layer", layers), table("kernel", kernels)).toList();
  }

  private static Stream<String> table(String title, List<Row> rows) {
    return Stream.concat(
        Stream.of("", "%-32s %9s %9s %7s".formatted(title, "ms", "backward", "share")),
        rows.stream()
            .map(row ->
                String.format(
                    Locale.ROOT,
                    "%-32s %9.4f %9.4f %6.1f%%",
                    row.name,
                    row.ms,
                    row.backwardMs,
                    100 * row.share)));
  }
}
