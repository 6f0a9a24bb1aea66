package dev.argand.architecture;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Which module may use which. A module's packages start with its name. */
final class Layering {
  static final String ROOT = "dev.argand.";

  /** Transitive. */
  private static final Map<String, List<String>> MAY_USE =
      Map.ofEntries(
          Map.entry("core", List.of()),
          Map.entry("compiler", List.of("core")),
          Map.entry("nn", List.of("compiler")),
          Map.entry("train", List.of("nn")),
          Map.entry("theory", List.of("nn")),
          Map.entry("store", List.of("nn")),
          Map.entry("io", List.of("train")),
          Map.entry("io.hdf", List.of("io")),
          Map.entry("testkit", List.of("store")),
          Map.entry("spark", List.of("store", "train")),
          Map.entry("plugin.activations", List.of("core")),
          Map.entry("plugin.layers", List.of("core")),
          Map.entry("plugin.pooling", List.of("core")),
          Map.entry("plugin.scalar", List.of("compiler")),
          Map.entry("plugin.vector", List.of("compiler")),
          Map.entry("bench", List.of("compiler")),
          Map.entry("cli", List.of("store", "io", "theory")));

  private Layering() {}

  static Set<String> modules() {
    return MAY_USE.keySet();
  }

  /** The module of a package or module name, if the table has it. */
  static Optional<String> moduleOf(String name) {
    return modules().stream()
        .filter(module -> (name + ".").startsWith(ROOT + module + "."))
        .max(Comparator.comparingInt(String::length));
  }

  static boolean mayUse(String user, String used) {
    return user.equals(used) || MAY_USE.get(user).stream().anyMatch(next -> mayUse(next, used));
  }

  /** Whether code under one name may use code under another; what is not Argand's, any may. */
  static boolean allows(String user, String used) {
    return !used.startsWith(ROOT)
        || moduleOf(user).flatMap(from -> moduleOf(used).map(to -> mayUse(from, to))).orElse(false);
  }
}
