package dev.argand.report;

import dev.argand.core.ArgandException;
import java.util.List;
import java.util.OptionalDouble;

/**
 * The units of an axis.
 *
 * @param size how many of them make one sample, or one cycle per sample
 */
record Units(String label, double size) {
  private static final List<String> HERTZ = List.of("Hz", "kHz", "MHz", "GHz");
  private static final List<String> SECONDS = List.of("s", "ms", "µs", "ns");

  /** A sample rate that is known. */
  static OptionalDouble rate(double hertz) {
    if (!(hertz > 0 && Double.isFinite(hertz))) {
      throw new ArgandException("a sample rate must be more than 0, not " + hertz);
    }
    return OptionalDouble.of(hertz);
  }

  static Units ofFrequency(OptionalDouble rate) {
    if (rate.isEmpty()) {
      return new Units("frequency / sample rate", 1);
    }
    int prefix = thousands(rate.getAsDouble() / 2);
    return new Units(
        "frequency, " + HERTZ.get(prefix), rate.getAsDouble() / Math.pow(1000, prefix));
  }

  /** For an axis of so many samples. */
  static Units ofTime(OptionalDouble rate, int samples) {
    if (rate.isEmpty()) {
      return new Units("time, samples", 1);
    }
    int prefix = thousands(999 * rate.getAsDouble() / samples);
    return new Units("time, " + SECONDS.get(prefix), Math.pow(1000, prefix) / rate.getAsDouble());
  }

  /** A frequency as text, such as 983.04 MHz. */
  static String hertz(double frequency) {
    int prefix = thousands(frequency);
    return Figure.digits(frequency / Math.pow(1000, prefix), 9) + " " + HERTZ.get(prefix);
  }

  private static int thousands(double value) {
    return Math.clamp((long) Math.floor(Math.log10(value) / 3), 0, HERTZ.size() - 1);
  }
}
