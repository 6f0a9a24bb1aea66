package dev.argand.nn;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Layer.Trait;
import dev.argand.core.plugin.Reach;
import dev.argand.nn.internal.Bundle;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lists a model's layers, and prints them as a table. */
record LayerTable(Trace trace) implements Trace.Summary {
  @Override
  public List<Row> rows() {
    return listed(trace.layers()).map(layer -> new Row(layer, receptiveField(layer))).toList();
  }

  private static Stream<TracedLayer> listed(List<TracedLayer> layers) {
    return layers.stream().flatMap(layer -> Stream.concat(Stream.of(layer), listed(shown(layer))));
  }

  private static List<TracedLayer> shown(TracedLayer container) {
    List<TracedLayer> inner = container.inner().stream().flatMap(List::stream).toList();
    if (container.is(Trait.REPEAT) && !inner.isEmpty()) {
      return shown(inner.getFirst());
    }
    boolean isReuse =
        inner.stream().anyMatch(layer -> !layer.key().startsWith(container.key() + "."));
    return container.is(Trait.CONVOLUTION_BLOCK) || isReuse ? List.of() : inner;
  }

  private List<Integer> receptiveField(TracedLayer layer) {
    List<Integer> sizes = new ArrayList<>();
    for (Reach reach : layer.field()) {
      int length = Bundle.of(trace.inputs()).lead().shape().get(sizes.size() + 1);
      sizes.add(Math.clamp((long) reach.before() + reach.after() + 1, 1, length));
    }
    return List.copyOf(sizes);
  }

  @Override
  public String toString() {
    List<List<String>> table = new ArrayList<>();
    table.add(List.of("key", "layer", "output", "parameters", "receptive field"));
    boolean isUnnamed = trace.inputs().keySet().equals(Set.of(Model.DEFAULT_INPUT));
    trace
        .inputs()
        .forEach((name, input) ->
            table.add(
                List.of("", isUnnamed ? "input" : "input " + name, typeAndShape(input), "", "")));
    rows().forEach(row -> table.add(cells(row)));
    table.add(List.of("", "total", "", String.valueOf(trace.parameterCount()), ""));
    return aligned(table);
  }

  private static List<String> cells(Row row) {
    TracedLayer layer = row.layer();
    return List.of(
        layer.key(),
        layer.name()
            + layer.options().find("times").map(times -> " x" + times).orElse("")
            + wiring(layer),
        typeAndShape(layer.output()),
        String.valueOf(layer.parameterCount()),
        row.receptiveField().stream().map(String::valueOf).collect(joining(" x ")));
  }

  private static String wiring(TracedLayer layer) {
    return (layer.isTied() ? " tied" : "")
        + (layer.reads().isEmpty() ? "" : " (" + String.join(", ", layer.reads().keySet()) + ")")
        + layer.spec().label().map(name -> " as " + name).orElse("");
  }

  private static String typeAndShape(Node value) {
    return value.domain() + " " + value.shape();
  }

  private static String aligned(List<List<String>> table) {
    int[] widths = new int[table.getFirst().size()];
    for (List<String> row : table) {
      for (int column = 0; column < widths.length; column++) {
        widths[column] = Math.max(widths[column], row.get(column).length());
      }
    }
    return table.stream()
        .map(row ->
            IntStream.range(0, widths.length)
                .mapToObj(column -> Strings.padEnd(row.get(column), widths[column], ' '))
                .collect(joining("  "))
                .stripTrailing())
        .collect(joining("\n"));
  }
}
