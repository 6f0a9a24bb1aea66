package dev.argand.train.settings;

import java.util.ArrayList;
import java.util.List;

/** The learning rate at each step. */
public final class Schedule {
  public enum Kind {
    CONSTANT,
    COSINE,
    ONE_CYCLE,
    PLATEAU
  }

  // As in torch.optim.lr_scheduler.
  private static final double RISING_PART = 0.3;
  private static final double FIRST = 1 / 25.0;
  private static final double LAST = FIRST / 1e4;
  private static final double LEAST_GAIN = 1e-4;

  private final Kind kind;
  private final double peak;
  private final long warmup;
  private final long steps;
  private final long stepsPerEpoch;
  private final int patience;
  private final double factor;
  private final List<Double> reductions = new ArrayList<>(List.of(1.0));
  private double lowest = Double.POSITIVE_INFINITY;
  private int waited;

  public Schedule(Settings settings, long steps, long stepsPerEpoch) {
    this.stepsPerEpoch = stepsPerEpoch;
    this.kind = settings.get(Keys.SCHEDULE);
    this.peak = settings.get(Keys.LEARNING_RATE);
    this.warmup = settings.get(Keys.WARMUP);
    this.patience = settings.get(Keys.PLATEAU_PATIENCE);
    this.factor = settings.get(Keys.PLATEAU_FACTOR);
    this.steps = steps;
  }

  /** The rate of a step, counted from 0. */
  public double rate(long step) {
    if (step < warmup) {
      return peak * (step + 1) / warmup;
    }
    double at = (double) (step - warmup);
    double length = (double) (steps - warmup);
    double top = RISING_PART * length - 1;
    return peak
        * switch (kind) {
          case CONSTANT -> 1;
          case PLATEAU -> reductions.get((int) (step / stepsPerEpoch));
          case COSINE -> ease(1, 0, at / length);
          case ONE_CYCLE ->
              at < top ? ease(FIRST, 1, at / top) : ease(1, LAST, (at - top) / (length - 1 - top));
        };
  }

  /** Takes note of an epoch's figure that should fall. */
  public void observe(double loss) {
    double reduction = reductions.getLast();
    if (loss < lowest - LEAST_GAIN * Math.abs(loss)) {
      lowest = loss;
      waited = 0;
    } else if (++waited > patience) {
      reduction *= factor;
      waited = 0;
    }
    reductions.add(reduction);
  }

  /** StrictMath gives the same bits before and after the JIT. */
  private static double ease(double from, double to, double part) {
    return to + (from - to) * (1 + StrictMath.cos(Math.PI * part)) / 2;
  }
}
