package dev.argand.cli.common;

import dev.argand.core.ArgandException;
import dev.argand.core.plugin.Registry;
import dev.argand.job.Networks;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.store.SavedModels;
import dev.argand.train.settings.Settings;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The argument {@code MODEL}, with the options that give it plugins and weights. */
@SuppressWarnings("NullAway.Init")
public final class ModelOptions {
  @Parameters(index = "0", paramLabel = "MODEL", description = "A model file or a saved model.")
  private Path model;

  @Option(
      names = "--weights",
      paramLabel = "FILE",
      description = "Weights from any safetensors file, such as a PyTorch state_dict.")
  private @Nullable Path weights;

  @Option(
      names = "--weights-map",
      paramLabel = "OLD=NEW",
      split = ",",
      description = "Renames keys of --weights, or their first parts: conv1=0,head=3.")
  private Map<String, String> keys = new LinkedHashMap<>();

  @Mixin private PluginOptions plugins;

  /** For picocli. */
  public ModelOptions() {}

  /** The files that are read. */
  public List<Path> files() {
    return weights == null ? List.of(model) : List.of(model, weights);
  }

  /** The network; that of a model file has fresh weights unless some were given. */
  public Network network() {
    return network(Map.of());
  }

  /** The network, with these training settings in place of its own. */
  public Network network(Map<String, ?> settings) {
    if (weights == null && !keys.isEmpty()) {
      throw new ArgandException("--weights-map needs --weights");
    }
    if (settings.containsKey("init") && !drawsWeights()) {
      throw new ArgandException("--init has no effect, since the weights come from a file");
    }
    Network network = Networks.open(model, plugins.registry(), settings);
    return weights == null ? network : SavedModels.loadWeights(network, weights, keys);
  }

  private boolean drawsWeights() {
    return weights == null && !SavedModels.isSavedModel(model);
  }

  /** The model, once its training settings are found valid: a slip there shows in any command. */
  public static Model checked(Model model, Registry registry) {
    var _ = Settings.of(model, registry);
    return model;
  }

  /** The network to be used as it is; says so if its weights were never trained or given. */
  public Network networkToRun(Console console) {
    Network network = network();
    if (drawsWeights() && network.parameterCount() > 0) {
      console.note("warning: " + model + " is not trained, so its weights are random");
    }
    return network;
  }
}
