package dev.argand.theory.probe;

import dev.argand.theory.probe.Rows.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The mean products of terms over the fitted rows. Each is computed once, when first needed. */
final class Gram {
  private final Rows.Part rows;
  private final Map<Term, Integer> indices = new HashMap<>();

  /** Row i has Σ conj(tᵢ) · tⱼ for each j up to i, as two numbers; NaN until it is known. */
  private final List<double[]> sums = new ArrayList<>();

  private final double independentRows;

  /** The {@code neighbours} are an input and those around it, whose likeness makes rows alike. */
  Gram(Rows.Part rows, List<Term> neighbours) {
    this.rows = rows;
    Column products = of(neighbours)[0];
    double alike = 1;
    for (int at = 1; at < neighbours.size() && products.power(0) > 0; at++) {
      alike += products.power(at) / products.power(0);
    }
    independentRows = rows.count / alike;
  }

  /** How many unrelated rows would tell as much. */
  int independentRows() {
    return (int) Math.ceil(independentRows);
  }

  /** The matrix whose row i has the mean of conj(tᵢ) · tⱼ in entry j. */
  Column[] of(List<Term> terms) {
    int size = terms.size();
    int[] index = new int[size];
    for (int at = 0; at < size; at++) {
      index[at] = indices.computeIfAbsent(terms.get(at), _ -> newRow());
    }
    complete(terms, index);
    Column[] matrix = new Column[size];
    for (int row = 0; row < size; row++) {
      matrix[row] = new Column(size);
      for (int at = 0; at < size; at++) {
        double[] known = sums.get(Math.max(index[row], index[at]));
        int place = 2 * Math.min(index[row], index[at]);
        matrix[row].re[at] = known[place] / rows.count;
        matrix[row].im[at] = (index[row] >= index[at] ? 1 : -1) * known[place + 1] / rows.count;
      }
    }
    return matrix;
  }

  private int newRow() {
    double[] row = new double[2 * sums.size() + 2];
    Arrays.fill(row, Double.NaN);
    sums.add(row);
    return sums.size() - 1;
  }

  private void complete(List<Term> terms, int[] index) {
    int size = terms.size();
    int[][] missing = new int[size][];
    @Nullable Column[] scratch = new Column[size];
    for (int row = 0; row < size; row++) {
      double[] known = sums.get(index[row]);
      int[] partners = new int[size];
      int count = 0;
      for (int at = 0; at < size; at++) {
        if (index[at] <= index[row] && Double.isNaN(known[2 * index[at]])) {
          known[2 * index[at]] = 0;
          known[2 * index[at] + 1] = 0;
          partners[count++] = at;
          scratch[at] = scratch[at] == null ? new Column(Rows.BLOCK) : scratch[at];
          scratch[row] = scratch[row] == null ? new Column(Rows.BLOCK) : scratch[row];
        }
      }
      missing[row] = Arrays.copyOf(partners, count);
    }
    Column[] values = new Column[size];
    for (Batch batch : rows.batches) {
      for (int at = 0; at < size; at++) {
        Column room = scratch[at];
        if (room != null) {
          values[at] = terms.get(at).on(batch, room);
        }
      }
      for (int row = 0; row < size; row++) {
        double[] known = sums.get(index[row]);
        for (int at : missing[row]) {
          values[row].addProduct(values[at], batch.centres.length, known, 2 * index[at]);
        }
      }
    }
  }
}
