package dev.argand.onnx.lower;

import dev.argand.onnx.file.GraphBuilder;
import dev.argand.onnx.sizes.Law;
import dev.argand.onnx.sizes.Lengths;
import dev.argand.onnx.sizes.Size;
import dev.argand.onnx.sizes.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Computes sizes and other numbers within the graph, from the shapes of its inputs. */
final class RuntimeSizes {
  private final GraphBuilder graph;
  private final Lengths lengths;
  private final List<Plane> inputs;
  private final Map<Size, String> known = new HashMap<>();

  /** Each free length is the size of some axis of the inputs. */
  RuntimeSizes(GraphBuilder graph, Lengths lengths, List<Plane> inputs) {
    this.graph = graph;
    this.lengths = lengths;
    this.inputs = inputs;
    for (Plane input : inputs) {
      for (int axis = 0; axis < input.rank(); axis++) {
        if (!input.size(axis).isFixed()) {
          known.putIfAbsent(input.size(axis), measure(input, axis));
        }
      }
    }
  }

  private String measure(Plane input, int axis) {
    return graph.op("Gather", graph.op("Shape", input.name()), graph.integer(axis));
  }

  /** A size as a whole scalar. */
  String scalar(Size size) {
    if (size.isFixed()) {
      return graph.integer(size.value());
    }
    String value = known.get(size);
    if (value == null) {
      value =
          size.factors().isEmpty()
              ? whole(lengths.law(size))
              : graph.op("Mul", scalar(size.factors().get(0)), scalar(size.factors().get(1)));
      known.put(size, value);
    }
    return value;
  }

  /** Sizes as a vector. */
  String vector(List<Size> sizes) {
    if (sizes.stream().allMatch(Size::isFixed)) {
      return graph.integers(sizes.stream().map(Size::value).toList());
    }
    return graph.concat(
        0,
        sizes.stream()
            .map(size ->
                size.isFixed()
                    ? graph.integers(size.value())
                    : graph.op("Unsqueeze", scalar(size), graph.integers(0)))
            .toList());
  }

  /** A size as a real scalar. */
  String real(Size size) {
    return size.isFixed()
        ? graph.number((double) size.value())
        : graph.cast(scalar(size), graph.real());
  }

  /** A real scalar, from its value in each trace. */
  String real(double[] byTrace) {
    Law law = lengths.law(byTrace);
    if (law.staircases().isEmpty()) {
      return graph.number(law.coefficient());
    }
    String product = graph.cast(product(law), graph.real());
    if (law.power() == 1 && law.coefficient() == 1) {
      return product;
    }
    double power = Math.abs(law.power());
    return graph.op(
        law.power() > 0 ? "Mul" : "Div",
        graph.number(law.coefficient()),
        power == 1 ? product : graph.op("Pow", product, graph.number(power)));
  }

  /** 0, 1, …, count − 1, as whole numbers. */
  String range(Size count) {
    return graph.op("Range", graph.integer(0), scalar(count), graph.integer(1));
  }

  private String whole(Law law) {
    return times(product(law), (long) law.coefficient());
  }

  private String product(Law law) {
    return law.staircases().stream()
        .map(this::staircase)
        .reduce((left, right) -> graph.op("Mul", left, right))
        .orElseThrow();
  }

  private String staircase(Law.Staircase stairs) {
    String length = length(stairs.axis());
    if (stairs.offsets().size() == 1) {
      long offset = stairs.offsets().getFirst();
      String slope = times(length, stairs.rise());
      return offset == 0 ? slope : graph.op("Add", slope, graph.integer(offset));
    }
    String periods = graph.op("Div", length, graph.integer(stairs.offsets().size()));
    return graph.op("Add", times(periods, stairs.rise()), byRemainder(stairs.offsets(), length));
  }

  private String length(int axis) {
    return Objects.requireNonNull(known.get(lengths.length(axis)));
  }

  private String times(String value, long factor) {
    return factor == 1 ? value : graph.op("Mul", value, graph.integer(factor));
  }

  private String byRemainder(List<Long> table, String length) {
    return graph.op(
        "Gather", graph.integers(table), graph.op("Mod", length, graph.integer(table.size())));
  }

  /**
   * For each free length, a scalar that is 0 if the inputs are within its span and agree on it.
   * Otherwise it ends the run: ONNX has no assertion, but an index out of range is an error, whose
   * message has the node's name.
   */
  List<String> checks(List<String> names) {
    List<String> checks = new ArrayList<>();
    for (int axis = 0; axis < names.size(); axis++) {
      Span span = lengths.spans().get(axis);
      if (!span.isFixed()) {
        graph.label(names.get(axis) + " must be " + span);
        checks.add(graph.op("Gather", graph.integers(0), graph.op("Abs", excess(axis, span))));
      }
    }
    return checks;
  }

  /** Zero just if the length is allowed. */
  private String excess(int axis, Span span) {
    String length = length(axis);
    String nearest =
        graph.op("Clip", length, graph.integer(span.least()), graph.integer(span.most()));
    List<String> faults = new ArrayList<>(List.of(graph.op("Sub", length, nearest)));
    if (span.remainders().contains(false)) {
      faults.add(
          byRemainder(span.remainders().stream().map(fine -> fine ? 0L : 1L).toList(), length));
    }
    for (Plane input : inputs) {
      for (int along = 0; along < input.rank(); along++) {
        if (input.size(along).equals(lengths.length(axis))
            && !measure(input, along).equals(length)) {
          faults.add(graph.op("Sub", measure(input, along), length));
        }
      }
    }
    return faults.stream()
        .reduce((sum, fault) -> graph.op("Add", graph.op("Abs", sum), graph.op("Abs", fault)))
        .orElseThrow();
  }
}
