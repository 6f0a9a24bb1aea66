package dev.argand.theory.probe;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.argand.core.Complex;
import dev.argand.theory.probe.Rows.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;

/**
 * A least-squares fit of some targets by a few of the terms on offer.
 *
 * <p>It is a Cholesky factorisation whose next pivot is the term that removes the most error, cut
 * off where further terms gain no more than chance would. A term that the earlier ones already span
 * is passed over, so band-limited inputs need no ridge.
 */
final class Fit {
  /** The share of a term's power below which the rest is rounding. */
  private static final double DEPENDENT = 1e-12;

  private static final double RIDGE = 1e-8;

  /** An error below which nothing more is worth fitting. */
  static final double EXACT = 1e-9;

  /** How many times the gain of a useless term a term must bring. */
  private static final double CHANCE = 8;

  private final List<Term> offered;
  private final List<Term> targets;
  private final Column[] matrix;
  private final List<Column> upper = new ArrayList<>();
  private final List<Integer> pivots = new ArrayList<>();
  private final List<Double> errors = new ArrayList<>();
  private final List<Term> terms = new ArrayList<>();
  private final List<Complex[]> weights = new ArrayList<>();

  /** What the chosen terms leave of each term's power. */
  private final double[] remaining;

  /** For each target, the products of what they leave of it with each term. */
  private final Column[] leftover;

  private Fit(Gram gram, Collection<Term> offered, List<Term> targets) {
    this.offered = List.copyOf(new LinkedHashSet<>(offered));
    this.targets = targets;
    int size = this.offered.size();
    matrix = gram.of(ImmutableList.copyOf(Iterables.concat(this.offered, targets)));
    leftover = Arrays.copyOfRange(matrix, size, matrix.length);
    remaining = new double[size];
    Arrays.setAll(remaining, at -> matrix[at].re[at]);
    double power = 0;
    for (int at = size; at < matrix.length; at++) {
      power += matrix[at].re[at];
    }
    errors.add(power);
  }

  /** The fit by those terms that earn their place. */
  static Fit of(Gram gram, Collection<Term> offered, List<Term> targets) {
    Fit fit = new Fit(gram, offered, targets);
    int best = 0;
    // A few steps past the best so far, since some terms help only together.
    while (fit.pivots.size() < Math.min(gram.independentRows() / 4, best + 12) && fit.takeBest()) {
      if (fit.cost(fit.pivots.size(), gram.independentRows())
          < fit.cost(best, gram.independentRows())) {
        best = fit.pivots.size();
      }
    }
    fit.solve(best);
    return fit;
  }

  /** For each of some distinct terms, the error that it removes after those before it. */
  static double[] gains(Gram gram, List<Term> ordered, List<Term> targets) {
    Fit fit = new Fit(gram, ordered, targets);
    double[] gains = new double[ordered.size()];
    for (int at = 0; at < gains.length; at++) {
      // Without pivoting, only a ridge keeps nearly dependent terms from spoiling the later ones.
      double ridge = RIDGE * fit.matrix[at].re[at];
      fit.matrix[at].re[at] += ridge;
      fit.remaining[at] += ridge;
      gains[at] = fit.gain(at);
      if (gains[at] > 0) {
        fit.take(at);
      }
    }
    return gains;
  }

  private double cost(int count, int rows) {
    return Math.log(Math.max(errors.get(count), 0) + EXACT) + CHANCE * count / rows;
  }

  private double gain(int term) {
    if (!(remaining[term] > DEPENDENT * matrix[term].re[term])) {
      return 0;
    }
    double shared = 0;
    for (Column target : leftover) {
      shared += target.power(term);
    }
    return shared / remaining[term];
  }

  private boolean takeBest() {
    int best = -1;
    double most = 0;
    for (int at = 0; at < remaining.length; at++) {
      double gain = gain(at);
      if (gain > most) {
        best = at;
        most = gain;
      }
    }
    if (best >= 0) {
      take(best);
    }
    return best >= 0;
  }

  private void take(int pivot) {
    errors.add(errors.getLast() - gain(pivot));
    int size = remaining.length;
    Column row = new Column(matrix.length);
    row.add(1, 0, matrix[pivot], matrix.length);
    for (Column earlier : upper) {
      row.add(-earlier.re[pivot], earlier.im[pivot], earlier, matrix.length);
    }
    row.divide(Math.sqrt(remaining[pivot]));
    for (int at = 0; at < size; at++) {
      remaining[at] -= row.power(at);
    }
    remaining[pivot] = 0;
    for (int target = 0; target < leftover.length; target++) {
      leftover[target].add(-row.re[size + target], row.im[size + target], row, size);
    }
    upper.add(row);
    pivots.add(pivot);
  }

  private void solve(int count) {
    errors.subList(count + 1, errors.size()).clear();
    pivots.subList(0, count).forEach(pivot -> terms.add(offered.get(pivot)));
    for (int target = 0; target < targets.size(); target++) {
      Complex[] solved = new Complex[count];
      for (int step = count - 1; step >= 0; step--) {
        Column row = upper.get(step);
        Complex rest = entry(row, offered.size() + target);
        for (int later = step + 1; later < count; later++) {
          rest = rest.minus(entry(row, pivots.get(later)).times(solved[later]));
        }
        solved[step] = rest.times(1 / row.re[pivots.get(step)]);
      }
      weights.add(solved);
    }
    // A fit is kept for long, and its matrices are large.
    upper.clear();
    Arrays.fill(matrix, new Column(0));
  }

  private static Complex entry(Column column, int at) {
    return new Complex(column.re[at], column.im[at]);
  }

  /** The chosen terms, in the order in which they were chosen. */
  List<Term> terms() {
    return terms;
  }

  Complex weight(int term, int target) {
    return weights.get(target)[term];
  }

  /** The mean squared error on the fitted rows, summed over the targets. */
  double error() {
    return Math.max(errors.getLast(), 0);
  }

  /** The error that is removed by nonlinear terms which each remove less than so much. */
  double gainOfTermsBelow(double most) {
    double sum = 0;
    for (int at = 0; at < terms.size(); at++) {
      double gain = errors.get(at) - errors.get(at + 1);
      sum += gain < most && !terms.get(at).isLinear() ? gain : 0;
    }
    return sum;
  }

  /** The power of the fit's values. */
  double explained() {
    return errors.getFirst() - errors.getLast();
  }

  /** For each target, what the fit leaves of it. */
  Column[] residuals(Batch batch) {
    int count = batch.centres.length;
    Column scratch = new Column(Rows.BLOCK);
    Column[] residuals = new Column[targets.size()];
    for (int target = 0; target < residuals.length; target++) {
      residuals[target] = new Column(count);
      residuals[target].add(1, 0, targets.get(target).on(batch, scratch), count);
    }
    for (int at = 0; at < terms.size(); at++) {
      Column values = terms.get(at).on(batch, scratch);
      for (int target = 0; target < residuals.length; target++) {
        residuals[target].add(-weight(at, target).re(), -weight(at, target).im(), values, count);
      }
    }
    return residuals;
  }

  /** By target and row, the squared error. */
  double[][] squaredErrors(Rows.Part rows) {
    double[][] squares = new double[targets.size()][rows.count];
    for (Batch batch : rows.batches) {
      Column[] residuals = residuals(batch);
      for (int target = 0; target < residuals.length; target++) {
        for (int row = 0; row < batch.centres.length; row++) {
          squares[target][batch.first + row] = residuals[target].power(row);
        }
      }
    }
    return squares;
  }
}
