package dev.argand.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.argand.core.ArgandException;
import dev.argand.core.formula.Formula;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import dev.argand.core.plugin.Option;
import dev.argand.core.plugin.Options;
import dev.argand.core.plugin.Options.PlainData;
import dev.argand.core.plugin.Origin;
import dev.argand.core.plugin.Plugin;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.Model;
import dev.argand.nn.Trace;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * What a model takes from plugins that are not part of Argand. An activation is pinned by its
 * formulas; a layer or pooling by its version and a digest of the model's graph.
 *
 * @param plugins by kind and name, such as {@code activation swirl}
 * @param graph the digest, or nothing if there are only activations
 */
record OutsidePlugins(Map<String, Pin> plugins, String graph) {
  private static final Option<String> VERSION = Option.text("version");
  private static final Option<List<String>> FORMULAS = Option.text("formulas").list();
  private static final Option<String> GRAPH = Option.text("graph").orElse("");
  private static final Option<Map<String, Pin>> PLUGINS =
      Option.of("plugins", "a plugin", (value, _) -> Pin.from(value)).table();
  private static final String REMEDY =
      "; use the plugin that it was saved with or, to accept the change, give the model file and"
          + " this file as its weights";

  record Pin(String version, Set<String> formulas) {
    static Pin from(Object data) {
      Options fields = fields(data, List.of(VERSION, FORMULAS));
      return new Pin(fields.get(VERSION), new TreeSet<>(fields.get(FORMULAS)));
    }

    Map<String, Object> toData() {
      return new TreeMap<>(Map.of(VERSION.name(), version, FORMULAS.name(), List.copyOf(formulas)));
    }
  }

  static OutsidePlugins of(Model model, Registry registry) {
    Map<String, Pin> plugins = new TreeMap<>();
    if (registry.entries().stream().allMatch(Registry.Entry::isBuiltIn)) {
      return new OutsidePlugins(plugins, "");
    }
    Registry observed =
        registry.observedBy(use -> {
          if (!use.entry().isBuiltIn() && use.entry().provider() instanceof Plugin plugin) {
            Pin pin =
                plugins.computeIfAbsent(
                    label(use.entry()), _ -> new Pin(plugin.version(), new TreeSet<>()));
            use.function().ifPresent(each -> pin.formulas.add(each.formula().toString()));
          }
        });
    Trace trace = Trace.of(model, observed);
    boolean formulasSuffice = plugins.values().stream().noneMatch(pin -> pin.formulas.isEmpty());
    return new OutsidePlugins(plugins, formulasSuffice ? "" : digest(trace.output()));
  }

  static OutsidePlugins fromJson(String json) {
    Options fields = fields(Json.parse(json), List.of(PLUGINS, GRAPH));
    return new OutsidePlugins(fields.get(PLUGINS), fields.get(GRAPH));
  }

  private static Options fields(Object data, List<Option<?>> fields) {
    if (!(data instanceof Map<?, ?> map)) {
      throw PlainData.expected("a record of plugins", data);
    }
    return Options.of(fields, PlainData.ofMap(map), Origin.NONE);
  }

  String toJson() {
    Map<String, Object> pins = new TreeMap<>();
    plugins.forEach((label, pin) -> pins.put(label, pin.toData()));
    return Json.print(
        pins.isEmpty() ? pins : new TreeMap<>(Map.of(PLUGINS.name(), pins, GRAPH.name(), graph)));
  }

  void checkInstalled(Registry registry) {
    plugins.forEach((label, pin) -> {
      if (registry.entries().stream().noneMatch(entry -> label(entry).equals(label))) {
        throw new ArgandException(
            "a plugin is missing: the model needs the %s, version %s; put its jar on the path"
                    .formatted(label, pin.version)
                + " or in the plugins directory"
                + registry.problems().stream().map("; "::concat).reduce("", String::concat));
      }
    });
  }

  /** Another release may spell the same graph differently, so there the versions decide. */
  void checkUnchanged(Model model, Registry registry, boolean sameRelease) {
    if (plugins.isEmpty()) {
      return;
    }
    OutsidePlugins now = of(model, registry);
    Set<String> suspects = new TreeSet<>();
    plugins.forEach((label, saved) -> {
      Pin pin = now.plugins.getOrDefault(label, saved);
      String versions = "the %s (version %s, now %s)".formatted(label, saved.version, pin.version);
      if (!reprinted(saved.formulas).equals(reprinted(pin.formulas))) {
        throw new ArgandException(
            "a plugin has changed: %s was %s and is %s%s"
                .formatted(versions, saved.formulas, pin.formulas, REMEDY));
      }
      if (saved.formulas.isEmpty() && (sameRelease || !saved.version.equals(pin.version))) {
        suspects.add(versions);
      }
    });
    if (!suspects.isEmpty() && !graph.equals(now.graph)) {
      throw new ArgandException(
          "a plugin has changed: "
              + String.join(" or ", suspects)
              + " computes otherwise"
              + REMEDY);
    }
  }

  /** The formulas as this release prints them. */
  private static Set<String> reprinted(Set<String> formulas) {
    Set<String> printed = new TreeSet<>();
    formulas.forEach(text -> printed.add(Formula.parse(text).toString()));
    return printed;
  }

  private static String label(Registry.Entry entry) {
    return entry.kind() + " " + entry.name();
  }

  private static String digest(Node output) {
    Map<Node, Long> digests = new HashMap<>();
    for (Node node : Node.closure(List.of(output))) {
      Hasher hasher = Hashing.murmur3_128().newHasher().putString(node.toString(), UTF_8);
      if (node.primitive() instanceof Primitive.Constant constant) {
        for (int index = 0; index < constant.value().size(); index++) {
          hasher.putLong(coarse(constant.value().re(index)));
          hasher.putLong(coarse(constant.value().im(index)));
        }
      } else {
        hasher.putString(node.primitive().toString(), UTF_8);
      }
      node.inputs().forEach(input -> hasher.putLong(Objects.requireNonNull(digests.get(input))));
      digests.put(node, hasher.hash().asLong());
    }
    return Long.toHexString(Objects.requireNonNull(digests.get(output)));
  }

  /** A table of sines may differ in its last bits between machines. */
  private static long coarse(double value) {
    return Math.abs(value) < 1e-12 ? 0 : Float.floatToIntBits((float) value);
  }
}
