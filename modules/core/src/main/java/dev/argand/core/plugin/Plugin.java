package dev.argand.core.plugin;

import dev.argand.core.internal.Jars;
import java.util.List;

/** What all services but backends have in common. A plugin holds no state. */
public interface Plugin {
  /** The name in a model file: lower case, with hyphens between words. */
  String name();

  /** One line on what it is. */
  default String summary() {
    return "";
  }

  /** The options that it takes. The first has the shorthand {@code name: value}. */
  default List<Option<?>> options() {
    return List.of();
  }

  /**
   * Whether another plugin of the same name replaces this one, where two would otherwise clash. A
   * built-in that is newer than the first release says true, since a user may have taken its name.
   */
  default boolean givesWay() {
    return false;
  }

  /** Its version, which saved models record: by default that of its module or jar. */
  default String version() {
    return Jars.version(getClass());
  }
}
