package dev.argand.train;

import dev.argand.core.Tensor;
import dev.argand.nn.Network;
import dev.argand.nn.internal.Bundle;
import dev.argand.nn.internal.LossTerm;
import dev.argand.train.Evaluation.Confusion;
import dev.argand.train.graph.Problem;
import dev.argand.train.loader.Playback.Played;
import dev.argand.train.loop.Scores;
import dev.argand.train.scoring.Channels;
import dev.argand.train.scoring.Protocol.Subject;
import dev.argand.train.scoring.UsualMetrics;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;

/** Adds up the predictions of a data set, or of one of its groups, into an {@link Evaluation}. */
final class EvaluationTally implements Consumer<Played> {
  /**
   * What all tallies of one evaluation share.
   *
   * @param labelled the output that has a confusion matrix, with these classes
   */
  record Plan(
      Problem problem,
      Network scored,
      List<String> metrics,
      OptionalInt segment,
      Optional<String> labelled,
      List<String> classes) {
    static Plan of(
        Problem problem, Subject data, OptionalInt segment, Map<String, List<String>> classes) {
      Optional<String> labelled = firstLabelled(problem);
      return new Plan(
          problem,
          data.network(),
          UsualMetrics.of(problem, segment.isPresent() || !data.corpus().isRecorded()),
          segment,
          labelled,
          labelled.map(classes::get).orElse(List.of()));
    }

    /** The first output whose targets are labels that all count. */
    private static Optional<String> firstLabelled(Problem problem) {
      return problem.network().lossTerms().stream()
          .filter(term ->
              term.loss().isPresent()
                  && term.mask().isEmpty()
                  && !problem.regressions().contains(term.value()))
          .map(LossTerm::value)
          .findFirst();
    }
  }

  private final Plan plan;
  private final Scores scores;
  private final Confusion confusion;
  private final Channels.Meter channels;

  EvaluationTally(Plan plan, Channels.Meter channels) {
    this.plan = plan;
    this.scores = new Scores(plan.problem, plan.metrics, plan.segment);
    this.confusion = new Confusion(plan.classes);
    this.channels = channels;
  }

  @Override
  public void accept(Played played) {
    scores.add(played);
    channels.add(played);
    plan.labelled.ifPresent(name -> {
      Bundle outputs = plan.scored.outputBundle();
      Tensor logits = Objects.requireNonNull(outputs.unpackBatch(played.prediction()).get(name));
      Tensor decided = plan.scored.logits(name).decide(logits);
      Tensor labels = Objects.requireNonNull(outputs.unpackBatch(played.target()).get(name));
      confusion.add(decided, labels.slice(1, 0, decided.shape().get(1)));
    });
  }

  /** For all the data, where a loss or a spectrum that has no value is a fault. */
  Evaluation ofAll(String description, List<Evaluation.Group<Evaluation>> groups) {
    return evaluation(description, scores.loss(), channels.figures(), groups);
  }

  /** For a group, which does without them. */
  Evaluation ofGroup(String description) {
    return evaluation(
        description,
        scores.hasLoss() ? scores.loss() : Double.NaN,
        channels.hasFigures() ? channels.figures() : Map.of(),
        List.of());
  }

  private Evaluation evaluation(
      String description,
      double loss,
      Map<String, Double> spectral,
      List<Evaluation.Group<Evaluation>> groups) {
    Map<String, Double> metrics = new LinkedHashMap<>(scores.figures());
    plan.labelled
        .map(name -> plan.problem.network().model().outputNames().size() > 1 ? name + "." : "")
        .filter(prefix -> !metrics.containsKey(prefix + "ber"))
        .ifPresent(
            prefix -> confusion.macroF1().ifPresent(f1 -> metrics.put(prefix + "macro_f1", f1)));
    metrics.putAll(spectral);
    return new Evaluation(
        description,
        loss,
        plan.scored.parameterCount(),
        Collections.unmodifiableMap(metrics),
        plan.labelled.map(_ -> confusion),
        groups);
  }
}
