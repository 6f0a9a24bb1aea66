package dev.argand.theory;

import dev.argand.core.Domain;
import dev.argand.core.plugin.Layer.Trait;
import dev.argand.nn.TracedLayer;
import dev.argand.theory.ModelVerdict.Answer;
import dev.argand.theory.exact.Analysis;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A model read as dense layers and activations in turn, whose hidden layers may grow wider. */
final class DenseFamily {
  /** Layers that only rename the real numbers, or rescale them when predicting. */
  private static final Set<Trait> REVERSIBLE =
      Set.of(Trait.RESHAPE, Trait.SPLITS_PARTS, Trait.JOINS_PARTS, Trait.RUNNING_STATISTICS);

  private final Layout layout;
  private final List<Hidden> hidden = new ArrayList<>();
  private @Nullable Hidden pending;
  private boolean afterDense;

  /** Later layers need no bias of their own: a neuron with no weights gives them a constant. */
  private boolean firstBias;

  /** False once the model may do more than the plain network that was read from it. */
  private boolean exact = true;

  private DenseFamily(Layout layout) {
    this.layout = layout;
  }

  static Optional<DenseFamily> of(Layout layout) {
    DenseFamily family = new DenseFamily(layout);
    return family.read(layout.layers()) && family.afterDense
        ? Optional.of(family)
        : Optional.empty();
  }

  private boolean read(List<TracedLayer> layers) {
    for (int index = 0; index < layers.size(); index++) {
      TracedLayer layer = layers.get(index);
      Optional<Hidden> map = Hidden.of(layer);
      if (layer.is(Trait.DENSE)) {
        if (pending != null) {
          hidden.add(pending);
          pending = null;
        }
        afterDense = true;
        firstBias |= hidden.isEmpty() && Layout.hasBias(layer);
      } else if (REVERSIBLE.stream().anyMatch(layer::is)) {
        firstBias |= afterDense && hidden.isEmpty() && pending == null && Layout.hasBias(layer);
        exact &= layer.is(Trait.RESHAPE) || pending != null || !hidden.isEmpty();
      } else if (map.isPresent() && afterDense && (pending == null || followsMap(layers, index))) {
        pending = pending == null ? map.get() : pending.then(map.get());
      } else if (!layer.is(Trait.RESIDUAL) || !readResidual(layers, index)) {
        return false;
      }
    }
    return true;
  }

  /** Between dense layers a block's branch can serve as hidden layers; elsewhere it can be zero. */
  private boolean readResidual(List<TracedLayer> layers, int index) {
    exact = false;
    List<TracedLayer> branch = Layout.plain(layers.get(index).inner().getFirst());
    if (branch.isEmpty() || !isDense(branch, branch.size() - 1)) {
      return false;
    }
    boolean between =
        isDense(layers, index - 1) && isDense(layers, index + 1) && isDense(branch, 0);
    return !between || !Layout.moves(layers.get(index)) || read(branch);
  }

  private static boolean followsMap(List<TracedLayer> layers, int index) {
    return index > 0 && Hidden.of(layers.get(index - 1)).isPresent();
  }

  private static boolean isDense(List<TracedLayer> layers, int index) {
    return index >= 0 && index < layers.size() && layers.get(index).is(Trait.DENSE);
  }

  /** Whether the model ends with a dense layer, or with a real or imaginary part of one. */
  private boolean endsLinearly() {
    return pending == null
        || (layout.trace().output().domain() == Domain.REAL
            && layout.layers().getLast().is(Trait.LINEAR_PROJECTION)
            && Hidden.of(layout.layers().getLast()).filter(pending::equals).isPresent());
  }

  Optional<String> obstruction() {
    if (hidden.size() != 1 || !exact || !endsLinearly() || hidden.getFirst().learned()) {
      return Optional.empty();
    }
    Hidden only = hidden.getFirst();
    return Analysis.on(only.domain(), only.formula()).polyharmonicOrder().isPresent()
        ? Optional.of(
            only + " is polyharmonic, and with one hidden layer so is the output (Theorem 1.3)")
        : Optional.empty();
  }

  Finding verdict() {
    if (!endsLinearly()) {
      return Finding.unknown(
          layout.isClassifier() && new OutputRange(layout).obstruction().isPresent()
              ? "The logits cannot take every value, but only their differences count; the theorems are about models that end with a linear layer."
              : "The theorems are about models that end with a linear layer.");
    }
    if (!firstBias) {
      return Finding.unknown("The theorems need a bias in the first hidden layer.");
    }
    List<Hidden> kinds = hidden.stream().distinct().toList();
    Optional<Hidden> able =
        kinds.stream().filter(each -> each.dense().shallow() == Answer.YES).findFirst();
    if (able.isEmpty()
        && kinds.size() == 1
        && hidden.size() > 1
        && kinds.getFirst().dense().deep() == Answer.YES) {
      able = Optional.of(kinds.getFirst());
    } else if (able.isEmpty() || !kinds.stream().allMatch(DenseFamily::passesItsInputOn)) {
      Optional<Hidden> open =
          kinds.stream().filter(each -> each.dense().shallow() != Answer.YES).findFirst();
      return open.map(
              each -> about(Answer.UNKNOWN, "The theorems do not decide for this model. ", each))
          .orElse(Finding.unknown("The model has no hidden layer that the theorems cover."));
    }
    return about(
        Answer.YES,
        "Dense networks of this depth (%d hidden) approximate every continuous function on compact sets as they grow wider. "
            .formatted(hidden.size()),
        able.get());
  }

  private static Finding about(Answer answer, String opening, Hidden activation) {
    List<String> reasons =
        new ArrayList<>(List.of(opening + "The activation is " + activation + "."));
    reasons.addAll(activation.dense().reasons());
    return new Finding(answer, reasons);
  }

  /** Wherever a function has a slope, small weights make its layer nearly linear. */
  private static boolean passesItsInputOn(Hidden activation) {
    return switch (activation.dense().shallow()) {
      case YES -> true;
      case NO -> Analysis.on(activation.domain(), activation.formula()).varies();
      case UNKNOWN -> false;
    };
  }
}
