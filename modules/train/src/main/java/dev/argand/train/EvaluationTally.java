package dev.argand.train;

import dev.argand.core.Tensor;
import dev.argand.nn.Network;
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
import java.util.function.IntUnaryOperator;

/** Adds up the predictions of a data set, or of one of its groups, into an {@link Evaluation}. */
final class EvaluationTally implements Consumer<Played> {
  /**
   * What all tallies of one evaluation share.
   *
   * @param classes the names of the classes, by output
   */
  record Plan(
      Problem problem,
      Network scored,
      List<String> metrics,
      OptionalInt segment,
      Map<String, List<String>> classes) {
    static Plan of(
        Problem problem, Subject data, OptionalInt segment, Map<String, List<String>> classes) {
      return new Plan(
          problem,
          data.network(),
          UsualMetrics.of(problem, data.corpus().isRecorded(), segment),
          segment,
          classes);
    }

    /** The terms of the loss whose targets are labels. */
    List<LossTerm> labelled() {
      return problem.network().lossTerms().stream()
          .filter(term -> term.loss().isPresent() && !problem.regressions().contains(term.value()))
          .toList();
    }

    Confusion emptyMatrix(String output) {
      return new Confusion(
          Optional.of(output).filter(_ -> problem.network().model().outputNames().size() > 1),
          classes.getOrDefault(output, List.of()));
    }
  }

  private final Plan plan;
  private final Scores scores;
  private final Map<LossTerm, Confusion> confusions = new LinkedHashMap<>();
  private final Channels.Meter channels;

  EvaluationTally(Plan plan, Channels.Meter channels) {
    this.plan = plan;
    this.scores = new Scores(plan.problem, plan.metrics, plan.segment);
    this.channels = channels;
    plan.labelled().forEach(term -> confusions.put(term, plan.emptyMatrix(term.value())));
  }

  @Override
  public void accept(Played played) {
    scores.add(played);
    channels.add(played);
    confusions.forEach((term, matrix) -> {
      Tensor decided =
          plan.scored.logits(term.value()).decide(part(played.prediction(), term.value()));
      int channelCount = decided.shape().get(1);
      int positions = decided.shape().from(2).size();
      // A mask has one channel, which stands for all.
      IntUnaryOperator inMask = at -> at / (channelCount * positions) * positions + at % positions;
      Optional<Tensor> mask = term.mask().map(name -> part(played.prediction(), name));
      matrix.add(
          decided,
          part(played.target(), term.value()).slice(1, 0, channelCount),
          at -> mask.isEmpty() || mask.get().re(inMask.applyAsInt(at)) > 0);
    });
  }

  /** One named value of a batch, in which all that the loss reads are bundled. */
  private Tensor part(Tensor bundled, String name) {
    return Objects.requireNonNull(plan.scored.outputBundle().unpackBatch(bundled).get(name));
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
    for (Confusion matrix : confusions.values()) {
      if (!metrics.containsKey(matrix.figureName("ber"))) {
        matrix.macroF1().ifPresent(f1 -> metrics.put(matrix.figureName("macro_f1"), f1));
      }
    }
    metrics.putAll(spectral);
    return new Evaluation(
        description,
        loss,
        plan.scored.parameterCount(),
        Collections.unmodifiableMap(metrics),
        List.copyOf(confusions.values()),
        groups);
  }
}
