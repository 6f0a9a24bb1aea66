package dev.argand.train.optim;

import dev.argand.core.numerics.Vectors;

/** An objective with weight decay. */
record Penalized(Objective plain, double decay) implements Objective {
  @Override
  public double loss(double[] weights) {
    return plain.loss(weights) + penalty(weights);
  }

  @Override
  public Slope slope(double[] weights) {
    Slope slope = plain.slope(weights);
    return new Slope(
        slope.loss() + penalty(weights), Vectors.moved(slope.gradient(), decay, weights));
  }

  @Override
  public double[][] curvature(double[] weights, long seed, long rows) {
    double[][] curvature = plain.curvature(weights, seed, rows);
    for (int row = 0; row < curvature.length; row++) {
      curvature[row][row] += decay;
    }
    return curvature;
  }

  @Override
  public double share() {
    return plain.share();
  }

  private double penalty(double[] weights) {
    return decay / 2 * Vectors.dot(weights, weights);
  }
}
