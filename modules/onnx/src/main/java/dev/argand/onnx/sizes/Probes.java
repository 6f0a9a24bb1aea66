package dev.argand.onnx.sizes;

import com.google.common.primitives.Doubles;
import dev.argand.core.ArgandException;
import dev.argand.core.graph.Node;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Traces a model at other lengths, and compares each graph with that at the declared ones. */
final class Probes {
  private record Probe(Signature signature, Outline outline) {}

  final List<Integer> declared;
  private final Function<List<Integer>, Signature> tracer;
  private final Outline outline;
  private final Map<List<Integer>, Optional<Probe>> probes = new HashMap<>();
  private String objection = "";

  Probes(List<Integer> declared, Function<List<Integer>, Signature> tracer) {
    this.declared = declared;
    this.tracer = tracer;
    this.outline = new Outline(tracer.apply(declared));
  }

  /** Why the latest probe or fit failed. */
  String objection() {
    return objection;
  }

  /** The declared lengths with one changed. */
  List<Integer> point(int axis, int length) {
    List<Integer> point = new ArrayList<>(declared);
    point.set(axis, length);
    return point;
  }

  /** Whether the model takes these lengths, with a graph of the same form. */
  boolean isAlike(List<Integer> point) {
    return probes.computeIfAbsent(point, this::trace).isPresent();
  }

  private Optional<Probe> trace(List<Integer> point) {
    try {
      Signature signature = tracer.apply(point);
      Outline other = new Outline(signature);
      Optional<Node> changed = outline.difference(other);
      changed.ifPresent(this::blame);
      return changed.isPresent() ? Optional.empty() : Optional.of(new Probe(signature, other));
    } catch (ArgandException | ArithmeticException | IllegalArgumentException refusal) {
      objection = String.valueOf(refusal.getMessage());
      return Optional.empty();
    }
  }

  private void blame(Node node) {
    objection = Lengths.changes(node);
  }

  private Probe alike(List<Integer> point) {
    return probes.computeIfAbsent(point, this::trace).orElseThrow();
  }

  Signature signature(List<Integer> point) {
    return alike(point).signature;
  }

  int largestTable(List<Integer> point) {
    return alike(point).outline.largestTable();
  }

  /** Each distinct series of whole numbers over the points, with NaN where a graph is not alike. */
  List<double[]> wholeNumbers(List<List<Integer>> points) {
    List<Optional<Probe>> rows =
        points.stream().map(point -> probes.computeIfAbsent(point, this::trace)).toList();
    Set<List<Double>> series = new LinkedHashSet<>();
    for (int index = 0; index < outline.numbers().length; index++) {
      int number = index;
      if (rows.stream()
          .flatMap(Optional::stream)
          .allMatch(row -> row.outline.numbers()[number] % 1 == 0)) {
        series.add(
            rows.stream()
                .map(row -> row.map(probe -> probe.outline.numbers()[number]).orElse(Double.NaN))
                .toList());
      }
    }
    return series.stream().map(Doubles::toArray).toList();
  }

  /** A law for each number of the graph, if all have one that holds at these points. */
  Optional<List<Law>> fit(List<List<Integer>> points, List<Integer> periods) {
    List<double[]> rows = points.stream().map(point -> alike(point).outline.numbers()).toList();
    Map<List<Double>, Optional<Law>> known = new HashMap<>();
    List<Law> laws = new ArrayList<>();
    for (int index = 0; index < outline.numbers().length; index++) {
      int number = index;
      double[] values = rows.stream().mapToDouble(row -> row[number]).toArray();
      Optional<Law> law =
          Arrays.stream(values).allMatch(value -> Double.compare(value, values[0]) == 0)
              ? Optional.of(new Law(values[0], List.of(), 1))
              : known.computeIfAbsent(
                  Arrays.stream(values).boxed().toList(), _ -> Law.fit(points, periods, values));
      if (law.isEmpty()) {
        blame(outline.owner(index));
        return Optional.empty();
      }
      laws.add(law.get());
    }
    return Optional.of(laws);
  }

  /** Whether the laws foretell the whole graph at this point. */
  boolean obeys(List<Integer> point, List<Law> laws) {
    if (!isAlike(point)) {
      return false;
    }
    double[] numbers = alike(point).outline.numbers();
    return IntStream.range(0, numbers.length)
        .allMatch(index -> laws.get(index).gives(point, numbers[index]));
  }
}
