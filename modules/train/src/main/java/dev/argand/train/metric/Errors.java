package dev.argand.train.metric;

import static com.google.common.base.Preconditions.checkArgument;

import dev.argand.core.Tensor;

/**
 * Regression errors in double precision, gathered batch by batch. A mean over samples weights each
 * by its size, and leaves out those whose target is all zeros.
 */
public final class Errors {
  /** An exact fit reads as −400 dB rather than as an infinity, which JSON cannot hold. */
  private static final double LEAST_RATIO = 1e-40;

  private double errorEnergy;
  private double targetEnergy;
  // The sum of error times conj(target).
  private double overlapRe;
  private double overlapIm;
  private double ratios;
  private double decibels;
  private long entries;

  /** Nothing gathered yet. */
  public Errors() {}

  /** Adds predictions and targets of the same shape, [samples, …]. */
  public void add(Tensor prediction, Tensor target) {
    checkArgument(
        prediction.shape().equals(target.shape()), "%s, %s", prediction.shape(), target.shape());
    int each = target.shape().from(1).size();
    for (int first = 0; first < target.size(); first += each) {
      double error = 0;
      double energy = 0;
      for (int at = first; at < first + each; at++) {
        double re = target.re(at);
        double im = target.im(at);
        double errorRe = prediction.re(at) - re;
        double errorIm = prediction.im(at) - im;
        error += errorRe * errorRe + errorIm * errorIm;
        energy += re * re + im * im;
        overlapRe += errorRe * re + errorIm * im;
        overlapIm += errorIm * re - errorRe * im;
      }
      errorEnergy += error;
      targetEnergy += energy;
      if (energy > 0) {
        ratios += each * Math.sqrt(error / energy);
        decibels += each * db(error / energy);
        entries += each;
      }
    }
  }

  /** Σ|error|² / Σ|target|² over everything, in dB. */
  public double nmseDb() {
    return db(errorEnergy / targetEnergy);
  }

  /** The mean over the samples of each one's NMSE in dB. */
  public double meanNmseDb() {
    return decibels / entries;
  }

  /** The mean over the samples of ‖error‖ / ‖target‖. */
  public double relativeL2() {
    return ratios / entries;
  }

  /** The NMSE in dB once the prediction is divided by its least-squares complex gain. */
  public double evmDb() {
    double re = overlapRe / targetEnergy;
    double im = overlapIm / targetEnergy;
    return db((errorEnergy / targetEnergy - re * re - im * im) / ((1 + re) * (1 + re) + im * im));
  }

  private static double db(double ratio) {
    return 10 * Math.log10(Math.max(LEAST_RATIO, ratio));
  }
}
