package dev.argand.nn;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.LayerSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Consumer;

/**
 * All that a {@link Network} remembers of its data, which its accessors describe. The fields are
 * assigned only inside {@link #with}, on a copy that no network holds yet.
 */
final class Calibration {
  private static final String LIMITER = "where(abs(z) > most, most * phase(z), z)";

  Scales inputScales = Scales.NONE;
  Scales outputScales = Scales.NONE;
  OptionalDouble outputLimit = OptionalDouble.empty();
  OptionalDouble predistortionGain = OptionalDouble.empty();
  OptionalDouble inputPeak = OptionalDouble.empty();
  OptionalDouble targetPeak = OptionalDouble.empty();
  boolean isAligned;
  boolean lacksScales;
  Map<String, List<String>> classes = Map.of();
  Map<String, String> notes = Map.of();

  Calibration with(Consumer<Calibration> change) {
    Calibration copy = new Calibration();
    copy.inputScales = inputScales;
    copy.outputScales = outputScales;
    copy.outputLimit = outputLimit;
    copy.predistortionGain = predistortionGain;
    copy.inputPeak = inputPeak;
    copy.targetPeak = targetPeak;
    copy.isAligned = isAligned;
    copy.lacksScales = lacksScales;
    copy.classes = classes;
    copy.notes = notes;
    change.accept(copy);
    return copy;
  }

  /** What still holds once the output means something else. */
  Calibration inputSide() {
    return new Calibration()
        .with(kept -> {
          kept.inputScales = inputScales;
          kept.isAligned = isAligned;
          kept.lacksScales = lacksScales;
          kept.notes =
              ImmutableMap.copyOf(Maps.filterKeys(notes, note -> !note.startsWith("target")));
        });
  }

  /** Limits in the layers' units, where squares are far from overflow and underflow. */
  Node toUserOutput(Node output, Scales scales) {
    if (outputLimit.isEmpty()) {
      return scales.multiply(output);
    }
    Node limit = Node.constant(outputLimit.getAsDouble()).withRank(output.shape().rank());
    return scales.multiply(Node.map(LIMITER, Map.of("z", output, "most", scales.divide(limit))));
  }

  /** Layers that do what {@link #toUserOutput} does, so that others can follow them. */
  List<LayerSpec> toUserOutputAsLayers() {
    List<LayerSpec> layers = new ArrayList<>();
    List<Double> scales = outputScales.byChannel();
    if (Set.copyOf(scales).size() > 1) {
      List<List<LayerSpec>> branches = new ArrayList<>();
      for (double scale : scales) {
        branches.add(List.of(LayerSpec.of("select", List.of(branches.size())), times(scale)));
      }
      layers.add(LayerSpec.of("parallel").with("branches", branches).with("join", "concat"));
    } else if (!scales.isEmpty() && scales.getFirst() != 1) {
      layers.add(times(scales.getFirst()));
    }
    outputLimit.ifPresent(
        limit -> layers.add(LayerSpec.activation(LIMITER.replace("most", Double.toString(limit)))));
    return layers;
  }

  private static LayerSpec times(double scale) {
    return LayerSpec.activation("z * " + scale);
  }
}
