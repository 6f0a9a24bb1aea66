package dev.argand.core.plugin;

import com.google.common.collect.Maps;
import dev.argand.core.ArgandException;
import dev.argand.core.plugin.Options.PlainData;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One item of a model file's {@code layers}, or a pooling operator: a name and its options, as
 * {@linkplain PlainData plain data}. A {@link Registry} gives it a meaning.
 *
 * <p>Immutable. Specs with the same name and options are equal, whether or not they are {@link
 * Typed}.
 */
public sealed class LayerSpec implements Cloneable {
  /** The key that stands for a plugin's first option. */
  public static final String SHORTHAND = "";

  private static final Pattern ANY_NAME = Pattern.compile("[^:=()*/+^{}]{1,100}");
  private static final Pattern NAME = Pattern.compile("(?!z$|z-\\d|z-z)[A-Za-z][\\w-]*");

  private static final String AS = "as";
  private static final String FROM = "from";

  private final String name;
  // Changed only in a fresh copy, which is how a typed spec keeps its class.
  private Map<String, Object> options;
  private Origin origin;
  private Optional<String> label = Optional.empty();
  private Optional<String> source = Optional.empty();

  /** Makes the name canonical and copies the options. */
  public LayerSpec(String name, Map<String, Object> options, Origin origin) {
    this.name = PlainData.canonical(name);
    this.options = PlainData.ofMap(options);
    this.origin = origin;
  }

  /** A layer with no options. */
  public static LayerSpec of(String name) {
    return new LayerSpec(name, Map.of(), Origin.NONE);
  }

  /** A layer as {@code name: value}: a map of options, or the value of its first option. */
  public static LayerSpec of(String name, Object value) {
    Map<String, Object> item = Map.of(name, value);
    return from(item, Origin.within(item));
  }

  /** An activation by its name or by its formula. */
  public static LayerSpec activation(String nameOrFormula) {
    return activation(nameOrFormula, Origin.NONE);
  }

  static LayerSpec activation(String text, Origin origin) {
    return from(NAME.matcher(text.strip()).matches() ? text : Map.of("activation", text), origin);
  }

  /**
   * Reads a name, or a map from one name to its options, perhaps beside {@code as} and {@code
   * from}.
   */
  public static LayerSpec from(Object data, Origin origin) {
    if (data instanceof String name) {
      if (!ANY_NAME.matcher(name.strip()).matches()) {
        throw origin.locate(
            PlainData.expected(
                "a name, 'name: value' with a space after the ':', or 'activation: FORMULA',",
                name));
      }
      return new LayerSpec(name, Map.of(), origin);
    }
    if (data instanceof Map<?, ?> map && map.size() == 1) {
      Map.Entry<?, ?> entry = map.entrySet().iterator().next();
      Origin inner = origin.part(entry.getKey());
      return entry.getValue() instanceof Map<?, ?> options
          ? new LayerSpec(entry.getKey().toString(), PlainData.ofMap(options), inner)
          : new LayerSpec(
              entry.getKey().toString(),
              Map.of(SHORTHAND, entry.getValue()),
              new Origin(inner.place(), Map.of(SHORTHAND, inner)));
    }
    if (data instanceof Map<?, ?> map && (map.containsKey(AS) || map.containsKey(FROM))) {
      return wired(PlainData.ofMap(map), origin);
    }
    String hint = data instanceof Map<?, ?> ? " (options are indented further than the name)" : "";
    throw origin.locate(PlainData.expected("a name, or 'name: {options}'" + hint + ",", data));
  }

  private static LayerSpec wired(Map<String, Object> item, Origin origin) {
    Map<String, Object> layer = Maps.filterKeys(item, key -> !key.equals(AS) && !key.equals(FROM));
    if (layer.isEmpty()) {
      throw origin.locate(
          new ArgandException(
              "'as' and 'from' go beside a layer; 'compute: NAME' passes a value on as it is"));
    }
    Function<String, Optional<String>> word =
        key ->
            Optional.ofNullable(item.get(key))
                .map(value -> Option.text(key).read(value, origin.part(key)));
    LayerSpec spec = from(layer, origin);
    spec.label = word.apply(AS);
    spec.source = word.apply(FROM);
    return spec;
  }

