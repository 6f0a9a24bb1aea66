package dev.argand.cli.command;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.argand.cli.common.Console;
import dev.argand.cli.common.PluginOptions;
import dev.argand.cli.common.Subcommand;
import dev.argand.core.ArgandException;
import dev.argand.core.Tensor;
import dev.argand.io.Contents;
import dev.argand.io.DataFiles;
import dev.argand.io.Format;
import dev.argand.io.Format.Item;
import dev.argand.io.Location;
import dev.argand.job.Networks;
import dev.argand.nn.Network;
import dev.argand.store.SavedModels;
import dev.argand.store.safetensors.Safetensors;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Shows a file as the other commands see it. */
@Command(name = "inspect", description = "Shows what a data file, a model or a weights file holds.")
@SuppressWarnings("NullAway.Init")
public final class InspectCommand extends Subcommand {
  @Parameters(paramLabel = "FILE", description = "A file, or FILE:NAME.")
  private String file;

  @Mixin private PluginOptions plugins;

  @Option(names = "--json", description = "Prints JSON.")
  private boolean json;

  InspectCommand() {}

  @Override
  public void run() {
    Location location = Location.parse(file);
    Path path = location.file();
    boolean isModelFile = List.of("yaml", "yml").contains(Format.ending(path));
    // A backup or a checkpoint has another ending, and is known by its start.
    boolean hasWeights = SavedModels.isSavedModel(path);
    if ((isModelFile || hasWeights) && !location.selection().isEmpty()) {
      throw new ArgandException(path + " is shown whole; only data have a :NAME to pick");
    }
    if (isModelFile) {
      print(describe(Networks.open(path, plugins.registry(), Map.of())));
    } else if (hasWeights) {
      Safetensors content = Safetensors.read(path);
      print(
          content.metadata().keySet().stream().anyMatch(key -> key.startsWith("argand"))
              ? describe(SavedModels.load(path, plugins.registry()))
              : Map.of("weights", shapes(content.tensors())));
    } else if (isGiven("--plugins")) {
      throw new ArgandException("--plugins goes with a model, and " + path + " is data");
    } else if (location.selection().isEmpty()) {
      print(Map.of("arrays", DataFiles.items(path).stream().map(this::describe).toList()));
    } else {
      print(Map.of("arrays", List.of(describe(location.selection(), DataFiles.read(location)))));
    }
  }

  private Map<String, Object> describe(Item item) {
    try {
      return item.loader().isEmpty()
          ? ImmutableMap.of("name", item.name(), "unreadable", item.summary())
          : describe(item.name(), item.loader().get().load());
    } catch (IOException | ArgandException e) {
      return ImmutableMap.of("name", item.name(), "unreadable", String.valueOf(e.getMessage()));
    }
  }

  private static Map<String, Object> describe(String name, Contents contents) {
    Map<String, Object> facts = new LinkedHashMap<>();
    facts.put("name", name);
    facts.putAll(Statistics.of(contents));
    return facts;
  }

  private static Map<String, Object> describe(Network network) {
    Map<String, Object> facts = new LinkedHashMap<>();
    facts.put("model", network.model().toString().lines().toList());
    Map<String, String> outputs =
        Maps.transformValues(
            network.trace().outputs(), output -> output.domain() + " " + output.shape());
    boolean isSingle = outputs.size() == 1;
    facts.put("output", isSingle ? Iterables.getOnlyElement(outputs.values()) : outputs);
    facts.put("parameters", network.parameterCount());
    facts.put("symmetry", network.symmetry().label());
    facts.put(
        "classes", isSingle ? network.classes() : Maps.toMap(outputs.keySet(), network::classes));
    facts.put("weights", shapes(network.weights()));
    facts.put("notes", network.notes());
    return facts;
  }

  private static Map<String, String> shapes(Map<String, Tensor> tensors) {
    return Maps.transformValues(tensors, tensor -> tensor.domain() + " " + tensor.shape());
  }

  private void print(Map<String, ?> facts) {
    if (json) {
      console().json(facts);
    } else if (facts.get("arrays") instanceof List<?> arrays) {
      arrays.forEach(array -> outline((Map<?, ?>) array, "", true));
    } else {
      outline(facts, "", false);
    }
  }

  /** Prints a fact to a line, leaving out empty ones; with a heading, the rest are indented. */
  private void outline(Map<?, ?> facts, String indent, boolean headed) {
    facts.forEach((name, value) -> {
      String label = indent + (headed ? "  " : "") + name + ":";
      switch (value) {
        case String text when headed && name.equals("name") ->
            console().result(text.isEmpty() ? Location.parse(file).file().toString() : text);
        case List<?> lines when name.equals("model") ->
            lines.forEach(line -> console().result(line.toString()));
        case Map<?, ?> inner when !inner.isEmpty() -> {
          console().result(label);
          outline(inner, indent + (headed ? "    " : "  "), false);
        }
        case Map<?, ?> _ -> {}
        case List<?> list when list.isEmpty() && !name.equals("shape") -> {}
        default -> console().result(label + " " + Console.text(value));
      }
    });
  }
}
