package dev.argand.nn;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import dev.argand.core.ArgandException;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Node;
import dev.argand.core.internal.Suggestions;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Loss;
import dev.argand.core.plugin.Option;
import dev.argand.core.plugin.Reach;
import dev.argand.core.plugin.Registry;
import dev.argand.core.plugin.Symmetry;
import dev.argand.core.spec.TrainSpec;
import dev.argand.nn.Trace.Mode;
import dev.argand.nn.internal.Bundle;
import dev.argand.nn.internal.Carries;
import dev.argand.nn.internal.FixedPoint;
import dev.argand.nn.internal.Items;
import dev.argand.nn.internal.Logits;
import dev.argand.nn.internal.LossTerm;
import dev.argand.nn.internal.StridePadding;
import dev.argand.nn.stream.Window;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A checked model with its weights, and what it must remember about its data. Immutable. */
public final class Network {
  private static final Option<List<String>> CLASSES = Option.text("classes").list();
  private static final String SEGMENT = "segment";

  private static final String FREEZE = "freeze";
  private static final String LOSS = "loss";

  private final Model model;
  private final Registry registry;
  private final Trace trace;
  private final Map<String, Tensor> weights;
  private final Calibration calibration;

  private Network(
      Model model,
      Registry registry,
      Trace trace,
      Map<String, Tensor> weights,
      Calibration calibration) {
    this.model = model;
    this.registry = registry;
    this.trace = trace;
    this.weights = weights;
    this.calibration = calibration;
  }

  /** As {@link #of(Model, Registry)}, with the plugins on the module path and class path. */
  public static Network of(Model model) {
    return of(model, Registry.load());
  }

  /**
   * Checks a model and draws its weights, in single precision, from its training {@code seed} (0).
   *
   * @throws ArgandException naming the layer, and its file and line if it has them
   */
  public static Network of(Model model, Registry registry) {
    return of(model, registry, seed(model), Precision.SINGLE);
  }

  private static long seed(Model model) {
    return setting(model, Option.whole("seed"), 0L);
  }

  /** Checks a model and draws its weights; each depends on the seed and its own key alone. */
  public static Network of(Model model, Registry registry, long seed, Precision precision) {
    Trace trace = Trace.of(model, registry);
    Map<String, Tensor> weights = trace.checked(trace.drawn(seed, precision, Map.of()));
    return new Network(model, registry, trace, weights, new Calibration());
  }

  /** A model with the given weights and state; a missing or unused key is an error. */
  public static Network of(Model model, Registry registry, Map<String, Tensor> weights) {
    return of(model, registry, Trace.of(model, registry), weights);
  }

  /** As {@link #of(Model, Registry, Map)}, where the model's {@link Trace#of} is at hand. */
  public static Network of(
      Model model, Registry registry, Trace trace, Map<String, Tensor> weights) {
    return new Network(model, registry, trace, Map.of(), new Calibration()).withWeights(weights);
  }

  /** The model. */
  public Model model() {
    return model;
  }

  /** The plugins that give the model's names their meaning. */
  public Registry registry() {
    return registry;
  }

  /** The weights and state by key, in the model's order. */
  public Map<String, Tensor> weights() {
    return weights;
  }

  /** What each channel of the input is divided by; of several inputs, one after another. */
  public Scales inputScales() {
    return calibration.inputScales;
  }

  /** What each channel of the output is multiplied by; of several outputs, one after another. */
  public Scales outputScales() {
    return calibration.outputScales;
  }

  /** The label of each channel of the only output, as the training data had it; else empty. */
  public List<String> classes() {
    return trace.outputs().size() == 1 ? classes(model.outputNames().getFirst()) : List.of();
  }

  /** The label of each channel of one output; empty for regression. */
  public List<String> classes(String output) {
    boolean mayHaveClasses = trace.outputs().size() == 1 || logits(output).classifies();
    Object stated = mayHaveClasses ? settings(output).get(CLASSES.name()) : null;
    List<String> labels =
        stated == null
            ? List.of()
            : CLASSES.read(Items.of(stated), model.origin().part("train").part(CLASSES.name()));
    return (labels.isEmpty() ? this : withClasses(Map.of(output, labels)))
        .calibration.classes.getOrDefault(output, List.of());
  }

