package dev.argand.nn;

import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Consumer;

/**
 * All that a {@link Network} remembers of its data, which its accessors describe. The fields are
 * assigned only inside {@link #with}, on a copy that no network holds yet.
 */
final class Calibration {
  Scales inputScales = Scales.NONE;
  Scales outputScales = Scales.NONE;
  OptionalDouble outputLimit = OptionalDouble.empty();
  OptionalDouble predistortionGain = OptionalDouble.empty();
  OptionalDouble inputPeak = OptionalDouble.empty();
  OptionalDouble targetPeak = OptionalDouble.empty();
  boolean isAligned;
  List<String> classes = List.of();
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
    copy.classes = classes;
    copy.notes = notes;
    change.accept(copy);
    return copy;
  }
}
