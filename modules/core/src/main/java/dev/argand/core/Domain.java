package dev.argand.core;

import java.util.Locale;

/** Whether values are real or complex. */
public enum Domain {
  /** Real numbers. */
  REAL,
  /** Complex numbers. */
  COMPLEX;

  /** The real numbers in one value: 1 or 2. */
  public int parts() {
    return this == REAL ? 1 : 2;
  }

  /** The smallest domain that holds both. */
  public Domain join(Domain other) {
    return this == REAL ? other : COMPLEX;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
