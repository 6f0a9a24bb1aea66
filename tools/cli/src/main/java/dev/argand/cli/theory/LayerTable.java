package dev.argand.cli.theory;

import com.google.common.collect.ImmutableMap;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Reach;
import dev.argand.nn.Trace;
import dev.argand.nn.TracedLayer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A model's layers with their shapes, parameter counts and receptive fields. */
record LayerTable(Trace trace) {
  /** A container's layers are listed beneath it; of a repeat's, only the first copy. */
  private Stream<TracedLayer> listed(List<TracedLayer> layers) {
    return layers.stream()
        .flatMap(layer -> {
          List<TracedLayer> inner = layer.inner().stream().flatMap(List::stream).toList();
          if (layer.name().equals("repeat") && !inner.isEmpty()) {
            inner = inner.getFirst().inner().stream().flatMap(List::stream).toList();
          }
          return Stream.concat(
              Stream.of(layer), layer.name().equals("fcnn") ? Stream.of() : listed(inner));
        });
  }

  List<Map<String, Object>> rows() {
    return listed(trace.layers())
        .<Map<String, Object>>map(layer ->
            ImmutableMap.of(
                "key", layer.key(),
                "name", layer.name(),
                "type", layer.output().domain().toString(),
                "shape", layer.output().shape().toList(),
                "parameters", layer.parameterCount(),
                "receptive_field", field(layer)))
        .toList();
  }

  List<String> lines() {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("key", "layer", "output", "parameters", "receptive field"));
    rows.add(List.of("", "input", typed(trace.input()), "", ""));
    listed(trace.layers())
        .forEach(layer ->
            rows.add(
                List.of(
                    layer.key(),
                    layer.name()
                        + layer.options().find("times").map(times -> " x" + times).orElse(""),
                    typed(layer.output()),
                    String.valueOf(layer.parameterCount()),
                    String.join(" x ", field(layer).stream().map(String::valueOf).toList()))));
    return Tables.aligned(rows);
  }

  private static String typed(Node value) {
    return value.domain() + " " + value.shape();
  }

  /** By axis, how many of the input's positions one output can read. */
  private List<Integer> field(TracedLayer layer) {
    return IntStream.range(0, layer.field().size())
        .mapToObj(axis -> {
          Reach reach = layer.field().get(axis);
          return Math.clamp(
              (long) reach.before() + reach.after() + 1, 1, trace.input().shape().get(axis + 1));
        })
        .toList();
  }
}
