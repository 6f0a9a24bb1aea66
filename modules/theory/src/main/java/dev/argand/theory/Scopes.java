package dev.argand.theory;

import com.google.common.base.Joiner;
import dev.argand.core.Domain;
import dev.argand.core.formula.Formula;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Layer.Trait;
import dev.argand.nn.Model.Guarantee;
import dev.argand.nn.Trace;
import dev.argand.nn.TracedLayer;
import dev.argand.theory.ModelVerdict.Answer;
import dev.argand.theory.ModelVerdict.Phase;
import dev.argand.theory.ModelVerdict.Scope;
import dev.argand.theory.exact.Analysis;
import dev.argand.theory.scope.Footprint;
import dev.argand.theory.scope.Repertoires;
import dev.argand.theory.scope.Skill;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Decides a model's {@link Scope}. A yes needs two proofs that meet: a construction that reaches a
 * span, and a bound that no weights exceed.
 */
final class Scopes {
  /** A class of maps that is proved to be approximated. */
  private record Reached(Phase phase, List<Integer> span, Skill skill) {
    double volume() {
      return span.stream().mapToDouble(size -> size).reduce(1, (a, b) -> a * b);
    }
  }

  private final Layout layout;
  private final Trace trace;
  private final Optional<TracedLayer> pooling;
  private final Node subject;
  private final Optional<Footprint> footprint;
  private final Repertoires repertoires;

  Scopes(Layout layout) {
    this.layout = layout;
    this.trace = layout.trace();
    Set<Node> used = Set.copyOf(Node.closure(List.of(trace.output())));
    this.pooling =
        trace.steps().stream()
            .filter(step -> step.is(Trait.POOLING) && used.contains(step.output()))
            .findFirst();
    this.subject = pooling.map(TracedLayer::input).orElse(trace.output());
    this.footprint = Footprint.of(trace, subject);
    this.repertoires = new Repertoires(trace, subject, Scopes::hiddenLayersNeeded);
  }

  private static int hiddenLayersNeeded(Formula formula, Domain domain) {
    ActivationVerdict verdict = new Hidden(formula, domain, false).dense();
    if (verdict.shallow() == Answer.YES) {
      return 1;
    }
    return verdict.deep() == Answer.YES ? 2 : 0;
  }

  Scope verdict() {
    List<Reached> reached =
        reached(
            pooling.isPresent() ? repertoires.ofFeatures(subject) : repertoires.ofOutput(subject));
    Optional<Reached> exact = reached.stream().filter(this::meetsLimit).findFirst();
    if (exact.isPresent()) {
      String summary = subject(pooling) + " " + maps(exact.get(), subject) + ".";
      return scope(Answer.YES, exact, summary, whyYes(exact.get()));
    }
    if (!reached.isEmpty()) {
      String summary =
          "%s at least %s; the largest span is unknown."
              .formatted(subject(pooling), maps(reached.getFirst(), subject));
      String reason =
          footprint.isPresent()
              ? "No span beyond "
                  + Joiner.on(" x ").join(limit())
                  + " is possible, and between the two nothing is proved."
              : "Some layer may read the whole input, and no theorem says what it adds.";
      return scope(Answer.UNKNOWN, Optional.empty(), summary, List.of(reason));
    }
    return obstruction()
        .map(clause ->
            scope(
                Answer.NO,
                Optional.empty(),
                "However wide it grows, this model misses some maps of even one position: "
                    + clause
                    + ".",
                List.of()))
        .orElseGet(() ->
            scope(
                Answer.UNKNOWN,
                Optional.empty(),
                "What this model approximates as it grows wider is unknown.",
                whyUnknown()));
  }

  private Scope scope(
      Answer answer, Optional<Reached> exact, String summary, List<String> reasons) {
    return new Scope(
        answer,
        exact.map(Reached::span).orElse(List.of()),
        exact.map(Reached::phase),
        summary,
        Footprint.of(trace, trace.output()).or(() -> footprint).stream()
            .flatMap(whole -> whole.axes().stream())
            .map(axis -> axis.reads().holes())
            .toList(),
        repertoires.narrowest(),
        reasons);
  }

  /** The classes that these skills reach, with the largest span first and then the freest phase. */
  private List<Reached> reached(List<Skill> skills) {
    return skills.stream()
        .flatMap(
            skill -> phase(skill).map(phase -> new Reached(phase, span(skill), skill)).stream())
        .sorted(
            Comparator.comparingDouble(Reached::volume)
                .reversed()
                .thenComparing(Reached::phase)
                .thenComparing(each -> !each.skill.isFiltered()))
        .toList();
  }

  private Optional<Phase> phase(Skill skill) {
    boolean hasPhase =
        trace.inputs().values().stream().allMatch(input -> input.domain() == Domain.COMPLEX);
    return switch (skill.kind()) {
      case FREE -> Optional.of(Phase.FREE);
      case EQUIVARIANT -> Optional.of(Phase.EQUIVARIANT).filter(_ -> hasPhase);
      case INVARIANT -> Optional.of(Phase.INVARIANT).filter(_ -> hasPhase);
      case LINEAR, COORDINATES, MODULI, HALFWAY -> Optional.empty();
    };
  }

