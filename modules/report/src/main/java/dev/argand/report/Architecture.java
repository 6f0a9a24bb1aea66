package dev.argand.report;

import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableMap;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.nn.Network;
import dev.argand.nn.Trace.Summary;
import dev.argand.nn.TracedLayer;
import dev.argand.report.draw.Page;
import dev.argand.theory.ModelVerdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The section of a network's layers, and the verdict on them. */
final class Architecture {
  private static final int MOST_LAYERS = 200;

  private Architecture() {}

  static void addTo(Page page, Network network) {
    page.heading("Architecture");
    addLayers(page, network);
    addVerdict(page, network);
  }

  static void addLayers(Page page, Network network) {
    List<List<String>> rows = new ArrayList<>();
    network
        .trace()
        .inputs()
        .forEach((name, input) ->
            rows.add(
                List.of(
                    "",
                    "input",
                    network.inputBundle().isSingle() ? "" : name,
                    input.domain() + " " + input.shape(),
                    "",
                    "")));
    List<Summary.Row> layers = network.summary().rows();
    layers.stream().limit(MOST_LAYERS).map(Architecture::cells).forEach(rows::add);
    page.table(List.of("Key", "Layer", "Options", "Output", "Parameters", "Receptive field"), rows);
    if (layers.size() > MOST_LAYERS) {
      page.paragraph("Later layers are left out.");
    }
  }

  private static void addVerdict(Page page, Network network) {
    page.heading("Verdict");
    ModelVerdict verdict = ModelVerdict.of(network);
    page.paragraph(verdict.approximates().summary());
    if (!verdict.guarantees().isEmpty()) {
      page.paragraph(
          "Whatever its weights, it is " + Joiner.on(", ").join(verdict.guarantees()) + ".");
    }
    verdict.approximates().reasons().forEach(page::paragraph);
    if (verdict.isUniversalityNews()) {
      page.figures(
          ImmutableMap.of(
              "Universal family",
              verdict.universal().name().toLowerCase(Locale.ROOT),
              "Symmetry",
              verdict.symmetry().label()));
      verdict.reasons().forEach(page::paragraph);
      verdict.remedy().ifPresent(remedy -> page.paragraph("Remedy: " + remedy.description()));
    }
  }

  private static List<String> cells(Summary.Row row) {
    TracedLayer layer = row.layer();
    return List.of(
        layer.key(),
        layer.name()
            + layer.spec().source().map(" from "::concat).orElse("")
            + layer.spec().label().map(" as "::concat).orElse(""),
        options(layer.spec()),
        layer.output().domain() + " " + layer.output().shape(),
        layer.parameterCount() == 0 ? "" : String.valueOf(layer.parameterCount()),
        row.receptiveField().stream().map(String::valueOf).collect(Collectors.joining(" × ")));
  }

  /** The options, less the inner layers, which have rows of their own. */
  private static String options(LayerSpec spec) {
    return spec.options().entrySet().stream()
        .filter(option -> !List.of("layers", "branches").contains(option.getKey()))
        .map(option ->
            (option.getKey().equals(LayerSpec.SHORTHAND) ? "" : option.getKey() + " ")
                + option.getValue())
        .collect(Collectors.joining(", "));
  }
}
