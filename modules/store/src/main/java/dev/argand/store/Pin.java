package dev.argand.store;

import dev.argand.core.Shape;
import dev.argand.core.formula.Formula;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Plugin;
import dev.argand.core.plugin.Pooling;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.Model;
import dev.argand.nn.Trace;
import dev.argand.nn.TracedLayer;
import dev.argand.store.GraphDigest.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * What one outside plugin computes in a model, leaving out all that built-in layers do around it or
 * inside it.
 *
 * @param formulas an activation's formulas
 * @param digests for a layer or a pooling, the {@link GraphDigest} of each place where it is used
 * @param borrows whether an activation's formula contains that of a built-in one
 */
record Pin(String version, Set<String> formulas, Set<String> digests, boolean borrows) {
  private static final Shape POOLED = Shape.of(2, 5);

  /** The pin of each outside plugin in a model, by {@link #label}. */
  static Map<String, Pin> allIn(Model model, Registry registry) {
    Map<String, Pin> pins = new TreeMap<>();
    if (registry.entries().stream().allMatch(Registry.Entry::isBuiltIn)) {
      return pins;
    }
    List<Registry.Use> uses = new ArrayList<>();
    List<TracedLayer> steps = Trace.of(model, registry.observedBy(uses::add)).steps();
    boolean followsBuiltIn = false;
    for (Registry.Use use : uses) {
      if (!use.entry().isBuiltIn() && use.entry().provider() instanceof Plugin plugin) {
        String label = label(use.entry());
        Pin pin = pins.computeIfAbsent(label, _ -> of(plugin, steps, registry));
        // An activation is reported once its formula is written, so just after any that it used.
        boolean borrows = followsBuiltIn;
        use.function()
            .ifPresent(function -> pins.put(label, pin.with(function.formula(), borrows)));
      }
      followsBuiltIn = use.entry().isBuiltIn() && use.function().isPresent();
    }
    return pins;
  }

  /** A plugin's kind and name, such as {@code activation swirl}. */
  static String label(Registry.Entry entry) {
    return entry.kind() + " " + entry.name();
  }

  private Pin with(Formula formula, boolean isBorrowed) {
    Set<String> more = new LinkedHashSet<>(formulas);
    more.add(formula.toString());
    return new Pin(version, more, digests, borrows || isBorrowed);
  }

  private static Pin of(Plugin plugin, List<TracedLayer> steps, Registry registry) {
    Set<String> digests = new LinkedHashSet<>();
    Set<String> seen = new HashSet<>();
    for (int index = 0; index < steps.size(); index++) {
      TracedLayer step = steps.get(index);
      if (!seen.add(step.key())) {
        continue;
      }
      if (plugin instanceof Layer && step.plugin().equals(plugin)) {
        digests.add(layerDigest(step, steps.subList(0, index)));
      } else if (step.is(Layer.Trait.POOLING)
          && step.options().find("operator").orElse("") instanceof LayerSpec operator) {
        Registry.Configured<Pooling> pooling = registry.pooling(operator);
        if (pooling.plugin().equals(plugin)) {
          Node values = Node.input("values", POOLED, step.input().domain());
          digests.add(
              GraphDigest.of(pooling.plugin().reduce(pooling.options(), values, 1), Map.of()));
        }
      }
    }
    return new Pin(plugin.version(), Set.of(), digests, false);
  }

  /**
   * From the layer's input to its output, where each inner layer counts by its name and options.
   */
  private static String layerDigest(TracedLayer layer, List<TracedLayer> earlier) {
    Map<Node, Step> opaque = new HashMap<>();
    opaque.put(layer.input(), new Step("input", List.of()));
    for (TracedLayer inner : earlier.reversed()) {
      if (!inner.key().startsWith(layer.key() + ".")) {
        break;
      }
      if (!inner.output().equals(inner.input())) {
        String spec = inner.name() + " " + inner.spec().options().hashCode();
        opaque.putIfAbsent(inner.output(), new Step(spec, List.of(inner.input())));
      }
    }
    return GraphDigest.of(layer.output(), opaque);
  }
}
