package dev.argand.core.graph;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Lists;
import com.google.common.math.IntMath;
import dev.argand.core.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A transposed convolution as ordinary ones. Under a stride, each phase of the result meets only
 * some of the taps, so each gets its own small kernel and no product is spent on inserted zeros.
 */
final class TransposedConvolution {
  /** Along one axis: the result's entries first, first + step, … and the taps that reach them. */
  private record Phase(
      int first, int count, int step, int lastTap, int taps, int tapStep, Convolution.Axis axis) {}

  private TransposedConvolution() {}

  static Node of(Node value, Node weights, Convolution geometry, Shape result) {
    checkArgument(
        geometry.result(result, weights.shape()).equals(value.shape()),
        "%s is not the convolution of shape %s",
        value,
        result);
    Node source = value;
    List<List<Phase>> phases = new ArrayList<>();
    for (int index = 0; index < geometry.axes().size(); index++) {
      Convolution.Axis axis = geometry.axes().get(index);
      int size = result.get(index + 1);
      if (axis.circular() && size % axis.stride() != 0) {
        // Wrapping around changes the phase, so here the zeros are needed.
        source = source.spread(index + 1, 0, axis.stride(), size);
        axis = new Convolution.Axis(1, axis.dilation(), axis.before(), axis.after(), true);
      }
      phases.add(phases(axis, size, source.shape().get(index + 1), weights.shape().get(index + 2)));
    }
    Node swapped = swapChannels(weights, geometry);
    List<Node> parts = new ArrayList<>();
    List<IndexMap> places = new ArrayList<>();
    for (List<Phase> choice : Lists.cartesianProduct(phases)) {
      Node kernel = swapped;
      List<Integer> origin = new ArrayList<>(List.of(0));
      List<IndexMap.Axis> place = new ArrayList<>(List.of(new IndexMap.Axis(result.get(0), 0, 1)));
      for (int index = 0; index < choice.size(); index++) {
        Phase phase = choice.get(index);
        kernel = kernel.stride(index + 2, phase.lastTap, phase.taps, -phase.tapStep);
        origin.add(phase.first);
        place.add(new IndexMap.Axis(phase.count, index + 1, phase.step));
      }
      parts.add(
          source.convolve(
              kernel,
              new Convolution(choice.stream().map(Phase::axis).toList(), geometry.groups())));
      places.add(new IndexMap(origin, place));
    }
    return parts.size() == 1 && parts.getFirst().shape().equals(result)
        ? parts.getFirst()
        : Node.scatter(result, parts, places);
  }

  private static List<Phase> phases(Convolution.Axis axis, int size, int outputs, int kernel) {
    int stride = axis.stride();
    int common = IntMath.gcd(stride, axis.dilation());
    List<Phase> phases = new ArrayList<>();
    for (int first = 0; first < Math.min(stride, size); first++) {
      int lead = first + axis.before();
      int[] taps =
          IntStream.range(0, kernel)
              .filter(tap -> (lead - tap * axis.dilation()) % stride == 0)
              .toArray();
      if (taps.length > 0) {
        int lastTap = taps[taps.length - 1];
        int count = Math.ceilDiv(size - first, stride);
        int dilation = axis.dilation() / common;
        int before = (lastTap * axis.dilation() - lead) / stride;
        int after = count + (taps.length - 1) * dilation - outputs - before;
        phases.add(
            new Phase(
                first,
                count,
                stride,
                lastTap,
                taps.length,
                stride / common,
                new Convolution.Axis(1, dilation, before, after, axis.circular())));
      }
    }
    return phases;
  }

  /** [out, in / groups, *kernel] to [in, out / groups, *kernel]. */
  private static Node swapChannels(Node weights, Convolution geometry) {
    Shape shape = weights.shape();
    int[] order =
        IntStream.rangeClosed(0, shape.rank())
            .map(axis -> axis == 1 || axis == 2 ? 3 - axis : axis)
            .toArray();
    return geometry
        .byGroup(weights)
        .permute(order)
        .reshape(
            shape
                .with(0, shape.get(1) * geometry.groups())
                .with(1, shape.get(0) / geometry.groups()));
  }
}
