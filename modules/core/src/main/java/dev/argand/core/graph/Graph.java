package dev.argand.core.graph;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A whole computation on one batch of any size.
 *
 * @param inputs the {@linkplain Node#input inputs}, in the order that a run gives them
 * @param outputs the values that a run returns
 * @param updates new values of variables, stored once all else has read the old ones
 */
public record Graph(List<Node> inputs, List<Node> outputs, List<Update> updates) {
  /** Copies the lists. */
  public Graph {
    inputs = List.copyOf(inputs);
    outputs = List.copyOf(outputs);
    updates = List.copyOf(updates);
    inputs.forEach(input ->
        checkArgument(input.primitive() instanceof Primitive.Input, "%s is not an input", input));
  }

  /** A computation that changes no variable. */
  public Graph(List<Node> inputs, List<Node> outputs) {
    this(inputs, outputs, List.of());
  }

  /**
   * A variable's next value.
   *
   * @param variable a {@linkplain Node#variable variable}
   * @param value a value of its shape and domain that is not batched
   */
  public record Update(Node variable, Node value) {
    /** Checks that the value fits. */
    public Update {
      checkArgument(
          variable.primitive() instanceof Primitive.Variable, "%s is not a variable", variable);
      checkArgument(
          !value.isBatched()
              && value.shape().equals(variable.shape())
              && value.domain() == variable.domain(),
          "%s cannot be stored in %s",
          value,
          variable);
    }
  }

  /** The same computation with each {@linkplain Node#scan scan} written out step by step. */
  public Graph unrolled() {
    List<Node> roots =
        Stream.concat(outputs.stream(), updates.stream().map(Update::value)).toList();
    Iterator<Node> values = Scans.unrollAll(roots).iterator();
    List<Node> newOutputs = new ArrayList<>();
    for (Node output : outputs) {
      Node value = values.next();
      newOutputs.add(value.isBatched() == output.isBatched() ? value : forEachSample(value));
    }
    List<Update> newUpdates = new ArrayList<>();
    updates.forEach(update -> newUpdates.add(new Update(update.variable, values.next())));
    return new Graph(inputs, newOutputs, newUpdates);
  }

  private Node forEachSample(Node value) {
    Node any = inputs.getFirst().sumAll();
    return Node.map("where(re(any) < 0, z, z)", Map.of("z", value, "any", any));
  }

  /** Every node, each after its inputs. */
  public List<Node> nodes() {
    List<Node> roots = new ArrayList<>(inputs);
    roots.addAll(outputs);
    for (Update update : updates) {
      roots.add(update.variable);
      roots.add(update.value);
    }
    return Node.closure(roots);
  }
}
