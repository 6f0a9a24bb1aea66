package dev.argand.report;

import dev.argand.report.draw.Page;
import dev.argand.train.Evaluation.Confusion;
import dev.argand.train.Evaluation.Confusion.ClassScore;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;

/** The tables of a classifier. */
final class Classes {
  private static final int MOST_IN_MATRIX = 200;

  /** Among more classes than this, the eye no longer finds the mistakes in the matrix. */
  private static final int MOST_AT_A_GLANCE = 30;

  private static final int MOST_LISTED = 10;
  private static final List<String> HEADER =
      List.of("True class", "Precision", "Recall", "F1", "Examples");

  private Classes() {}

  static void addTo(Page page, Confusion matrix) {
    List<ClassScore> scores = matrix.byClass();
    if (scores.size() > MOST_AT_A_GLANCE) {
      addWorst(page, matrix);
    }
    if (scores.size() <= MOST_IN_MATRIX) {
      page.subheading("Confusion matrix" + ofOutput(matrix));
      page.paragraph(
          "Each row counts the examples of one true class, by the class that was predicted.");
      page.matrix(HEADER, scores.stream().map(Classes::row).toList(), matrix.counts());
    }
  }

  private static void addWorst(Page page, Confusion matrix) {
    List<String> names = matrix.classes();
    List<List<String>> mistakes =
        matrix.cells().stream()
            .filter(cell -> cell.truth() != cell.decided())
            .sorted(Comparator.comparingLong(Confusion.Cell::count).reversed())
            .limit(MOST_LISTED)
            .map(cell ->
                List.of(names.get(cell.truth()), names.get(cell.decided()), "" + cell.count()))
            .toList();
    if (mistakes.isEmpty()) {
      return;
    }
    page.subheading("The commonest mistakes among " + names.size() + " classes" + ofOutput(matrix));
    page.table(List.of("True class", "Predicted class", "Count"), mistakes);
    page.subheading("The classes" + ofOutput(matrix) + " with the lowest F1");
    page.numbers(
        HEADER,
        matrix.byClass().stream()
            .filter(score -> score.support() > 0)
            .sorted(Comparator.comparingDouble(score -> score.f1().orElseThrow()))
            .limit(MOST_LISTED)
            .map(Classes::row)
            .toList());
  }

  private static String ofOutput(Confusion matrix) {
    return matrix.output().map(name -> " of " + name).orElse("");
  }

  private static List<String> row(ClassScore score) {
    return List.of(
        score.name(),
        text(score.precision()),
        text(score.recall()),
        text(score.f1()),
        "" + score.support());
  }

  private static String text(OptionalDouble share) {
    return share.isPresent() ? Figure.percent(share.getAsDouble()) : Figure.NONE;
  }

  /** The F1 of each class, with a column for each model; nothing unless they are classifiers. */
  static void addComparison(Page page, Map<String, Scores> models) {
    Map<String, Map<String, String>> byClass = new LinkedHashMap<>();
    models.forEach((model, own) -> {
      for (Confusion matrix : own.confusions()) {
        for (ClassScore score : matrix.byClass()) {
          byClass
              .computeIfAbsent(score.name() + ofOutput(matrix), _ -> new LinkedHashMap<>())
              .put(model, text(score.f1()));
        }
      }
    });
    if (!byClass.isEmpty() && byClass.size() <= MOST_IN_MATRIX) {
      page.subheading("F1 by class");
      page.numbers(
          Scores.row("Class", models.keySet().stream()),
          byClass.entrySet().stream()
              .map(own ->
                  Scores.row(
                      own.getKey(),
                      models.keySet().stream()
                          .map(model -> own.getValue().getOrDefault(model, Figure.NONE))))
              .toList());
    }
  }
}
