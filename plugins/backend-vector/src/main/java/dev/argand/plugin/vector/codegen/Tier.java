package dev.argand.plugin.vector.codegen;

import dev.argand.core.ArgandException;
import java.util.Locale;

/** Which form of its kernels a plan runs. All give the same bits. */
enum Tier {
  /** The plain form at first, and the generated one once it is hot and compiled. */
  ADAPTIVE,
  /** Only the hand-written plain form. */
  PLAIN,
  /** Only the interpreter, even where there is a hand-written form. */
  INTERPRETED,
  /** The generated form from the first call, however slow that is until HotSpot compiles it. */
  GENERATED;

  private static final String PROPERTY = "argand.kernels";

  /** The tier for plans that are made now. */
  static Tier chosen() {
    String name = System.getProperty(PROPERTY, "adaptive");
    try {
      return valueOf(name.toUpperCase(Locale.ROOT));
    } catch (IllegalArgumentException _) {
      throw new ArgandException(
          "the system property %s must be adaptive, plain, interpreted or generated, not '%s'"
              .formatted(PROPERTY, name));
    }
  }
}