  /** A window cannot be longer than a ring, or than the input of a model that reads all of it. */
  private List<Integer> span(Skill skill) {
    List<Integer> span = new ArrayList<>(skill.span());
    for (int axis = 0; axis < span.size(); axis++) {
      if (footprint.isEmpty() || footprint.get().axes().get(axis).wraps()) {
        span.set(axis, Math.min(span.get(axis), layout.space().get(axis)));
      }
    }
    return span;
  }

  /**
   * Without a footprint the limit is the whole input. After a stride, the one position that reads
   * all of it may be among those that are skipped.
   */
  private boolean meetsLimit(Reached reached) {
    return reached.span.equals(limit())
        && (footprint.isPresent() || reached.skill.stride().stream().allMatch(step -> step == 1));
  }

  private List<Integer> limit() {
    List<Integer> sizes = layout.space().toList();
    return footprint
        .map(bounds ->
            IntStream.range(0, sizes.size())
                .mapToObj(axis -> bounds.spanLimit(axis, sizes.get(axis)))
                .toList())
        .orElse(sizes);
  }

  private static String subject(Optional<TracedLayer> before) {
    return before
        .map(layer -> "As the widths grow, the features before " + layer + " span")
        .orElse("As its widths grow, this model approximates");
  }

  private String maps(Reached reached, Node value) {
    boolean slides = value.shape().rank() > 1;
    List<String> traits = new ArrayList<>(List.of("every continuous"));
    if (slides
        && trace.guarantees().contains(Guarantee.CAUSAL)
        && reached.skill.endsAtItsPosition()) {
      traits.add("causal");
    }
    if (slides) {
      traits.add(reached.span.size() == 1 ? "time-invariant" : "shift-equivariant");
    }
    if (reached.phase != Phase.FREE) {
      traits.add("phase-" + reached.phase);
    }
    String maps = String.join(", ", traits) + " map of ";
    if (!slides) {
      return maps + "its whole input";
    }
    String unit = reached.span.size() == 1 ? "sample" : "position";
    List<Integer> stride = reached.skill.stride();
    return maps
        + (reached.volume() == 1
            ? "one " + unit
            : Joiner.on(" x ").join(reached.span) + " neighbouring " + unit + "s")
        + (reached.skill.isFiltered() ? ", followed by a linear filter" : "")
        + (stride.stream().allMatch(step -> step == 1)
            ? ""
            : ", at a stride of " + Joiner.on(" x ").join(stride));
  }

  private List<String> whyYes(Reached reached) {
    List<String> reasons = new ArrayList<>();
    reasons.add(
        switch (reached.phase) {
          case FREE ->
              "The layers can gather all that these maps read into a universal hidden layer.";
          case INVARIANT ->
              "The moduli of filters tell all windows apart up to their phase, and a universal hidden layer follows them.";
          case EQUIVARIANT ->
              "The layers can form each sample of the window times any function that ignores the phase.";
        });
    if (subject.shape().rank() > 1 && footprint.isPresent()) {
      reasons.add(
          reached.phase == Phase.FREE
              ? "No nonlinear step reads more neighbours in a row, so no larger span is possible."
              : "No nonlinear step sees the relative phases of more neighbours in a row, so no larger span is possible.");
    } else if (subject.shape().rank() > 1) {
      reasons.add("The span is the whole of the declared input.");
    }
    return reasons;
  }

  /**
   * The scope is about the features, but a model whose later layers make up for them is no failure.
   */
  private Optional<String> obstruction() {
    Optional<String> whole = new Obstructions(layout).atAnyWidth();
    if (pooling.isPresent()) {
      return whole.filter(_ -> new Obstructions(layout, subject).atAnyWidth().isPresent());
    }
    return trace.isChain() && !layout.layers().isEmpty() ? whole.or(this::lossAtAnEnd) : whole;
  }

  private Optional<String> lossAtAnEnd() {
    TracedLayer first = layout.layers().getFirst();
    if (first.is(Trait.LINEAR_PROJECTION) && first.input().domain() == Domain.COMPLEX) {
      return Optional.of(first + " discards a part of each value before anything is learned");
    }
    TracedLayer last = layout.layers().getLast();
    return Hidden.of(last)
        .filter(end -> !end.learned() && !layout.isClassifier())
        .filter(end -> Analysis.on(end.domain(), end.formula()).isOneSided(last.output().domain()))
        .map(_ -> last + " cannot give every value");
  }

  /** What is proved up to the last layer at which anything is, and which layers block the rest. */
  private List<String> whyUnknown() {
    List<String> reasons = new ArrayList<>();
    for (TracedLayer layer : trace.layers().reversed()) {
      List<Reached> reached = reached(repertoires.ofFeatures(layer.output()));
      if (!reached.isEmpty()) {
        reasons.add(
            "The features after %s span at least %s; no theorem carries that through the layers that follow."
                .formatted(layer, maps(reached.getFirst(), layer.output())));
        break;
      }
    }
    repertoires
        .bottleneck()
        .ifPresent(layer ->
            reasons.add(
                Finding.sentence(
                    layer
                        + " cannot grow wider by itself: it shares its weights, or its width is set by the input, the output or a plugin")));
    if (trace.outputs().size() > 1 && pooling.isEmpty()) {
      reasons.add("The proofs are about one output; check the model with each alone.");
    }
    return reasons.isEmpty()
        ? List.of(
            "The proofs need linear layers and a universal activation with a bias, or one of the phase-preserving forms.")
        : reasons;
  }
}
