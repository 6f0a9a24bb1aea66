package dev.argand.architecture;

import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** A compiled module of the checkout. */
record BuiltModule(Path classes, ModuleDescriptor descriptor) {
  /** Every folder with a module descriptor among its sources; each must have been compiled. */
  static List<BuiltModule> all() throws IOException {
    List<BuiltModule> modules = new ArrayList<>();
    for (String group : List.of("modules", "plugins", "tools")) {
      for (Path folder : list(Path.of(System.getProperty("argand.root"), group))) {
        if (Files.exists(folder.resolve("src/main/java/module-info.java"))) {
          Path classes = folder.resolve("target/classes");
          ModuleDescriptor descriptor =
              ModuleFinder.of(classes).findAll().stream()
                  .findFirst()
                  .orElseThrow(() -> new AssertionError(folder + " is not among the dependencies"))
                  .descriptor();
          modules.add(new BuiltModule(classes, descriptor));
        }
      }
    }
    return modules.stream().filter(module -> module.isLayered() || !module.isTool()).toList();
  }

  private boolean isLayered() {
    return Layering.moduleOf(descriptor.name()).isPresent();
  }

  private boolean isTool() {
    return classes.getParent().getParent().getParent().endsWith("tools");
  }

  private static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> files = Files.isDirectory(folder) ? Files.list(folder) : Stream.empty()) {
      return files.sorted().toList();
    }
  }

  /** The providers by service, as the module path sees them. */
  Map<String, Set<String>> provides() {
    Map<String, Set<String>> providers = new TreeMap<>();
    descriptor
        .provides()
        .forEach(each -> providers.put(each.service(), new TreeSet<>(each.providers())));
    return providers;
  }

  /** The providers by service, as the class path sees them. */
  Map<String, Set<String>> serviceFiles() throws IOException {
    Map<String, Set<String>> providers = new TreeMap<>();
    for (Path file : list(classes.resolve("META-INF/services"))) {
      providers.put(
          file.getFileName().toString(),
          new TreeSet<>(
              Files.readAllLines(file).stream()
                  .map(line -> line.replaceFirst("#.*", "").strip())
                  .filter(line -> !line.isEmpty())
                  .toList()));
    }
    return providers;
  }
}
