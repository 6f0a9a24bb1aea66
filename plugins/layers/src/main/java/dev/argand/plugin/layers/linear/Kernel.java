package dev.argand.plugin.layers.linear;

import dev.argand.core.ArgandException;
import dev.argand.core.Shape;
import dev.argand.core.graph.Convolution;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Initializer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.Option;
import dev.argand.core.plugin.Option.PerAxis;
import java.util.ArrayList;
import java.util.List;

/**
 * What the options of a convolution, or of its transpose, say about its taps.
 *
 * @param size the number of taps along each spatial axis
 * @param geometry where they lie
 * @param identityTap the row-major position of the tap on the output's own position
 */
record Kernel(Shape size, Convolution geometry, int identityTap) {
  /** What lies past the ends of an axis. */
  enum Padding {
    CIRCULAR,
    ZEROS,
    NONE
  }

  static final Option<Integer> CHANNELS = Option.count("channels");
  static final Option<PerAxis<Integer>> SIZE = Option.count("kernel").perAxis();
  private static final Option<PerAxis<Integer>> STRIDE = Option.count("stride").orElse(1).perAxis();
  private static final Option<PerAxis<Integer>> DILATION =
      Option.count("dilation").orElse(1).perAxis();
  private static final Option<Integer> GROUPS = Option.count("groups").orElse(1);
  private static final Option<PerAxis<Padding>> PADDING =
      Option.choice("padding", Padding.class).perAxis().optional();
  private static final Option<PerAxis<Anchor>> ANCHOR =
      Option.choice("anchor", Anchor.class).orElse(Anchor.CENTER).perAxis();

  private static final int MAX_REACH = 1 << 20;

  static Option<?>[] options() {
    return new Option<?>[] {
      CHANNELS,
      SIZE,
      STRIDE,
      DILATION,
      GROUPS,
      Bias.OPTION,
      PADDING,
      ANCHOR,
      Initializer.Scheme.OPTION
    };
  }

  static Kernel of(LayerContext context, Node x) {
    if (x.shape().rank() < 2) {
      throw new ArgandException("the input " + x.shape() + " has no spatial axis; use 'dense'");
    }
    int groups = context.get(GROUPS);
    if (x.shape().get(0) % groups != 0 || context.get(CHANNELS) % groups != 0) {
      throw new ArgandException(
          "groups (%s) must divide the input's channels (%s) and the output's (%s)"
              .formatted(groups, x.shape().get(0), context.get(CHANNELS)));
    }
    Shape size = Shape.of(context.perAxis(SIZE));
    List<Convolution.Axis> axes = new ArrayList<>();
    int identityTap = 0;
    for (int axis = 0; axis < size.rank(); axis++) {
      int dilation = context.perAxis(DILATION).get(axis);
      int reach = reach(size.get(axis), dilation);
      int before = context.perAxis(ANCHOR).get(axis).before(reach);
      Padding padding = padding(context, axis);
      boolean padded = padding != Padding.NONE;
      axes.add(
          new Convolution.Axis(
              context.perAxis(STRIDE).get(axis),
              dilation,
              padded ? before : 0,
              padded ? reach - before : 0,
              padding == Padding.CIRCULAR));
      identityTap = identityTap * size.get(axis) + before / dilation;
    }
    return new Kernel(size, new Convolution(axes, groups), identityTap);
  }

  private static int reach(int taps, int dilation) {
    long reach = (taps - 1L) * dilation;
    if (reach > MAX_REACH) {
      throw new ArgandException(
          "(kernel - 1) * dilation is " + reach + "; the limit is " + MAX_REACH);
    }
    return (int) reach;
  }

  private static Padding padding(LayerContext context, int axis) {
    if (context.options().isGiven(PADDING)) {
      return context.perAxis(PADDING).get(axis);
    }
    return context.periodic().get(axis) ? Padding.CIRCULAR : Padding.ZEROS;
  }

  /** Notes that the padding along an axis is a default that a PyTorch user would not expect. */
  static void padsUnlikePyTorch(LayerContext context, int axis) {
    if (!context.options().isGiven(ANCHOR) && !context.periodic().get(axis)) {
      context.differsFromPyTorch(PADDING, "0");
    }
  }

  /** The distance from the first tap to the last along a spatial axis. */
  int reach(int axis) {
    return reach(size.get(axis), geometry.axes().get(axis).dilation());
  }

  /** The learned taps, as [rows, columns / groups, *size]. */
  Node weight(LayerContext context, int rows, int columns) {
    int groups = geometry.groups();
    return context.weight("weight", size.prepend(rows, columns / groups), groups, identityTap);
  }
}
