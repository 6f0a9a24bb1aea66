package dev.argand.onnx.lower;

import dev.argand.core.graph.Primitive;
import dev.argand.onnx.file.ElementType;
import dev.argand.onnx.file.GraphBuilder;
import dev.argand.onnx.sizes.Size;
import dev.argand.onnx.sizes.Twins;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.IntPredicate;

/** Contractions as matrix products. */
record Products(Layout layout) {
  /** The label of the batch axis, which no contraction uses. */
  private static final String SAMPLE = "#";

  /** A product that is linear in both of its real or complex factors, from that of two planes. */
  static List<Plane> byParts(
      GraphBuilder graph, List<Plane> left, List<Plane> right, BinaryOperator<Plane> product) {
    List<Plane> terms = new ArrayList<>();
    left.forEach(first -> right.forEach(second -> terms.add(product.apply(first, second))));
    if (terms.size() < 4) {
      return terms;
    }
    Plane any = terms.getFirst();
    return List.of(
        any.like(graph.op("Sub", any.name(), terms.get(3).name())),
        any.like(graph.op("Add", terms.get(1).name(), terms.get(2).name())));
  }

  List<Plane> contract(Twins node, Primitive.Contract labels, List<Plane> left, List<Plane> right) {
    String first = labelled(node.input(0), labels.left());
    String second = labelled(node.input(1), labels.right());
    String result = labelled(node, labels.result());
    // With the samples on the left, the weights are one matrix for them all.
    return byParts(
        layout.graph(),
        left,
        right,
        (a, b) ->
            node.input(0).isBatched()
                ? multiply(a, first, b, second, result)
                : multiply(b, second, a, first, result));
  }

  private static String labelled(Twins value, String labels) {
    return value.isBatched() ? SAMPLE + labels : labels;
  }

  private Plane multiply(Plane left, String first, Plane right, String second, String result) {
    String shared = those(first, label -> has(second, label) && has(result, label));
    String summed = those(first, label -> !has(result, label));
    String rows = those(first, label -> !has(second, label));
    String columns = those(second, label -> !has(first, label));
    List<String> stack = shared.isEmpty() ? List.of() : List.of(shared);
    Plane a = matrices(left, first, stack, rows, summed);
    Plane b = matrices(right, second, stack, summed, columns);
    // ONNX Runtime fuses a MatMul with its neighbours into a kernel of single precision.
    String equation = stack.isEmpty() ? "ij,jk->ik" : "sij,sjk->sik";
    String name =
        layout.graph().real() == ElementType.FLOAT
            ? layout.graph().op("MatMul", a.name(), b.name())
            : layout.graph().op("Einsum", Map.of("equation", equation), a.name(), b.name());
    Plane product = a.like(name, a.rank() - 1, b.sizes().getLast());
    List<Size> sizes = new ArrayList<>(sizes(left, first, shared + rows));
    sizes.addAll(sizes(right, second, columns));
    return layout.transpose(layout.reshape(product, sizes), order(shared + rows + columns, result));
  }

  /** The plane with one axis for each group of labels. */
  private Plane matrices(
      Plane plane, String labels, List<String> stack, String rows, String columns) {
    List<String> groups = new ArrayList<>(stack);
    groups.addAll(List.of(rows, columns));
    return layout.reshape(
        layout.transpose(plane, order(labels, String.join("", groups))),
        groups.stream().map(group -> Size.product(sizes(plane, labels, group))).toList());
  }

  private static List<Size> sizes(Plane plane, String labels, String some) {
    return order(labels, some).stream().map(plane::size).toList();
  }

  private static List<Integer> order(String from, String to) {
    return to.chars().mapToObj(from::indexOf).toList();
  }

  private static boolean has(String labels, int label) {
    return labels.indexOf(label) >= 0;
  }

  private static String those(String labels, IntPredicate test) {
    int[] chosen = labels.chars().filter(test).toArray();
    return new String(chosen, 0, chosen.length);
  }
}
