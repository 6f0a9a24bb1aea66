package dev.argand.core.graph;

import static com.google.common.base.Preconditions.checkArgument;

import dev.argand.core.ArgandException;
import dev.argand.core.Shape;
import java.util.ArrayList;
import java.util.List;

/**
 * The geometry of a cross-correlation.
 *
 * @param axes one for each spatial axis
 * @param groups the number of channel groups that do not mix
 */
public record Convolution(List<Axis> axes, int groups) {
  private static final String POSITIONS = "xyzXYZ";
  private static final String TAPS = "uvwUVW";

  /** Copies the list. */
  public Convolution {
    axes = List.copyOf(axes);
    checkArgument(
        groups > 0 && axes.size() <= TAPS.length(), "%s groups, %s axes", groups, axes.size());
  }

  /**
   * The geometry along one spatial axis.
   *
   * @param stride the distance between outputs
   * @param dilation the distance between taps
   * @param before the padding before the first entry
   * @param after the padding after the last entry
   * @param circular whether the padding wraps around; if so it must add up to the kernel's reach
   */
  public record Axis(int stride, int dilation, int before, int after, boolean circular) {
    /** Checks that stride and dilation are positive. */
    public Axis {
      checkArgument(stride > 0 && dilation > 0, "stride %s, dilation %s", stride, dilation);
    }

    /** The number of outputs from an input of the given size. */
    public int outputs(int size, int kernel) {
      long padded = (long) size + before + after;
      long span = (kernel - 1L) * dilation + 1;
      checkArgument(
          !circular || before + after == span - 1, "circular padding must equal the reach");
      if (padded < span) {
        throw new ArgandException(
            "a window that spans " + span + " does not fit in an axis of size " + size);
      }
      return Math.toIntExact((padded - span) / stride + 1);
    }
  }

  Node node(Node input, Node weights) {
    return new Node(
        new Primitive.Convolve(this),
        List.of(input, weights),
        result(input.shape(), weights.shape()));
  }

  Shape result(Shape input, Shape weights) {
    checkArgument(
        input.rank() == axes.size() + 1
            && weights.rank() == axes.size() + 2
            && weights.get(0) % groups == 0
            && weights.get(1) * groups == input.get(0),
        "weights %s in %s groups do not fit input %s",
        weights,
        groups,
        input);
    Shape result = input.with(0, weights.get(0));
    for (int axis = 0; axis < axes.size(); axis++) {
      result =
          result.with(axis + 1, axes.get(axis).outputs(input.get(axis + 1), weights.get(axis + 2)));
    }
    return result;
  }

  /** The cross-correlation written as padding, windows and a contraction. */
  public Node expand(Node input, Node weights) {
    Node grouped =
        Node.contract(
            "goi" + taps() + "," + patchLabels() + "->go" + positions(),
            byGroup(weights),
            patches(input, weights.shape()));
    return grouped.reshape(result(input.shape(), weights.shape()));
  }

  /** The adjoint in the weights, as one primitive. */
  public Node weightGradient(Node input, Node output, Shape weights) {
    checkArgument(
        result(input.shape(), weights).equals(output.shape()),
        "%s is not like the convolution of %s",
        output,
        input);
    return new Node(new Primitive.Correlate(this), List.of(input, output), weights);
  }

  /** The same written as padding, windows and a contraction. */
  public Node correlate(Node input, Node output, Shape weights) {
    return Node.contract(
            "go" + positions() + "," + patchLabels() + "->goi" + taps(),
            byGroup(output),
            patches(input, weights).conj())
        .reshape(weights);
  }

  /** [channels, *rest] as [groups, channels / groups, *rest]. */
  public Node byGroup(Node value) {
    return value.reshape(value.shape().from(1).prepend(groups, value.shape().get(0) / groups));
  }

  private Node patches(Node input, Shape weights) {
    Node padded = input;
    for (int axis = axes.size() - 1; axis >= 0; axis--) {
      Axis each = axes.get(axis);
      padded = padded.pad(axis + 1, each.before, each.after, each.circular);
    }
    List<IndexMap.Axis> view =
        new ArrayList<>(
            List.of(
                new IndexMap.Axis(groups, 0, weights.get(1)),
                new IndexMap.Axis(weights.get(1), 0, 1)));
    addWindows(view, input.shape(), weights.from(2).toList());
    return padded.view(new IndexMap(padded.shape().rank(), view));
  }

  static Node windows(Node input, List<Integer> window, List<Integer> stride) {
    List<IndexMap.Axis> view =
        new ArrayList<>(List.of(new IndexMap.Axis(input.shape().get(0), 0, 1)));
    new Convolution(stride.stream().map(step -> new Axis(step, 1, 0, 0, false)).toList(), 1)
        .addWindows(view, input.shape(), window);
    return input.view(new IndexMap(input.shape().rank(), view));
  }

  private void addWindows(List<IndexMap.Axis> view, Shape input, List<Integer> kernel) {
    for (int axis = 0; axis < axes.size(); axis++) {
      Axis each = axes.get(axis);
      view.add(
          new IndexMap.Axis(
              each.outputs(input.get(axis + 1), kernel.get(axis)), axis + 1, each.stride));
    }
    for (int axis = 0; axis < axes.size(); axis++) {
      view.add(new IndexMap.Axis(kernel.get(axis), axis + 1, axes.get(axis).dilation));
    }
  }

  private String patchLabels() {
    return "gi" + positions() + taps();
  }

  private String positions() {
    return POSITIONS.substring(0, axes.size());
  }

  private String taps() {
    return TAPS.substring(0, axes.size());
  }
}
