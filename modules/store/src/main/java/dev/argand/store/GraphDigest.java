package dev.argand.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.argand.core.formula.Formula;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A digest of what a part of a graph computes. Saved files depend on every detail here. */
final class GraphDigest {
  /** One step of a computation: what is done, and to what. */
  record Step(String operation, List<Node> inputs) {}

  private GraphDigest() {}

  /**
   * The digest of all that leads to a node, whatever its formulas call their variables.
   *
   * @param opaque the steps to take in place of how some nodes are really computed
   */
  static String of(Node output, Map<Node, Step> opaque) {
    Map<Node, Long> digests = new HashMap<>();
    // A stack in place of recursion, since a loop that is written out is thousands of nodes deep.
    Deque<Node> pending = new ArrayDeque<>(List.of(output));
    while (!pending.isEmpty()) {
      Node node = pending.peek();
      if (digests.containsKey(node)) {
        pending.pop();
        continue;
      }
      Step step = opaque.containsKey(node) ? opaque.get(node) : nameless(node);
      List<Node> unknown = step.inputs.stream().filter(in -> !digests.containsKey(in)).toList();
      unknown.forEach(pending::push);
      if (unknown.isEmpty()) {
        digests.put(node, digest(node, step, digests));
      }
    }
    return Long.toHexString(Objects.requireNonNull(digests.get(output)));
  }

  /**
   * The digest that format 1 has: of the whole graph, with the names in it and its loops written
   * out.
   */
  static String withNames(Node traced) {
    List<Node> inputs =
        Node.closure(List.of(traced)).stream()
            .filter(node -> node.primitive() instanceof Primitive.Input)
            .toList();
    Node output = new Graph(inputs, List.of(traced)).unrolled().outputs().getFirst();
    Map<Node, Step> asWritten = new HashMap<>();
    Node.closure(List.of(output)).forEach(node -> asWritten.put(node, asWritten(node)));
    return of(output, asWritten);
  }

  private static Step asWritten(Node node) {
    boolean isConstant = node.primitive() instanceof Primitive.Constant;
    return new Step(node + (isConstant ? "" : node.primitive().toString()), node.inputs());
  }

  /** The node's step, with variables and axis labels numbered in order of first use. */
  private static Step nameless(Node node) {
    return switch (node.primitive()) {
      case Primitive.Elementwise(Formula formula, List<String> names) ->
          new Step(
              node + " " + numbered(formula),
              formula.variables().stream()
                  .map(name -> node.inputs().get(names.indexOf(name)))
                  .toList());
      case Primitive.Contract(String left, String right, String result) -> {
        String labels = left + "," + right + "," + result;
        List<Integer> firstUses = labels.chars().map(labels::indexOf).boxed().toList();
        yield new Step(node + " " + firstUses, node.inputs());
      }
      case Primitive.Scan scan ->
          new Step(
              scan.steps()
                  + " steps "
                  + scan.direction()
                  + " "
                  + scan.next().stream().map(next -> inBody(scan, next)).toList(),
              node.inputs());
      case Primitive.ScanResult(Primitive.ScanResult.Kind kind, Node value) ->
          new Step(
              kind + " " + inBody((Primitive.Scan) node.inputs().getFirst().primitive(), value),
              node.inputs());
      default -> asWritten(node);
    };
  }

  private static String inBody(Primitive.Scan scan, Node value) {
    Map<Node, Step> arguments = new HashMap<>();
    scan.arguments()
        .forEach(argument ->
            arguments.put(argument, new Step("argument " + arguments.size(), List.of())));
    return of(value, arguments);
  }

  /** The formula with its variables named v0, v1, … in order of first use. */
  static Formula numbered(Formula formula) {
    Map<Formula, Formula> numbers = new HashMap<>();
    for (String name : formula.variables()) {
      numbers.put(new Formula.Variable(name), new Formula.Variable("v" + numbers.size()));
    }
    return formula.replace(numbers);
  }

  private static long digest(Node node, Step step, Map<Node, Long> digests) {
    Hasher hasher = Hashing.murmur3_128().newHasher().putString(step.operation, UTF_8);
    if (node.primitive() instanceof Primitive.Constant constant) {
      for (int index = 0; index < constant.value().size(); index++) {
        hasher.putLong(coarse(constant.value().re(index)));
        hasher.putLong(coarse(constant.value().im(index)));
      }
    }
    step.inputs.forEach(input -> hasher.putLong(Objects.requireNonNull(digests.get(input))));
    return hasher.hash().asLong();
  }

  /** A table of sines may differ in its last bits between machines. */
  private static long coarse(double value) {
    return Math.abs(value) < 1e-12 ? 0 : Float.floatToIntBits((float) value);
  }
}
