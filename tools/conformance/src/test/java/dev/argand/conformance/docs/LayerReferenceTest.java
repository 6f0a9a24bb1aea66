package dev.argand.conformance.docs;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.core.plugin.Option;
import dev.argand.core.plugin.Option.PerAxis;
import dev.argand.core.plugin.Options.PlainData;
import dev.argand.core.plugin.Plugin;
import dev.argand.core.plugin.Registry;
import dev.argand.core.plugin.Registry.Kind;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/**
 * Generates the option tables of docs/layers.md from the plugins. Each stands under a comment that
 * lists its plugins. Only the last column is written by hand, and it is kept.
 */
class LayerReferenceTest {
  private static final String PAGE = "layers.md";
  private static final String REGENERATE =
      "mvn -Dquick -pl tools/conformance -am -Dtest=LayerReferenceTest -Dregenerate package";
  private static final String MARKER = "<!-- options: (.+) -->\n";
  private static final Pattern TABLE = Pattern.compile(MARKER + "\n?((?:\\|.*\n)*)");
  private static final Map<String, Plugin> PLUGINS =
      Registry.load().entries().stream()
          .filter(entry -> Set.of(Kind.LAYER, Kind.ACTIVATION, Kind.POOLING).contains(entry.kind()))
          .collect(Collectors.toMap(Registry.Entry::name, entry -> (Plugin) entry.provider()));

  /** What plugins must agree on to share a row. */
  private record Row(String name, String values, String fallback, boolean isShorthand) {}

  @Test
  void theOptionTablesAreThoseOfThePlugins() throws IOException {
    String generated =
        TABLE
            .matcher(Pages.text(PAGE))
            .replaceAll(old -> Matcher.quoteReplacement(table(old.group(1), old.group(2))));
    if (System.getProperty("regenerate") != null) {
      Files.writeString(Pages.DOCS.resolve(PAGE), generated);
    }
    assertThat(Pages.text(PAGE).lines().toList())
        .as("regenerate the tables with: %s", REGENERATE)
        .containsExactlyElementsOf(generated.lines().toList());
    assertThat(generated.lines())
        .as("write the meaning of each new option in the last column")
        .noneMatch(line -> line.endsWith("|  |"));
  }

  @Test
  void everyPluginIsDescribedAndEveryOptionIsInATable() {
    String page = Pages.text(PAGE);
    assertThat(PLUGINS.keySet()).allMatch(name -> page.contains("`" + name + "`"));
    assertThat(String.join(" ", Pages.find(MARKER, page)).split(" "))
        .as("name each plugin that has options in one <!-- options: --> comment")
        .containsExactlyInAnyOrderElementsOf(
            PLUGINS.keySet().stream().filter(name -> !options(name).isEmpty()).toList());
  }

  private static List<Option<?>> options(String plugin) {
    assertThat(PLUGINS).containsKey(plugin);
    return PLUGINS.get(plugin).options();
  }

  private static String table(String names, String old) {
    List<String> plugins = List.of(names.split(" "));
    Map<String, String> meanings = meanings(old);
    StringBuilder table = new StringBuilder("<!-- options: " + names + " -->\n\n");
    table.append("| Option | Values | Default | Meaning |\n|---|---|---|---|\n");
    rows(plugins)
        .forEach((row, owners) -> {
          String name = "`" + row.name() + "`";
          String of = owners.equals(plugins) ? "" : " of " + quoted(owners);
          table.append(
              "| %s | %s | %s | %s |\n"
                  .formatted(
                      (row.isShorthand() ? "**" + name + "**" : name) + of,
                      row.values(),
                      row.fallback(),
                      meanings.getOrDefault(name + of, "")));
        });
    return table.toString();
  }

  /** Each distinct option, with the plugins that have it. */
  private static Map<Row, List<String>> rows(List<String> plugins) {
    Map<Row, List<String>> rows = new LinkedHashMap<>();
    for (String plugin : plugins) {
      for (Option<?> option : options(plugin)) {
        String fallback = option.defaultValue().map(LayerReferenceTest::written).orElse("");
        Row row =
            new Row(
                option.name(),
                option.type().replace(", or a list by axis", ", by axis"),
                option.isRequired() ? "required" : fallback,
                option.name().equals(options(plugin).getFirst().name()));
        rows.computeIfAbsent(row, _ -> new ArrayList<>()).add(plugin);
      }
    }
    return rows;
  }

  /** The last cell of each row, by its first. */
  private static Map<String, String> meanings(String table) {
    Map<String, String> meanings = new HashMap<>();
    for (String line : table.lines().toList()) {
      List<String> cells = Pages.find("\\| ((?:\\\\\\||[^|])*) (?=\\|)", line);
      if (!cells.isEmpty()) {
        meanings.put(cells.getFirst().replace("**", ""), cells.getLast());
      }
    }
    return meanings;
  }

  /** A default as a model file would give it. */
  private static String written(Object value) {
    return switch (value) {
      case PerAxis<?> axes -> written(axes.values().getFirst());
      case Enum<?> choice -> PlainData.canonical(choice.name());
      case Double number ->
          new BigDecimal(number, MathContext.DECIMAL32).stripTrailingZeros().toPlainString();
      case Map<?, ?> table when table.isEmpty() -> "";
      default -> value.toString();
    };
  }

  private static String quoted(List<String> names) {
    return names.stream().map(name -> "`" + name + "`").collect(joining(", "));
  }
}
