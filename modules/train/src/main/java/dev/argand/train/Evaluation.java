package dev.argand.train;

import dev.argand.core.ArgandException;
import dev.argand.core.Tensor;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A network's score on a data set, in the user's units.
 *
 * @param description how the data were read, in one line
 * @param loss the model's loss, with no weight decay
 * @param parameters the learned real numbers
 * @param metrics each figure that has a meaning for these data, under its metric's name with {@code
 *     _} for {@code -}: {@code nmse_db}, {@code relative_l2} and {@code evm_db}, or {@code
 *     accuracy}; those of {@code metrics}; and with a bandwidth {@code acpr_db} and {@code
 *     target_acpr_db}. With several outputs a figure has its output first, as in {@code
 *     wave.nmse_db}, and each term of the loss has {@code NAME.loss}
 * @param confusion the confusion matrix, if the targets are classes; of several such outputs, the
 *     first one's
 */
public record Evaluation(
    String description,
    double loss,
    long parameters,
    Map<String, Double> metrics,
    Optional<Confusion> confusion) {
  /** Past this, the full matrix would dwarf all other figures. */
  private static final int MOST_CLASSES_LISTED = 200;

  /** One figure, by its metric's name; refused if there is none. */
  public double metric(String name) {
    Double figure = metrics.get(name.replace('-', '_'));
    if (figure == null) {
      throw new ArgandException("this evaluation has no " + name + "; it has " + metrics.keySet());
    }
    return figure;
  }

  /** The share of right classes; refused for a regression. */
  public double accuracy() {
    return metric("accuracy");
  }

  /** The NMSE in dB, or with segments the mean of theirs; refused for a classifier. */
  public double nmseDb() {
    return metric("nmse_db");
  }

  /** Every figure by name, with the confusion matrix if it has at most 200 classes. */
  public Map<String, Object> figures() {
    Map<String, Object> figures = new LinkedHashMap<>();
    figures.put("loss", loss);
    figures.put("parameters", parameters);
    figures.putAll(metrics);
    confusion
        .filter(matrix -> matrix.classes().size() <= MOST_CLASSES_LISTED)
        .ifPresent(matrix -> {
          figures.put("classes", matrix.classes());
          figures.put("confusion", matrix.counts());
        });
    return figures;
  }

  /** How often each class was taken for each. It holds only the pairs that occurred. */
  public static final class Confusion {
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
}
