package dev.argand.job;

import com.google.common.collect.Maps;
import dev.argand.core.ArgandException;
import dev.argand.core.internal.Suggestions;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.store.ModelFiles;
import dev.argand.store.SavedModels;
import dev.argand.train.settings.Keys;
import dev.argand.train.settings.Settings;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Opens a file that is either a model file, whose weights are then drawn, or a saved model. */
public final class Networks {
  private Networks() {}

  /** Opens a file, with the plugins on the module path and class path. */
  public static Network open(Path file) {
    return open(file, Registry.load(), Map.of());
  }

  /**
   * Opens a file with training settings in place of its own. Unlike a later {@link
   * Network#withTrain}, their {@code seed} and {@code init} choose a model file's first weights.
   */
  public static Network open(Path file, Registry registry, Map<String, ?> given) {
    Map<String, ?> settings = checked(given, registry);
    return SavedModels.isSavedModel(file)
        ? SavedModels.load(file, registry).withTrain(settings)
        : fresh(ModelFiles.read(file).withTrain(settings), registry);
  }

  /** As {@link #open(Path, Registry, Map)}, for the content of a file of this name. */
  public static Network open(String name, byte[] content, Registry registry, Map<String, ?> given) {
    Map<String, ?> settings = checked(given, registry);
    InputStream in = new ByteArrayInputStream(content);
    if (!SavedModels.isSavedModel(name, content)) {
      return fresh(ModelFiles.read(in, name).withTrain(settings), registry);
    }
    try {
      return SavedModels.load(in, registry).withTrain(settings);
    } catch (ArgandException fault) {
      throw fault.at(name);
    }
  }

  /** Checked before they join the file's, where a fault in them would be blamed on the file. */
  private static Map<String, ?> checked(Map<String, ?> given, Registry registry) {
    if (given.isEmpty()) {
      return given;
    }
    Map<String, Object> settings = new LinkedHashMap<>(given);
    if (given.get("loss") instanceof String text && text.strip().startsWith("{")) {
      settings.put("loss", ModelFiles.parseValue(text, "loss"));
    }
    List<String> known = Settings.keys(registry).stream().map(Keys.Key::name).toList();
    for (String key : settings.keySet()) {
      if (!known.contains(key)) {
        throw Suggestions.unknown("training key", key, known);
      }
    }
    var _ =
        Settings.check(
            Maps.filterEntries(
                settings,
                entry -> !(entry.getKey().equals("loss") && entry.getValue() instanceof Map)));
    if (settings.get("optimizer") instanceof String name) {
      var _ = registry.optimizer(name);
    }
    return settings;
  }

  /** A slip under {@code train} shows at once, whatever the network is opened for. */
  private static Network fresh(Model model, Registry registry) {
    var _ = Settings.of(model, registry);
    return Network.of(model, registry);
  }
}
