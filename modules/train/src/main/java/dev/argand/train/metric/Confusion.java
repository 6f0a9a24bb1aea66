package dev.argand.train.metric;

import dev.argand.core.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** How often each class was taken for each, gathered batch by batch. */
public final class Confusion {
  private final List<String> classes;
  private final long[][] counts;

  /** Nothing gathered yet. */
  public Confusion(List<String> classes) {
    this.classes = List.copyOf(classes);
    this.counts = new long[classes.size()][classes.size()];
  }

  /** Adds decided and true class indices, entry by entry; a negative truth is left out. */
  public void add(Tensor decided, Tensor truth) {
    for (int at = 0; at < truth.size(); at++) {
      if (truth.re(at) >= 0) {
        counts[(int) Math.round(truth.re(at))][(int) decided.re(at)]++;
      }
    }
  }

  /** The names of the rows and columns. */
  public List<String> classes() {
    return classes;
  }

  /** A row for each true class, a column for each decided one. */
  public List<List<Long>> counts() {
    return Arrays.stream(counts).map(row -> Arrays.stream(row).boxed().toList()).toList();
  }

  /** The fraction decided rightly. */
  public double accuracy() {
    double right = (double) IntStream.range(0, counts.length).mapToLong(at -> counts[at][at]).sum();
    return right / Arrays.stream(counts).flatMapToLong(Arrays::stream).sum();
  }
}
