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
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.function.BiConsumer;

/** Scores a network against its targets or, with a chain, as a predistorter. */
record Scorer(
    Predictor predictor,
    Optional<Predistortion> chain,
    OptionalInt segment,
    OptionalDouble bandwidth) {

  /** One data set's figures, and how they are shown in a report under a heading. */
  record Score(
      String description, Map<String, Object> figures, BiConsumer<Report, String> section) {
    void addTo(Report report, String heading) {
      section.accept(report, heading);
    }
  }

  Score score(Dataset data) {
    return chain.map(amplifier -> linearize(amplifier, data)).orElseGet(() -> evaluate(data));
  }

  private Score evaluate(Dataset data) {
    Evaluator evaluator = Evaluator.of(predictor);
    if (segment.isPresent()) {
      evaluator = evaluator.inSegmentsOf(segment.getAsInt());
    }
    if (bandwidth.isPresent()) {
      evaluator = evaluator.withBandwidth(bandwidth.getAsDouble());
    }
    Evaluation evaluation = evaluator.evaluate(data);
    return new Score(
        evaluation.description(),
        evaluation.figures(),
        (report, heading) -> report.scores(heading, evaluation, data));
  }

  private Score linearize(Predistortion amplifier, Dataset data) {
    Linearization effect = Linearization.of(predictor, amplifier, data, bandwidth, segment);
    Map<String, Object> figures = new LinkedHashMap<>(effect.figures());
    figures.put("gain", amplifier.gain());
    figures.put("parameters", predictor.network().parameterCount());
    return new Score(
        effect.description(),
        figures,
        (report, heading) -> report.linearization(heading, effect, amplifier, data));
  }
}
