package dev.argand.train;

import dev.argand.core.Tensor;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How often each class was taken for each. It holds only the pairs that occurred. */
public final class Confusion {
  private final List<String> classes;

  private final Map<Long, long[]> counts = new HashMap<>();

  /**
   * One entry of the matrix.
   *
   * @param truth the index of the true class
   * @param decided the index of the class that the network chose
   * @param count how often it did
   */
  public record Cell(int truth, int decided, long count) {}

  Confusion(List<String> classes) {
    this.classes = List.copyOf(classes);
  }

  /** Adds decided and true class indices, entry by entry; a negative truth is left out. */
  void add(Tensor decided, Tensor truth) {
    for (int at = 0; at < truth.size(); at++) {
      if (truth.re(at) >= 0) {
        long place = Math.round(truth.re(at)) * classes.size() + (long) decided.re(at);
        counts.computeIfAbsent(place, _ -> new long[1])[0]++;
      }
    }
  }

  /** The names of the rows and columns. */
  public List<String> classes() {
    return classes;
  }

  /** The entries that are not zero, row by row. */
  public List<Cell> cells() {
    int size = classes.size();
    return counts.entrySet().stream()
        .sorted(Map.Entry.comparingByKey())
        .map(cell ->
            new Cell(
                (int) (cell.getKey() / size), (int) (cell.getKey() % size), cell.getValue()[0]))
        .toList();
  }

  /** The full matrix: a row for each true class, and a column for each decided one. */
  public List<List<Long>> counts() {
    long[][] matrix = new long[classes.size()][classes.size()];
    cells().forEach(cell -> matrix[cell.truth][cell.decided] = cell.count);
    return Arrays.stream(matrix).map(row -> Arrays.stream(row).boxed().toList()).toList();
  }
}
