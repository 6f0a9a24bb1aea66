package dev.argand.train.loop;

import dev.argand.core.ArgandException;
import dev.argand.core.plugin.Metric;
import dev.argand.train.graph.Meter;
import dev.argand.train.settings.Keys;
import dev.argand.train.settings.Settings;
import java.util.Map;
import java.util.Optional;

/** Follows the figure that steers a run, and remembers its best epoch. */
public final class Monitor {
  private final Optional<Metric> metric;
  private final int patience;
  private final boolean keepsBest;
  private double lowest = Double.POSITIVE_INFINITY;
  private int epochs;
  private int bestEpoch;

  public Monitor(TrainingPlan plan) {
    Settings settings = plan.problem().settings();
    metric = settings.monitor();
    patience = settings.find(Keys.PATIENCE).orElse(Integer.MAX_VALUE);
    keepsBest = settings.find(Keys.KEEP_BEST).orElse(settings.isGiven(Keys.PATIENCE));
    if (plan.validation().isEmpty()
        && (keepsBest || settings.isGiven(Keys.PATIENCE) || metric.isPresent())) {
      throw new ArgandException(
          "patience, keep-best and monitor need validation data, or a split such as 'validation: 0.2'");
    }
  }

  /** Takes an epoch's figures on the validation data, and gives the one that should fall. */
  public double observe(double loss, Map<String, Double> figures) {
    double cost = metric.map(watched -> cost(watched, figures)).orElse(loss);
    epochs++;
    if (cost < lowest) {
      lowest = cost;
      bestEpoch = epochs;
    }
    return cost;
  }

  private static double cost(Metric watched, Map<String, Double> figures) {
    double figure = figures.getOrDefault(Meter.figureName(watched), Double.NaN);
    return watched.goal() == Metric.Goal.LOWER ? figure : -figure;
  }

  /** The best epoch, counted from 1; 0 before there is one. */
  public int bestEpoch() {
    return bestEpoch;
  }

  /** Whether the latest epoch's weights are the ones to end with, unless a later one is better. */
  public boolean keepsLatest() {
    return keepsBest && bestEpoch == epochs;
  }

  public boolean hasLostPatience() {
    return epochs - bestEpoch >= patience;
  }
}
