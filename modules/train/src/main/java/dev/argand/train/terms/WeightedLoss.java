package dev.argand.train.terms;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Loss;
import dev.argand.core.plugin.Metric;
import dev.argand.core.plugin.Option;
import dev.argand.core.plugin.Options;
import dev.argand.core.plugin.Reach;
import dev.argand.core.plugin.Registry.Configured;
import dev.argand.nn.Trace;
import dev.argand.nn.internal.Bundle;
import dev.argand.nn.internal.LossTerm;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The loss of a model with named values: a weighted sum of terms, each a loss on one output or the
 * mean of a value. Its samples hold {@linkplain Bundle bundles}. The prediction has every value
 * that a term reads, and the target has the same form, with labels in the first channel of their
 * output.
 *
 * <p>Each term is a ratio of two sums of its own, while the trainer takes one ratio. So a term's
 * sum is multiplied by the common weight over its own weight, which is exact for any one batch. The
 * figure for a whole data set comes from each term's totals, through {@link #total}.
 */
public final class WeightedLoss implements Loss {
  /**
   * A term with its loss, which it lacks if it is the mean of a value.
   *
   * @param countsAllLabels whether it takes labels and each has the same weight, whatever it is
   */
  public record Term(LossTerm stated, Optional<Configured<Loss>> loss, boolean countsAllLabels) {
    /** The name of its output or value. */
    public String name() {
      return stated.value();
    }
  }

  private final List<Term> terms;
  private final Bundle inputs;
  private final Bundle scored;
  private final boolean hasSeveralOutputs;

  /** Checks that each value can be a loss or a mask. */
  public WeightedLoss(List<Term> terms, Trace trace) {
    Map<String, Node> known = new HashMap<>(trace.values());
    known.putAll(trace.outputs());
    Map<String, Node> read = new LinkedHashMap<>();
    for (Term term : terms) {
      Node value = Objects.requireNonNull(known.get(term.name()));
      read.put(term.name(), value);
      if (term.loss.isEmpty() && value.domain() == Domain.COMPLEX) {
        throw new ArgandException(
            "'" + term.name() + "' is complex, so it cannot be a loss; take abs or re of it");
      }
      term.stated
          .mask()
          .ifPresent(name ->
              read.put(name, checkedMask(name, Objects.requireNonNull(known.get(name)), value)));
    }
    this.terms = List.copyOf(terms);
    this.inputs = Bundle.of(trace.inputs());
    this.scored = Bundle.of(read);
    this.hasSeveralOutputs = trace.outputs().size() > 1;
  }

  private static Node checkedMask(String name, Node mask, Node output) {
    Shape wanted = output.shape().with(0, 1);
    if (mask.domain() != Domain.REAL || !mask.shape().equals(wanted)) {
      throw new ArgandException(
          "the mask '%s' must be real %s, not %s %s"
              .formatted(name, wanted, mask.domain(), mask.shape()));
    }
    return mask;
  }

  /** Its terms. */
  public List<Term> terms() {
    return terms;
  }

  @Override
  public String name() {
    return terms.stream()
        .map(term -> term.name() + ": " + term.stated.toData())
        .collect(Collectors.joining(", ", "{", "}"));
  }

  @Override
  public List<Option<?>> options() {
    return losses()
        .flatMap(loss -> loss.plugin().options().stream())
        .distinct()
        .<Option<?>>map(Option::optional)
        .toList();
  }

  private Stream<Configured<Loss>> losses() {
    return terms.stream().flatMap(term -> term.loss.stream());
  }

  @Override
  public boolean addsOverPositions() {
    return losses().allMatch(loss -> loss.plugin().addsOverPositions());
  }

  @Override
  public Reach reach(Options options) {
    return losses()
        .map(loss -> loss.plugin().reach(loss.options()))
        .reduce(Reach.POINT, Reach::join);
  }

  /** What one term sees of a sample, with the options of its loss. */
  Sample sampleOf(Term term, Sample all) {
    Map<String, Node> values = scored.unpack(all.prediction());
    Node target = Objects.requireNonNull(scored.unpack(all.target()).get(term.name()));
    boolean hasIndices =
        term.loss.filter(loss -> loss.plugin().target() == Target.CLASSES).isPresent();
    Optional<Node> named =
        term.stated
            .mask()
            .map(name ->
                Objects.requireNonNull(values.get(name)).detach().map("where(z > 0, 1, 0)"));
    return new Sample(
        term.loss.map(Configured::options).orElse(all.options()),
        Objects.requireNonNull(inputs.unpack(all.input()).get(inputs.lead().name())),
        Objects.requireNonNull(values.get(term.name())),
        hasIndices ? target.slice(0, 0, 1) : target,
        Stream.concat(all.mask().stream(), named.stream()).reduce(Node::times));
  }

