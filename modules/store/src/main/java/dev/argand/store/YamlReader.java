package dev.argand.store;

import dev.argand.core.ArgandException;
import dev.argand.core.plugin.Options.PlainData;
import dev.argand.core.plugin.Origin;
import dev.argand.nn.internal.Limits;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.DocumentStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;

/** Turns YAML events into plain data with the line of every value. It constructs no objects. */
final class YamlReader {
  /** A container takes up to four levels: its item, its options, its branches and one of them. */
  private static final int MAX_DEPTH = 4 * Limits.NESTING + 10;

  private static final int MAX_ALIASED_VALUES = 200_000;
  private static final Pattern WHOLE = Pattern.compile("[-+]?\\d{1,19}");
  private static final Pattern DECIMAL =
      Pattern.compile("[-+]?(\\d{1,17}\\.\\d*+|\\.\\d++|\\d{1,17}(?=[eE]))([eE][-+]?\\d{1,3})?");

  /**
   * A number that would not print as it was typed, such as 007 or 0.10. It may be meant as text.
   */
  private static final Pattern PADDED =
      Pattern.compile("[-+]?(0\\d[\\d.]*+|\\d++\\.\\d++(?<=\\d0))");

  private static final Set<String> NULLS = Set.of("~", "null", "Null", "NULL");

  /** The training settings whose values are the user's own names, however they look. */
  private static final Set<String> NAMES = Set.of("freeze", "classes", "ignore-label");

  /** Where a value stands in a model file, as far as that changes how it is read. */
  private enum Position {
    ROOT,
    /** In a list, where a map is a layer's name with its options. */
    ITEM,
    /** A layer's options, the input's, or the training settings. */
    OPTIONS,
    /** An option's value. */
    VALUE,
    /** In one of the {@link #NAMES}. */
    NAME;

    Position under(String key) {
      return switch (this) {
        case ROOT, ITEM -> OPTIONS;
        case OPTIONS -> NAMES.contains(PlainData.canonical(key)) ? NAME : VALUE;
        case VALUE, NAME -> this;
      };
    }
  }

  /** A value with the number of values in it and their depth. An empty one is an empty map. */
  record Value(Object data, Origin origin, int count, int depth) {}

  private final String name;
  private final Iterator<Event> events;
  private final Map<String, Value> anchors = new HashMap<>();
  private int aliased;

  private YamlReader(String text, String name) {
    LoadSettings settings =
        LoadSettings.builder()
            .setCodePointLimit(Integer.MAX_VALUE)
            // The scanner copies its window at each refill, which is quadratic in a long word.
            .setBufferSize(text.length() + 2)
            .build();
    this.name = name;
    this.events = new ParserImpl(settings, new StreamReader(settings, text));
  }

  static Value read(String text, String name) {
    try {
      // Text pasted from a web page is often indented with no-break spaces.
      return new YamlReader(text.replace('\u00A0', ' '), name).document();
    } catch (MarkedYamlEngineException fault) {
      throw syntaxError(fault, text, name);
    } catch (ReaderException fault) {
      long line = 1 + text.codePoints().limit(fault.getPosition()).filter(c -> c == '\n').count();
      throw new ArgandException(
          "%s:%d: the character U+%04X is not allowed; a model file must be text, saved as UTF-8"
              .formatted(name, line, fault.getCodePoint()),
          fault);
    } catch (YamlEngineException | IllegalArgumentException fault) {
      throw new ArgandException(name + ": this is not YAML: " + fault.getMessage(), fault);
    }
  }

  private static ArgandException syntaxError(
      MarkedYamlEngineException fault, String text, String name) {
    int line = line(fault.getProblemMark().or(fault::getContextMark));
    int began = line(fault.getContextMark().or(fault::getProblemMark));
    String typed = text.lines().skip(line - 1).findFirst().orElse("");
    String cause =
        typed.substring(0, typed.length() - typed.stripLeading().length()).contains("\t")
            ? "the line is indented with a tab; YAML takes only spaces"
            : fault.getProblem()
                + (began == line ? "" : " (" + fault.getContext() + " from line " + began + ")")
                + "; check the indentation, the brackets and the space after each ':'";
    return new ArgandException(name + ":" + line + ": " + cause, fault);
  }

  private static int line(Optional<Mark> mark) {
    return mark.map(Mark::getLine).orElse(0) + 1;
  }

  private Value document() {
    Value document = null;
    while (events.hasNext()) {
      if (events.next() instanceof DocumentStartEvent) {
        Event first = events.next();
        if (!isEmpty(first) && document != null) {
          throw fault(first, "a second document starts here; a file holds one model");
        }
        document = isEmpty(first) ? document : value(first, place(first), 0, Position.ROOT);
      }
    }
    if (document == null) {
      throw new ArgandException(name + ": the file is empty; a model has 'input:' and 'layers:'");
    }
    return document;
  }

  private Value value(Event event, String place, int depth, Position position) {
    if (depth > MAX_DEPTH) {
      throw tooDeep(event);
    }
    if (event instanceof AliasEvent alias) {
      return alias(alias, depth);
    }
    Optional<String> tag =
        event instanceof ScalarEvent scalar
            ? scalar.getTag()
            : ((CollectionStartEvent) event).getTag();
    if (tag.isPresent()) {
      throw fault(event, "a model file takes no tags, such as " + tag.get());
    }
    Value value =
        switch (event) {
          case ScalarEvent scalar ->
              new Value(scalar(scalar, position), new Origin(place, Map.of()), 1, 0);
          case MappingStartEvent start -> map(start.isFlow(), place, depth, position);
          default -> list(place, depth, position == Position.NAME ? position : Position.ITEM);
        };
    ((NodeEvent) event).getAnchor().ifPresent(anchor -> anchors.put(anchor.getValue(), value));
    return value;
  }