  /** The keys under {@code train} as one output's loss sees them. */
  private Map<String, Object> settings(String output) {
    var _ = output(output);
    if (!(model.train().get(LOSS) instanceof Map)) {
      return model.train();
    }
    return lossTerms().stream()
        .filter(term -> term.value().equals(output))
        .findFirst()
        .map(term -> term.settings(model.train()))
        .orElse(Map.of());
  }

  private Node output(String name) {
    Node output = trace.outputs().get(name);
    if (output == null) {
      throw Suggestions.unknown("output", name, trace.outputs().keySet());
    }
    return output;
  }

  /** The terms of its loss. Not part of the API. */
  @SuppressWarnings("exports")
  public List<LossTerm> lossTerms() {
    return LossTerm.of(
        model.train().getOrDefault(LOSS, "mse"),
        model.origin().part("train").part(LOSS),
        trace.outputs(),
        trace.values());
  }

  /** The outputs that its loss compares with a target. */
  public List<String> targetNames() {
    return lossTerms().stream()
        .filter(term -> term.loss().isPresent())
        .map(LossTerm::value)
        .toList();
  }

  /** The outputs and values that its loss reads. Not part of the API. */
  public List<String> scoredNames() {
    return lossTerms().stream()
        .flatMap(term -> Stream.concat(Stream.of(term.value()), term.mask().stream()))
        .distinct()
        .toList();
  }

  /** How its inputs travel as one array. Not part of the API. */
  @SuppressWarnings("exports")
  public Bundle inputBundle() {
    return model.inputBundle();
  }

  /** How its outputs travel as one array. Not part of the API. */
  @SuppressWarnings("exports")
  public Bundle outputBundle() {
    return Bundle.of(trace.outputs());
  }

  /**
   * This network giving other named values, with the same weights. An output keeps its scales and
   * classes; any other value is in the units of the layers.
   */
  public Network withOutputs(String... names) {
    if (model.outputNames().equals(List.of(names))) {
      return this;
    }
    if (names.length == 0) {
      throw new ArgandException("a network needs at least one output");
    }
    Map<String, Optional<String>> formerNames = new LinkedHashMap<>();
    for (String name : names) {
      formerNames.put(name, formerName(name));
    }
    boolean keepsLimit =
        names.length == 1 && formerNames.values().stream().allMatch(Optional::isPresent);
    if (outputLimit().isPresent()
        && !keepsLimit
        && formerNames.values().stream().anyMatch(Optional::isPresent)) {
      throw new ArgandException(
          "the output passes a limiter, so read out other values apart from it");
    }
    // A metric may go by an output that is gone.
    Model changed =
        withLossFor(formerNames)
            .withoutTrain("metrics")
            .withoutTrain("monitor")
            .withGuarantees()
            .withOutputs(List.of(names));
    Trace traced = Trace.of(changed, registry);
    List<Double> scales = new ArrayList<>();
    Map<String, List<String>> classes = new HashMap<>();
    formerNames.forEach((name, former) -> {
      int channels = Objects.requireNonNull(traced.outputs().get(name)).shape().get(0);
      scales.addAll(
          former
              .filter(_ -> !outputScales().equals(Scales.NONE))
              .map(own -> outputBundle().part(own, outputScales().byChannel()))
              .orElse(Collections.nCopies(channels, 1.0)));
      former.map(this::classes).ifPresent(labels -> classes.put(name, labels));
    });
    Calibration kept =
        keepsLimit && trace.outputs().size() == 1 ? calibration : calibration.inputSide();
    return new Network(
        changed,
        registry,
        traced,
        weights,
        kept.with(next -> {
          next.outputScales = outputScales().equals(Scales.NONE) ? Scales.NONE : new Scales(scales);
          next.classes = classes;
          next.outputLimit = keepsLimit ? outputLimit() : OptionalDouble.empty();
        }));
  }

  /** The output that a name stands for, if any. */
  private Optional<String> formerName(String name) {
    Node named = trace.values().get(name);
    if (trace.outputs().containsKey(name)) {
      if (named != null && !named.equals(output(name))) {
        throw new ArgandException(
            "'" + name + "' names both the last value and an earlier one; rename the earlier");
      }
      return Optional.of(name);
    }
    return trace.outputs().keySet().stream()
        .filter(output -> output(output).equals(named))
        .findFirst();
  }

