package dev.argand.core.plugin;

import dev.argand.core.ArgandException;
import dev.argand.core.plugin.Options.PlainData;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a value and its parts stand in a file. It serves messages only, so all origins are equal
 * and values that hold one compare by their content.
 */
public final class Origin {
  /** The origin of a value that came from no file. */
  public static final Origin NONE = new Origin("", Map.of());

  private final String place;
  private final Map<String, Origin> parts = new HashMap<>();

  /** A place such as {@code m.yaml:3}, with the origin of each key or list position in it. */
  public Origin(String place, Map<?, Origin> parts) {
    this.place = place;
    parts.forEach((key, part) -> this.parts.put(PlainData.canonical(key.toString()), part));
  }

  /** The file and line, or nothing. */
  public String place() {
    return place;
  }

  /** The origin of the part at a key or list position; this place if it is not known. */
  public Origin part(Object key) {
    Origin part = parts.get(PlainData.canonical(key.toString()));
    return part != null ? part : parts.isEmpty() ? this : new Origin(place, Map.of());
  }

  Origin with(String key, Origin part) {
    Origin changed = new Origin(place, parts);
    changed.parts.put(PlainData.canonical(key), part);
    return changed;
  }

  /** The origins of the specs within a value, laid out as its plain data is. */
  static Origin within(Object value) {
    Map<Object, Origin> parts = new HashMap<>();
    switch (value) {
      case LayerSpec spec -> {
        Origin own = spec.origin();
        boolean isShort =
            spec.options().size() == 1 && spec.options().containsKey(LayerSpec.SHORTHAND);
        return new Origin(
            own.place, Map.of(spec.name(), isShort ? own.part(LayerSpec.SHORTHAND) : own));
      }
      case List<?> list -> list.forEach(item -> parts.put(parts.size(), within(item)));
      case Map<?, ?> map -> map.forEach((key, item) -> parts.put(key, within(item)));
      default -> {}
    }
    return parts.isEmpty() ? NONE : new Origin("", parts);
  }

  /** The fault with this place before its message, unless it already has a place. */
  public ArgandException locate(ArgandException fault) {
    return locate("", fault);
  }

  /**
   * The fault as {@code place: subject: cause}. A fault that was already located keeps its own,
   * more exact, place; an empty subject is left out.
   */
  public ArgandException locate(String subject, ArgandException fault) {
    String prefix = subject.isEmpty() ? "" : subject + ": ";
    return fault instanceof Located inner
        ? new Located(inner.place.isEmpty() ? place : inner.place, prefix + inner.text, fault)
        : new Located(place, prefix + fault.getMessage(), fault);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Origin;
  }

  @Override
  public int hashCode() {
    return 0;
  }

  @Override
  public String toString() {
    return place;
  }

  private static final class Located extends ArgandException {
    private static final long serialVersionUID = 1L;

    private final String place;
    private final String text;

    Located(String place, String text, Throwable cause) {
      super(place.isEmpty() ? text : place + ": " + text, cause);
      this.place = place;
      this.text = text;
    }
  }
}
