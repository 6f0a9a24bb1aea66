package dev.argand.nn.internal;

import dev.argand.core.ArgandException;
import dev.argand.core.plugin.LayerSpec;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/**
 * One layer applied to earlier steps, or an input, in a model that is being composed in Java. Steps
 * are told apart by identity, and become the model's layers in the order of their making.
 */
public final class Composed {
  private static final AtomicLong MADE = new AtomicLong();

  private final long order = MADE.getAndIncrement();
  private final List<Use> operands;
  private final Function<List<String>, LayerSpec> item;
  private final boolean readsByName;

  /** A step under the name that the user gave it, if any. */
  public record Use(Composed step, Optional<String> name) {}

  /** The layers of a model, and the names of its outputs. */
  public record Listing(List<LayerSpec> layers, List<String> outputs) {}

  private Composed(
      List<Use> operands, Function<List<String>, LayerSpec> item, boolean readsByName) {
    this.operands = List.copyOf(operands);
    this.item = item;
    this.readsByName = readsByName;
  }

  /** An input. */
  public static Composed input() {
    return new Composed(List.of(), _ -> LayerSpec.of("input"), false);
  }

  /** A layer that takes the first operand; it is made from the names of the others. */
  public static Composed applying(List<Use> operands, Function<List<String>, LayerSpec> item) {
    return new Composed(operands, item, false);
  }

  /** A layer that is made from the names of all its operands, with z for the value before it. */
  public static Composed combining(List<Use> operands, Function<List<String>, LayerSpec> item) {
    return new Composed(operands, item, true);
  }

  /** Lists all that leads to the outputs. A step gets a name only where a later one needs it. */
  public static Listing list(List<Use> inputs, List<Use> outputs) {
    Map<Composed, String> names = new HashMap<>();
    List<Composed> steps = reached(inputs, outputs, names);
    Set<String> taken = new HashSet<>(names.values());
    Function<Composed, String> nameOf =
        step -> names.computeIfAbsent(step, _ -> unused("v" + steps.indexOf(step), taken));
    List<LayerSpec> layers = new ArrayList<>();
    Composed previous = inputs.getFirst().step;
    for (Composed step : steps) {
      layers.add(step.after(previous, nameOf));
      previous = step;
    }
    boolean isDefault =
        outputs.size() == 1
            && outputs.getFirst().step == previous
            && outputs.getFirst().name.isEmpty();
    if (!isDefault
        && outputs.stream()
            .anyMatch(output -> !names.containsKey(output.step) || output.name.isEmpty())) {
      throw new ArgandException("each of several outputs needs a name; give it one with as(NAME)");
    }
    for (int at = 0; at < layers.size(); at++) {
      String name = names.get(steps.get(at));
      layers.set(at, name == null ? layers.get(at) : layers.get(at).as(name));
    }
    return new Listing(
        layers,
        isDefault ? List.of() : outputs.stream().map(output -> nameOf.apply(output.step)).toList());
  }

  /** The steps behind the outputs in order, without the inputs; their names are noted. */
  private static List<Composed> reached(
      List<Use> inputs, List<Use> outputs, Map<Composed, String> names) {
    Set<Composed> seen = new HashSet<>();
    inputs.forEach(input -> seen.add(input.step));
    Deque<Use> open = new ArrayDeque<>(inputs);
    open.addAll(outputs);
    List<Composed> steps = new ArrayList<>();
    while (!open.isEmpty()) {
      Use use = open.pop();
      String other = use.name.map(name -> names.put(use.step, name)).orElse(null);
      if (other != null && !use.name.get().equals(other)) {
        throw new ArgandException(
            "one value has the two names '%s' and '%s'".formatted(other, use.name.get()));
      }
      if (seen.add(use.step)) {
        if (use.step.operands.isEmpty()) {
          throw new ArgandException(
              "the outputs read '"
                  + use.name.orElse("")
                  + "', which is not among the model's inputs");
        }
        steps.add(use.step);
        open.addAll(use.step.operands);
      }
    }
    steps.sort(Comparator.comparingLong(step -> step.order));
    return steps;
  }

  private static String unused(String name, Set<String> taken) {
    return taken.add(name) ? name : unused(name + "_", taken);
  }

  private LayerSpec after(Composed previous, Function<Composed, String> nameOf) {
    if (readsByName) {
      return item.apply(
          operands.stream()
              .map(use -> use.step == previous ? "z" : nameOf.apply(use.step))
              .toList());
    }
    LayerSpec layer =
        item.apply(operands.stream().skip(1).map(use -> nameOf.apply(use.step)).toList());
    Composed source = operands.getFirst().step;
    return source == previous ? layer : layer.from(nameOf.apply(source));
  }
}
