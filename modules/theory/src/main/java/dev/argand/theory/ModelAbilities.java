package dev.argand.theory;

import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.Reach;
import dev.argand.core.plugin.Symmetry;
import dev.argand.nn.Network;
import dev.argand.nn.TracedLayer;
import dev.argand.theory.probe.Abilities;
import dev.argand.theory.probe.Abilities.Phase;
import dev.argand.theory.probe.Window;
import java.util.Arrays;
import java.util.List;

/** Derives from a network's graph the bounds that the probes hold against data. */
final class ModelAbilities {
  private static final List<Layer.Trait> AFFINE =
      List.of(
          Layer.Trait.CONVOLUTION,
          Layer.Trait.SPLITS_PARTS,
          Layer.Trait.JOINS_PARTS,
          Layer.Trait.LINEAR_PROJECTION,
          Layer.Trait.RUNNING_STATISTICS);

  private ModelAbilities() {}

  static Abilities of(Network network) {
    List<Node> nodes = Node.closure(List.of(network.trace().output()));
    Window window = window(network);
    return new Abilities(
        window,
        span(network),
        phase(nodes, network.trace().input().domain()),
        Grading.of(Law.DEGREE, nodes) <= 1,
        network.symmetry() == Symmetry.EQUIVARIANT);
  }

  /** The widest field of any layer that is not known to be affine. */
  private static List<Integer> span(Network network) {
    Integer[] span = new Integer[network.reach().size()];
    Arrays.fill(span, 1);
    for (TracedLayer layer : network.trace().layers()) {
      for (int axis = 0; axis < span.length && AFFINE.stream().noneMatch(layer::is); axis++) {
        Reach field = axis < layer.field().size() ? layer.field().get(axis) : Reach.ALL;
        span[axis] = Math.max(span[axis], Window.Axis.of(-field.before(), field.after()).length());
      }
    }
    return List.of(span);
  }

  static Window window(Network network) {
    return new Window(
        network.reach().stream()
            .map(axis -> Window.Axis.of(-axis.before(), axis.after()))
            .toList());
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

  private static Phase phase(List<Node> nodes, Domain input) {
    double turns = input == Domain.COMPLEX ? Grading.of(Law.ROTATION, nodes) : Law.LOST;
    if (turns == 0 || turns == 1) {
      return turns == 0 ? Phase.INVARIANT : Phase.EQUIVARIANT;
    }
    double parity = Grading.of(Law.PARITY, nodes);
    if (parity == 0 || parity == 1) {
      return parity == 0 ? Phase.EVEN : Phase.ODD;
    }
    return input == Domain.COMPLEX && Grading.of(Law.HOLOMORPHY, nodes) == 1
        ? Phase.HOLOMORPHIC
        : Phase.FREE;
  }
}
