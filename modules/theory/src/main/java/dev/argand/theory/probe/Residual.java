package dev.argand.theory.probe;

import com.google.common.math.Quantiles;
import com.google.common.math.Stats;
import com.google.common.primitives.Doubles;
import dev.argand.core.Domain;
import dev.argand.core.numerics.Vectors;
import dev.argand.theory.probe.Rows.Batch;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** What a fit leaves of the target on the held-out rows, as a share of the target's power. */
final class Residual {
  private static final int CHUNKS = 40;

  /** A squared error counts up to this multiple of the largest on the fitted rows. */
  private static final double WILD = 4;

  /** A gain counts if it is this many times its standard error. */
  private static final double STANDARD_ERRORS = 4;

  /** The median of a squared Gaussian over its mean, for real and for complex values. */
  private static final double REAL_MEDIAN = 0.4549;

  private static final double COMPLEX_MEDIAN = Math.log(2);

  private final Rows rows;
  private final double[][] byTarget;
  private final double[] byRow;
  private final double targetPower;

  Residual(Rows rows, Fit fit, double targetPower) {
    this.rows = rows;
    this.targetPower = targetPower;
    this.byTarget = fit.squaredErrors(rows.heldOut);
    // At an input beyond all that were fitted, a polynomial runs wild where a network would not.
    double[][] fitted = fit.squaredErrors(rows.fitted);
    for (int target = 0; target < byTarget.length; target++) {
      double most = WILD * Doubles.max(fitted[target]);
      double[] squares = byTarget[target];
      Arrays.setAll(squares, row -> Math.min(squares[row], most));
    }
    this.byRow = new double[rows.heldOut.count];
    for (double[] squares : byTarget) {
      Vectors.add(byRow, 1 / targetPower, squares, 0);
    }
  }

  double error() {
    return Stats.meanOf(byRow);
  }

  /** Whether another fit is better beyond doubt. Runs of rows count as one, as they are alike. */
  boolean isSurelyAbove(Residual other) {
    int chunks = Math.min(CHUNKS, byRow.length / 4);
    double[] own = new double[chunks];
    double[] others = new double[chunks];
    for (int row = 0; row < byRow.length; row++) {
      own[row * chunks / byRow.length] += byRow[row] + Fit.EXACT;
      others[row * chunks / byRow.length] += other.byRow[row] + Fit.EXACT;
    }
    // In logarithms, one row at which a polynomial runs wild decides nothing.
    Stats stats =
        Stats.of(IntStream.range(0, chunks).mapToDouble(at -> Math.log(own[at] / others[at])));
    return stats.mean() > STANDARD_ERRORS * stats.sampleStandardDeviation() / Math.sqrt(chunks);
  }

  /**
   * The part that is noise, rather than something that a better fit would explain. Noise is as
   * strong where these taps are small as elsewhere, and has no heavy tail; the error of a fit to a
   * nonlinear function is neither. The more uneven the residual, the less of it counts.
   */
  double noise(List<Tap> telling) {
    double[] level = new double[byRow.length];
    for (Batch batch : rows.heldOut.batches) {
      for (Tap tap : telling) {
        Column values = tap.as(Form.VALUE).on(batch);
        for (int row = 0; row < batch.centres.length; row++) {
          level[batch.first + row] += values.power(row);
        }
      }
    }
    double quiet = Quantiles.quartiles().index(1).compute(level);
    double whereQuiet =
        IntStream.range(0, level.length)
            .filter(row -> level[row] <= quiet)
            .mapToDouble(row -> byRow[row])
            .average()
            .orElseThrow();
    double median = rows.targetDomain == Domain.REAL ? REAL_MEDIAN : COMPLEX_MEDIAN;
    double withoutTails = 0;
    for (double[] squares : byTarget) {
      withoutTails += Quantiles.median().compute(squares) / median / targetPower;
    }
    double even = Math.min(error(), Math.min(whereQuiet, withoutTails));
    return Math.max(0, even - (error() - even));
  }
}