  /** This item with a name for its value, by which later items read it or apply it again. */
  public final LayerSpec as(String valueName) {
    LayerSpec copy = copy();
    copy.label = Optional.of(valueName);
    return copy;
  }

  /** This item reading a named value, in place of the one before it. */
  public final LayerSpec from(String valueName) {
    LayerSpec copy = copy();
    copy.source = Optional.of(valueName);
    return copy;
  }

  /** The name that {@link #as} gave its value. */
  public final Optional<String> label() {
    return label;
  }

  /** The name of the value that it reads, if that is not just the one before it. */
  public final Optional<String> source() {
    return source;
  }

  /** The plugin's name. */
  public final String name() {
    return name;
  }

  /** The options as written; {@code name: value} is held under {@link #SHORTHAND}. */
  public final Map<String, Object> options() {
    return options;
  }

  /** Where the options stand in a file. */
  public final Origin origin() {
    return origin;
  }

  /** This layer with one more option, or with one changed. */
  public LayerSpec with(String option, Object value) {
    Map<String, Object> changed = new LinkedHashMap<>(options);
    changed.put(option, value);
    LayerSpec copy = copy();
    copy.options = PlainData.ofMap(changed);
    copy.origin = origin.with(option, Origin.within(value));
    return copy;
  }

  private LayerSpec copy() {
    try {
      return (LayerSpec) clone();
    } catch (CloneNotSupportedException impossible) {
      throw new AssertionError(impossible);
    }
  }

  /** This layer with an option that its plugin declares, so the compiler checks the value. */
  public <T> LayerSpec with(Option<T> option, T value) {
    return with(option.name(), value);
  }

  /** This layer with the inner {@code layers} of a container. */
  public LayerSpec withLayers(LayerSpec... layers) {
    return with("layers", List.of(layers));
  }

  /** The item as a model file has it; the reverse of {@link #from(Object, Origin)}. */
  public final Object toData() {
    if (options.isEmpty() && label.isEmpty() && source.isEmpty()) {
      return name;
    }
    Object only = options.size() == 1 ? options.get(SHORTHAND) : null;
    Map<String, Object> item = new LinkedHashMap<>();
    item.put(name, only == null ? options : only);
    source.ifPresent(value -> item.put(FROM, value));
    label.ifPresent(value -> item.put(AS, value));
    return Collections.unmodifiableMap(item);
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof LayerSpec spec
        && name.equals(spec.name)
        && options.equals(spec.options)
        && label.equals(spec.label)
        && source.equals(spec.source);
  }

  @Override
  public final int hashCode() {
    return Objects.hash(name, options, label, source);
  }

  @Override
  public final String toString() {
    return options.isEmpty() ? name : name + ": " + options.getOrDefault(SHORTHAND, options);
  }

  /**
   * A spec with a method for each option of one plugin. The methods use the plugin's own {@link
   * Option}s, so each option is still declared once:
   *
   * {@snippet :
   * public static final class Spec extends LayerSpec.Typed<Spec> {
   *   public Spec() { super("echo"); }
   *   public Spec delay(int positions) { return with(DELAY, positions); }
   * }
   * }
   *
   * @param <S> the subclass, which its methods return
   */
  public abstract static non-sealed class Typed<S extends Typed<S>> extends LayerSpec {
    /** The plugin of this name, with no options yet. */
    protected Typed(String name) {
      super(name, Map.of(), Origin.NONE);
    }

    @Override
    @SuppressWarnings("unchecked") // A copy has the subclass's type.
    public final S with(String option, Object value) {
      return (S) super.with(option, value);
    }

    @Override
    public final <T> S with(Option<T> option, T value) {
      return with(option.name(), value);
    }
  }
}
