package dev.argand.nn.internal;

import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Reach;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;

/**
 * Fits recurrent layers into one of a recording's overlapping chunks. A recurrence must see each
 * position once, so its state enters the chunk's graph as extra inputs, and leaves it as extra
 * outputs of the same names for the next chunk.
 */
public final class Carries {
  /**
   * An extra input of a chunk's graph, fed from the extra output of the same name.
   *
   * @param field how the layer's input relates to the model's
   */
  public record Input(String name, Node node, Reach field) {}

  /** How a chunk overlaps the one before it. */
  public sealed interface Overlap {}

  /**
   * A block of a stream, whose graph is made for it. A recurrence runs on the newly settled
   * positions alone, and its other outputs are zeros: the stream keeps those that are read again.
   *
   * @param seen how many of its positions came before the block
   * @param known how many positions it has
   * @param last whether the signal ends with it
   */
  public record Streamed(int seen, int known, boolean last) implements Overlap {}

  /**
   * A frame of training, whose graph serves the first frame and the later ones alike, so that they
   * can share a batch. A recurrence runs over the whole frame. In a later frame the first positions
   * are spoilt by padding; past those, the carried state takes over. The state one hop further on
   * is passed on.
   *
   * @param hop the distance between the starts of two frames
   * @param state all that is carried, as one real vector. Its first entry is 0 in a recording's
   *     first frame, and else 1
   * @param first where this network's part of the vector starts
   * @param lead how this network's input relates to the frame, if another network comes first
   */
  public record Framed(int hop, Node state, int first, Reach lead) implements Overlap {}

  private final Map<String, Node> wholeOutputs;
  private final Overlap overlap;
  private final Map<String, Input> inputs = new LinkedHashMap<>();
  private final Map<String, Node> results = new LinkedHashMap<>();
  private int applications;

  /**
   * Nothing carried yet.
   *
   * @param wholeOutputs the output of each recurrent layer on the declared input, by key
   */
  public Carries(Map<String, Node> wholeOutputs, Overlap overlap) {
    this.wholeOutputs = wholeOutputs;
    this.overlap = overlap;
  }

  /** How many outputs no later input can change, once there are this many inputs. */
  public static long settled(Reach reach, long inputs) {
    long latest = inputs - 1 - reach.after();
    return latest < 0 ? 0 : latest * reach.outputs() / reach.period() + 1;
  }

  /** The state before a recording's first instant. */
  public static Node zeros(Shape shape, Domain domain) {
    Node zero = Node.constant(0);
    return (domain == Domain.REAL ? zero : zero.toComplex()).broadcastTo(shape);
  }

  /** Forgets a trace that failed. */
  public void clear() {
    inputs.clear();
    results.clear();
    applications = 0;
  }

  /** The extra inputs so far. */
  public List<Input> inputs() {
    return List.copyOf(inputs.values());
  }

  /** The extra outputs so far, by name. */
  public Map<String, Node> results() {
    return results;
  }

  /** The real numbers in the extra inputs so far. */
  public int size() {
    return inputs.values().stream()
        .mapToInt(input -> input.node.shape().size() * input.node.domain().parts())
        .sum();
  }

  /** For a frame, this network's part of the next state, in pieces. */
  public List<Node> packedResults() {
    List<Node> pieces = new ArrayList<>();
    for (Input input : inputs.values()) {
      Node result = Objects.requireNonNull(results.get(input.name));
      Node flat = result.reshape(Shape.of(input.node.shape().size()));
      pieces.addAll(
          input.node.domain() == Domain.REAL
              ? List.of(flat)
              : List.of(flat.map("re(z)"), flat.map("im(z)")));
    }
    return pieces;
  }

  private static Node unpacked(Node state, int first, Shape shape, Domain domain) {
    int size = shape.size();
    Node re = state.slice(0, first, first + size).reshape(shape);
    if (domain == Domain.REAL) {
      return re;
    }
    Node im = state.slice(0, first + size, first + 2 * size).reshape(shape);
    return Node.map("a + i * b", Map.of("a", re, "b", im));
  }

