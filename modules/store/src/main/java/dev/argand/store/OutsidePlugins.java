package dev.argand.store;

import dev.argand.core.ArgandException;
import dev.argand.core.ArgandException.Remedy;
import dev.argand.core.formula.Formula;
import dev.argand.core.internal.Json;
import dev.argand.core.plugin.Option;
import dev.argand.core.plugin.Options;
import dev.argand.core.plugin.Options.PlainData;
import dev.argand.core.plugin.Origin;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.Model;
import dev.argand.nn.Trace;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * A saved model's record of the plugins that are not part of Argand, so that none of them can
 * change it unnoticed.
 *
 * <p>A plugin builds on Argand's own operations, which another release may spell differently. So a
 * digest that differs proves a change only within one release. Across releases, a plugin of the
 * same version is trusted.
 *
 * @param pins by kind and name
 * @param wholeGraph in format 1, which has no digest of each plugin, that of the whole model
 */
record OutsidePlugins(Map<String, Pin> pins, String wholeGraph) {
  private static final Option<String> VERSION = Option.text("version");
  private static final Option<List<String>> FORMULAS = Option.text("formulas").list();
  private static final Option<List<String>> DIGESTS =
      Option.text("digests").list().orElse(List.of());
  private static final Option<String> GRAPH = Option.text("graph").orElse("");
  private static final Option<Map<String, Pin>> PLUGINS =
      Option.of("plugins", "a plugin", (value, _) -> pin(value)).table();

  static String toJson(Model model, Registry registry) {
    Map<String, Object> pins = new TreeMap<>();
    Pin.allIn(model, registry)
        .forEach((label, pin) ->
            pins.put(
                label,
                new TreeMap<>(
                    Map.of(
                        VERSION.name(), pin.version(),
                        FORMULAS.name(), List.copyOf(pin.formulas()),
                        DIGESTS.name(), List.copyOf(pin.digests())))));
    return Json.print(pins.isEmpty() ? pins : Map.of(PLUGINS.name(), pins));
  }

  static OutsidePlugins fromJson(String json) {
    Options fields = fields(Json.parse(json), List.of(PLUGINS, GRAPH));
    return new OutsidePlugins(fields.get(PLUGINS), fields.get(GRAPH));
  }

  private static Pin pin(Object data) {
    Options fields = fields(data, List.of(VERSION, FORMULAS, DIGESTS));
    return new Pin(
        fields.get(VERSION),
        new LinkedHashSet<>(fields.get(FORMULAS)),
        new LinkedHashSet<>(fields.get(DIGESTS)),
        false);
  }

  private static Options fields(Object data, List<Option<?>> fields) {
    if (!(data instanceof Map<?, ?> map)) {
      throw PlainData.expected("a record of plugins", data);
    }
    return Options.of(fields, PlainData.ofMap(map), Origin.NONE);
  }

  void checkInstalled(Registry registry) {
    pins.forEach((label, pin) -> {
      if (registry.entries().stream()
          .noneMatch(entry -> !entry.isBuiltIn() && Pin.label(entry).equals(label))) {
        throw new ArgandException(
            "a plugin is missing: the model needs the %s, version %s; put its jar on the path"
                    .formatted(label, pin.version())
                + " or in the plugins directory"
                + registry.problems().stream().map("; "::concat).reduce("", String::concat));
      }
    });
  }

  /**
   * Refuses a plugin that now computes something else.
   *
   * @return today's name for each learned parameter that an activation has renamed
   */
  Map<String, String> checkUnchanged(Model model, Registry registry, boolean sameRelease) {
    Map<String, String> renamed = new HashMap<>();
    List<Registry.Entry> replacements =
        registry.entries().stream()
            .filter(entry -> !entry.isBuiltIn() && registry.isReplacement(entry))
            .toList();
    Map<String, Pin> today =
        pins.isEmpty() && replacements.isEmpty() ? pins : Pin.allIn(model, registry);
    for (Registry.Entry entry : replacements) {
      if (today.containsKey(Pin.label(entry)) && !pins.containsKey(Pin.label(entry))) {
        throw changed(
            "the model was saved with the built-in '%s', which %s replaces"
                .formatted(entry.name(), entry.source()));
      }
    }
    pins.forEach((label, saved) -> {
      Pin now = today.getOrDefault(label, saved);
      boolean isTrusted = !sameRelease && saved.version().equals(now.version());
      String plugin =
          "the %s (version %s, now %s)".formatted(label, saved.version(), now.version());
      if (saved.formulas().isEmpty()) {
        if (!isTrusted && !hasSameGraph(saved, now, model, registry)) {
          throw changed(plugin + " computes otherwise");
        }
      } else {
        Optional<Map<String, String>> names = renamings(saved.formulas(), now.formulas());
        if (names.isEmpty() && !(isTrusted && now.borrows())) {
          throw changed("%s was %s and is %s".formatted(plugin, saved.formulas(), now.formulas()));
        }
        names.ifPresent(renamed::putAll);
      }
    });
    return renamed;
  }

  private boolean hasSameGraph(Pin saved, Pin now, Model model, Registry registry) {
    return wholeGraph.isEmpty()
        ? saved.digests().equals(now.digests())
        : wholeGraph.equals(GraphDigest.withNames(Trace.of(model, registry).output()));
  }

  /** The new names of variables, if that is all that tells today's formulas from those saved. */
  private static Optional<Map<String, String>> renamings(Set<String> saved, Set<String> today) {
    Map<String, String> names = new HashMap<>();
    for (String text : saved) {
      Formula before = Formula.parse(text);
      Optional<Formula> match =
          today.stream().map(Formula::parse).filter(now -> isRenaming(before, now)).findFirst();
      if (match.isEmpty()) {
        return Optional.empty();
      }
      List<String> now = match.get().variables();
      for (int index = 0; index < now.size(); index++) {
        names.put(before.variables().get(index), now.get(index));
      }
    }
    names.entrySet().removeIf(name -> name.getKey().equals(name.getValue()));
    return saved.size() == today.size() ? Optional.of(names) : Optional.empty();
  }

  /** Variables that change places are no renaming: a z + b and b z + a differ. */
  private static boolean isRenaming(Formula before, Formula now) {
    List<String> old = before.variables();
    List<String> names = now.variables();
    return GraphDigest.numbered(before).equals(GraphDigest.numbered(now))
        && old.indexOf("z") == names.indexOf("z")
        && names.stream()
            .allMatch(name -> !old.contains(name) || old.indexOf(name) == names.indexOf(name));
  }

  private static ArgandException changed(String how) {
    return new ArgandException(
        "a plugin has changed: "
            + how
            + "; use the one that it was saved with, or accept the change",
        Remedy.GIVE_WEIGHTS);
  }
}
