package dev.argand.theory.probe;

import java.util.List;

/** A function of one value. All but the first two depend on its modulus alone. */
enum Form {
  VALUE,
  CONJUGATE,
  MODULUS,
  POWER,
  POWER_SQUARED,
  // Smooth saturations, with their knees at several multiples of the typical modulus.
  SOFT_KNEE_LOW,
  SOFT_KNEE,
  SOFT_KNEE_HIGH,
  SHARP_KNEE_LOW,
  SHARP_KNEE,
  SHARP_KNEE_HIGH,
  // The gains of hard limiters.
  LIMIT_LOW,
  LIMIT,
  LIMIT_HIGH,
  LIMIT_HIGHER;

  static final List<Form> ENVELOPES = List.of(values()).subList(2, values().length);

  boolean isEnvelope() {
    return this != VALUE && this != CONJUGATE;
  }

  /** An envelope's value for this squared modulus. */
  double of(double power) {
    return switch (this) {
      case VALUE, CONJUGATE -> throw new IllegalStateException(this + " is no envelope");
      case MODULUS -> Math.sqrt(power);
      case POWER -> power;
      case POWER_SQUARED -> power * power;
      case SOFT_KNEE_LOW -> power / (power + 0.25);
      case SOFT_KNEE -> power / (power + 1.5);
      case SOFT_KNEE_HIGH -> power / (power + 8);
      case SHARP_KNEE_LOW -> power * power / (power * power + 0.5);
      case SHARP_KNEE -> power * power / (power * power + 4);
      case SHARP_KNEE_HIGH -> power * power / (power * power + 30);
      case LIMIT_LOW -> lostAbove(0.6, power);
      case LIMIT -> lostAbove(1, power);
      case LIMIT_HIGH -> lostAbove(1.5, power);
      case LIMIT_HIGHER -> lostAbove(2, power);
    };
  }

  private static double lostAbove(double limit, double power) {
    return 1 - limit / Math.sqrt(Math.max(power, limit * limit));
  }
}
