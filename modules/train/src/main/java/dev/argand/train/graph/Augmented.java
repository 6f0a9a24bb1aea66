package dev.argand.train.graph;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.graph.Node;
import dev.argand.nn.Network;
import dev.argand.nn.internal.Bundle;
import dev.argand.train.settings.Augmentation;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;

/**
 * Applies an augmentation, which knows one input and one target, to a model that may have several.
 */
final class Augmented {
  private Augmented() {}

  /**
   * Changes the lead input, and each target with it; the change draws the same random numbers each
   * time. Real inputs without spatial axes stay as they are. Nothing tells whether another input
   * should shift or turn with the lead, so that is refused.
   */
  static Augmentation.Pair of(
      Augmentation.Pair all,
      Problem problem,
      Network scored,
      UnaryOperator<Augmentation.Pair> change) {
    if (problem.settings().weighted().isEmpty()) {
      return change.apply(all);
    }
    Bundle inputs = scored.inputBundle();
    for (Bundle.Slot slot : inputs.slots()) {
      if (!slot.equals(inputs.lead()) && (slot.isSpatial() || slot.domain() == Domain.COMPLEX)) {
        throw new ArgandException(
            "augment: it is open whether the input '%s' should change with '%s'; generate the changed examples instead"
                .formatted(slot.name(), inputs.lead().name()));
      }
    }
    Node lead = Objects.requireNonNull(inputs.unpack(all.input()).get(inputs.lead().name()));
    Map<String, Node> targets = new HashMap<>(scored.outputBundle().unpack(all.target()));
    targets.replaceAll((name, target) ->
        problem.settingsByOutput().containsKey(name)
            ? change.apply(new Augmentation.Pair(lead, target)).target()
            : target);
    Node changed = change.apply(new Augmentation.Pair(lead, lead)).input();
    return new Augmentation.Pair(
        inputs.drivenBy(changed, inputs, all.input()), scored.outputBundle().pack(targets));
  }
}
