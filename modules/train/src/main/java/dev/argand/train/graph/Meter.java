package dev.argand.train.graph;

import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Loss;
import dev.argand.core.plugin.Metric;
import dev.argand.core.plugin.Metric.Averaging;
import dev.argand.core.plugin.Registry.Configured;
import dev.argand.train.terms.TermMetric;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/**
 * Adds up the sums of some metrics, sample by sample.
 *
 * <p>A graph gives one row for each sample: the sums of each metric, and last the sample's size.
 * Each metric's totals are one array, so that the totals of several machines add up. It holds the
 * size-weighted sum of the samples' own figures, the sum of those sizes, and the pooled sums.
 */
public final class Meter {
  private static final int FIGURES = 0;
  private static final int SIZES = 1;
  private static final int POOLED = 2;

  private final List<Configured<Metric>> metrics;
  private final Set<Averaging> bySample;
  private final Map<String, double[]> totals = new TreeMap<>();
  private final int[] firstColumns;
  // The sample that is being added, which the pieces of a recording do one after another.
  private double[] open = {};

  private Meter(List<Configured<Metric>> metrics, Set<Averaging> bySample) {
    this.metrics = metrics;
    this.bySample = bySample;
    this.firstColumns = new int[metrics.size() + 1];
  }

  /** A meter for samples and whole recordings. */
  public static Meter of(List<Configured<Metric>> metrics) {
    return new Meter(metrics, Set.of(Averaging.BY_SAMPLE));
  }

  /** A meter whose samples are the segments of a recording. */
  public static Meter ofSegments(List<Configured<Metric>> metrics) {
    return new Meter(metrics, Set.of(Averaging.BY_SAMPLE, Averaging.BY_SEGMENT));
  }

  /**
   * The row of one sample, which must be an output of the graph. The terms of a loss see it as the
   * loss does.
   */
  public Node row(Loss.Sample forMetrics, Loss.Sample forLoss) {
    List<Node> columns = new ArrayList<>();
    for (int index = 0; index < metrics.size(); index++) {
      Metric metric = metrics.get(index).plugin();
      Loss.Sample sample = metric instanceof TermMetric ? forLoss : forMetrics;
      Loss.Sample own =
          new Loss.Sample(
              metrics.get(index).options(),
              sample.input(),
              sample.prediction(),
              sample.target(),
              sample.mask());
      for (Node sum : PluginCalls.of(metric, () -> metric.sums(own))) {
        columns.add(PluginCalls.realScalar(metric, sum).withRank(1));
      }
      firstColumns[index + 1] = columns.size();
    }
    columns.add(forMetrics.count(forMetrics.prediction()).withRank(1));
    open = Arrays.copyOf(open, columns.size());
    return Node.concat(0, columns);
  }

  /** Adds the rows of a batch. If {@code continues}, they and the next are one recording. */
  public void add(Tensor.Builder rows, int samples, boolean continues) {
    if (metrics.isEmpty()) {
      // The row then holds only a constant, which a graph gives once for the whole batch.
      return;
    }
    for (int sample = 0; sample < samples; sample++) {
      for (int column = 0; column < open.length; column++) {
        open[column] += rows.get(0, sample * open.length + column);
      }
      if (!continues) {
        close(bySample);
      }
    }
  }

  private void close(Set<Averaging> averaged) {
    double size = open[open.length - 1];
    for (int index = 0; index < metrics.size(); index++) {
      Metric metric = metrics.get(index).plugin();
      double[] sums = Arrays.copyOfRange(open, firstColumns[index], firstColumns[index + 1]);
      double[] total = totals.computeIfAbsent(metric.name(), _ -> new double[POOLED + sums.length]);
      for (int at = 0; at < sums.length; at++) {
        total[POOLED + at] += sums[at];
      }
      double figure = averaged.contains(metric.averaging()) ? metric.value(sums) : Double.NaN;
      if (!Double.isNaN(figure)) {
        total[FIGURES] += size * figure;
        total[SIZES] += size;
      }
    }
    Arrays.fill(open, 0);
  }

  /** The totals by metric; the meter then starts anew. Rows that still continue are pooled. */
  public Map<String, double[]> takeTotals() {
    if (open.length > 0) {
      close(Set.of());
    }
    Map<String, double[]> taken = new TreeMap<>(totals);
    totals.clear();
    return taken;
  }

  /** The figures that have a meaning, by the metrics' names with {@code _} for {@code -}. */
  public static Map<String, Double> figures(
      List<Configured<Metric>> metrics, Map<String, double[]> totals) {
    Map<String, Double> figures = new LinkedHashMap<>();
    for (Configured<Metric> each : metrics) {
      Metric metric = each.plugin();
      double[] total = Objects.requireNonNull(totals.get(metric.name()));
      double figure =
          total[SIZES] > 0
              ? total[FIGURES] / total[SIZES]
              : metric.value(Arrays.copyOfRange(total, POOLED, total.length));
      if (Double.isFinite(figure)) {
        figures.put(figureName(metric), figure);
      }
    }
    return Collections.unmodifiableMap(figures);
  }

  /** The name of a metric's figure. */
  public static String figureName(Metric metric) {
    return metric.name().replace('-', '_');
  }
}