  /** The model with just those terms of its loss that still have their outputs. */
  private Model withLossFor(Map<String, Optional<String>> formerNames) {
    if (formerNames.values().stream().allMatch(Optional::isEmpty)) {
      return model.withoutTrain(LOSS).withoutTrain(CLASSES.name());
    }
    if (!(model.train().get(LOSS) instanceof Map)
        && formerNames.values().stream().allMatch(Optional::isPresent)) {
      return model;
    }
    Map<String, Object> terms = new LinkedHashMap<>();
    for (LossTerm term : lossTerms()) {
      if (term.loss().isEmpty()) {
        terms.put(term.value(), term.toData());
      }
      formerNames.forEach((name, former) ->
          former
              .filter(own -> term.loss().isPresent() && own.equals(term.value()))
              .ifPresent(_ -> terms.put(name, term.toData())));
    }
    return terms.isEmpty()
        ? model.withoutTrain(LOSS).withoutTrain(CLASSES.name())
        : model.withTrain(LOSS, terms);
  }

  /**
   * This network for inputs of other sizes, where its packed arrays cannot have just any. Not part
   * of the API.
   */
  @SuppressWarnings("exports")
  public Network declaring(Bundle inputs) {
    Model changed = model;
    for (Bundle.Slot slot : inputs.slots()) {
      List<Boolean> periodic = Objects.requireNonNull(model.inputs().get(slot.name())).periodic();
      changed =
          changed.withInput(slot.name(), new InputSpec(slot.shape(), slot.domain(), periodic));
    }
    Trace traced = Trace.of(changed, registry);
    trace.requireSameWeights(traced);
    trace.requireSameFlattenings(traced);
    return new Network(changed, registry, traced, weights, calibration);
  }

  /** The largest modulus of an output, in the user's units. A predistorter has one. */
  public OptionalDouble outputLimit() {
    return calibration.outputLimit;
  }

  /** For a predistorter, the linear gain that it and its amplifier were trained to have. */
  public OptionalDouble predistortionGain() {
    return calibration.predistortionGain;
  }

  /** The largest modulus in the input of the training data, if it was measured. */
  public OptionalDouble inputPeak() {
    return calibration.inputPeak;
  }

  /** The largest modulus in the target of the training data, if it was measured. */
  public OptionalDouble targetPeak() {
    return calibration.targetPeak;
  }

  /** Whether it was trained on a target aligned with its input, and so is scored on such. */
  public boolean isAligned() {
    return calibration.isAligned;
  }

  /** Text that is saved with the network: its provenance, the names of a table's columns. */
  public Map<String, String> notes() {
    return calibration.notes;
  }

  /** This network with all its weights and state replaced. */
  public Network withWeights(Map<String, Tensor> all) {
    boolean lacksScales = inputScales().equals(Scales.NONE) && standardizes();
    return new Network(model, registry, trace, trace.checked(withSteps(all, trace)), calibration)
        .with(next -> next.lacksScales = lacksScales);
  }

  /** The weights, with a mark for each fixed-point range that they do not bring. */
  private static Map<String, Tensor> withSteps(Map<String, Tensor> given, Trace trace) {
    Map<String, Tensor> all = new LinkedHashMap<>(given);
    trace.weights().keySet().stream()
        .filter(FixedPoint::isStep)
        .forEach(key -> all.putIfAbsent(key, FixedPoint.UNMEASURED));
    return all;
  }

  /** The weights and state, without the ranges of fixed-point activations. */
  private Map<String, Tensor> layerWeights() {
    return Maps.filterKeys(weights, key -> !FixedPoint.isStep(key));
  }

  /** This network with some of its weights replaced. */
  public Network withSomeWeights(Map<String, Tensor> some) {
    Map<String, Tensor> merged = new LinkedHashMap<>(weights);
    merged.putAll(some);
    return withWeights(merged);
  }

  /** This network with training settings added to its model or changed; the weights stay. */
  public Network withTrain(Map<String, ?> settings) {
    Model changed = model.withTrain(settings);
    if (changed.widths().equals(model.widths())) {
      return new Network(changed, registry, trace, weights, calibration);
    }
    Trace traced = Trace.of(changed, registry);
    boolean keepsRanges = changed.widths().activations() == model.widths().activations();
    Map<String, Tensor> kept = withSteps(keepsRanges ? weights : layerWeights(), traced);
    return new Network(changed, registry, traced, traced.checked(kept), calibration);
  }

