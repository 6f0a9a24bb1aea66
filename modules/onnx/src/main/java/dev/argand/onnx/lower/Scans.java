package dev.argand.onnx.lower;

import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive.Scan;
import dev.argand.core.graph.Primitive.ScanResult;
import dev.argand.onnx.file.GraphBuilder;
import dev.argand.onnx.file.OnnxGraph;
import dev.argand.onnx.sizes.Size;
import dev.argand.onnx.sizes.Twins;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** One scan as the operator Scan, which has the steps along the first axis and the batch next. */
final class Scans {
  private final Translator outer;
  private final Layout layout;
  private final Twins loop;
  private final List<Twins> carries;
  private final List<Twins> slices;
  private final Size steps;

  Scans(Translator outer, Layout layout, Twins loop) {
    this.outer = outer;
    this.layout = layout;
    this.loop = loop;
    this.carries = loop.each(node -> scan(node).carries());
    this.slices = loop.each(node -> scan(node).slices());
    this.steps = loop.size(node -> scan(node).steps());
  }

  private static Scan scan(Node node) {
    return (Scan) node.primitive();
  }

  private static Twins source(Twins result) {
    return result.map(node -> ((ScanResult) node.primitive()).value());
  }

  /** The planes of each of its results. */
  Map<Twins, List<Plane>> lower(List<Twins> results) {
    List<Twins> stacked =
        results.stream()
            .filter(result -> ((ScanResult) result.primitive()).kind() == ScanResult.Kind.STACKED)
            .toList();
    Iterator<String> names = operator(stacked).iterator();
    Map<Twins, List<Plane>> last = new HashMap<>();
    carries.forEach(carry -> last.put(carry, Translator.take(names, carry, carry.sizes())));
    Map<Twins, List<Plane>> values = new LinkedHashMap<>();
    for (Twins result : stacked) {
      List<Size> stepsFirst = result.sizes();
      Collections.swap(stepsFirst, 0, 1);
      List<Plane> planes = Translator.take(names, result, stepsFirst);
      values.put(result, planes.stream().map(part -> layout.moveAxis(part, 0, 1)).toList());
    }
    for (Twins result : results) {
      values.computeIfAbsent(result, _ -> Objects.requireNonNull(last.get(source(result))));
    }
    return values;
  }

  private List<String> operator(List<Twins> stacked) {
    GraphBuilder graph = layout.graph();
    List<String> inputs = new ArrayList<>();
    for (int index = 0; index < carries.size(); index++) {
      inputs.addAll(Plane.names(outer.forEachSample(loop.input(index))));
    }
    int states = inputs.size();
    for (int index = 0; index < slices.size(); index++) {
      for (Plane part : outer.forEachSample(loop.input(carries.size() + index))) {
        inputs.add(layout.moveAxis(part, 1, 0).name());
      }
    }
    if (slices.isEmpty()) {
      // The operator takes the number of steps from a sequence.
      inputs.add(layout.zeros(List.of(steps)).name());
    }
    OnnxGraph body = graph.inner(inputs.size(), arguments -> step(arguments.iterator(), stacked));
    int sequences = inputs.size() - states;
    int backward = scan(loop.first()).direction() == Scan.Direction.BACKWARD ? 1 : 0;
    Map<String, Object> attributes =
        new HashMap<>(Map.of("body", body, "num_scan_inputs", sequences));
    attributes.put("scan_input_directions", Collections.nCopies(sequences, backward));
    if (!stacked.isEmpty()) {
      attributes.put(
          "scan_output_directions", Collections.nCopies(body.outputs().size() - states, backward));
    }
    return graph.results(body.outputs().size(), "Scan", attributes, inputs);
  }

  private List<String> step(Iterator<String> names, List<Twins> stacked) {
    Map<Twins, List<Plane>> given = new HashMap<>();
    List<Twins> arguments = loop.each(node -> scan(node).arguments());
    for (int index = 0; index < arguments.size(); index++) {
      Twins argument = arguments.get(index);
      Twins input = loop.input(index);
      if (index < carries.size() + slices.size()) {
        given.put(argument, Translator.take(names, argument, argument.sizes()));
      } else {
        given.put(
            argument, argument.isBatched() ? outer.forEachSample(input) : outer.planes(input));
      }
    }
    List<Twins> roots = new ArrayList<>(loop.each(node -> scan(node).next()));
    stacked.forEach(result -> roots.add(source(result)));
    return Plane.names(outer.inner(given).lower(roots).stream().flatMap(List::stream).toList());
  }
}
