package dev.argand.onnx;

import dev.argand.core.Shape;
import dev.argand.core.graph.Node;
import dev.argand.nn.Network;
import dev.argand.nn.Scales;
import dev.argand.nn.Trace;
import dev.argand.nn.internal.Bundle;
import dev.argand.onnx.sizes.Lengths;
import dev.argand.onnx.sizes.Signature;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** What a predictor computes, in the user's units, with each input and output apart. */
final class WholePrediction implements Subject {
  private static final List<List<String>> AXES =
      List.of(List.of("length"), List.of("height", "width"), List.of("depth", "height", "width"));

  private final Network network;
  private final Map<String, Integer> lengths = new LinkedHashMap<>();

  /** For each declared spatial shape, where its lengths start. Inputs that agree share them. */
  private final Map<Shape, Integer> firstLength = new HashMap<>();

  WholePrediction(Network network) {
    this.network = network;
    for (Bundle.Slot slot : network.inputBundle().slots()) {
      Shape space = slot.shape().from(1);
      if (slot.isSpatial() && firstLength.putIfAbsent(space, lengths.size()) == null) {
        String prefix = lengths.isEmpty() ? "" : slot.name() + "_";
        for (int axis = 0; axis < space.rank(); axis++) {
          String name = prefix + AXES.get(space.rank() - 1).get(axis);
          lengths.put(name, Math.min(space.get(axis), longest()));
        }
      }
    }
  }

  @Override
  public Map<String, Integer> lengths() {
    return lengths;
  }

  /** A predictor runs a longer signal in segments, which a file does not. */
  @Override
  public int longest() {
    return network.segment().orElse(Lengths.LONGEST);
  }

  @Override
  public Map<String, String> facts() {
    return network.segment().map(size -> Map.of("segment", "" + size)).orElse(Map.of());
  }

  @Override
  public Signature at(List<Integer> chosen) {
    Map<String, Node> inputs = new LinkedHashMap<>();
    for (Bundle.Slot slot : network.inputBundle().slots()) {
      int first = firstLength.getOrDefault(slot.shape().from(1), 0);
      Shape space = Shape.of(chosen.subList(first, first + slot.shape().rank() - 1));
      inputs.put(
          slot.name(), Node.input(slot.name(), space.prepend(slot.channels()), slot.domain()));
    }
    Bundle bundle = Bundle.of(inputs);
    boolean isPackedFlat = bundle.isFlat() || network.outputBundle().isFlat();
    Network sized = isPackedFlat ? network.declaring(bundle) : network;
    Trace trace =
        sized.trace(Node.input("packed", bundle.shape(), bundle.domain()), Trace.Mode.PREDICTION);
    Map<String, Node> outputs = inUserUnits(sized, withoutPadding(trace));
    // The layers read the inputs themselves, in place of their parts of the packed array.
    Map<Node, Node> replacements = new HashMap<>();
    trace
        .inputs()
        .forEach((name, seen) -> {
          Node given = Objects.requireNonNull(inputs.get(name));
          Node scaled = scales(bundle, name, network.inputScales()).divide(given);
          replacements.put(seen, resized(scaled, seen.shape()));
        });
    List<Node> values =
        new ArrayList<>(Node.substitute(List.copyOf(outputs.values()), replacements));
    outputs.replaceAll((_, _) -> values.removeFirst());
    return new Signature(inputs, outputs, List.of());
  }

  /**
   * A strided model pads an input that its strides do not divide, and crops its output. Here both
   * steps are always there, even if by nothing, so that all lengths have one graph.
   */
  private static Map<String, Node> withoutPadding(Trace trace) {
    Map<String, Node> outputs = new LinkedHashMap<>(trace.outputs());
    Shape packed = trace.output().shape();
    outputs.replaceAll((_, value) ->
        value.shape().rank() == packed.rank()
            ? resized(value, packed.with(0, value.shape().get(0)))
            : value);
    return outputs;
  }

  private static Node resized(Node value, Shape shape) {
    Node result = value;
    for (int axis = 1; axis < shape.rank(); axis++) {
      result = result.pad(axis, 0, shape.get(axis) - value.shape().get(axis), false);
    }
    return result;
  }

  private static Map<String, Node> inUserUnits(Network network, Map<String, Node> outputs) {
    Bundle bundle = Bundle.of(outputs);
    if (network.outputLimit().isPresent()) {
      return new LinkedHashMap<>(bundle.unpack(network.toUserOutput(bundle.pack(outputs))));
    }
    outputs.replaceAll(
        (name, value) -> scales(bundle, name, network.outputScales()).multiply(value));
    return outputs;
  }

  private static Scales scales(Bundle bundle, String name, Scales all) {
    return all.equals(Scales.NONE) ? all : new Scales(bundle.part(name, all.byChannel()));
  }
}
