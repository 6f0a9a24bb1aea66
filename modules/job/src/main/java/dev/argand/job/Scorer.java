package dev.argand.job;

import dev.argand.nn.Predictor;
import dev.argand.report.Report;
import dev.argand.train.Evaluation;
import dev.argand.train.Evaluator;
import dev.argand.train.Linearization;
import dev.argand.train.Predistortion;
import dev.argand.train.data.Dataset;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Scores a network against its targets or, with a chain, as a predistorter. */
record Scorer(Predictor predictor, Evaluator evaluator, Optional<Predistortion> chain) {

  /**
   * One data set's figures, and how they are shown: in a report under a heading, and in a
   * comparison under a name.
   */
  record Score(
      String description,
      Map<String, Object> figures,
      BiConsumer<Report, String> section,
      BiConsumer<Report.Comparison, String> entry) {
    void addTo(Report report, String heading) {
      section.accept(report, heading);
    }
  }

  Score score(Dataset data) {
    return chain.map(amplifier -> linearize(amplifier, data)).orElseGet(() -> evaluate(data));
  }

  private Score evaluate(Dataset data) {
    Evaluation evaluation = evaluator.evaluate(data);
    return new Score(
        evaluation.description(),
        evaluation.figures(),
        (report, heading) -> report.scores(heading, evaluation, data),
        (page, name) -> page.add(name, predictor.network(), evaluation));
  }

  private Score linearize(Predistortion amplifier, Dataset data) {
    Linearization effect = evaluator.linearize(amplifier, data);
    Map<String, Object> figures = new LinkedHashMap<>(effect.figures());
    figures.put("gain", amplifier.gain());
    figures.put("parameters", predictor.network().parameterCount());
    return new Score(
        effect.description(),
        figures,
        (report, heading) -> report.linearization(heading, effect, amplifier, data),
        (page, name) -> page.add(name, predictor, effect, amplifier, data));
  }
}
