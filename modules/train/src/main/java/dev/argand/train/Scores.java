package dev.argand.train;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Batch;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.nn.Logits;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.signal.Errors;
import dev.argand.signal.Leakage;
import dev.argand.train.metric.Confusion;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/** The loss and metrics of predictions, gathered batch by batch. */
final class Scores {
  private final Predictor predictor;
  private final Network network;
  private final Loss loss;
  private final Program losses;
  private final Tally tally = new Tally();
  private final Errors errors = new Errors();
  private final Confusion confusion;
  private final Optional<Leakage> predicted;
  private final Optional<Leakage> wanted;

  Scores(Predictor predictor, Loss loss, List<String> classes, OptionalDouble bandwidth) {
    this.predictor = predictor;
    this.network = predictor.network();
    this.loss = loss;
    this.predicted = bandwidth.stream().mapToObj(Leakage::new).findFirst();
    this.wanted = bandwidth.stream().mapToObj(Leakage::new).findFirst();
    this.confusion = new Confusion(classes);
    this.losses =
        new Program(
            data -> predictor.settings().compile(network.registry(), graph(data)), Map.of());
    if (bandwidth.isPresent()
        && (loss.takesLabels() || network.trace().output().shape().rank() != 2)) {
      throw new ArgandException("a bandwidth applies only to a model whose output is a signal");
    }
  }

  private Graph graph(List<Tensor> data) {
    Domain domain = data.get(0).domain();
    Node prediction = Node.input("prediction", data.get(0).shape().from(1), domain);
    Node target = Node.input("target", data.get(1).shape().from(1), domain);
    Loss.Terms terms = loss.terms(prediction, target, Optional.empty());
    return new Graph(
        List.of(prediction, target),
        List.of(terms.sum().sumOverBatch(), terms.share().sumOverBatch()));
  }

  void add(Tensor prediction, Tensor target) {
    add(prediction, target, false);
  }

  /** If it {@code continues}, this is a piece of a recording whose next piece comes next. */
  void add(Tensor prediction, Tensor target, boolean continues) {
    if (!prediction.shape().from(2).equals(target.shape().from(2))) {
      throw new ArgandException(
          "the predictions have shape " + prediction.shape() + ", the target " + target.shape());
    }
    tally.add(losses.run(Batch.of(List.of(predictor.requireFinite(prediction), target))));
    if (loss.takesLabels()) {
      confusion.add(Logits.decide(network.model(), prediction), target);
    } else {
      errors.add(prediction, target, continues);
      if (target.shape().from(2).size() > 1) {
        predicted.ifPresent(leakage -> leakage.add(prediction, continues));
        wanted.ifPresent(leakage -> leakage.add(target, continues));
      }
    }
  }

  Evaluation evaluation(String description, boolean segmented) {
    Evaluation.Regression regression =
        new Evaluation.Regression(
            segmented ? errors.meanNmseDb() : errors.nmseDb(),
            errors.relativeL2(),
            errors.evmDb(),
            predicted.stream().mapToDouble(Leakage::acprDb).findFirst(),
            wanted.stream().mapToDouble(Leakage::acprDb).findFirst());
    return new Evaluation(
        description,
        tally.loss(),
        network.parameterCount(),
        loss.takesLabels() ? Optional.empty() : Optional.of(regression),
        loss.takesLabels() ? Optional.of(confusion) : Optional.empty());
  }
}
