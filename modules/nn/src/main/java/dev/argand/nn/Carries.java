package dev.argand.nn;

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
 * Fits recurrent layers into one window of a stream. Windows overlap, but a recurrence must see
 * each position once: so it runs on the newly settled positions alone, and its outputs for the
 * overlap come back from the previous window as an input of the graph.
 */
final class Carries {
  /**
   * An extra input of a window's graph, fed from the extra output of the same name.
   *
   * @param rate for a layer's past outputs, how they relate to the model's input; else a point
   */
  record Feed(String name, Node node, boolean isHistory, Reach rate) {}

  /**
   * A window of a stream.
   *
   * @param seen how many of its positions were in the previous window
   * @param known how many hold data rather than filling
   * @param last whether the signal ends with it
   */
  record Window(int seen, int known, boolean last) {}

  private final Map<String, Node> wholeOutputs = new HashMap<>();
  private final Window window;
  private final List<Feed> feeds = new ArrayList<>();
  private final Map<String, Node> results = new LinkedHashMap<>();
  private int applications;

  Carries(Trace whole, Window window) {
    this.window = window;
    whole.steps().stream()
        .filter(step -> whole.recurrent().contains(step.key()))
        .forEach(step -> wholeOutputs.put(step.key(), step.output()));
  }

  /** How many outputs no later input can change, once there are this many inputs. */
  static long settled(Reach reach, long inputs) {
    long latest = inputs - 1 - reach.after();
    return latest < 0 ? 0 : latest * reach.outputs() / reach.period() + 1;
  }

  static Node zeros(Shape shape, Domain domain) {
    Node zero = Node.constant(0);
    return (domain == Domain.REAL ? zero : zero.toComplex()).broadcastTo(shape);
  }

  List<Feed> feeds() {
    return feeds;
  }

  Map<String, Node> results() {
    return results;
  }

  boolean isRecurrent(String key) {
    return wholeOutputs.containsKey(key);
  }

  Recurrence begin(String key) {
    return new Recurrence(
        key + "#" + applications++, Objects.requireNonNull(wholeOutputs.get(key)));
  }

  /** One application of a recurrent layer. */
  final class Recurrence {
    private final String name;
    private final Node like;

    private Recurrence(String name, Node like) {
      this.name = name;
      this.like = like;
    }

    Node run(Node x, Reach field, UnaryOperator<Node> layer) {
      int size = x.shape().get(1);
      int from = (int) Math.min(size, settled(field, window.seen));
      int to = window.last ? size : (int) Math.min(size, settled(field, window.known));
      List<Node> pieces = new ArrayList<>();
      if (from > 0) {
        pieces.add(feed(name, like.shape().with(1, from), like.domain(), true, field));
      }
      if (to > from) {
        pieces.add(layer.apply(x.slice(1, from, to)));
      }
      if (size > to) {
        pieces.add(zeros(like.shape().with(1, size - to), like.domain()));
      }
      Node output = Node.concat(1, pieces);
      if (to > 0) {
        results.put(name, output);
      }
      return output;
    }

    Node carried(String state, Shape shape, Domain domain) {
      return feed(name + "." + state, shape, domain, false, Reach.POINT);
    }

    void carry(String state, Node value) {
      results.put(name + "." + state, value);
    }

    private Node feed(String feed, Shape shape, Domain domain, boolean isHistory, Reach rate) {
      for (Feed known : feeds) {
        if (known.name.equals(feed)) {
          return known.node;
        }
      }
      feeds.add(new Feed(feed, Node.input(feed, shape, domain), isHistory, rate));
      return feeds.getLast().node;
    }
  }
}
