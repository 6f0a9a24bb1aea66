package dev.argand.cli.common;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** An evaluation's figures as people read them: a list, and tables by class and by group. */
public final class FigureTables {
  private static final String BY_CLASS = "by_class";

  /** The rows of a larger confusion matrix fit no screen. */
  private static final int MOST_CLASSES_IN_MATRIX = 30;

  /** The figures of a spectrum go by like names under unlike definitions. */
  private static final Map<String, String> MEANINGS =
      Map.of(
          "acpr_db", "the whole band as one channel; not the standards' ACLR",
          "aclr_db", "as in 3GPP: an outermost carrier over its neighbour, on the worse side",
          "opendpd_aclr_db",
              "as in OpenDPD: a neighbour over the strongest sub-channel, mean of both sides",
          "evm_db", "of the waveform over the whole band, after the best complex gain",
          "opendpd_evm_db", "as in OpenDPD: within the band, with no gain removed");

  private FigureTables() {}

  /** The lines for figures by name, as a job gives them. */
  public static List<String> lines(Map<String, Object> figures) {
    if (figures.get("models") instanceof Map<?, ?> models) {
      return comparison(models);
    }
    List<List<String>> list = new ArrayList<>();
    figures.forEach((name, value) -> {
      if (value instanceof Number) {
        list.add(List.of(name, Console.text(value), MEANINGS.getOrDefault(name, "")));
      }
    });
    List<String> lines = new ArrayList<>(aligned(list, 3));
    figures.keySet().stream()
        .filter(name -> name.endsWith(BY_CLASS))
        .forEach(name -> addClasses(lines, figures, name.substring(0, name.lastIndexOf(BY_CLASS))));
    if (figures.get("groups") instanceof Map<?, ?> groups) {
      addTable(lines, rowsByName("group", groups));
    }
    return lines;
  }

  /** Adds the tables of one classifier, whose figures' names start so. */
  private static void addClasses(List<String> lines, Map<String, Object> figures, String prefix) {
    if (figures.get(prefix + BY_CLASS) instanceof Map<?, ?> byClass
        && figures.get(prefix + "classes") instanceof List<?> classes
        && figures.get(prefix + "confusion") instanceof List<?> counts) {
      addTable(lines, rowsByName(prefix + "class", byClass));
      if (classes.size() <= MOST_CLASSES_IN_MATRIX) {
        addTable(lines, confusion(classes, counts));
      } else {
        lines.addAll(
            List.of("", "The confusion matrix of so many classes is in --json and --report."));
      }
    }
  }

  private static List<String> comparison(Map<?, ?> models) {
    List<String> lines = new ArrayList<>(aligned(rowsByName("model", models), 1));
    models.forEach((name, figures) -> {
      if (((Map<?, ?>) figures).get("groups") instanceof Map<?, ?> groups) {
        addTable(lines, rowsByName("group, for " + name, groups));
      }
    });
    return lines;
  }

  private static void addTable(List<String> lines, List<List<String>> rows) {
    lines.add("");
    lines.addAll(aligned(rows, 1));
  }

  /** A row for each name, and a column for each number that any of them has. */
  private static List<List<String>> rowsByName(String heading, Map<?, ?> byName) {
    List<Object> columns =
        byName.values().stream()
            .map(own -> (Map<?, ?>) own)
            // The fullest row sets the order of the columns.
            .sorted(Comparator.comparingInt(own -> -own.size()))
            .<Object>flatMap(
                own -> own.keySet().stream().filter(key -> own.get(key) instanceof Number))
            .filter(key -> heading.equals("model") || !key.equals("parameters"))
            .distinct()
            .toList();
    List<List<String>> rows = new ArrayList<>(List.of(row(heading, columns.stream())));
    byName.forEach((name, own) ->
        rows.add(
            row(
                name,
                columns.stream()
                    .map(column ->
                        Objects.<Object>requireNonNullElse(((Map<?, ?>) own).get(column), "-")))));
    return rows;
  }

  private static List<List<String>> confusion(List<?> classes, List<?> counts) {
    List<List<String>> rows = new ArrayList<>(List.of(row("true \\ predicted", classes.stream())));
    for (int truth = 0; truth < classes.size(); truth++) {
      rows.add(row(classes.get(truth), ((List<?>) counts.get(truth)).stream()));
    }
    return rows;
  }

  private static List<String> row(Object name, Stream<?> cells) {
    return Stream.concat(Stream.of(name), cells)
        .map(cell -> CharMatcher.javaIsoControl().replaceFrom(Console.text(cell), '?'))
        .toList();
  }

  /** Pads the cells to columns: so many on the left, and the others on the right. */
  private static List<String> aligned(List<List<String>> rows, int leftColumns) {
    int[] widths =
        IntStream.range(0, rows.getFirst().size())
            .map(column -> rows.stream().mapToInt(row -> row.get(column).length()).max().orElse(0))
            .toArray();
    return rows.stream()
        .map(row ->
            IntStream.range(0, widths.length)
                .mapToObj(column ->
                    column < leftColumns
                        ? Strings.padEnd(row.get(column), widths[column], ' ')
                        : Strings.padStart(row.get(column), widths[column], ' '))
                .collect(Collectors.joining("  "))
                .stripTrailing())
        .toList();
  }
}
