package dev.argand.onnx.sizes;

import dev.argand.core.Tensor;
import dev.argand.core.formula.Formula;
import dev.argand.core.graph.Convolution;
import dev.argand.core.graph.IndexMap;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.DoubleStream;

/**
 * A graph taken apart into its form, which must be the same at every length, and its numbers, which
 * may follow the length: sizes, offsets, paddings and real constants. A number is NaN where it has
 * no effect, as the step along an axis of size 1.
 */
final class Outline {
  private final List<Node> nodes = new ArrayList<>();
  private final Map<Node, Integer> places = new HashMap<>();
  private final List<List<Object>> forms = new ArrayList<>();
  private final DoubleStream.Builder collected = DoubleStream.builder();
  private final List<Node> owners = new ArrayList<>();
  private final double[] numbers;
  private int largestTable;

  Outline(Signature signature) {
    signature.roots().forEach(this::place);
    // Describing a node lists those that it refers to.
    for (int place = 0; place < nodes.size(); place++) {
      forms.add(new ArrayList<>());
      describe(nodes.get(place));
    }
    numbers = collected.build().toArray();
  }

  double[] numbers() {
    return numbers;
  }

  /** The node that has the number at this index. */
  Node owner(int number) {
    return owners.get(number);
  }

  /** The most entries in any constant. */
  int largestTable() {
    return largestTable;
  }

  /** The first node whose form is another in the other graph. */
  Optional<Node> difference(Outline other) {
    for (int place = 0; place < forms.size(); place++) {
      if (place >= other.forms.size() || !forms.get(place).equals(other.forms.get(place))) {
        return Optional.of(nodes.get(place));
      }
    }
    return Optional.empty();
  }

  private int place(Node node) {
    return places.computeIfAbsent(
        node,
        _ -> {
          nodes.add(node);
          return nodes.size() - 1;
        });
  }

  private void form(Object... facts) {
    forms.getLast().addAll(Arrays.asList(facts));
  }

  private void refer(List<Node> others) {
    form(others.stream().map(this::place).toList());
  }

  private void number(double value) {
    collected.add(value);
    owners.add(nodes.get(forms.size() - 1));
  }

  private void describe(Node node) {
    form(node.primitive().getClass(), node.domain(), node.isBatched(), node.shape().rank());
    refer(node.inputs());
    node.shape().toList().forEach(this::number);
    switch (node.primitive()) {
      case Primitive.Constant(Tensor value) -> table(value);
      case Primitive.Elementwise(Formula formula, List<String> names) -> {
        form(names);
        formula(formula);
      }
      case Primitive.View(IndexMap map) -> map(map);
      case Primitive.Scatter(List<IndexMap> maps) -> maps.forEach(this::map);
      case Primitive.Convolve(Convolution geometry) -> geometry(geometry);
      case Primitive.Fourier sums -> {
        form(sums.axis(), sums.sign());
        DoubleStream.of(sums.inputOrigin(), sums.outputOrigin(), sums.scale())
            .forEach(this::number);
      }
      case Primitive.Scan scan -> {
        form(scan.direction());
        number(scan.steps());
        List.of(scan.carries(), scan.slices(), scan.invariants(), scan.next()).forEach(this::refer);
      }
      case Primitive.ScanResult result -> {
        form(result.kind());
        refer(List.of(result.value()));
      }
      case Primitive.Argument _ -> {}
      default -> form(node.primitive());
    }
  }

  private void table(Tensor value) {
    largestTable = Math.max(largestTable, value.size());
    Ramp.of(value)
        .ifPresentOrElse(
            ramp -> DoubleStream.of(ramp.start(), ramp.step()).forEach(this::number),
            () -> form(value));
  }

  /** A number counts at each of its uses, since two may be equal at just one length. */
  private void formula(Formula formula) {
    Map<Formula, Integer> calls = new HashMap<>();
    for (Formula term : formula.terms()) {
      if (term instanceof Formula.Call call) {
        form(call.op());
        call.arguments().forEach(argument -> operand(argument, calls));
        calls.put(call, calls.size());
      }
    }
    operand(formula, calls);
  }

  private void operand(Formula term, Map<Formula, Integer> calls) {
    if (term instanceof Formula.Constant(double re, double im) && im == 0 && Double.isFinite(re)) {
      form("number");
      number(re);
    } else {
      form(term instanceof Formula.Call ? Objects.requireNonNull(calls.get(term)) : term);
    }
  }

  private void map(IndexMap map) {
    map.origin().forEach(this::number);
    for (IndexMap.Axis axis : map.axes()) {
      number(axis.size() == 1 ? Double.NaN : axis.step());
      number(axis.size() == 1 || axis.step() == 0 ? Double.NaN : axis.along());
    }
  }

  private void geometry(Convolution geometry) {
    form(geometry.groups());
    for (Convolution.Axis axis : geometry.axes()) {
      form(axis.stride(), axis.dilation(), axis.circular());
      number(axis.before());
      number(axis.after());
    }
  }
}
