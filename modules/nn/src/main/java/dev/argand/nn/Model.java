package dev.argand.nn;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.argand.core.ArgandException;
import dev.argand.core.formula.Formula;
import dev.argand.core.formula.Op;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Option;
import dev.argand.core.plugin.Options;
import dev.argand.core.plugin.Options.PlainData;
import dev.argand.core.plugin.Origin;
import dev.argand.core.spec.TrainSpec;
import dev.argand.nn.internal.Bundle;
import dev.argand.nn.internal.Composed;
import dev.argand.nn.internal.FixedPoint;
import dev.argand.nn.internal.Items;
import dev.argand.nn.internal.ModelText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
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
 * @param inputs what it takes, by name; the layers start at the first
 * @param layers its layers, in order
 * @param outputs the named values that it gives; if there are none it gives the last value, as
 *     {@code y}
 * @param train its training settings as {@linkplain PlainData plain data}, with canonical keys
 * @param guarantees what it intends to hold for all weights; it is refused if that cannot be proved
 * @param origin where it stands in a file
 */
public record Model(
    Map<String, InputSpec> inputs,
    List<LayerSpec> layers,
    List<String> outputs,
    Map<String, Object> train,
    Set<Guarantee> guarantees,
    Origin origin) {
  /** The name of an input that was given none. */
  public static final String DEFAULT_INPUT = "x";

  /** The name of the last value, where it is the output. */
  public static final String DEFAULT_OUTPUT = "y";

  private static final Pattern NAME = Pattern.compile("[A-Za-z_][\\w-]{0,99}");
  private static final Option<InputSpec> INPUT =
      Option.of("input", "{shape: [channels, ...], type: real or complex}", InputSpec::from)
          .optional();
  private static final Option<Map<String, InputSpec>> INPUTS =
      Option.of("inputs", INPUT.type(), InputSpec::from).table();
  private static final Option<List<String>> OUTPUTS =
      Option.text("outputs")
          .perAxis()
          .map(Option.PerAxis::values)
          .where(names -> !names.isEmpty(), "a list of names")
          .orElse(List.of());
  private static final Option<List<Guarantee>> GUARANTEES =
      Option.choice("guarantees", Guarantee.class)
          .perAxis()
          .map(Option.PerAxis::values)
          .orElse(List.of());
  private static final Option<List<LayerSpec>> LAYERS = Option.layers("layers");
  private static final Option<Map<String, Object>> TRAIN =
      Option.<Object>of("train", "a value", (value, _) -> value).table().map(Model::canonical);

  /** Copies the parts, and checks the names of the inputs. */
  public Model {
    if (inputs.isEmpty()) {
      throw origin.locate(new ArgandException("the option 'input' is missing: " + INPUT.type()));
    }
    try {
      inputs.keySet().forEach(Model::checkName);
    } catch (ArgandException fault) {
      throw origin.part(INPUTS.name()).locate(fault);
    }
    if (Set.copyOf(outputs).size() < outputs.size()) {
      throw origin
          .part(OUTPUTS.name())
          .locate(new ArgandException("an output is listed twice in " + outputs));
    }
    inputs = ImmutableMap.copyOf(inputs);
    outputs = List.copyOf(outputs);
    layers = List.copyOf(layers);
    train = canonical(train);
    guarantees = Sets.immutableEnumSet(guarantees);
  }

  /** A model with no training settings. */
  public static Model of(InputSpec input, LayerSpec... layers) {
    return of(input, List.of(layers));
  }

  /** A model with no training settings. */
  public static Model of(InputSpec input, List<? extends LayerSpec> layers) {
    return new Model(
        Map.of(DEFAULT_INPUT, input),
        List.copyOf(layers),
        List.of(),
        Map.of(),
        Set.of(),
        Origin.NONE);
  }

  /**
   * The model that computes these outputs from these {@linkplain #input(String, InputSpec) inputs}.
   */
  public static Model of(List<Value> inputs, List<Value> outputs) {
    Map<String, InputSpec> specs = new LinkedHashMap<>();
    for (Value input : inputs) {
      InputSpec spec =
          input.spec.orElseThrow(
              () -> new ArgandException("each of a model's inputs must come from Model.input"));
      if (specs.put(input.use.name().orElseThrow(), spec) != null) {
        throw new ArgandException(
            "two inputs have the name '" + input.use.name().orElseThrow() + "'");
      }
    }
    if (inputs.isEmpty() || outputs.isEmpty()) {
      throw new ArgandException("a model needs at least one input and one output");
    }
    Composed.Listing listing = Composed.list(Value.uses(inputs), Value.uses(outputs));
    return new Model(specs, listing.layers(), listing.outputs(), Map.of(), Set.of(), Origin.NONE);
  }

  /** An input, from which a model's other {@link Value}s are composed. */
  public static Value input(String name, InputSpec spec) {
    return new Value(
        new Composed.Use(Composed.input(), Optional.of(name)), Optional.of(spec), List.of());
  }

  /** Refuses what cannot name a value. */
  static void checkName(String name) {
    if (!NAME.matcher(name).matches()) {
      throw PlainData.expected(
          "a name of letters, digits, _ and -, with no digit or - first,", name);
    }
    boolean isFunction =
        Arrays.stream(Op.values())
            .anyMatch(op -> op != Op.NEGATE && op.spelling().equalsIgnoreCase(name));
    if (isFunction || List.of("z", "i", "pi").contains(name)) {
      throw new ArgandException(
          "'" + name + "' has a meaning in formulas, so it cannot name a value");
    }
  }

  /** Reads the plain data of a model file. */
  public static Model from(Object data, Origin origin) {
    if (!(data instanceof Map<?, ?> map) || map.containsKey(LayerSpec.SHORTHAND)) {
      throw origin.locate(PlainData.expected("a model, with 'input:' and 'layers:',", data));
    }
    Options parts =
        Options.of(
            List.of(INPUT, INPUTS, LAYERS, OUTPUTS, TRAIN, GUARANTEES),
            PlainData.ofMap(map),
            origin);
    if (parts.isGiven(INPUT) && parts.isGiven(INPUTS)) {
      throw origin
          .part(INPUTS.name())
          .locate(new ArgandException("give either 'input' or 'inputs'"));
    }
    Map<String, InputSpec> inputs =
        parts.find(INPUT).map(only -> Map.of(DEFAULT_INPUT, only)).orElse(parts.get(INPUTS));
    return new Model(
        inputs,
        parts.get(LAYERS),
        parts.get(OUTPUTS),
        parts.get(TRAIN),
        Set.copyOf(parts.get(GUARANTEES)),
        origin);
  }

  /**
   * What it takes. Of several {@link #inputs}, this is the one array in which they travel together.
   */
  public InputSpec input() {
    if (inputs.size() == 1) {
      return inputs.values().iterator().next();
    }
    Bundle bundle = inputBundle();
    List<Boolean> periodic = Objects.requireNonNull(inputs.get(bundle.lead().name())).periodic();
    return new InputSpec(bundle.shape(), bundle.domain(), bundle.isFlat() ? List.of() : periodic);
  }

  Bundle inputBundle() {
    List<Bundle.Slot> slots = new ArrayList<>();
    inputs.forEach((name, spec) -> slots.add(new Bundle.Slot(name, spec.shape(), spec.domain())));
    return new Bundle(List.copyOf(slots));
  }

  /** The names of what it gives. */
  public List<String> outputNames() {
    return outputs.isEmpty() ? List.of(DEFAULT_OUTPUT) : outputs;
  }

  /** This model giving these named values. */
  public Model withOutputs(List<String> names) {
    return new Model(inputs, layers, names, train, guarantees, origin);
  }

  /** This model declaring just these guarantees. */
  public Model withGuarantees(Guarantee... intended) {
    return new Model(inputs, layers, outputs, train, ImmutableSet.copyOf(intended), origin);
  }

  /** This model with more layers at its end. */
  public Model then(LayerSpec... more) {
    return withLayers(Stream.concat(layers.stream(), Stream.of(more)).toList());
  }

  /** This model with other layers. */
  public Model withLayers(List<? extends LayerSpec> others) {
    return new Model(inputs, List.copyOf(others), outputs, train, guarantees, origin);
  }

  /** This model with another first input. */
  public Model withInput(InputSpec other) {
    return withInput(inputs.keySet().iterator().next(), other);
  }

  /** This model with a named input added or changed. */
  public Model withInput(String name, InputSpec spec) {
    Map<String, InputSpec> changed = new LinkedHashMap<>(inputs);
    changed.put(name, spec);
    return new Model(changed, layers, outputs, train, guarantees, origin);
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
    return new Model(inputs, layers, outputs, merged, guarantees, origin);
  }

  Model withoutTrain(String key) {
    return new Model(
        inputs,
        layers,
        outputs,
        Maps.filterKeys(train, own -> !own.equals(key)),
        guarantees,
        origin);
  }

  /**
   * The keys or names of the layers and weights that the setting {@code freeze} leaves as they are.
   */
  public List<String> frozen() {
    Object given = Items.of(train.getOrDefault("freeze", List.of()));
    return given instanceof List<?> keys ? keys.stream().map(Object::toString).toList() : List.of();
  }

  FixedPoint.Widths widths() {
    return FixedPoint.Widths.of(train, origin.part("train"));
  }

  /** The model file's text, which reads back as an equal model. */
  @Override
  public String toString() {
    Map<String, Object> sections = new LinkedHashMap<>();
    if (inputs.keySet().equals(Set.of(DEFAULT_INPUT))) {
      sections.put(INPUT.name(), input().toData());
    } else {
      sections.put(INPUTS.name(), Maps.transformValues(inputs, InputSpec::toData));
    }
    sections.put("layers", layers.stream().map(LayerSpec::toData).toList());
    if (!outputs.isEmpty()) {
      sections.put(OUTPUTS.name(), outputs);
    }
    if (!guarantees.isEmpty()) {
      sections.put(GUARANTEES.name(), guarantees.stream().map(Guarantee::toString).toList());
    }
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

  /** A property that a model has whatever its weights, when it predicts. */
  public enum Guarantee {
    /** It has one spatial axis, and no output reads a later input. */
    CAUSAL,
    /** Away from padded ends, a shift of the input along any axis shifts the output with it. */
    TIME_INVARIANT,
    /** Turning the phase of the whole input turns that of the output by the same angle. */
    PHASE_EQUIVARIANT,
    /** Turning the phase of the whole input leaves the output as it is. */
    PHASE_INVARIANT,
    /** Negating the input negates the output. */
    SIGN_EQUIVARIANT,
    /** Negating the input leaves the output as it is. */
    SIGN_INVARIANT;

    /** Its name in a model file. */
    @Override
    public String toString() {
      return PlainData.canonical(name());
    }
  }

  /**
   * A value of a model that is being composed. Immutable; each method describes a new value.
   *
   * {@snippet :
   * Value signal = Model.input("signal", complex(1, 256));
   * Value level = Model.input("level", real(2));
   * Value wave = signal.then(conv(4, 5)).times(level.then(dense(4))).then(conv(1, 1));
   * Model model = Model.of(List.of(signal, level), List.of(wave));
   * }
   */
  public static final class Value {
    private final Composed.Use use;
    private final Optional<InputSpec> spec;

    /** The results of the earlier layers of the call that made it. */
    private final List<Composed.Use> earlier;

    private Value(Composed.Use use, Optional<InputSpec> spec, List<Composed.Use> earlier) {
      this.use = use;
      this.spec = spec;
      this.earlier = List.copyOf(earlier);
    }

    private Value(Composed step, Optional<String> name) {
      this(new Composed.Use(step, name), Optional.empty(), List.of());
    }

    /** A formula over values, each under the name that the formula has for it. */
    public static Value compute(String formula, Map<String, Value> values) {
      Formula parsed = Formula.parse(formula);
      List<String> variables = parsed.variables();
      if (variables.isEmpty() || !values.keySet().equals(Set.copyOf(variables))) {
        throw new ArgandException(
            "'%s' reads %s, but the values are %s"
                .formatted(formula, variables, new TreeSet<>(values.keySet())));
      }
      return combine(
          variables.stream().map(name -> Objects.requireNonNull(values.get(name))).toList(),
          names -> Layers.compute(renamed(parsed, names).toString()));
    }

    private static Formula renamed(Formula formula, List<String> names) {
      Map<Formula, Formula> replacements = new HashMap<>();
      for (String variable : formula.variables()) {
        String name = names.get(replacements.size());
        if (name.contains("-")) {
          throw new ArgandException("a formula cannot read '" + name + "'; write _ for its -");
        }
        replacements.put(new Formula.Variable(variable), new Formula.Variable(name));
      }
      return formula.replace(replacements);
    }

    /** The channels of the values, one after another. */
    public static Value concat(Value first, Value... others) {
      return combine(
          Lists.asList(first, others), names -> Layers.concat(names.toArray(String[]::new)));
    }

    private static Value combine(List<Value> values, Function<List<String>, LayerSpec> item) {
      return new Value(Composed.combining(uses(values), item), Optional.empty());
    }

    private static List<Composed.Use> uses(List<Value> values) {
      return values.stream().map(value -> value.use).toList();
    }

    /** This value after the layers, each of which gets weights of its own. */
    public Value then(LayerSpec... layers) {
      List<Composed.Use> results = new ArrayList<>(List.of(use));
      for (LayerSpec layer : layers) {
        if (layer.source().isPresent()) {
          throw new ArgandException("a layer that is applied to a value cannot also have 'from'");
        }
        Composed step = Composed.applying(List.of(results.getLast()), _ -> layer);
        results.add(new Composed.Use(step, layer.label()));
      }
      return lastOf(results);
    }

    /**
     * This value after the layers that gave {@code result}, with the same weights. Those are all
     * the layers of one call of {@link #then}.
     */
    public Value thenReusing(Value result) {
      List<Composed.Use> results = new ArrayList<>(List.of(use));
      for (Composed.Use shared : Iterables.concat(result.earlier, List.of(result.use))) {
        Composed step =
            Composed.applying(
                List.of(results.getLast(), shared), names -> Layers.reuse(names.getFirst()));
        results.add(new Composed.Use(step, Optional.empty()));
      }
      return lastOf(results);
    }

    /** Takes this value, followed by the result of each layer of one call. */
    private Value lastOf(List<Composed.Use> results) {
      return results.size() == 1
          ? this
          : new Value(results.getLast(), Optional.empty(), results.subList(1, results.size() - 1));
    }

    /** The same value with a name, which an output, a loss and {@code freeze} go by. */
    public Value as(String name) {
      return new Value(new Composed.Use(use.step(), Optional.of(name)), spec, earlier);
    }

    /** The sum. Here as in formulas, a value without spatial axes applies at every position. */
    public Value plus(Value other) {
      return with("+", other);
    }

    /** The difference. */
    public Value minus(Value other) {
      return with("-", other);
    }

    /** The product, entry by entry. */
    public Value times(Value other) {
      return with("*", other);
    }

    /** The quotient, entry by entry. */
    public Value over(Value other) {
      return with("/", other);
    }

    private Value with(String operator, Value other) {
      return compute("a " + operator + " b", Map.of("a", this, "b", other));
    }
  }
}
