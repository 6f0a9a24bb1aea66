package dev.argand.onnx.sizes;

import dev.argand.core.Domain;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * The same node in traces at several lengths. The traces have one {@link Outline}, so the twins
 * differ in their numbers alone.
 *
 * @param nodes by trace
 */
public record Twins(List<Node> nodes) {
  /** The node in the first trace, which tells all but the numbers. */
  public Node first() {
    return nodes.getFirst();
  }

  /** What the first computes. */
  public Primitive primitive() {
    return first().primitive();
  }

  /** The number of axes of one sample. */
  public int rank() {
    return first().shape().rank();
  }

  /** Whether each sample has its own value. */
  public boolean isBatched() {
    return first().isBatched();
  }

  /** Whether it has two planes. */
  public boolean isComplex() {
    return first().domain() == Domain.COMPLEX;
  }

  /** The twins of a node that each of these leads to. */
  public Twins map(UnaryOperator<Node> related) {
    return new Twins(nodes.stream().map(related).toList());
  }

  /** The same for several nodes. */
  public List<Twins> each(Function<Node, List<Node>> related) {
    return of(nodes.stream().map(related).toList());
  }

  /** From a list of nodes for each trace, the twins at each place of the lists. */
  public static List<Twins> of(List<List<Node>> byTrace) {
    return IntStream.range(0, byTrace.getFirst().size())
        .mapToObj(place -> new Twins(byTrace.stream().map(nodes -> nodes.get(place)).toList()))
        .toList();
  }

  /** What it is computed from. */
  public List<Twins> inputs() {
    return each(Node::inputs);
  }

  /** One of the inputs. */
  public Twins input(int index) {
    return map(node -> node.inputs().get(index));
  }

  /** A whole number that each of the twins has. */
  public Size size(ToIntFunction<Node> number) {
    return Size.of(nodes.stream().map(node -> (long) number.applyAsInt(node)).toList());
  }

  /** A real number that each of the twins has, by trace. */
  public double[] numbers(ToDoubleFunction<Node> number) {
    return nodes.stream().mapToDouble(number).toArray();
  }

  /** The sizes of one sample. */
  public List<Size> shape() {
    return IntStream.range(0, rank())
        .mapToObj(axis -> size(node -> node.shape().get(axis)))
        .toList();
  }

  /** The sizes of its planes: the batch, if it has one, and then the shape. */
  public List<Size> sizes() {
    List<Size> sizes = new ArrayList<>(shape());
    if (isBatched()) {
      sizes.addFirst(Size.BATCH);
    }
    return sizes;
  }

  /** Where an axis of the shape is among the {@link #sizes}. */
  public int axis(int ofShape) {
    return isBatched() ? ofShape + 1 : ofShape;
  }
}
