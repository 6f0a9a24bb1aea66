package dev.argand.signal;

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
  // The sample that is being added, which a recording's pieces do one after another.
  private double error;
  private double energy;
  private long size;

  /** Nothing gathered yet. */
  public Errors() {}

  /** Adds predictions and targets of the same shape, [samples, …]. */
  public void add(Tensor prediction, Tensor target) {
    add(prediction, target, false);
  }

  /** As {@link #add(Tensor, Tensor)}; if it {@code continues}, the next call extends the sample. */
  public void add(Tensor prediction, Tensor target, boolean continues) {
    checkArgument(
        prediction.shape().equals(target.shape()), "%s, %s", prediction.shape(), target.shape());
    int each = target.shape().from(1).size();
    for (int first = 0; first < target.size(); first += each) {
      double sumError = 0;
      double sumEnergy = 0;
      for (int at = first; at < first + each; at++) {
        double re = target.re(at);
        double im = target.im(at);
        double errorRe = prediction.re(at) - re;
        double errorIm = prediction.im(at) - im;
        sumError += errorRe * errorRe + errorIm * errorIm;
        sumEnergy += re * re + im * im;
        overlapRe += errorRe * re + errorIm * im;
        overlapIm += errorIm * re - errorRe * im;
      }
      errorEnergy += sumError;
      targetEnergy += sumEnergy;
      error += sumError;
      energy += sumEnergy;
      size += each;
      if (!continues) {
        endSample();
      }
    }
  }

  private void endSample() {
    if (energy > 0) {
      ratios += (double) size * Math.sqrt(error / energy);
      decibels += (double) size * db(error / energy);
      entries += size;
    }
    error = 0;
    energy = 0;
    size = 0;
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