  private Value alias(AliasEvent alias, int depth) {
    Value value = anchors.get(alias.getAlias().getValue());
    if (value == null) {
      throw fault(alias, "no complete anchor &" + alias.getAlias().getValue() + " comes before");
    }
    aliased += value.count;
    if (aliased > MAX_ALIASED_VALUES) {
      throw fault(alias, "aliases stand for more than " + MAX_ALIASED_VALUES + " values");
    }
    if (depth + value.depth > MAX_DEPTH) {
      throw tooDeep(alias);
    }
    return value;
  }

  private Value list(String place, int depth, Position ofItems) {
    Map<Integer, Value> items = new LinkedHashMap<>();
    for (Event next = events.next(); !(next instanceof CollectionEndEvent); next = events.next()) {
      items.put(items.size(), value(next, place(next), depth + 1, ofItems));
    }
    List<Object> data = new ArrayList<>();
    items.values().forEach(item -> data.add(item.data));
    return collection(data, place, items);
  }

  private Value map(boolean inBraces, String place, int depth, Position position) {
    Set<String> nulls = new HashSet<>();
    Map<String, Value> entries = new LinkedHashMap<>();
    Map<String, Object> data = new LinkedHashMap<>();
    for (Event next = events.next(); !(next instanceof CollectionEndEvent); next = events.next()) {
      if (!(next instanceof ScalarEvent key) || key.getValue().isEmpty()) {
        throw fault(next, "expected a name before the ':'");
      }
      Event content = events.next();
      checkTyping(key, inBraces && isEmpty(content));
      Value value = value(content, place(key), depth + 1, position.under(key.getValue()));
      if (entries.put(key.getValue(), value) != null) {
        throw fault(key, "'" + key.getValue() + "' is given twice");
      }
      if (key.getValue().equals("<<")) {
        merge(key, value.data, data);
      } else {
        data.put(key.getValue(), value.data);
      }
      if (isNull(content)) {
        nulls.add(key.getValue());
      }
    }
    // An option that is null has its default. A layer's name that is null has no options.
    if (position == Position.ROOT || position == Position.OPTIONS) {
      data.keySet().removeAll(nulls);
    }
    return collection(data, place, entries);
  }

  /** Adds the entries of a map, or of a list of maps; the first to give a key wins. */
  private void merge(ScalarEvent key, Object merged, Map<String, Object> data) {
    for (Object each : merged instanceof List<?> list ? list : List.of(merged)) {
      if (!(each instanceof Map<?, ?> map)) {
        throw fault(key, "'<<' takes a map, or a list of maps");
      }
      map.forEach((inherited, item) -> data.putIfAbsent(inherited.toString(), item));
    }
  }

  /** Slips that are valid YAML, but with a meaning that nobody wants. */
  private void checkTyping(ScalarEvent key, boolean standsAlone) {
    String word = key.getValue();
    if (key.isPlain() && (word.contains(":") || word.contains("="))) {
      throw fault(key, "'" + word + "': write 'name: value', with a space after the ':'");
    }
    if (standsAlone && (!Character.isLetter(word.charAt(0)) || word.contains(")"))) {
      throw fault(
          key,
          "the comma before '"
              + word
              + "' ends the value; write decimals with a point, a list in [ ], and a formula"
              + " with commas in quotes");
    }
  }

  private static Value collection(Object data, String place, Map<?, Value> parts) {
    Map<Object, Origin> origins = new HashMap<>();
    int count = 1;
    int depth = 0;
    for (Map.Entry<?, Value> part : parts.entrySet()) {
      origins.put(part.getKey(), part.getValue().origin);
      count += part.getValue().count;
      depth = Math.max(depth, part.getValue().depth + 1);
    }
    return new Value(data, new Origin(place, origins), count, depth);
  }

  private static boolean isEmpty(Event event) {
    return event instanceof ScalarEvent scalar && scalar.isPlain() && scalar.getValue().isEmpty();
  }

  private static boolean isNull(Event event) {
    return event instanceof ScalarEvent scalar
        && scalar.isPlain()
        && NULLS.contains(scalar.getValue());
  }

  /** An option that takes a number or a flag also reads one from text, so text loses nothing. */
  private static Object scalar(ScalarEvent event, Position position) {
    String text = event.getValue();
    if (!event.isPlain() || PADDED.matcher(text).matches()) {
      return text;
    }
    Object typed = typed(text);
    boolean losesText =
        position == Position.NAME && !text.isEmpty() && !typed.toString().equals(text);
    return losesText ? text : typed;
  }

  private static Object typed(String text) {
    if (text.isEmpty() || NULLS.contains(text)) {
      return Map.of();
    }
    if (WHOLE.matcher(text).matches() && new BigInteger(text).bitLength() < Long.SIZE) {
      return Long.valueOf(text);
    }
    if (DECIMAL.matcher(text).matches() && Double.isFinite(Double.parseDouble(text))) {
      return Double.valueOf(text);
    }
    return switch (text) {
      case "true", "True", "TRUE" -> true;
      case "false", "False", "FALSE" -> false;
      default -> text;
    };
  }

  private String place(Event event) {
    return name + ":" + line(event.getStartMark());
  }

  private ArgandException tooDeep(Event event) {
    return fault(event, "containers nest more than " + Limits.NESTING + " deep");
  }

  private ArgandException fault(Event event, String cause) {
    return new ArgandException(place(event) + ": " + cause);
  }
}
