package dev.argand.theory;

import com.google.common.base.Joiner;
import dev.argand.core.Domain;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.Reach;
import dev.argand.nn.Network;
import dev.argand.nn.TracedLayer;
import dev.argand.theory.probe.Abilities;
import dev.argand.theory.probe.Need;
import dev.argand.theory.probe.Window;
import dev.argand.theory.probe.Window.Axis;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Says what a {@link Need} is, and how to edit a model to meet it. */
final class Advice {
  private final Network network;
  private final Abilities model;

  /** For a network with these abilities. */
  Advice(Network network, Abilities model) {
    this.network = network;
    this.model = model;
  }

  /** What the data have, as a clause. */
  String cause(Need need) {
    return switch (need) {
      case Need.Memory(Window needed) ->
          "the target depends on inputs at offsets %s, and the model's window is too short: %s%s"
              .formatted(needed, model.window(), hasHoles() ? ", with gaps" : "");
      case Need.Interaction(List<Integer> span) ->
          "inputs interact over %s positions, and the model combines only %s"
              .formatted(Joiner.on(" by ").join(span), Joiner.on(" by ").join(model.span()));
      case Need.Asymmetry.OFFSET -> "the target has a constant offset, and " + symmetry();
      case Need.Asymmetry.IMAGE ->
          "the target has an image, conj(x), as from I/Q imbalance, and " + symmetry();
      case Need.Asymmetry.OTHER -> symmetry() + ", and a part of the target is not like that";
      case Need.Plain.NONLINEARITY -> "the model is linear, and the target is not";
      case Need.Plain.POSITION ->
          "the target depends on the position, and the model treats all positions alike";
    };
  }

  private String symmetry() {
    return switch (model.phase()) {
      case EQUIVARIANT -> "the model's output turns with the input's phase";
      case INVARIANT -> "the model's output ignores the input's phase";
      case ODD -> "the model's output changes sign with the input";
      case EVEN -> "the model's output ignores the input's sign";
      case HOLOMORPHIC, FREE -> "the model is holomorphic";
    };
  }

  private boolean hasHoles() {
    return model.window().axes().stream().anyMatch(axis -> !axis.unread().isEmpty());
  }

  /** The edit, as a clause. */
  String remedy(Need need) {
    return switch (need) {
      case Need.Memory(Window needed) -> widening(needed);
      case Need.Interaction(List<Integer> span) ->
          "give a convolution before the last activation 'kernel: %s'".formatted(perAxis(span));
      case Need.Asymmetry.OFFSET -> "end the model with a layer that has a bias";
      case Need.Asymmetry.IMAGE ->
          "add a branch that filters conj(z): a 'parallel' with 'join: sum' of the present layers"
              + " and of 'activation: conj(z)' followed by a linear layer";
      case Need.Asymmetry.OTHER ->
          model.isLinear() || model.phase() == Abilities.Phase.HOLOMORPHIC
              ? "add a hidden layer with biases and the activation " + activation()
              : "give the first layer, and the others, biases";
      case Need.Plain.NONLINEARITY -> "add a hidden layer with the activation " + activation();
      case Need.Plain.POSITION ->
          "start the model with the layer 'coordinates', which tells it the position";
    };
  }

  private String activation() {
    return network.trace().input().domain() == Domain.COMPLEX ? "modrelu" : "tanh";
  }

  /** Widens the first convolution if that is sure to widen the window; else adds one. */
  private String widening(Window needed) {
    Optional<TracedLayer> first =
        network.trace().layers().stream()
            .findFirst()
            // A layer that comes after a modulus, or that a later one bypasses, cannot carry the
            // signal.
            .filter(_ -> network.trace().isChain())
            .filter(layer ->
                layer.is(Layer.Trait.CONVOLUTION) || layer.is(Layer.Trait.CONVOLUTION_BLOCK))
            .filter(layer -> !hasHoles() && isPlain(layer));
    List<Integer> kernel = new ArrayList<>();
    List<String> anchors = new ArrayList<>();
    for (int axis = 0; axis < needed.axes().size(); axis++) {
      Axis has = model.window().axes().get(axis);
      Axis wants = needed.axes().get(axis);
      Reach own = first.isPresent() ? first.get().reach().get(axis) : Reach.POINT;
      boolean isSolid = has.unread().isEmpty();
      int before = own.before() + Math.max(0, (isSolid ? has.first() : 0) - wants.first());
      int after = own.after() + Math.max(0, wants.last() - (isSolid ? has.last() : 0));
      boolean isOneSided = (before == 0) != (after == 0);
      kernel.add(1 + (isOneSided ? before + after : 2 * Math.max(before, after)));
      anchors.add(!isOneSided ? "center" : after == 0 ? "last" : "first");
    }
    boolean isCentred =
        anchors.stream().allMatch("center"::equals)
            && first.stream()
                .allMatch(layer ->
                    !layer.spec().options().containsKey("anchor")
                        && layer.is(Layer.Trait.CONVOLUTION));
    String options =
        "kernel: " + perAxis(kernel) + (isCentred ? "" : ", anchor: " + perAxis(anchors));
    return first
        .map(layer -> "set '%s' in %s".formatted(options, layer))
        .orElseGet(() ->
            "start the model with 'conv: {channels: %d, %s, bias: false}'%s"
                .formatted(
                    network.trace().input().shape().get(0),
                    options,
                    network.trace().isChain()
                        ? ", or with more channels if its layers allow"
                        : ", name it with 'as', and read that name wherever the input is read"));
  }

  /** Whether a layer keeps every position and has no dilation. */
  private static boolean isPlain(TracedLayer layer) {
    return layer.input().shape().from(1).equals(layer.output().shape().from(1))
        && !layer.spec().options().containsKey("dilation");
  }

  private static String perAxis(List<?> values) {
    return Set.copyOf(values).size() == 1 ? values.getFirst().toString() : values.toString();
  }
}
