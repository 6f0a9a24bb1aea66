package dev.argand.nn;

import com.google.common.base.Splitter;
import dev.argand.core.ArgandException;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Option;
import dev.argand.core.plugin.Options;
import dev.argand.core.plugin.Options.PlainData;
import dev.argand.core.plugin.Origin;
import dev.argand.core.spec.TrainSpec;
import dev.argand.nn.internal.ModelText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A model file as a value: names and options, with no weights. Immutable; {@link #toString} gives
 * the file. {@link Network#of(Model)} checks it against the plugins and gives it weights.
 *
 * {@snippet :
 * Model model = Model.of(InputSpec.complex(1, 256))
 *     .then(conv(16, 7), modRelu(), pool(mean()), modulus(), dense(10))
 *     .withTrain("loss", "cross-entropy");
 * }
 *
 * @param input what it takes
 * @param layers its layers, in order
 * @param train its training settings as {@linkplain PlainData plain data}, with canonical keys
 * @param origin where it stands in a file
 */
public record Model(
    InputSpec input, List<LayerSpec> layers, Map<String, Object> train, Origin origin) {
  private static final Option<InputSpec> INPUT =
      Option.of("input", "{shape: [channels, ...], type: real or complex}", InputSpec::from);
  private static final Option<List<LayerSpec>> LAYERS = Option.layers("layers");
  private static final Option<Map<String, Object>> TRAIN =
      Option.<Object>of("train", "a value", (value, _) -> value).table().map(Model::canonical);

  /** Copies the layers and settings. */
  public Model {
    layers = List.copyOf(layers);
    train = canonical(train);
  }

  /** A model with no training settings. */
  public static Model of(InputSpec input, LayerSpec... layers) {
    return of(input, List.of(layers));
  }

  /** A model with no training settings. */
  public static Model of(InputSpec input, List<? extends LayerSpec> layers) {
    return new Model(input, List.copyOf(layers), Map.of(), Origin.NONE);
  }

  /** Reads the plain data of a model file. */
  public static Model from(Object data, Origin origin) {
    if (!(data instanceof Map<?, ?> map) || map.containsKey(LayerSpec.SHORTHAND)) {
      throw origin.locate(PlainData.expected("a model, with 'input:' and 'layers:',", data));
    }
    Options parts = Options.of(List.of(INPUT, LAYERS, TRAIN), PlainData.ofMap(map), origin);
    return new Model(parts.get(INPUT), parts.get(LAYERS), parts.get(TRAIN), origin);
  }

  /** This model with more layers at its end. */
  public Model then(LayerSpec... more) {
    return withLayers(Stream.concat(layers.stream(), Stream.of(more)).toList());
  }

  /** This model with other layers. */
  public Model withLayers(List<? extends LayerSpec> others) {
    return new Model(input, List.copyOf(others), train, origin);
  }

  /** This model with another input. */
  public Model withInput(InputSpec other) {
    return new Model(other, layers, train, origin);
  }

  /** This model with one training setting added or changed. */
  public Model withTrain(String key, Object value) {
    return withTrain(Map.of(key, value));
  }

  /**
   * This model with the training settings of typed factories, such as {@code adam(1e-3).cosine()}.
   */
  public Model withTrain(TrainSpec<?>... specs) {
    return withTrain(TrainSpec.keys(specs));
  }

  /** This model with these training settings added or changed. */
  public Model withTrain(Map<String, ?> settings) {
    Map<String, Object> merged = new LinkedHashMap<>(train);
    merged.putAll(canonical(settings));
    return new Model(input, layers, merged, origin);
  }

  /** The keys of the layers and weights that the setting {@code freeze} leaves as they are. */
  public List<String> frozen() {
    Object given = train.getOrDefault("freeze", List.of());
    return given instanceof List<?> keys
        ? keys.stream().map(Object::toString).toList()
        : Splitter.on(',').trimResults().omitEmptyStrings().splitToList(given.toString());
  }

  /**
   * Whether the layer or weight with this key is {@linkplain #frozen frozen}, or lies in one that
   * is.
   */
  public boolean freezes(String key) {
    return frozen().stream().anyMatch(path -> (key + ".").startsWith(path + "."));
  }

  /** The model file's text, which reads back as an equal model. */
  @Override
  public String toString() {
    Map<String, Object> sections = new LinkedHashMap<>();
    sections.put("input", input.toData());
    sections.put("layers", layers.stream().map(LayerSpec::toData).toList());
    if (!train.isEmpty()) {
      sections.put("train", train);
    }
    return ModelText.of(sections);
  }

  private static Map<String, Object> canonical(Map<String, ?> settings) {
    Map<String, Object> renamed = new LinkedHashMap<>();
    PlainData.ofMap(settings)
        .forEach((key, value) -> {
          if (renamed.put(PlainData.canonical(key), value) != null) {
            throw new ArgandException("'" + key + "' is given twice");
          }
        });
    return PlainData.ofMap(renamed);
  }
}
