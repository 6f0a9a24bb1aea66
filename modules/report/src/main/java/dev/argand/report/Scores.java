package dev.argand.report;

import dev.argand.report.draw.Page;
import dev.argand.train.Evaluation;
import dev.argand.train.Evaluation.Confusion;
import dev.argand.train.Evaluation.Group;
import dev.argand.train.Linearization;
import dev.argand.train.Linearization.Quality;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** What a page shows of an evaluation, or of one side of a linearisation. */
record Scores(
    String description,
    Map<String, Double> figures,
    List<Confusion> confusions,
    List<Group<Scores>> groups) {

  static Scores of(Evaluation evaluation) {
    Map<String, Double> figures = new LinkedHashMap<>(evaluation.metrics());
    figures.put(Figure.LOSS, evaluation.loss());
    return new Scores(
        evaluation.description(),
        figures,
        evaluation.confusions(),
        each(evaluation.groups(), Scores::of));
  }

  static Scores of(Linearization effect, Function<Linearization, Quality> side) {
    Quality quality = side.apply(effect);
    Map<String, Double> figures = new LinkedHashMap<>(quality.channels());
    figures.put("evm_db", quality.evmDb());
    figures.put("power_db", quality.powerDb());
    figures.put("peak", quality.peak());
    return new Scores(
        effect.description(), figures, List.of(), each(effect.groups(), own -> of(own, side)));
  }

  private static <T> List<Group<Scores>> each(List<Group<T>> groups, Function<T, Scores> read) {
    return groups.stream()
        .map(own -> new Group<>(own.name(), own.number(), own.count(), read.apply(own.result())))
        .toList();
  }

  Scores withParameters(long count) {
    Map<String, Double> more = new LinkedHashMap<>(figures);
    more.put(Figure.PARAMETERS, (double) count);
    return new Scores(description, more, confusions, groups);
  }

  /** Not a number if it has no such figure. */
  double get(Figure figure) {
    return figures.getOrDefault(figure.name(), Double.NaN);
  }

  /** Each figure that any of them has. */
  static List<Figure> figuresOf(Stream<Scores> all) {
    return all.flatMap(own -> own.figures.keySet().stream()).distinct().map(Figure::new).toList();
  }

  /** A row for each name, and a column for each figure. */
  static void addTable(Page page, String heading, Map<String, Scores> byName) {
    List<Figure> columns = figuresOf(byName.values().stream());
    page.numbers(
        row(heading, columns.stream().map(Figure::label)),
        byName.entrySet().stream()
            .map(own ->
                row(own.getKey(), columns.stream().map(at -> at.text(own.getValue().get(at)))))
            .toList());
  }

  static List<String> row(String name, Stream<String> cells) {
    return Stream.concat(Stream.of(name), cells).toList();
  }
}
