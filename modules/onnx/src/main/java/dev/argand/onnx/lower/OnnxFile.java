package dev.argand.onnx.lower;

import dev.argand.core.Precision;
import dev.argand.core.Tensor;
import dev.argand.onnx.file.ElementType;
import dev.argand.onnx.file.GraphBuilder;
import dev.argand.onnx.file.OnnxGraph.Port;
import dev.argand.onnx.sizes.Lengths;
import dev.argand.onnx.sizes.Signature;
import dev.argand.onnx.sizes.Size;
import dev.argand.onnx.sizes.Twins;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** A whole file: its inputs, the graph, the check of the lengths, and its outputs. */
public final class OnnxFile {
  private final Lengths lengths;
  private final Map<String, Tensor> weights;
  private final GraphBuilder graph;
  private final List<Twins> inputs;
  private final List<Plane> arrays = new ArrayList<>();
  private final Layout layout;
  private final Map<Size, String> sizeNames = new HashMap<>(Map.of(Size.BATCH, "batch"));
  private final List<Port> inputPorts;
  private final List<Port> outputPorts = new ArrayList<>();

  /**
   * Translates the graph.
   *
   * @param lengthNames by axis of the lengths
   * @throws Lengths.NotFree if the lengths must be fixed after all
   */
  public OnnxFile(
      Lengths lengths, List<String> lengthNames, Map<String, Tensor> weights, Precision precision) {
    this.lengths = lengths;
    this.weights = weights;
    this.graph = new GraphBuilder(ElementType.of(precision));
    this.inputs = lengths.twins(trace -> List.copyOf(trace.inputs().values()));
    for (int axis = 0; axis < lengthNames.size(); axis++) {
      sizeNames.put(lengths.length(axis), lengthNames.get(axis));
    }
    Signature first = lengths.traces().getFirst();
    for (String name : first.inputs().keySet()) {
      Twins input = inputs.get(arrays.size());
      List<Size> sizes = input.sizes();
      sizes.addAll(input.isComplex() ? List.of(Size.of(2)) : List.of());
      arrays.add(new Plane(name, sizes));
    }
    this.inputPorts = arrays.stream().map(this::port).toList();
    this.layout = new Layout(graph, new RuntimeSizes(graph, lengths, arrays), new HashMap<>());
    List<String> checks = layout.sizes().checks(lengthNames);
    Iterator<Plane> outputs = results().iterator();
    graph.label("");
    for (String name : first.outputs().keySet()) {
      Plane output = outputs.next();
      // Were the first output checked alone, a run that asks only for another would skip the check.
      outputPorts.add(port(output.like(graph.rename(after(checks, output), name))));
    }
  }

  /** The inputs as the file declares them. */
  public List<Port> inputs() {
    return inputPorts;
  }

  /** The outputs as the file declares them. */
  public List<Port> outputs() {
    return outputPorts;
  }

  /** The file. */
  public byte[] bytes(Map<String, String> metadata) {
    return graph.toFile(inputPorts, outputPorts, metadata);
  }

  private Port port(Plane array) {
    List<Object> sizes = new ArrayList<>();
    for (Size size : array.sizes()) {
      sizes.add(
          size.isFixed()
              ? size.value()
              : sizeNames.computeIfAbsent(size, _ -> array.name() + "_axis_" + sizes.size()));
    }
    return new Port(array.name(), graph.real(), sizes);
  }

  /** The same array, which cannot be computed without the checks: a size of 0 is kept as it is. */
  private String after(List<String> checks, Plane output) {
    String keep = graph.integers(Collections.nCopies(output.rank(), 0));
    for (String zero : checks) {
      keep = graph.op("Add", keep, zero);
    }
    return checks.isEmpty() ? output.name() : graph.op("Reshape", output.name(), keep);
  }

  private List<Plane> results() {
    List<Twins> outputs = lengths.twins(trace -> List.copyOf(trace.outputs().values()));
    List<Twins> start = lengths.twins(Signature::start);
    if (start.isEmpty()) {
      return compute(outputs);
    }
    // The signals of a batch start together, so one flag serves them all.
    Plane flags = compute(start.subList(0, 1)).getFirst();
    String hasStarted =
        graph.op(
            "Greater", graph.op("ReduceMin", Map.of("keepdims", 0), flags.name()), graph.number(0));
    List<Plane> shapes = new ArrayList<>();
    Supplier<List<String>> running =
        () -> {
          shapes.addAll(compute(outputs));
          return Plane.names(shapes);
        };
    Iterator<String> names =
        graph
            .choose(hasStarted, running, () -> Plane.names(compute(start.subList(1, start.size()))))
            .iterator();
    return shapes.stream().map(like -> like.like(names.next())).toList();
  }

  /** The values as the file gives them. */
  private List<Plane> compute(List<Twins> values) {
    Map<Twins, List<Plane>> given = new HashMap<>();
    for (int index = 0; index < inputs.size(); index++) {
      Plane array = arrays.get(index);
      Twins input = inputs.get(index);
      given.put(input, input.isComplex() ? layout.deinterleave(array) : List.of(array));
    }
    return new Translator(layout, weights, given)
        .lower(values).stream().map(layout::interleave).toList();
  }
}
