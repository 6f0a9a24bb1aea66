package dev.argand.plugin.layers.linear;

import static dev.argand.core.spec.LayerSpecs.KernelSpec.ANCHOR;
import static dev.argand.core.spec.LayerSpecs.KernelSpec.CHANNELS;
import static dev.argand.core.spec.LayerSpecs.KernelSpec.DILATION;
import static dev.argand.core.spec.LayerSpecs.KernelSpec.PADDING;
import static dev.argand.core.spec.LayerSpecs.KernelSpec.STRIDE;

import dev.argand.core.ArgandException;
import dev.argand.core.Shape;
import dev.argand.core.graph.Convolution;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Initializer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.Option;
import dev.argand.core.spec.LayerSpecs;
import dev.argand.core.spec.LayerSpecs.Anchor;
import dev.argand.core.spec.LayerSpecs.Border;
import dev.argand.core.spec.LayerSpecs.KernelSpec;
import dev.argand.core.spec.LayerSpecs.Padding;
import dev.argand.core.spec.LayerSpecs.WeightedSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * What the options of a convolution, or of its transpose, say about its taps.
 *
 * @param size the number of taps along each spatial axis
 * @param geometry where they lie
 * @param identityTap the row-major position of the tap on the output's own position
 */
record Taps(Shape size, Convolution geometry, int identityTap) {

  private static final int MAX_REACH = 1 << 20;

  static Option<?>[] options(Option<?>... own) {
    Option<?>[] shared = {
      CHANNELS,
      KernelSpec.KERNEL,
      STRIDE,
      DILATION,
      LayerSpecs.GROUPS,
      WeightedSpec.BIAS,
      PADDING,
      ANCHOR,
      Initializer.Scheme.OPTION
    };
    return Stream.concat(Stream.of(shared), Stream.of(own)).toArray(Option<?>[]::new);
  }

  static Taps of(LayerContext context, Node x) {
    if (x.shape().rank() < 2) {
      throw new ArgandException("the input " + x.shape() + " has no spatial axis; use 'dense'");
    }
    int groups = context.get(LayerSpecs.GROUPS);
    if (x.shape().get(0) % groups != 0 || context.get(CHANNELS) % groups != 0) {
      throw new ArgandException(
          "groups (%s) must divide the input's channels (%s) and the output's (%s)"
              .formatted(groups, x.shape().get(0), context.get(CHANNELS)));
    }
    Shape size = Shape.of(context.perAxis(KernelSpec.KERNEL));
    List<Convolution.Axis> axes = new ArrayList<>();
    int identityTap = 0;
    for (int axis = 0; axis < size.rank(); axis++) {
      int dilation = context.perAxis(DILATION).get(axis);
      int reach = reach(size.get(axis), dilation);
      Border border = border(context, axis);
      int anchored =
          switch (context.perAxis(ANCHOR).get(axis)) {
            case CENTER -> reach / 2;
            case FIRST -> 0;
            case LAST -> reach;
          };
      boolean padded = border.kind() != Padding.NONE;
      axes.add(
          new Convolution.Axis(
              context.perAxis(STRIDE).get(axis),
              dilation,
              border.amount().orElse(padded ? anchored : 0),
              border.amount().orElse(padded ? reach - anchored : 0),
              border.kind() == Padding.CIRCULAR));
      identityTap = identityTap * size.get(axis) + anchored / dilation;
    }
    return new Taps(size, new Convolution(axes, groups), identityTap);
  }

  private static int reach(int taps, int dilation) {
    long reach = (taps - 1L) * dilation;
    if (reach > MAX_REACH) {
      throw new ArgandException(
          "(kernel - 1) * dilation is " + reach + "; the limit is " + MAX_REACH);
    }
    return (int) reach;
  }

  /** The padding along a spatial axis, as given or by default. */
  static Border border(LayerContext context, int axis) {
    if (!context.options().isGiven(PADDING)) {
      Padding kind = context.periodic().get(axis) ? Padding.CIRCULAR : Padding.ZEROS;
      return new Border(kind, OptionalInt.empty());
    }
    Border border = context.perAxis(PADDING).get(axis);
    if (border.amount().isPresent() && context.perAxis(ANCHOR).get(axis) != Anchor.CENTER) {
      throw new ArgandException(
          "a number as 'padding' pads both ends alike, so it takes no 'anchor'; use 'padding: zeros'");
    }
    return border;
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
