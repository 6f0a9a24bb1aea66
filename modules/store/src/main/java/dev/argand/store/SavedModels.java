package dev.argand.store;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.IfExists;
import dev.argand.core.Precision;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.nn.Trace;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A network as one safetensors file: the weights by key, and all else in the metadata. Loading runs
 * no code from the file, and refuses one that is truncated, altered or newer, or whose plugins are
 * missing or changed.
 */
public final class SavedModels {
  /** The version of the format that is written; all earlier ones are read. */
  public static final int FORMAT = 2;

  private static final String FORMAT_KEY = "argand.format";
  private static final String VERSION = "argand.version";
  static final String MODEL = "argand.model";
  private static final String CHECKSUM = "argand.checksum";
  private static final String PLUGINS = "argand.plugins";

  private SavedModels() {}

  /** Whether a file is meant as a saved model rather than a model file, by its name or start. */
  public static boolean isSavedModel(Path file) {
    boolean looksInside = Files.isRegularFile(file) && !isSavedModel(file.toString(), new byte[0]);
    byte[] start = looksInside ? Sources.read(file, in -> in.readNBytes(9)) : new byte[0];
    return isSavedModel(file.toString(), start);
  }

  /** As {@link #isSavedModel(Path)}, from a name and the content, of which nine bytes suffice. */
  public static boolean isSavedModel(String name, byte[] start) {
    return name.endsWith(".safetensors") || SafetensorsReader.isStart(Arrays.copyOf(start, 9));
  }

  /**
   * Writes a file, whole or not at all. The same network gives the same bytes.
   *
   * @return the name under which an earlier file with other bytes is {@linkplain IfExists#BACK_UP
   *     kept}
   */
  public static Optional<Path> save(Network network, Path file) {
    return save(network, file, IfExists.BACK_UP);
  }

  /** As {@link #save(Network, Path)}, with the choice of what becomes of an earlier file. */
  public static Optional<Path> save(Network network, Path file, IfExists policy) {
    return toContent(network).write(file, policy);
  }

  /** Writes to a stream, which stays open. */
  public static void save(Network network, OutputStream out) throws IOException {
    toContent(network).write(out);
  }

  /** Loads a file, with the plugins on the module path and class path. */
  public static Network load(Path file) {
    return load(file, Registry.load());
  }

  /** Loads a file. */
  public static Network load(Path file, Registry registry) {
    return fromContent(Safetensors.read(file), file.toString(), registry);
  }

  /** Loads a stream, with the plugins on the module path and class path. It stays open. */
  public static Network load(InputStream in) {
    return load(in, Registry.load());
  }

  /** Loads a stream, which stays open. */
  public static Network load(InputStream in, Registry registry) {
    return fromContent(Safetensors.read(in, "saved model"), "saved model", registry);
  }

  /** The network with the weights of any safetensors file that has exactly its keys and shapes. */
  public static Network loadWeights(Network network, Path file) {
    return loadWeights(network, file, Map.of());
  }

  /**
   * As {@link #loadWeights(Network, Path)}, where the file's keys differ. A saved model also brings
   * its scales, class labels and notes, without which its weights would mean something else.
   *
   * @param keyMap from a key in the file, or its first dot-separated parts ({@code conv1}), to the
   *     model's ({@code 0}); the longest match wins. The new name {@code -} leaves the arrays out
   */
  public static Network loadWeights(Network network, Path file, Map<String, String> keyMap) {
    Safetensors content = Safetensors.read(file);
    try {
      boolean isSaved = content.metadata().containsKey(FORMAT_KEY);
      if (isSaved) {
        verify(content);
      }
      Network loaded =
          network.withWeights(unpaired(KeyMap.rename(content.tensors(), keyMap), network.trace()));
      return isSaved ? Properties.restore(loaded, upgraded(content.metadata())) : loaded;
    } catch (ArgandException fault) {
      throw fault.at(file.toString());
    }
  }

  private static Safetensors toContent(Network network) {
    Map<String, String> metadata = new HashMap<>();
    metadata.put(FORMAT_KEY, Integer.toString(FORMAT));
    metadata.put(VERSION, Registry.VERSION);
    metadata.put(MODEL, network.model().toString());
    metadata.put(PLUGINS, OutsidePlugins.of(network.model(), network.registry()).toJson());
    metadata.putAll(Properties.of(network));
    Map<String, Tensor> stored = new Safetensors(network.weights(), Map.of()).tensors();
    metadata.put(CHECKSUM, Checksum.of(stored, metadata));
    return new Safetensors(stored, metadata);
  }

  private static Network fromContent(Safetensors content, String name, Registry registry) {
    Map<String, String> metadata = content.metadata();
    try {
      verify(content);
      OutsidePlugins recorded = OutsidePlugins.fromJson(metadata.getOrDefault(PLUGINS, "{}"));
      recorded.checkInstalled(registry);
      Model model = ModelFiles.parse(metadata.getOrDefault(MODEL, ""), MODEL);
      recorded.checkUnchanged(model, registry, Registry.VERSION.equals(metadata.get(VERSION)));
      Map<String, String> current = upgraded(metadata);
      if (current.containsKey(Properties.OUTPUT_LIMIT)) {
        model = ModelFiles.parse(current.getOrDefault(MODEL, ""), MODEL);
      }
      Trace trace = Trace.of(model, registry);
      return Properties.restore(
          Network.of(model, registry, trace, unpaired(content.tensors(), trace)), current);
    } catch (ArgandException fault) {
      throw fault.at(name);
    }
  }

  private static void verify(Safetensors content) {
    Map<String, String> metadata = new HashMap<>(content.metadata());
    String format = metadata.get(FORMAT_KEY);
    if (format == null && !metadata.containsKey(CHECKSUM)) {
      throw new ArgandException(
          "the file has weights but no model; give a model file, and this file as its weights");
    }
    if (format != null && format.matches("\\d{1,9}") && Integer.parseInt(format) > FORMAT) {
      throw new ArgandException(
          "the file is newer than this release: Argand %s saved it in format %s, and %s reads up to %d"
              .formatted(metadata.get(VERSION), format, Registry.VERSION, FORMAT));
    }
    String recorded = metadata.remove(CHECKSUM);
    if (!Checksum.of(content.tensors(), metadata).equals(recorded)) {
      throw new ArgandException("the file was altered or damaged: its checksum does not match");
    }
  }

  /** The arrays, with real and imaginary parts joined where the model has a complex weight. */
  private static Map<String, Tensor> unpaired(Map<String, Tensor> stored, Trace trace) {
    Map<String, Tensor> weights = new TreeMap<>(stored);
    trace
        .weights()
        .forEach((key, weight) ->
            weights.computeIfPresent(key, (_, value) -> fit(value, weight.node())));
    return weights;
  }

  private static Tensor fit(Tensor value, Node wanted) {
    if (wanted.domain() == Domain.REAL
        || value.domain() == Domain.COMPLEX
        || !value.shape().equals(Safetensors.pairs(wanted.shape()))) {
      return value;
    }
    return value.precision() == Precision.SINGLE
        ? Tensor.interleaved(wanted.shape(), value.toFloats())
        : Tensor.interleaved(wanted.shape(), value.toDoubles());
  }

  /** The metadata, once they are found undamaged, as today's format has them. */
  private static Map<String, String> upgraded(Map<String, String> metadata) {
    return "1".equals(metadata.get(FORMAT_KEY)) ? FormatOne.upgrade(metadata) : metadata;
  }
}
