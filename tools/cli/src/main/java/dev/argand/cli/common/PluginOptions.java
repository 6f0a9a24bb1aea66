package dev.argand.cli.common;

import com.google.common.base.Suppliers;
import dev.argand.core.plugin.Registry;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option {@code --plugins}. */
public final class PluginOptions {
  static final Supplier<Registry> BUILT_IN = Suppliers.memoize(Registry::load);

  @Option(names = "--plugins", paramLabel = "DIR", description = "A folder of plugin jars.")
  private List<Path> folders = new ArrayList<>();

  private @Nullable Registry registry;

  /** For picocli. */
  public PluginOptions() {}

  /** The built-in plugins and those in the folders. */
  public Registry registry() {
    if (registry == null) {
      registry = folders.isEmpty() ? BUILT_IN.get() : Registry.load(folders);
    }
    return registry;
  }
}