  /** As {@link #withTrain(Map)}, with typed settings such as {@code adam(1e-3).cosine()}. */
  public Network withTrain(TrainSpec<?>... settings) {
    return withTrain(TrainSpec.keys(settings));
  }

  /** This network with other scales. */
  public Network withScales(Scales input, Scales output) {
    checkChannels(input, inputBundle(), "input");
    checkChannels(output, outputBundle(), "output");
    return with(next -> {
      next.inputScales = input;
      next.outputScales = output;
      next.lacksScales = false;
    });
  }

  private static void checkChannels(Scales scales, Bundle value, String what) {
    int count = scales.byChannel().size();
    if (count != 0 && count != value.channels()) {
      throw new ArgandException(count + " scales do not fit an " + what + " " + value.shape());
    }
  }

  /** This network with other class labels. */
  public Network withClasses(List<String> classes) {
    if (!classes.isEmpty() && trace.outputs().size() > 1) {
      throw new ArgandException(
          "the network has the outputs " + model.outputs() + ", so class labels go by their names");
    }
    return withClasses(
        classes.isEmpty() ? Map.of() : Map.of(model.outputNames().getFirst(), classes));
  }

  /** This network with other class labels, for each output that has any. */
  public Network withClasses(Map<String, List<String>> byOutput) {
    byOutput.forEach((name, classes) -> {
      int outputs = output(name).shape().get(0);
      boolean isBinary =
          classes.size() == 2 && (outputs == 1 || logits(name).target() == Loss.Target.BINARY);
      if (!classes.isEmpty() && classes.size() != outputs && !isBinary) {
        throw new ArgandException(
            classes.size() + " class labels do not fit " + outputs + " outputs");
      }
    });
    return with(next -> next.classes = Map.copyOf(Maps.transformValues(byOutput, List::copyOf)));
  }

  /** This network with notes added or changed. */
  public Network withNotes(Map<String, String> notes) {
    Map<String, String> merged =
        ImmutableMap.<String, String>builder().putAll(notes()).putAll(notes).buildKeepingLast();
    return with(next -> next.notes = merged);
  }

  /** This network with a limiter: no output has a larger modulus than this, in the user's units. */
  public Network withOutputLimit(double limit) {
    return with(next -> next.outputLimit = OptionalDouble.of(positive("an output limit", limit)));
  }

  /** This network as a predistorter for this linear gain. */
  public Network withPredistortionGain(double gain) {
    return with(next -> next.predistortionGain = OptionalDouble.of(positive("a gain", gain)));
  }

  private static double positive(String what, double value) {
    if (!(value > 0 && Double.isFinite(value))) {
      throw new ArgandException(what + " must be positive and finite, not " + value);
    }
    return value;
  }

  /** This network with the largest moduli in the input and the target of its training data. */
  public Network withPeaks(double input, double target) {
    return with(next -> {
      next.inputPeak = OptionalDouble.of(input);
      next.targetPeak = OptionalDouble.of(target);
    });
  }

  /** This network, as trained on a target that was, or was not, aligned with its input first. */
  public Network withAligned(boolean aligned) {
    return with(next -> next.isAligned = aligned);
  }

  private Network with(Consumer<Calibration> change) {
    return new Network(model, registry, trace, weights, calibration.with(change));
  }

  /** The user's input as the layers see it: divided by the input scales. */
  public Node toLayerInput(Node input) {
    return new Scales(inputBundle().spread(inputScales().byChannel())).divide(input);
  }

  /** The layers' output as the user sees it: limited, and multiplied by the output scales. */
  public Node toUserOutput(Node layerOutput) {
    return calibration.toUserOutput(layerOutput, packedOutputScales());
  }

  /** A target or a prediction in the user's units, as the layers see it. */
  public Node toLayerOutput(Node output) {
    return packedOutputScales().divide(output);
  }

  private Scales packedOutputScales() {
    return new Scales(outputBundle().spread(outputScales().byChannel()));
  }

  /**
   * Whether the model has {@code standardize: true} but was given weights without scales. Training
   * measures them anew, and {@link #withScales} states them.
   */
  public boolean lacksScales() {
    return calibration.lacksScales && standardizes();
  }

  private boolean standardizes() {
    return setting(model, Option.flag("standardize"), false);
  }

  private static <T> T setting(Model model, Option<T> option, Object otherwise) {
    Object given = model.train().getOrDefault(option.name(), otherwise);
    return option.read(given, model.origin().part("train").part(option.name()));
  }

