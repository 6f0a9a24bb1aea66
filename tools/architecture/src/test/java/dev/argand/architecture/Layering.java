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
          Map.entry("data", List.of("signal")),
          Map.entry("signal", List.of("nn")),
          Map.entry("train", List.of("data")),
          Map.entry("report", List.of("train", "theory")),
          Map.entry("job", List.of("io", "store", "report")),
          Map.entry("theory", List.of("data")),
          Map.entry("store", List.of("nn")),
          Map.entry("onnx", List.of("nn")),
          Map.entry("io", List.of("data")),
          Map.entry("io.hdf", List.of("io")),
          Map.entry("testkit", List.of("store", "train")),
          Map.entry("spark", List.of("job")),
          Map.entry("plugin.activations", List.of("core")),
          Map.entry("plugin.layers", List.of("core")),
          Map.entry("plugin.pooling", List.of("core")),
          Map.entry("plugin.scalar", List.of("compiler")),
          Map.entry("plugin.vector", List.of("compiler")),
          Map.entry("bench", List.of("compiler")),
          Map.entry("cli", List.of("job", "onnx")));

  private Layering() {}

  static Set<String> modules() {
    return MAY_USE.keySet();
  }

  /** The module of a package or module name, if the table has it. */
  static Optional<String> moduleOf(String name) {
    // The package is older than its module.
    String own = name.replace(ROOT + "train.data", ROOT + "data");
    return modules().stream()
        .filter(module -> (own + ".").startsWith(ROOT + module + "."))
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
