package dev.argand.theory;

import java.util.Locale;

/** Whether a family of networks is universal. A yes or a no is proved. */
public enum Answer {
  /** It approximates every continuous target that has its symmetry. */
  YES,
  /** Some such target stays out of reach, however large the network. */
  NO,
  /** The theorems are silent, or their conditions could not be decided. */
  UNKNOWN;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
