package dev.argand.onnx.lower;

import dev.argand.core.graph.Convolution;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import dev.argand.onnx.file.ElementType;
import dev.argand.onnx.lower.ViewMap.Walk;
import dev.argand.onnx.sizes.Lengths;
import dev.argand.onnx.sizes.Size;
import dev.argand.onnx.sizes.Twins;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** One convolution: the operator Conv where that can do it, and else a matrix product. */
record Convolutions(Layout layout, Twins node) {
  private static Convolution geometry(Node node) {
    return ((Primitive.Convolve) node.primitive()).geometry();
  }

  /** ONNX Runtime has no Conv in double precision. */
  private boolean suitsConv() {
    return node.primitive() instanceof Primitive.Convolve(Convolution geometry)
        && layout.graph().real() == ElementType.FLOAT
        && node.input(0).isBatched()
        && !node.input(1).isBatched()
        && !geometry.axes().isEmpty()
        && geometry.axes().size() <= 3;
  }

  /** Whether the node is a convolution of one operator, which can then add a bias too. */
  boolean isOneOperator() {
    return suitsConv()
        && (!node.isComplex()
            || (node.input(1).isComplex() && geometry(node.first()).groups() == 1));
  }

  /** {@code bias} has a plane for each of the result's, or none. */
  List<Plane> lower(List<Plane> input, List<Plane> weights, List<Plane> bias) {
    if (!suitsConv()) {
      return asContraction(input, weights);
    }
    if (!isOneOperator()) {
      return Products.byParts(
          layout.graph(), input, weights, (x, w) -> convolve(x, w, Optional.empty()));
    }
    List<Plane> columns =
        bias.stream().map(part -> layout.reshape(part, node.shape().subList(0, 1))).toList();
    Optional<Plane> offsets =
        columns.isEmpty() ? Optional.empty() : Optional.of(layout.concat(0, columns));
    Plane result = convolve(layout.concat(1, input), asRealMatrix(weights, input.size()), offsets);
    return node.isComplex()
        ? layout.graph().halves(1, result.name()).stream().map(result::like).toList()
        : List.of(result);
  }

  /** The weights that take the channels [re, im] to [re, im]: [[a, −b], [b, a]] for a + ib. */
  private Plane asRealMatrix(List<Plane> weights, int inputParts) {
    Plane fromReal = layout.concat(0, weights);
    if (inputParts == 1) {
      return fromReal;
    }
    Plane negated = weights.getLast().like(layout.graph().op("Neg", weights.getLast().name()));
    return layout.concat(
        1, List.of(fromReal, layout.concat(0, List.of(negated, weights.getFirst()))));
  }

  /** The windows [groups, inputs, *positions, *taps] times the weights of each group. */
  private List<Plane> asContraction(List<Plane> input, List<Plane> weights) {
    Convolution geometry = geometry(node.first());
    int rank = geometry.axes().size();
    Size groups = Size.of(geometry.groups());
    List<Size> kernel = node.input(1).shape();
    if (!kernel.get(0).isFixed() || !kernel.get(1).isFixed()) {
      throw new Lengths.NotFree();
    }
    List<Walk> walks = new ArrayList<>();
    walks.add(new Walk(groups, 0, (int) kernel.get(1).value()));
    walks.add(new Walk(kernel.get(1), 0, 1));
    for (int axis = 0; axis < rank; axis++) {
      Convolution.Axis each = geometry.axes().get(axis);
      walks.add(2 + axis, new Walk(node.shape().get(axis + 1), axis + 1, each.stride()));
      walks.add(new Walk(kernel.get(axis + 2), axis + 1, each.dilation()));
    }
    ViewMap windows = new ViewMap(Collections.nCopies(rank + 1, Size.ZERO), walks);
    List<Size> byGroup = node.input(1).sizes();
    byGroup.set(node.input(1).axis(0), Size.of(kernel.get(0).value() / geometry.groups()));
    byGroup.add(node.input(1).axis(0), groups);
    String positions = "ABCDEF".substring(0, rank);
    String taps = "UVWXYZ".substring(0, rank);
    return new Products(layout)
            .contract(
                node,
                new Primitive.Contract("gi" + positions + taps, "goi" + taps, "go" + positions),
                input.stream().map(part -> windows.pick(layout, padded(part))).toList(),
                weights.stream().map(part -> layout.reshape(part, byGroup)).toList())
            .stream()
            .map(part -> layout.reshape(part, node.sizes()))
            .toList();
  }