  /**
   * Refuses a network that {@linkplain #lacksScales lacks its scales}, or the ranges of its
   * fixed-point activations, as its results are wrong.
   */
  public void requireScales() {
    requireRanges();
    if (lacksScales()) {
      throw new ArgandException(
          "the model has 'standardize: true', but its weights came without their scales; use the"
              + " saved model, which has them, or train to measure them anew, or set"
              + " 'standardize: false' if the weights were trained on the data as they are");
    }
  }

  /** Refuses a network whose fixed-point activations have ranges that were never measured. */
  public void requireRanges() {
    weights.forEach((key, step) -> {
      if (FixedPoint.isStep(key) && !(step.re(0) > 0)) {
        throw new ArgandException(
            "the fixed-point range of %s has not been measured; train on one machine to measure it, with 'epochs: 0' to leave the weights as they are"
                .formatted(key.replace(FixedPoint.STEP, "")));
      }
    });
  }

  /** This network with the scales, limiter, classes and notes of one that computes the same. */
  public Network withPropertiesOf(Network other) {
    checkChannels(other.inputScales(), inputBundle(), "input");
    checkChannels(other.outputScales(), outputBundle(), "output");
    return new Network(model, registry, trace, weights, other.calibration);
  }

  /**
   * The layers up to the one at this position in the model, with their weights and the input's
   * scales. The output's scales, limiter and classes stay only if the layers that go have no
   * weights and keep the number of channels, as a softmax or a pooling does.
   */
  public Network cutAfter(int layer) {
    int count = model.layers().size();
    if (layer < 0 || layer >= count) {
      throw new ArgandException(
          "there is no layer %d: the model has %d, from 0".formatted(layer, count));
    }
    if (!model.outputs().isEmpty()) {
      Model chain = model.withGuarantees().withOutputs(List.of()).withoutTrain(LOSS);
      return new Network(chain, registry, Trace.of(chain, registry), weights, calibration)
          .withoutOutputSide()
          .cutAfter(layer);
    }
    Network cut = withLayers(model.layers().subList(0, layer + 1));
    boolean keepsMeaning =
        cut.layerWeights().size() == layerWeights().size() && cut.channels() == channels();
    return keepsMeaning ? cut : cut.withoutOutputSide();
  }

  /**
   * This network with more layers at its end, and with the input's scales.
   *
   * <p>Layers without weights act on what this network predicts, so its output scales and limiter
   * become layers before them. Layers with weights are drawn from the seed and have yet to be
   * trained: the classes go, and the output's scales and limiter stay if the number of channels
   * does.
   */
  public Network then(LayerSpec... more) {
    if (!model.outputs().isEmpty()) {
      throw new ArgandException(
          "the model lists its outputs, so none would come from the new layers; cut it after the layer that they are to follow");
    }
    Network longer = withLayers(model.then(more).layers());
    boolean sameChannels = longer.channels() == channels();
    if (longer.layerWeights().size() > layerWeights().size()) {
      return sameChannels ? longer.withoutClasses() : longer.withoutOutputSide();
    }
    LayerSpec[] scaling = calibration.toUserOutputAsLayers().toArray(LayerSpec[]::new);
    if (scaling.length == 0 && sameChannels) {
      return longer;
    }
    // Scales of 1 say that the layers give the user's units, so training will not measure others.
    Scales ones = new Scales(Collections.nCopies(scaling.length == 0 ? 0 : longer.channels(), 1.0));
    return withLayers(model.then(scaling).then(more).layers())
        .withoutOutputSide()
        .with(next -> next.outputScales = ones);
  }

  /**
   * This network with layers or single weights, given by key or name, that training leaves as they
   * are.
   */
  public Network freeze(String... keys) {
    Set<String> frozen = new LinkedHashSet<>(model.frozen());
    for (String key : keys) {
      if (!namesWeights(key, trace)) {
        throw Suggestions.unknown("weight or layer with weights", key, weights.keySet());
      }
      frozen.add(key);
    }
    return withTrain(Map.of(FREEZE, List.copyOf(frozen)));
  }

  private static boolean namesWeights(String key, Trace trace) {
    return trace.weights().keySet().stream().anyMatch(own -> trace.isWithin(own, List.of(key)));
  }

