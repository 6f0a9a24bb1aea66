package dev.argand.cli.common;

import dev.argand.core.plugin.Registry;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option {@code --plugins}. */
public final class PluginOptions {
  @Option(names = "--plugins", paramLabel = "DIR", description = "A folder of plugin jars.")
  private List<Path> folders = new ArrayList<>();

  private @Nullable Registry registry;

  /** For picocli. */
  public PluginOptions() {}

  /** The built-in plugins and those in the folders. */
  public Registry registry() {
    if (registry == null) {
      registry = folders.isEmpty() ? Registry.load() : Registry.load(folders);
    }
    return registry;
  }
}