  private Plane padded(Plane input) {
    Plane plane = input;
    for (int axis = 0; axis < node.rank() - 1; axis++) {
      plane = padded(plane, axis);
    }
    return plane;
  }

  private Plane padded(Plane input, int axis) {
    int along = node.input(0).axis(axis + 1);
    return geometry(node.first()).axes().get(axis).circular()
        ? layout.wrap(input, along, before(axis), after(axis))
        : layout.pad(input, along, before(axis), after(axis));
  }

  private Size before(int axis) {
    return node.size(twin -> geometry(twin).axes().get(axis).before());
  }

  private Size after(int axis) {
    return node.size(twin -> geometry(twin).axes().get(axis).after());
  }

  /** Whether copying the input for each tap, as a runtime does, would cost more than the sums. */
  private boolean isNarrow(Plane weights) {
    Convolution geometry = geometry(node.first());
    return weights.rank() == 3
        && weights.sizes().stream().allMatch(Size::isFixed)
        && geometry.groups() == 1
        && geometry.axes().getFirst().stride() == 1
        && weights.size(2).value() > 1
        && 2 * weights.size(0).value() * weights.size(2).value() <= weights.size(1).value();
  }

  /** Each tap's sum over the channels, and the weights that add up each output's taps. */
  private List<String> tapByTap(Plane input, Plane weights) {
    int outputs = (int) weights.size(0).value();
    int taps = (int) weights.size(2).value();
    Plane pointwise =
        layout.reshape(
            layout.moveAxis(weights, 2, 1),
            List.of(weights.size(0).times(weights.size(2)), weights.size(1), Size.ONE));
    String shifts =
        layout
            .graph()
            .reals("", List.of(outputs, taps, taps), at -> at / taps % taps == at % taps ? 1 : 0);
    return new ArrayList<>(
        List.of(layout.graph().op("Conv", input.name(), pointwise.name()), shifts));
  }

  private Plane convolve(Plane input, Plane weights, Optional<Plane> bias) {
    Convolution geometry = geometry(node.first());
    int rank = geometry.axes().size();
    List<Long> pads = new ArrayList<>(Collections.nCopies(2 * rank, 0L));
    Plane padded = input;
    for (int axis = 0; axis < rank; axis++) {
      boolean isPlain =
          !geometry.axes().get(axis).circular()
              && Stream.of(before(axis), after(axis))
                  .allMatch(zeros -> zeros.isFixed() && zeros.value() >= 0);
      if (isPlain) {
        pads.set(axis, before(axis).value());
        pads.set(rank + axis, after(axis).value());
      } else {
        padded = padded(padded, axis);
      }
    }
    List<String> inputs = new ArrayList<>(List.of(padded.name(), weights.name()));
    int groups = geometry.groups();
    if (isNarrow(weights)) {
      inputs = tapByTap(padded, weights);
      groups = (int) weights.size(0).value();
    }
    if (bias.isPresent()) {
      inputs.add(bias.get().name());
    }
    Map<String, ?> attributes =
        Map.of(
            "pads",
            pads,
            "strides",
            geometry.axes().stream().map(Convolution.Axis::stride).toList(),
            "dilations",
            geometry.axes().stream().map(Convolution.Axis::dilation).toList(),
            "group",
            groups);
    return new Plane(
        layout.graph().op("Conv", attributes, inputs.toArray(String[]::new)), node.sizes());
  }
}
