package dev.argand.theory.probe;

import com.google.common.collect.Iterables;
import com.google.common.math.Stats;
import dev.argand.theory.probe.Rows.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Measures how much of a residual depends on the position in a sample, as an offset or as a gain.
 *
 * <p>Where it does, its products with a term agree between different samples at the same position.
 * Their mean agreement is an unbiased estimate of that part's power, whatever its pattern.
 */
final class Positions {
  private static final double STANDARD_ERRORS = 5;
  private static final int GAINS_TRIED = 6;

  /** The share of an input that may be tied to positions before a model could find them by it. */
  private static final double TELLTALE = 0.02;

  private final Rows rows;
  private final int[] places;
  private final int[] visits;

  Positions(Rows rows) {
    this.rows = rows;
    Map<Integer, Integer> numbers = new HashMap<>();
    places =
        Arrays.stream(rows.heldOut.places)
            .map(place -> numbers.computeIfAbsent(place, _ -> numbers.size()))
            .toArray();
    visits = new int[numbers.size()];
    for (int place : places) {
      visits[place]++;
    }
  }

  /** The power of what a fit leaves that is tied to positions; 0 if none is sure. */
  double power(Fit fit, Taps taps) {
    for (Tap input : taps.inputs.subList(0, rows.inputs)) {
      for (Form form : List.of(Form.VALUE, Form.MODULUS)) {
        Column values = centred(Term.of(input.as(form)));
        if (agreement(values) > TELLTALE * meanPower(values)) {
          return 0;
        }
      }
    }
    Column[] residuals = collect(fit::residuals, rows.outputs);
    double offset = Arrays.stream(residuals).mapToDouble(this::agreement).sum();
    Set<Term> tried = new LinkedHashSet<>(List.of(taps.inputs.getFirst().term()));
    tried.addAll(fit.terms());
    tried.addAll(taps.nearest(rows.geometry.area(), GAINS_TRIED));
    tried.remove(Term.CONSTANT);
    return offset + gains(residuals, Iterables.limit(tried, GAINS_TRIED));
  }

  /** Each term counts with the part that is orthogonal to those before it. */
  private double gains(Column[] residuals, Iterable<Term> terms) {
    int count = places.length;
    List<Column> earlier = new ArrayList<>();
    Column product = new Column(count);
    double power = 0;
    for (Term term : terms) {
      Column unit = centred(term);
      for (Column other : earlier) {
        double[] shared = new double[2];
        other.addProduct(unit, count, shared, 0);
        unit.add(-shared[0] / count, -shared[1] / count, other, count);
      }
      if (meanPower(unit) > Fit.EXACT) {
        unit.divide(Math.sqrt(meanPower(unit)));
        earlier.add(unit);
        for (Column residual : residuals) {
          Arrays.setAll(product.re, row -> unit.re[row]);
          Arrays.setAll(product.im, row -> -unit.im[row]);
          product.setProduct(product, residual, count);
          power += agreement(product);
        }
      }
    }
    return power;
  }

  /**
   * The mean product of two values of different samples at one position, if it is surely above 0.
   */
  private double agreement(Column values) {
    Column sums = new Column(visits.length);
    double[] squares = new double[visits.length];
    double variance = 0;
    for (int row = 0; row < places.length; row++) {
      sums.re[places[row]] += values.re[row];
      sums.im[places[row]] += values.im[row];
      variance += 4 * squares[places[row]] * values.power(row);
      squares[places[row]] += values.power(row);
    }
    double agreement = 0;
    double pairs = 0;
    for (int place = 0; place < visits.length; place++) {
      agreement += sums.power(place) - squares[place];
      pairs += visits[place] * (visits[place] - 1.0);
    }
    double deviation = Math.sqrt(variance * likeness(values));
    return agreement > STANDARD_ERRORS * deviation ? agreement / pairs : 0;
  }

  /** How many positions count as one, judged by the correlation of neighbouring rows. */
  private double likeness(Column values) {
    double shared = 0;
    for (int row = 1; row < places.length; row++) {
      shared += values.re[row] * values.re[row - 1] + values.im[row] * values.im[row - 1];
    }
    double square = Math.pow(shared / places.length / meanPower(values), 2);
    return Math.min(visits.length, Math.pow((1 + square) / (1 - square), rows.rank()));
  }

  private double meanPower(Column values) {
    double[] sum = new double[2];
    values.addProduct(values, places.length, sum, 0);
    return sum[0] / places.length;
  }

  private Column centred(Term term) {
    Column scratch = new Column(Rows.BLOCK);
    Column values = collect(batch -> new Column[] {term.on(batch, scratch)}, 1)[0];
    for (double[] plane : List.of(values.re, values.im)) {
      double mean = Stats.meanOf(plane);
      Arrays.setAll(plane, row -> plane[row] - mean);
    }
    return values;
  }

  /** Some columns over the held-out rows, where no chance pattern has been fitted away. */
  private Column[] collect(Function<Batch, Column[]> source, int count) {
    Column[] whole = new Column[count];
    Arrays.setAll(whole, _ -> new Column(places.length));
    int filled = 0;
    for (Batch batch : rows.heldOut.batches) {
      Column[] columns = source.apply(batch);
      for (int at = 0; at < count; at++) {
        System.arraycopy(columns[at].re, 0, whole[at].re, filled, batch.centres.length);
        System.arraycopy(columns[at].im, 0, whole[at].im, filled, batch.centres.length);
      }
      filled += batch.centres.length;
    }
    return whole;
  }
}