  /** Whether the layer of this key carries a state. */
  public boolean isRecurrent(String key) {
    return wholeOutputs.containsKey(key);
  }

  /** Starts an application of a recurrent layer. */
  public Recurrence begin(String key) {
    return new Recurrence(
        key + "#" + applications++, Objects.requireNonNull(wholeOutputs.get(key)));
  }

  /** One application of a recurrent layer. */
  public final class Recurrence {
    private final String name;
    private final Node like;
    private final Map<String, Node> latest = new HashMap<>();

    /** In a frame, whether the layer is running on the hop, where carried state enters. */
    private boolean onHop = true;

    private Reach inputField = Reach.POINT;

    private Recurrence(String name, Node like) {
      this.name = name;
      this.like = like;
    }

    /** The layer's output for the whole chunk; {@code field} relates x to the network's input. */
    public Node run(Node x, Reach field, UnaryOperator<Node> layer) {
      inputField = field;
      return switch (overlap) {
        case Streamed block -> run(x, field, layer, block);
        case Framed frame -> run(x, frame.lead.then(field), layer, frame.hop);
      };
    }

    private Node run(Node x, Reach field, UnaryOperator<Node> layer, Streamed block) {
      int size = x.shape().get(1);
      int from = (int) Math.min(size, settled(field, block.seen));
      int to = block.last ? size : (int) Math.min(size, settled(field, block.known));
      List<Node> pieces = new ArrayList<>();
      if (from > 0) {
        pieces.add(zeros(like.shape().with(1, from), like.domain()));
      }
      if (to > from) {
        pieces.add(layer.apply(x.slice(1, from, to)));
      }
      if (size > to) {
        pieces.add(zeros(like.shape().with(1, size - to), like.domain()));
      }
      return Node.concat(1, pieces);
    }

    private Node run(Node x, Reach field, UnaryOperator<Node> layer, int hop) {
      int size = x.shape().get(1);
      int spoilt = Math.ceilDiv(Math.max(0, field.before()) * field.outputs(), field.period());
      // A recording too short to get past them has one frame, and its state is never used.
      int from = Math.min(size - 1, spoilt);
      int to = Math.min(size, from + hop / field.period() * field.outputs());
      int[] ends = {0, from, to, size};
      List<Node> pieces = new ArrayList<>();
      for (int piece = 0; piece < 3; piece++) {
        onHop = piece == 1;
        if (ends[piece] < ends[piece + 1]) {
          pieces.add(layer.apply(x.slice(1, ends[piece], ends[piece + 1])));
        }
      }
      return Node.concat(1, pieces);
    }

    /** The state that the layer starts from. */
    public Node carried(String state, Shape shape, Domain domain) {
      Node own = latest.get(state);
      if (!onHop) {
        return own == null ? zeros(shape, domain) : own;
      }
      Node carried = input(name + "." + state, shape, domain);
      return own != null && overlap instanceof Framed frame
          ? Node.map(
              "where(c > 0, carried, own)",
              Map.of(
                  "c",
                  frame.state.slice(0, 0, 1).reshape(Shape.SCALAR),
                  "carried",
                  carried,
                  "own",
                  own))
          : carried;
    }

    /** Takes the state that the layer ends with. */
    public void carry(String state, Node value) {
      latest.put(state, value);
      if (onHop) {
        results.put(name + "." + state, value);
      }
    }

    private Node input(String key, Shape shape, Domain domain) {
      if (!inputs.containsKey(key)) {
        Node node =
            overlap instanceof Framed frame
                ? unpacked(frame.state, frame.first + size(), shape, domain)
                : Node.input(key, shape, domain);
        inputs.put(key, new Input(key, node, inputField));
      }
      return inputs.get(key).node;
    }
  }
}
