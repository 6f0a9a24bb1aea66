package dev.argand.train;

import dev.argand.core.ArgandException;
import dev.argand.core.Tensor;
import dev.argand.train.scoring.Protocol;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * A network's score on a data set, in the user's units.
 *
 * @param description how the data were read, in one line
 * @param loss the model's loss, with no weight decay; not a number in a group where it has no value
 * @param parameters the learned real numbers
 * @param metrics each figure that has a meaning for these data, under its metric's name with {@code
 *     _} for {@code -}, such as {@code nmse_db} or {@code accuracy}. With several outputs a figure
 *     has its output first, as in {@code wave.nmse_db}, and each term of the loss has {@code
 *     NAME.loss}
 * @param confusions the confusion matrix of each output whose targets are classes
 * @param groups the score of each group, if the evaluator was {@linkplain Evaluator#by given any}
 */
public record Evaluation(
    String description,
    double loss,
    long parameters,
    Map<String, Double> metrics,
    List<Confusion> confusions,
    List<Group<Evaluation>> groups) {
  /** Past this, the full matrix would dwarf all other figures. */
  private static final int MOST_CLASSES_LISTED = 200;

  /**
   * The examples that share a value, such as an SNR. Groups come in the order of their numbers, and
   * then of their names.
   *
   * @param <T> the kind of score
   * @param name the value as text
   * @param number the value, if it is a number
   * @param count how many examples have it
   * @param result their score
   */
  public record Group<T>(String name, OptionalDouble number, long count, T result) {
    static <T> Group<T> of(Protocol.Part<?> part, T result) {
      return new Group<>(part.key().name(), part.key().number(), part.count(), result);
    }

    /** Adds {@code groups}, if there are any: each one's count and figures under its name. */
    static <T> void addTo(
        Map<String, Object> figures,
        List<Group<T>> groups,
        Function<T, Map<String, Object>> figuresOf) {
      Map<String, Object> byName = new LinkedHashMap<>();
      for (Group<T> group : groups) {
        Map<String, Object> own = new LinkedHashMap<>(Map.of("count", group.count));
        own.putAll(figuresOf.apply(group.result));
        byName.put(group.name, own);
      }
      if (!byName.isEmpty()) {
        figures.put("groups", byName);
      }
    }
  }

  /** The confusion matrix, if the targets are classes; of several such outputs, the first one's. */
  public Optional<Confusion> confusion() {
    return confusions.stream().findFirst();
  }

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

  /** Every figure by name, with those by class if there are at most 200 classes. */
  public Map<String, Object> figures() {
    Map<String, Object> figures = new LinkedHashMap<>();
    if (!Double.isNaN(loss)) {
      figures.put("loss", loss);
    }
    figures.put("parameters", parameters);
    figures.putAll(metrics);
    confusions.stream()
        .filter(matrix -> matrix.classes().size() <= MOST_CLASSES_LISTED)
        .forEach(matrix -> {
          figures.put(matrix.figureName("classes"), matrix.classes());
          figures.put(matrix.figureName("confusion"), matrix.counts());
          Map<String, Object> byClass = new LinkedHashMap<>();
          matrix.byClass().forEach(score -> byClass.put(score.name(), score.figures()));
          figures.put(matrix.figureName("by_class"), byClass);
        });
    Group.addTo(figures, groups, Evaluation::figures);
    return figures;
  }

  /** How often each class was taken for each. It holds only the pairs that occurred. */
  public static final class Confusion {
    private final Optional<String> output;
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

    /**
     * How well one class is told from the rest.
     *
     * @param name the class
     * @param precision the share of the decisions for it that were right; empty if there were none
     * @param recall the share of its examples that were found; empty if there were none
     * @param f1 their harmonic mean, or 0 if none was right; empty if both are
     * @param support the number of its examples
     */
    public record ClassScore(
        String name,
        OptionalDouble precision,
        OptionalDouble recall,
        OptionalDouble f1,
        long support) {
      private Map<String, Object> figures() {
        Map<String, Object> figures = new LinkedHashMap<>();
        precision.ifPresent(share -> figures.put("precision", share));
        recall.ifPresent(share -> figures.put("recall", share));
        f1.ifPresent(mean -> figures.put("f1", mean));
        figures.put("support", support);
        return figures;
      }
    }

    Confusion(Optional<String> output, List<String> classes) {
      this.output = output;
      this.classes = List.copyOf(classes);
    }

    /** Adds decided and true class indices, for the entries that count and have a truth. */
    void add(Tensor decided, Tensor truth, IntPredicate isCounted) {
      for (int at = 0; at < truth.size(); at++) {
        if (truth.re(at) >= 0 && isCounted.test(at)) {
          long place = Math.round(truth.re(at)) * classes.size() + (long) decided.re(at);
          counts.computeIfAbsent(place, _ -> new long[1])[0]++;
        }
      }
    }

    /** The output that it is about, if the model has several. */
    public Optional<String> output() {
      return output;
    }

    String figureName(String figure) {
      return output.map(name -> name + "." + figure).orElse(figure);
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

    /** The figures of each class, in the order of {@link #classes}. */
    public List<ClassScore> byClass() {
      long[] right = new long[classes.size()];
      long[] present = new long[classes.size()];
      long[] chosen = new long[classes.size()];
      for (Cell cell : cells()) {
        right[cell.truth] += cell.truth == cell.decided ? cell.count : 0;
        present[cell.truth] += cell.count;
        chosen[cell.decided] += cell.count;
      }
      return IntStream.range(0, classes.size())
          .mapToObj(at ->
              new ClassScore(
                  classes.get(at),
                  share(right[at], chosen[at]),
                  share(right[at], present[at]),
                  share(2 * right[at], chosen[at] + present[at]),
                  present[at]))
          .toList();
    }

    private static OptionalDouble share(long part, long whole) {
      return whole == 0
          ? OptionalDouble.empty()
          : OptionalDouble.of((double) part / (double) whole);
    }

    /** The mean F1 of the classes that occur among the labels or the decisions. */
    public OptionalDouble macroF1() {
      return byClass().stream().flatMapToDouble(score -> score.f1.stream()).average();
    }

    /** The full matrix: a row for each true class, and a column for each decided one. */
    public List<List<Long>> counts() {
      long[][] matrix = new long[classes.size()][classes.size()];
      cells().forEach(cell -> matrix[cell.truth][cell.decided] = cell.count);
      return Arrays.stream(matrix).map(row -> Arrays.stream(row).boxed().toList()).toList();
    }
  }
}
