package dev.argand.train.builtin.metric;

import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Loss;
import dev.argand.core.plugin.Metric;
import java.util.List;

/** A share of wrong decisions, from the same counts as the accuracy. */
public abstract sealed class ErrorRate extends AbstractPlugin implements Metric {
  private ErrorRate(String name, String description) {
    super(name, description);
  }

  @Override
  public boolean givesWay() {
    return true;
  }

  /** The wrong decisions, and all that count. */
  @Override
  public List<Node> sums(Loss.Sample sample) {
    List<Node> rightAndAll = new Accuracy().sums(sample);
    return List.of(rightAndAll.getLast().minus(rightAndAll.getFirst()), rightAndAll.getLast());
  }

  @Override
  public Goal goal() {
    return Goal.LOWER;
  }

  /** The share of wrong bits. */
  public static final class OfBits extends ErrorRate {
    public OfBits() {
      super("ber", "The bit error rate");
    }

    @Override
    public double value(double[] totals) {
      return totals[0] / totals[1];
    }

    @Override
    public boolean suits(Loss.Target target) {
      return target == Loss.Target.BINARY;
    }
  }

  /** The share of samples or segments that have any wrong bit or symbol. */
  public static final class OfBlocks extends ErrorRate {
    public OfBlocks() {
      super("bler", "The block error rate: the share of samples with any wrong label");
    }

    @Override
    public double value(double[] totals) {
      return totals[1] > 0 ? Math.signum(totals[0]) : Double.NaN;
    }

    @Override
    public boolean suits(Loss.Target target) {
      return target != Loss.Target.VALUES;
    }

    @Override
    public Averaging averaging() {
      return Averaging.BY_SAMPLE;
    }
  }
}
