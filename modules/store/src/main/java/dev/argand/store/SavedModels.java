package dev.argand.store;

import com.google.common.collect.Sets;
import dev.argand.core.ArgandException;
import dev.argand.core.ArgandException.Remedy;
import dev.argand.core.IfExists;
import dev.argand.core.Tensor;
import dev.argand.core.internal.AtomicFile;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.nn.Trace;
import dev.argand.store.safetensors.Safetensors;
import dev.argand.store.safetensors.Sources;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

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

  /**
   * A weight or an activation in fixed point: each value is an integer times {@code multiplier},
   * over 2 to the power of {@code fractionBits}.
   *
   * @param bits the length of a two's complement word
   * @param fractionBits the bits after the binary point; it may be negative, or more than the word
   * @param multiplier an odd number, which is 1 unless {@code scale-bits} let an activation have
   *     another
   * @param integers a weight's whole numbers, in its shape and domain; empty for an activation
   */
  public record Quantized(int bits, int fractionBits, int multiplier, Optional<Tensor> integers) {}

  private SavedModels() {}

  /** Whether a file is meant as a saved model rather than a model file, by its name or start. */
  public static boolean isSavedModel(Path file) {
    boolean looksInside = Files.isRegularFile(file) && !isSavedModel(file.toString(), new byte[0]);
    byte[] start = looksInside ? Sources.read(file, in -> in.readNBytes(9)) : new byte[0];
    return isSavedModel(file.toString(), start);
  }

  /** As {@link #isSavedModel(Path)}, from a name and the content, of which nine bytes suffice. */
  public static boolean isSavedModel(String name, byte[] start) {
    return name.endsWith(".safetensors") || Safetensors.isStart(start);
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

  /**
   * All that a network rounds to fixed point, in the order of its layers, by keys such as {@code
   * x.input}, {@code 0.weight} and {@code 0.output}.
   *
   * @throws ArgandException if it rounds nothing
   */
  public static Map<String, Quantized> integers(Network network) {
    return IntegerExport.of(network);
  }

  /** Writes the {@link #integers} and the scales as JSON, for a hardware flow. */
  public static Optional<Path> saveIntegers(Network network, Path file) {
    return saveIntegers(network, file, IfExists.BACK_UP);
  }

  /**
   * As {@link #saveIntegers(Network, Path)}, with the choice of what becomes of an earlier file.
   */
  public static Optional<Path> saveIntegers(Network network, Path file, IfExists policy) {
    byte[] text = IntegerExport.toJson(network).getBytes(StandardCharsets.UTF_8);
    return AtomicFile.write(file, policy, out -> out.write(text));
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

  /**
   * The network with the weights of any safetensors file that has exactly its keys and shapes. A
   * saved model also brings its scales, limiter, class labels and notes, without which its weights
   * would mean something else.
   *
   * @throws ArgandException if another program wrote the file, and the model leaves out an option
   *     whose default differs from PyTorch's
   */
  public static Network loadWeights(Network network, Path file) {
    return loadWeights(network, file, Map.of());
  }

  /**
   * As {@link #loadWeights(Network, Path)}, where the file's keys differ.
   *
   * @param keyMap from a key in the file, or its first dot-separated parts ({@code conv1}), to the
   *     model's ({@code 0}); the longest match wins. The new name {@code -} leaves the arrays out
   */
  public static Network loadWeights(Network network, Path file, Map<String, String> keyMap) {
    return importWeights(network, file, new KeyMap(keyMap), false);
  }

  /**
   * As {@link #loadWeights(Network, Path, Map)}, where the file has only some of the network's
   * weights, and the others stay as they are. Each array in it must fit or be left out by the map.
   */
  public static Network loadSomeWeights(Network network, Path file, Map<String, String> keyMap) {
    return importWeights(network, file, new KeyMap(keyMap), true);
  }

  private static Network importWeights(Network network, Path file, KeyMap keys, boolean isPartial) {
    Safetensors content = Safetensors.read(file, key -> keys.rename(key).isEmpty());
    try {
      WeightImport weights =
          new WeightImport(
              network,
              content.tensors(),
              keys.resolvedIn(network.trace(), content.tensors().keySet()),
              isPartial);
      if (!content.metadata().containsKey(FORMAT_KEY)) {
        return weights.fromElsewhere();
      }
      verify(content);
      return weights.fromSavedModel(upgraded(content.metadata()));
    } catch (ArgandException fault) {
      throw fault.at(file.toString());
    }
  }

  private static Safetensors toContent(Network network) {
    Map<String, String> metadata = new HashMap<>();
    metadata.put(FORMAT_KEY, Integer.toString(FORMAT));
    metadata.put(VERSION, Registry.VERSION);
    metadata.put(MODEL, network.model().toString());
    metadata.put(PLUGINS, OutsidePlugins.toJson(network.model(), network.registry()));
    metadata.putAll(Properties.of(network));
    Safetensors unchecked = new Safetensors(network.weights(), metadata);
    metadata.put(CHECKSUM, unchecked.checksum());
    return new Safetensors(unchecked.tensors(), metadata);
  }

  private static Network fromContent(Safetensors content, String name, Registry registry) {
    Map<String, String> saved = content.metadata();
    try {
      verify(content);
      OutsidePlugins plugins = OutsidePlugins.fromJson(saved.getOrDefault(PLUGINS, "{}"));
      plugins.checkInstalled(registry);
      Model asSaved = model(saved);
      boolean sameRelease = Registry.VERSION.equals(saved.get(VERSION)) && !isFormatOne(saved);
      Map<String, String> renamed = plugins.checkUnchanged(asSaved, registry, sameRelease);

      Map<String, String> metadata = upgraded(saved);
      Model model =
          Objects.equals(metadata.get(MODEL), saved.get(MODEL)) ? asSaved : model(metadata);
      Trace trace = Trace.of(model, registry);
      Map<String, Tensor> weights = withTodaysKeys(content.tensors(), renamed, trace);
      Network network = Network.of(model, registry, trace, WeightImport.unpaired(weights, trace));
      return Properties.restore(network, metadata);
    } catch (ArgandException fault) {
      throw fault.at(name);
    }
  }

  static Model model(Map<String, String> metadata) {
    return ModelFiles.parse(metadata.getOrDefault(MODEL, ""), MODEL);
  }

  /** A learned parameter's name is the end of its key, so the key follows a renaming. */
  private static Map<String, Tensor> withTodaysKeys(
      Map<String, Tensor> stored, Map<String, String> renamed, Trace trace) {
    Map<String, String> keys = new HashMap<>();
    for (String key : Sets.difference(stored.keySet(), trace.weights().keySet())) {
      renamed.forEach((before, now) -> {
        String today = key.replaceFirst(Pattern.quote(before) + "$", now);
        if (trace.weights().containsKey(today)) {
          keys.put(key, today);
        }
      });
    }
    return new KeyMap(keys).rename(stored);
  }

  private static void verify(Safetensors content) {
    Map<String, String> metadata = new HashMap<>(content.metadata());
    String format = metadata.get(FORMAT_KEY);
    if (format == null && !metadata.containsKey(CHECKSUM)) {
      throw new ArgandException("the file has weights but no model", Remedy.GIVE_WEIGHTS);
    }
    if (format != null && format.matches("\\d{1,9}") && Integer.parseInt(format) > FORMAT) {
      throw new ArgandException(
          "the file is newer than this release: Argand %s saved it in format %s, and %s reads up to %d"
              .formatted(metadata.get(VERSION), format, Registry.VERSION, FORMAT));
    }
    String recorded = metadata.remove(CHECKSUM);
    if (!new Safetensors(content.tensors(), metadata).checksum().equals(recorded)) {
      throw new ArgandException("the file was altered or damaged: its checksum does not match");
    }
  }

  private static boolean isFormatOne(Map<String, String> metadata) {
    return "1".equals(metadata.get(FORMAT_KEY));
  }

  /** The metadata, once they are found undamaged, as today's format has them. */
  private static Map<String, String> upgraded(Map<String, String> metadata) {
    return isFormatOne(metadata) ? FormatOne.upgrade(metadata) : metadata;
  }
}
