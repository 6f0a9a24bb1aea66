package dev.argand.nn.internal;

import dev.argand.core.ArgandException;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import dev.argand.core.internal.Suggestions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * A user's arrays for a model's inputs, each with all its axes. The {@linkplain Bundle#lead lead}
 * says how many samples there are; another array without an axis for samples serves them all.
 *
 * @param lead what the lead's array holds
 * @param batches by name, [samples or 1, channels, *space]
 * @param bundle the inputs at the sizes of these arrays
 */
public record NamedArrays(Interpretation lead, Map<String, Tensor> batches, Bundle bundle) {
  /** The name of an array that was given without one. */
  public static final String UNNAMED = "";

  /**
   * Reads an array for each input.
   *
   * @throws ArgandException if a name, a shape or a type does not fit; nothing is guessed
   */
  public static NamedArrays read(Bundle inputs, Map<String, Tensor> given) {
    Map<String, Tensor> arrays = match("input", inputs.names(), given);
    Interpretation lead = interpret(inputs, inputs.lead(), arrays);
    Map<String, Tensor> batches = new LinkedHashMap<>();
    List<Bundle.Slot> slots = new ArrayList<>();
    for (Bundle.Slot slot : inputs.slots()) {
      Interpretation read = interpret(inputs, slot, arrays);
      int samples = read.batch().get(0);
      if (read.kind() == Interpretation.Kind.SAMPLES && samples != lead.batch().get(0)) {
        String found =
            lead.kind() == Interpretation.Kind.RECORDING
                ? "is one recording"
                : "has " + lead.batch().get(0) + " sample(s)";
        throw new ArgandException(
            "the input '%s' %s, but '%s' has %d sample(s); an array of shape %s would serve for all"
                .formatted(inputs.lead().name(), found, slot.name(), samples, slot.shape()));
      }
      batches.put(slot.name(), read.apply(Objects.requireNonNull(arrays.get(slot.name()))));
      slots.add(new Bundle.Slot(slot.name(), read.batch().from(1), slot.domain()));
    }
    return new NamedArrays(lead, batches, new Bundle(slots));
  }

  private static Interpretation interpret(
      Bundle inputs, Bundle.Slot slot, Map<String, Tensor> arrays) {
    Tensor array = Objects.requireNonNull(arrays.get(slot.name()));
    Shape shape = array.shape().rank() == 0 && !slot.isSpatial() ? Shape.of(1) : array.shape();
    try {
      return Interpretation.ofInput(
          shape, array.domain(), Node.input(slot.name(), slot.shape(), slot.domain()));
    } catch (ArgandException fault) {
      throw inputs.isSingle() ? fault : fault.at(slot.name());
    }
  }

  /**
   * What was given for each of the wanted names, in their order. A single one may be unnamed.
   *
   * @param role "input" or "target"
   */
  public static <T> Map<String, T> match(String role, List<String> wanted, Map<String, T> given) {
    T unnamed = given.get(UNNAMED);
    if (unnamed != null && given.size() == 1 && wanted.size() == 1) {
      return Map.of(wanted.getFirst(), unnamed);
    }
    if (wanted.isEmpty() && !given.isEmpty()) {
      throw new ArgandException("the loss is a value of the model, so it takes no " + role);
    }
    if (unnamed != null) {
      throw new ArgandException(
          "the model takes the %ss %s, so each needs its name".formatted(role, wanted));
    }
    for (String name : given.keySet()) {
      if (!wanted.contains(name)) {
        throw Suggestions.unknown(role, name, wanted);
      }
    }
    Map<String, T> matched = new LinkedHashMap<>();
    for (String name : wanted) {
      T value = given.get(name);
      if (value == null) {
        throw new ArgandException(
            "the %s '%s' is missing; the model takes %s".formatted(role, name, wanted));
      }
      matched.put(name, value);
    }
    return matched;
  }

  /**
   * The arrays as one batch.
   *
   * @throws ArgandException if the declared bundle cannot hold arrays of these sizes
   */
  public Tensor packedAs(Bundle declared) {
    if (!declared.serves(bundle)) {
      throw new ArgandException(
          "the inputs have the shapes %s, but the model declares %s; %s"
              .formatted(
                  shapes(bundle),
                  shapes(declared),
                  declared.isFlat()
                      ? "inputs of unlike sizes must be as declared"
                      : "their spatial sizes must agree"));
    }
    return declared.packBatches(batches);
  }

  private static String shapes(Bundle bundle) {
    return bundle.slots().stream()
        .map(slot -> slot.name() + " " + slot.shape())
        .collect(Collectors.joining(", "));
  }
}
