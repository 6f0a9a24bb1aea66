package dev.argand.nn.tracing;

import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Initializer;
import dev.argand.nn.internal.FixedPoint;
import dev.argand.nn.internal.Rearrangements;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Rounds to fixed point during one trace. It stands between the layers and their weights, inputs
 * and outputs, so a layer need not know of it.
 *
 * <p>A weight's step follows from the weight, in the graph. An activation's step depends on the
 * data, so it is state, which training measures. Each layer has that state even where its output
 * needs no rounding, so that the keys are the same in every mode and at every size.
 */
public final class Quantizer {
  /** What the quantiser must know of the tracer. */
  public interface Tracing {
    /** Whether values are only to be listed, so that their ranges can be measured. */
    boolean leavesUnrounded();

    /** A real number that is saved with the weights. */
    Node scalarState(String key, Initializer initializer);

    /** Keeps what is being traced out of a scan. */
    void noteSingular();
  }

  /** One place of rounding. */
  public record Site(String key, int bits, Node step, Node value, Node result) {}

  private final Tracing tracer;
  private final FixedPoint.Widths widths;
  private final List<Site> sites = new ArrayList<>();
  private final Map<Node, Site> activations = new HashMap<>();
  private final Map<String, Node> weights = new HashMap<>();

  public Quantizer(Tracing tracer, FixedPoint.Widths widths) {
    this.tracer = tracer;
    this.widths = widths;
  }

  public List<Site> sites() {
    return List.copyOf(sites);
  }

  /** A learned weight as its layer sees it. */
  public Node weight(String key, Node weight) {
    int bits = widths.weights();
    return bits == 0
        ? weight
        : weights.computeIfAbsent(
            key, _ -> round(key, weight, FixedPoint.stepToHold(weight, bits), bits).result());
  }

  /** An input of the model, or a layer's output, as the next layer sees it. */
  public Node activation(String key, Node value) {
    return widths.activations() == 0
            || Rearrangements.source(value, activations::containsKey).isPresent()
        ? exempt(key, value)
        : measured(key, value, widths.activations());
  }

  /** A layer's output that stays as it is. */
  public Node exempt(String key, Node value) {
    int bits = widths.activations();
    if (bits == 0) {
      return value;
    }
    Node step = step(key, bits);
    return tracer.leavesUnrounded() ? stated(key, value, bits, step) : value;
  }

  /** A value rounded in the range that training has measured for it. */
  public Node measured(String key, Node value, int bits) {
    return stated(key, value, bits, step(key, bits));
  }

  /** A value rounded to multiples of this step. */
  public Node stated(String key, Node value, int bits, Node step) {
    Site site = round(key, value, step, bits);
    if (tracer.leavesUnrounded()) {
      // The values inside a scan could not be read out.
      tracer.noteSingular();
    } else {
      activations.put(site.result, site);
    }
    return site.result;
  }

  private Node step(String key, int bits) {
    return tracer.scalarState(key + FixedPoint.STEP, (_, _, _) -> FixedPoint.firstStep(bits));
  }

  private Site round(String key, Node value, Node step, int bits) {
    Node result = tracer.leavesUnrounded() ? value : FixedPoint.round(value, step, bits);
    sites.add(new Site(key, bits, step, value, result));
    return sites.getLast();
  }

  /**
   * A layer's output with any indices read as they were: rounded, they would name other entries.
   */
  public Node withExactIndices(Node input, Node output) {
    if (widths.activations() == 0) {
      return output;
    }
    Map<Node, Node> exact = new HashMap<>();
    List<Node> layer = Node.closure(List.of(output), input::equals);
    for (Node indices : Rearrangements.indices(layer, activations::containsKey)) {
      Site site = Objects.requireNonNull(activations.get(indices));
      exact.put(indices, site.value);
      sites.remove(site);
    }
    return exact.isEmpty() ? output : Node.substitute(List.of(output), exact).getFirst();
  }
}
