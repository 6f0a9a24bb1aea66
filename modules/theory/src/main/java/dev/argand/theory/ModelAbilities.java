package dev.argand.theory;

import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Reach;
import dev.argand.core.plugin.Symmetry;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.nn.Trace;
import dev.argand.nn.tracing.Grading;
import dev.argand.theory.probe.Abilities;
import dev.argand.theory.probe.Abilities.Phase;
import dev.argand.theory.probe.Window;
import dev.argand.theory.scope.Footprint;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Derives from a network's graph the bounds that the probes hold against data. */
final class ModelAbilities {
  private static final Map<Model.Guarantee, Phase> PHASES =
      Map.of(
          Model.Guarantee.PHASE_EQUIVARIANT,
          Phase.EQUIVARIANT,
          Model.Guarantee.PHASE_INVARIANT,
          Phase.INVARIANT,
          Model.Guarantee.SIGN_EQUIVARIANT,
          Phase.ODD,
          Model.Guarantee.SIGN_INVARIANT,
          Phase.EVEN);

  private ModelAbilities() {}

  static Abilities of(Network network) {
    List<Node> nodes = Node.closure(List.of(network.trace().output()));
    Window window = window(network);
    return new Abilities(
        window,
        footprint(network)
            .map(bounds -> bounds.axes().stream().map(Footprint.Axis::extent).toList())
            .orElseGet(() -> window.axes().stream().map(Window.Axis::length).toList()),
        phase(network.trace(), nodes),
        Grading.of(Law.DEGREE, nodes) <= 1,
        network.symmetry() == Symmetry.EQUIVARIANT);
  }

  static Window window(Network network) {
    Optional<Footprint> footprint = footprint(network);
    List<Window.Axis> axes = new ArrayList<>();
    for (Reach reach : network.reach()) {
      Window.Axis all = Window.Axis.of(-reach.before(), reach.after());
      List<Integer> holes =
          footprint
              .map(bounds -> bounds.axes().get(axes.size()))
              // Around a ring, a far offset may be the same position as a hole.
              .filter(axis ->
                  !axis.wraps()
                      || all.length() <= network.trace().input().shape().get(axes.size() + 1))
              .map(axis -> axis.reads().holes())
              .orElse(List.of());
      axes.add(new Window.Axis(all.first(), all.last(), Set.copyOf(holes)));
    }
    return new Window(List.copyOf(axes));
  }

  private static Optional<Footprint> footprint(Network network) {
    return Footprint.of(network.trace(), network.trace().output());
  }

  /** Whether each output lies at a position of the input; after a resizing it may not. */
  static boolean hasPlacedOutputs(Network network) {
    Shape input = network.trace().input().shape();
    Shape output = network.trace().output().shape();
    for (int axis = 1; axis < input.rank(); axis++) {
      Reach reach = network.reach().get(axis - 1);
      long last = (output.get(axis) - 1L) * reach.period() / reach.outputs();
      boolean isResized = output.get(axis) != input.get(axis);
      if (last >= input.get(axis) || (isResized && !reach.isBounded())) {
        return false;
      }
    }
    return true;
  }

  private static Phase phase(Trace trace, List<Node> nodes) {
    // The guarantees come in order, and one of phase says more than one of sign.
    for (Model.Guarantee guarantee : trace.guarantees()) {
      Phase phase = PHASES.get(guarantee);
      if (phase != null) {
        return phase;
      }
    }
    return trace.input().domain() == Domain.COMPLEX && Grading.of(Law.HOLOMORPHY, nodes) == 1
        ? Phase.HOLOMORPHIC
        : Phase.FREE;
  }
}
