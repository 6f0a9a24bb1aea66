package dev.argand.onnx.sizes;

import dev.argand.core.graph.Node;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A model's graphs at many lengths, and the lengths for which they can be one graph.
 *
 * <p>A graph has fixed shapes, and a layer may compute anything from them. So nothing is assumed: a
 * length is free only as far as traces show the same form, with numbers that follow {@link Law}s.
 *
 * @param spans by axis
 * @param points the lengths of each trace; the first are the declared ones
 * @param traces all of one form
 * @param objections why some axes are not free
 */
public record Lengths(
    List<Span> spans, List<List<Integer>> points, List<Signature> traces, List<String> objections) {
  /** Twice this still fits an int. */
  public static final int LONGEST = 1 << 29;

  /** Says that some number in the graph follows no law that a file could compute. */
  public static final class NotFree extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** For a node that has such a number. */
    public NotFree() {
      super("a size changes with the length in a way that a file cannot follow");
    }
  }

  /** Just the declared lengths. */
  public static Lengths fixed(List<Integer> declared, Signature trace, List<String> objections) {
    return new Lengths(
        declared.stream().map(Span::only).toList(), List.of(declared), List.of(trace), objections);
  }

  /** Frees each axis that can be, up to the limit; the tracer may refuse any lengths. */
  public static Lengths survey(
      List<Integer> declared, int limit, Function<List<Integer>, Signature> tracer) {
    Function<List<Integer>, Signature> general =
        lengths -> Node.forAnySize(() -> tracer.apply(lengths));
    Probes probes = new Probes(declared, general);
    Set<List<Integer>> points = new LinkedHashSet<>(List.of(declared));
    List<Span> spans = new ArrayList<>();
    Set<String> objections = new LinkedHashSet<>();
    for (int axis = 0; axis < declared.size(); axis++) {
      AxisSurvey survey = new AxisSurvey(probes, axis, limit);
      Optional<Span> span = survey.span();
      spans.add(span.orElse(Span.only(declared.get(axis))));
      span.ifPresentOrElse(
          _ -> points.addAll(survey.confirmed()), () -> objections.add(probes.objection()));
    }
    long free = spans.stream().filter(span -> !span.isFixed()).count();
    List<List<Integer>> mixed = free > 1 ? mixed(declared, spans) : List.of();
    points.addAll(mixed);
    List<List<Integer>> all = List.copyOf(points);
    if (free == 0
        || !mixed.stream().allMatch(probes::isAlike)
        || probes.fit(all, periods(spans)).isEmpty()) {
      objections.add(probes.objection());
      return fixed(declared, tracer.apply(declared), List.copyOf(objections));
    }
    return new Lengths(
        spans, all, all.stream().map(probes::signature).toList(), List.copyOf(objections));
  }

  /** Points that leave the declared ones along all axes at once: up, down, and each way. */
  private static List<List<Integer>> mixed(List<Integer> declared, List<Span> spans) {
    List<List<Integer>> points = new ArrayList<>();
    for (int longer = 0; longer < Math.min(16, 1 << spans.size()); longer++) {
      List<Integer> point = new ArrayList<>();
      for (Span span : spans) {
        int axis = point.size();
        int above = Math.min(span.most(), span.from(declared.get(axis) + 3 + 2 * axis + longer));
        point.add((longer >> (axis % 4)) % 2 == 1 ? above : span.least());
      }
      points.add(point);
    }
    return points;
  }

  private static List<Integer> periods(List<Span> spans) {
    return spans.stream().map(Span::period).toList();
  }

  static String changes(Node node) {
    return layerOf(node) + " changes with the length in a way that a file cannot follow";
  }

  /** The layer that made a node, for a message. */
  public static String layerOf(Node node) {
    return node.label().isEmpty()
        ? "the model"
        : "layer " + node.label().replaceFirst(" (.*)", " ($1)");
  }

  /** The twins of some of each trace's nodes. */
  public List<Twins> twins(Function<Signature, List<Node>> nodes) {
    return Twins.of(traces.stream().map(nodes).toList());
  }

  /** The length along an axis. */
  public Size length(int axis) {
    return Size.of(points.stream().map(point -> (long) point.get(axis)).toList());
  }

  /** The law of a size that varies. Its power is 1 and its coefficient whole. */
  public Law law(Size size) {
    Law law = law(size.byTrace());
    if (law.power() != 1 || law.coefficient() % 1 != 0) {
      throw new NotFree();
    }
    return law;
  }

  /** The law of a number, from its value in each trace. */
  public Law law(double[] byTrace) {
    double first =
        Arrays.stream(byTrace).filter(value -> !Double.isNaN(value)).findFirst().orElse(0);
    return IntStream.range(0, byTrace.length).allMatch(trace -> byTrace[trace] == first)
        ? new Law(first, List.of(), 1)
        : Law.fit(points, periods(spans), byTrace).orElseThrow(NotFree::new);
  }
}
