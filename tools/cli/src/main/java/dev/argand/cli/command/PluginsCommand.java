package dev.argand.cli.command;

import com.google.common.collect.ImmutableMap;
import dev.argand.cli.common.PluginOptions;
import dev.argand.cli.common.Subcommand;
import dev.argand.core.backend.Backend;
import dev.argand.core.plugin.Plugin;
import dev.argand.core.plugin.Registry;
import dev.argand.core.plugin.Registry.Entry;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Lists what a model file can name. */
@Command(name = "plugins", description = "Lists the layers, losses and all else that plugins give.")
@SuppressWarnings("NullAway.Init")
public final class PluginsCommand extends Subcommand {
  @Mixin private PluginOptions plugins;

  @Option(names = "--json", description = "Prints JSON.")
  private boolean json;

  PluginsCommand() {}

  @Override
  public void run() {
    Registry registry = plugins.registry();
    if (json) {
      List<Map<String, Object>> all =
          registry.entries().stream().map(PluginsCommand::facts).toList();
      console().json(ImmutableMap.of("plugins", all, "problems", registry.problems()));
      return;
    }
    for (Registry.Kind kind : Registry.Kind.values()) {
      console().result(name(kind) + (name(kind).endsWith("s") ? "es" : "s"));
      registry.entries().stream().filter(entry -> entry.kind() == kind).forEach(this::print);
    }
  }

  private void print(Entry entry) {
    String source = entry.isBuiltIn() ? "" : " [" + entry.source() + "]";
    console().result("  %-18s %s%s".formatted(entry.name(), entry.summary(), source));
    if (!options(entry).isEmpty()) {
      console().result(" ".repeat(23) + String.join(", ", options(entry)));
    }
    if (entry.provider() instanceof Backend backend) {
      backend.obstacle().ifPresent(why -> console().result(" ".repeat(23) + "unusable: " + why));
    }
  }

  private static Map<String, Object> facts(Entry entry) {
    return ImmutableMap.of(
        "kind", name(entry.kind()),
        "name", entry.name(),
        "summary", entry.summary(),
        "options", options(entry),
        "source", entry.source());
  }

  private static String name(Registry.Kind kind) {
    return kind.name().toLowerCase(Locale.ROOT);
  }

  private static List<String> options(Entry entry) {
    return entry.provider() instanceof Plugin plugin
        ? plugin.options().stream().map(option -> option.name()).toList()
        : List.of();
  }
}