  /** Other layers, which keep the weights that have the same key and draw the rest. */
  private Network withLayers(List<LayerSpec> layers) {
    Model changed = model.withGuarantees().withLayers(layers);
    Trace traced = Trace.of(changed, registry);
    if (model.train().containsKey(FREEZE)) {
      changed =
          changed.withTrain(
              FREEZE, model.frozen().stream().filter(key -> namesWeights(key, traced)).toList());
    }
    Precision precision =
        weights.values().stream().findFirst().map(Tensor::precision).orElse(Precision.SINGLE);
    Map<String, Tensor> all = traced.drawn(seed(model), precision, withSteps(weights, traced));
    return new Network(changed, registry, traced, traced.checked(all), calibration);
  }

  private int channels() {
    return trace.output().shape().get(0);
  }

  private Network withoutClasses() {
    Model unlabelled = model.withoutTrain(CLASSES.name());
    return new Network(unlabelled, registry, trace, weights, calibration).withClasses(List.of());
  }

  private Network withoutOutputSide() {
    return new Network(model, registry, trace, weights, calibration.inputSide()).withoutClasses();
  }

  /** Its layers with their shapes and parameter counts, as a table to print. */
  public Trace.Summary summary() {
    return trace.summary();
  }

  /** The graph for prediction on the declared input: shapes, counts, reach and symmetry. */
  public Trace trace() {
    return trace;
  }

  /** As {@link #trace(Node, Mode, String)}, with each variable named by its key. */
  public Trace trace(Node input, Mode mode) {
    return trace(input, mode, "");
  }

  /**
   * The graph on any node, without the scales. Each variable is named {@code prefix} and its key.
   *
   * @throws ArgandException if the layers or the weights do not fit an input of this shape
   */
  public Trace trace(Node input, Mode mode, String prefix) {
    return trace(input, mode, prefix, null);
  }

  /** As {@link #trace(Node, Mode, String)}, for a chunk of a recording. Not part of the API. */
  @SuppressWarnings("exports")
  public Trace trace(Node input, Mode mode, String prefix, @Nullable Carries carries) {
    try {
      return fitted(new Tracer(model, registry, input, mode, prefix, carries).trace());
    } catch (ArgandException misfit) {
      StridePadding padding =
          StridePadding.of(input.shape(), trace.input().shape(), reach()).orElseThrow(() -> misfit);
      Optional.ofNullable(carries).ifPresent(Carries::clear);
      try {
        Trace padded = trace(padding.pad(input), mode, prefix, carries);
        return padded.between(input, padding.crop(padded.output()));
      } catch (ArgandException _) {
        throw misfit;
      }
    }
  }

  /** How its outputs turn into classes. Not part of the API. */
  @SuppressWarnings("exports")
  public Logits logits() {
    return trace.outputs().size() == 1
        ? logits(model.outputNames().getFirst())
        : new Logits(Loss.Target.VALUES, 0);
  }

  /** The same for one of several outputs. Not part of the API. */
  @SuppressWarnings("exports")
  public Logits logits(String output) {
    boolean endsInSigmoid =
        trace
            .lastSquashing(output(output))
            .filter(last -> last.is(Layer.Trait.SIGMOID))
            .isPresent();
    return Logits.of(settings(output), registry, endsInSigmoid);
  }

  /** What fits the recurrent layers into a chunk of a recording. Not part of the API. */
  @SuppressWarnings("exports")
  public Carries carries(Carries.Overlap overlap) {
    Map<String, Node> outputs = new HashMap<>();
    trace.steps().stream()
        .filter(step -> trace.recurrent().contains(step.key()))
        .forEach(step -> outputs.put(step.key(), step.output()));
    return new Carries(outputs, overlap);
  }

  /** As {@link #trace()}, but the reach leaves out the past that recurrent layers carry. */
  Trace carriedTrace() {
    if (trace.recurrent().isEmpty()) {
      return trace;
    }
    Carries carries = carries(new Carries.Streamed(0, trace.input().shape().get(1), true));
    return trace(trace.input(), Mode.PREDICTION, "", carries);
  }

  /**
   * In words, the first layer behind the outputs that reads the signal in some way, apart from the
   * past that recurrent layers carry. Not part of the API.
   */
  public String firstLayer(Predicate<Reach> reads) {
    Trace carried = carriedTrace();
    Set<Node> used = new HashSet<>(Node.closure(List.of(carried.output())));
    List<TracedLayer> steps =
        carried.steps().stream().filter(step -> used.contains(step.output())).toList();
    return steps.stream()
        .filter(step -> step.output().shape().rank() > 1 || step.input().shape().rank() > 1)
        .filter(step -> step.field().stream().anyMatch(reads))
        .findFirst()
        .map(TracedLayer::toString)
        .orElse("the model");
  }

