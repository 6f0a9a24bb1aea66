package dev.argand.nn.internal;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Prints a model as a person would type it: a line for each layer, containers indented. */
public final class ModelText {
  private static final Pattern PLAIN = Pattern.compile("[A-Za-z][\\w ()*/+^.-]*+(?<! )");
  private static final Set<String> RESERVED =
      Set.of("true", "false", "null", "yes", "no", "on", "off");

  private final StringBuilder text = new StringBuilder();

  private ModelText() {}

  /** The text of a model file's top-level keys, each with its plain data. */
  public static String of(Map<String, Object> sections) {
    ModelText printer = new ModelText();
    sections.forEach((key, value) -> printer.section(key, value));
    return printer.text.toString();
  }

  private void section(String key, Object value) {
    if (key.equals("inputs")) {
      text.append("inputs:\n");
      block("  ", "  ", value);
    } else {
      entry("", "", key, value);
    }
  }

  private void entry(String lead, String indent, Object key, Object value) {
    text.append(lead).append(inline(key)).append(':');
    if (isBlock(key, value)) {
      text.append('\n');
      block(indent + "  ", indent + "  ", value);
    } else {
      text.append(' ').append(option(value)).append('\n');
    }
  }

  /** Prints a list or map whose first line starts with {@code lead} and others with the indent. */
  private void block(String lead, String indent, Object value) {
    if (value instanceof Map<?, ?> map && isWiredLine(lead, map)) {
      text.append(lead).append(inline(map)).append('\n');
    } else if (value instanceof Map<?, ?> map && !map.isEmpty()) {
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        entry(lead, indent, entry.getKey(), entry.getValue());
        lead = indent;
      }
    } else if (value instanceof List<?> list && !list.isEmpty()) {
      for (Object item : list) {
        block(lead + "- ", indent + "  ", item);
        lead = indent;
      }
    } else {
      text.append(lead).append(inline(value)).append('\n');
    }
  }

  /** An item with {@code as} or {@code from} stays on one line, unless it holds layers. */
  private static boolean isWiredLine(String lead, Map<?, ?> item) {
    return lead.endsWith("- ")
        && (item.containsKey("as") || item.containsKey("from"))
        && !isBlock("", item);
  }

  private static boolean isBlock(Object key, Object value) {
    return switch (value) {
      case List<?> list ->
          list.stream()
              .anyMatch(item -> key.equals("layers") || item instanceof Map || isBlock("", item));
      case Map<?, ?> map ->
          map.entrySet().stream().anyMatch(entry -> isBlock(entry.getKey(), entry.getValue()));
      default -> false;
    };
  }

  /** A number that was kept as typed, such as 0.10, reads back the same without quotes. */
  private static String option(Object value) {
    return value instanceof String word && word.matches("-?\\d+\\.\\d+0") ? word : inline(value);
  }

  private static String inline(Object value) {
    return switch (value) {
      case List<?> list -> list.stream().map(ModelText::inline).collect(joining(", ", "[", "]"));
      case Map<?, ?> map ->
          map.entrySet().stream()
              .map(entry -> inline(entry.getKey()) + ": " + option(entry.getValue()))
              .collect(joining(", ", "{", "}"));
      case String word ->
          PLAIN.matcher(word).matches() && !RESERVED.contains(word.toLowerCase(Locale.ROOT))
              ? word
              : quoted(word);
      // PyYAML takes an exponent without a sign for text.
      default -> value.toString().replace("E-", "e-").replace("E", "e+");
    };
  }

  private static String quoted(String word) {
    StringBuilder quoted = new StringBuilder("\"");
    word.codePoints()
        .forEach(point -> {
          if (point == '"' || point == '\\') {
            quoted.append('\\').appendCodePoint(point);
          } else if ((point >= ' ' && point <= '~') || Character.isLetter(point)) {
            quoted.appendCodePoint(point);
          } else {
            quoted.append(String.format(point > 0xFFFF ? "\\U%08x" : "\\u%04x", point));
          }
        });
    return quoted.append('"').toString();
  }
}
