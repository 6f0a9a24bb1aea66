package dev.argand.train;

import dev.argand.core.ArgandException;
import dev.argand.core.Tensor;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.nn.internal.Bundle;
import dev.argand.nn.internal.LossTerm;
import dev.argand.signal.Spectrum.Leakage;
import dev.argand.train.Evaluation.Confusion;
import dev.argand.train.data.Dataset;
import dev.argand.train.data.Examples;
import dev.argand.train.data.internal.Corpus;
import dev.argand.train.graph.Problem;
import dev.argand.train.loader.ExampleReader;
import dev.argand.train.loader.Playback;
import dev.argand.train.loop.Scores;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;

/** Scores a network on data. A recording is treated whole. Immutable. */
public final class Evaluator {
  private final Predictor predictor;
  private final OptionalInt segment;
  private final OptionalDouble bandwidth;

  private Evaluator(Predictor predictor, OptionalInt segment, OptionalDouble bandwidth) {
    this.predictor = predictor;
    this.segment = segment;
    this.bandwidth = bandwidth;
  }

  /** An evaluator with the default way to run. */
  public static Evaluator of(Network network) {
    return of(network.predictor());
  }

  /** An evaluator of this predictor's network. */
  public static Evaluator of(Predictor predictor) {
    return new Evaluator(predictor, OptionalInt.empty(), OptionalDouble.empty());
  }

  /**
   * This evaluator running each so many instants of a recording alone, and averaging their dB. A
   * shorter last segment counts by its length.
   */
  public Evaluator inSegmentsOf(int instants) {
    return new Evaluator(predictor, OptionalInt.of(instants), bandwidth);
  }

  /** This evaluator also measuring the ACPR of a channel this fraction of the sample rate wide. */
  public Evaluator withBandwidth(double fraction) {
    return new Evaluator(predictor, segment, OptionalDouble.of(fraction));
  }

  /** Scores two arrays whose shapes say what they are. */
  public Evaluation evaluate(Tensor input, Tensor target) {
    return evaluate(Examples.of(input, target));
  }

  /** Scores a data set, one part at a time. */
  public Evaluation evaluate(Dataset data) {
    ExampleReader reader = new ExampleReader(problem(), data);
    return evaluate(reader.read(data, Corpus.Use.SCORING), reader.classes());
  }

  private Problem problem() {
    return Problem.ofScoring(predictor);
  }

  Evaluation evaluate(Corpus data, Map<String, List<String>> classes) {
    Problem problem = problem();
    Network scored = problem.scored();
    Bundle outputs = scored.outputBundle();
    if (bandwidth.isPresent()
        && (problem.regressions().isEmpty()
            || !outputs.isSingle()
            || scored.trace().output().shape().rank() != 2)) {
      throw new ArgandException("a bandwidth applies only to a model whose output is a signal");
    }
    Scores scores =
        new Scores(problem, List.of("accuracy", "nmse-db", "relative-l2", "evm-db"), segment);
    Optional<String> labelled = firstLabelled(problem);
    Confusion confusion = new Confusion(labelled.map(classes::get).orElse(List.of()));
    Optional<Leakage> predicted = bandwidth.stream().mapToObj(Leakage::new).findFirst();
    Optional<Leakage> wanted = bandwidth.stream().mapToObj(Leakage::new).findFirst();
    Predictor running =
        scored.equals(predictor.network()) ? predictor : scored.predictor(predictor.settings());
    Playback playback =
        new Playback(
            List.of(running),
            segment,
            played -> {
              scores.add(played);
              labelled.ifPresent(name -> {
                Tensor logits =
                    Objects.requireNonNull(outputs.unpackBatch(played.prediction()).get(name));
                Tensor decided = scored.logits(name).decide(logits);
                Tensor labels =
                    Objects.requireNonNull(outputs.unpackBatch(played.target()).get(name));
                confusion.add(decided, labels.slice(1, 0, decided.shape().get(1)));
              });
              predicted.ifPresent(
                  leakage -> leakage.add(played.prediction(), played.joinsSpectrum()));
              wanted.ifPresent(leakage -> leakage.add(played.target(), played.joinsSpectrum()));
            });
    String description = playback.play(data);

    double loss = scores.loss();
    Map<String, Double> metrics = new LinkedHashMap<>(scores.figures());
    predicted.ifPresent(leakage -> metrics.put("acpr_db", leakage.acprDb()));
    wanted.ifPresent(leakage -> metrics.put("target_acpr_db", leakage.acprDb()));
    return new Evaluation(
        description,
        loss,
        scored.parameterCount(),
        Collections.unmodifiableMap(metrics),
        labelled.map(_ -> confusion));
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
