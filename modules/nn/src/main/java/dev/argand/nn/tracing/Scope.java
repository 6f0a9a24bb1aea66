package dev.argand.nn.tracing;

import com.google.common.collect.ImmutableMap;
import dev.argand.core.ArgandException;
import dev.argand.core.graph.Node;
import dev.argand.core.internal.Suggestions;
import dev.argand.core.plugin.LayerSpec;
import java.util.List;
import java.util.Map;

/**
 * The names that an item of a model can see. Immutable, so a name given inside a container ends
 * with it.
 *
 * @param values the inputs, and what earlier items gave
 * @param items those items, which can be applied again
 */
public record Scope(Map<String, Value> values, Map<String, Item> items) {
  /** A value, and for each of its spatial axes whether that wraps around. */
  public record Value(Node node, List<Boolean> periodic) {}

  /** A named item with its key, and the names that it saw. */
  public record Item(String key, LayerSpec spec, Scope scope) {}

  /** The value of a name. */
  public Value value(String name) {
    Value value = values.get(name);
    if (value == null) {
      throw Suggestions.unknown("name", name, values.keySet());
    }
    return value;
  }

  /** The item of a name. */
  public Item item(String name) {
    var _ = value(name);
    Item item = items.get(name);
    if (item == null) {
      throw new ArgandException("'" + name + "' is an input, not a layer");
    }
    return item;
  }

  /** These names and one more. */
  public Scope with(String name, Value value, Item item) {
    return new Scope(
        ImmutableMap.<String, Value>builder().putAll(values).put(name, value).buildKeepingLast(),
        ImmutableMap.<String, Item>builder().putAll(items).put(name, item).buildKeepingLast());
  }
}