  /** The graph on a stretch of a stream. */
  Window window(Carries.Streamed place) {
    Node declared = trace.input();
    Node input = Node.input("window", declared.shape().with(1, place.known()), declared.domain());
    Carries carries = carries(place);
    Trace traced = trace(toLayerInput(input), Mode.PREDICTION, "", carries);
    Map<String, Window.Stage> stages = new LinkedHashMap<>();
    stages.put("input", new Window.Stage(input, Reach.POINT, true));
    Map<String, Integer> applications = new HashMap<>();
    for (TracedLayer step : traced.steps()) {
      String name = step.key() + "#" + applications.merge(step.key(), 1, Integer::sum);
      if (step.output().shape().rank() > 1 && Window.streams(step.field())) {
        boolean recurs = carries.isRecurrent(step.key());
        stages.put(name, new Window.Stage(step.output(), step.field().getFirst(), recurs));
      }
    }
    return Window.of(input, toUserOutput(traced.output()), stages, carries);
  }

  /**
   * Whether a model with one spatial axis reads only so far, at the declared length and any other.
   */
  public boolean isLocal() {
    Reach reach = reach().getFirst();
    if (!reach.isBounded()) {
      return false;
    }
    Shape declared = trace.input().shape();
    Shape longer = declared.with(1, declared.get(1) + 2 * reach.period());
    return trace(Node.input("input", longer, trace.input().domain()), Mode.PREDICTION)
        .reach()
        .equals(reach());
  }

  /** How many instants a model that turns a signal into a signal gives for so many. */
  public long outputLength(long instants) {
    Reach reach = reach().getFirst();
    Shape declared = trace.input().shape();
    // Each further period adds the same outputs, so a short input with the same end tells.
    long alike =
        Math.min(
            instants, declared.get(1) + Math.floorMod(instants - declared.get(1), reach.period()));
    Node input = Node.input("input", declared.with(1, (int) alike), trace.input().domain());
    Trace shorter = alike == declared.get(1) ? trace : trace(input, Mode.PREDICTION);
    return shorter.output().shape().get(1) + (instants - alike) / reach.period() * reach.outputs();
  }

  /**
   * If the model reads the whole signal and was trained on segments of a recording, their length.
   * Prediction then runs each so many instants alone too.
   */
  public Optional<Integer> segment() {
    return Optional.ofNullable(notes().get(SEGMENT)).map(Ints::tryParse).filter(size -> size > 0);
  }

  /** This network with another {@link #segment}; 0 for none. */
  public Network withSegment(int instants) {
    return instants == segment().orElse(0) ? this : withNotes(Map.of(SEGMENT, "" + instants));
  }

  private Trace fitted(Trace other) {
    trace.requireSameWeights(other);
    if (!other.input().shape().equals(trace.input().shape())) {
      trace.requireSameFlattenings(other);
      if (!outputBundle().serves(Bundle.of(other.outputs()))) {
        throw trace.onlyThisShape(other, "its outputs " + model.outputs() + " have unlike sizes");
      }
    }
    return other;
  }

  /** Gives an executable those of the weights that it reads, each named {@code prefix} + key. */
  public void load(Executable executable, String prefix) {
    Set<String> variables = executable.variables();
    weights.forEach((key, value) -> {
      if (variables.contains(prefix + key)) {
        executable.set(prefix + key, value);
      }
    });
  }

  /** The learned real numbers: a complex weight counts 2. */
  public long parameterCount() {
    return trace.parameterCount();
  }

  /** How the output follows circular shifts of the input, derived from the layers. */
  public Symmetry symmetry() {
    return trace.symmetry();
  }

  /** By spatial axis, what an output reads of the input. */
  public List<Reach> reach() {
    return trace.reach();
  }

  /** A predictor with the default settings. Keep it: it holds the compiled plans. */
  public Predictor predictor() {
    return predictor(RunSettings.defaults());
  }

  /** A predictor with these settings. */
  public Predictor predictor(RunSettings settings) {
    requireScales();
    return new Predictor(this, settings);
  }

  @Override
  public String toString() {
    return model.toString();
  }
}