  @Override
  public Node compared(Sample sample) {
    Map<String, Node> changed = new HashMap<>();
    for (Term term : terms) {
      Sample own = sampleOf(term, sample);
      term.loss
          .map(loss -> loss.plugin().compared(own))
          .filter(value -> !value.equals(own.prediction()))
          .ifPresent(value -> changed.put(term.name(), value));
    }
    if (changed.isEmpty()) {
      return sample.prediction();
    }
    scored.unpack(sample.prediction()).forEach(changed::putIfAbsent);
    return scored.pack(changed);
  }

  /** One term's own sum and weight, before its factor. */
  Terms termsOf(Term term, Sample all) {
    Sample own = sampleOf(term, all);
    return term.loss
        .map(loss -> loss.plugin().terms(own))
        .orElseGet(() -> own.meanOfEntries(own.prediction()));
  }

  @Override
  public Terms terms(Sample sample) {
    Node sum =
        terms.stream()
            .map(term -> termsOf(term, sample).sum().times(factor(term, sample)))
            .reduce(Node::plus)
            .orElseThrow();
    return new Terms(sum, commonWeight(sample));
  }

  private Node commonWeight(Sample sample) {
    return terms.size() == 1
        ? termsOf(terms.getFirst(), sample).weight()
        : sample.count(sample.prediction());
  }

  /** What turns a term's own sum into its part of the common one. */
  private Node factor(Term term, Sample sample) {
    Node stated = Node.constant(term.stated.weight());
    if (terms.size() == 1) {
      return stated;
    }
    UnaryOperator<Node> total =
        weighsByData(term, sample) ? Node::sumOverBatch : UnaryOperator.identity();
    return Node.map(
        "where(own > 0, stated * common / own, 0)",
        Map.of(
            "stated",
            stated,
            "common",
            total.apply(commonWeight(sample)),
            "own",
            total.apply(termsOf(term, sample).weight())));
  }

  private boolean weighsByData(Term term, Sample sample) {
    if (term.countsAllLabels && term.stated.mask().isEmpty()) {
      return false;
    }
    List<Node> sources = Node.closure(List.of(termsOf(term, sample).weight()));
    return sources.contains(sample.target()) || sources.contains(sample.prediction());
  }

  /**
   * Among several terms, one whose weight depends on the data, so that batches do not add up
   * exactly.
   */
  public Optional<String> termThatDoesNotAddUp(Options options) {
    Node input = Node.input("input", inputs.shape(), inputs.domain());
    Node prediction = Node.input("prediction", scored.shape(), scored.domain());
    Node target = Node.input("target", scored.shape(), scored.domain());
    Sample sample = new Sample(options, input, prediction, target, Optional.empty());
    return terms.stream()
        .filter(term -> terms.size() > 1 && weighsByData(term, sample))
        .map(Term::name)
        .findFirst();
  }

  @Override
  public Optional<Node> residual(Sample sample) {
    List<Node> parts = new ArrayList<>();
    for (Term term : terms) {
      Sample own = sampleOf(term, sample);
      Optional<Node> residual = term.loss.flatMap(loss -> loss.plugin().residual(own));
      if (residual.isEmpty()) {
        return Optional.empty();
      }
      Node part = own.masked(residual.get(), 0).times(factor(term, sample).map("sqrt(abs(z))"));
      // A frame keeps its positions, for its own mask.
      parts.add(sample.mask().isPresent() ? part : part.reshape(Shape.of(part.shape().size())));
    }
    return Optional.of(Node.concat(0, parts));
  }

  /** A metric on each output for which it has a meaning, or on the one that is named. */
  public List<Metric> metricsByOutput(Metric metric, Optional<String> output) {
    return terms.stream()
        .filter(term -> output.map(term.name()::equals).orElse(true))
        .filter(term -> term.loss.filter(loss -> metric.suits(loss.plugin().target())).isPresent())
        .<Metric>map(term ->
            new OutputMetric(
                (hasSeveralOutputs ? term.name() + "." : "") + metric.name(), metric, this, term))
        .toList();
  }

  /** Each term's own loss as a metric, if there are several. */
  public List<Metric> termMetrics() {
    return terms.stream()
        .filter(_ -> terms.size() > 1)
        .<Metric>map(term -> new TermMetric(this, term))
        .toList();
  }

  /**
   * The loss of a whole data set, from the figures of the {@link #termMetrics}, if there are any.
   */
  public OptionalDouble total(Function<Metric, @Nullable Double> figures) {
    double total = 0;
    for (int at = 0; at < termMetrics().size(); at++) {
      Double figure = figures.apply(termMetrics().get(at));
      if (figure == null) {
        return OptionalDouble.empty();
      }
      total += terms.get(at).stated.weight() * figure;
    }
    return terms.size() > 1 ? OptionalDouble.of(total) : OptionalDouble.empty();
  }
}
