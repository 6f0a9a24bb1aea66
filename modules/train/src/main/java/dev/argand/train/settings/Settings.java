package dev.argand.train.settings;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.argand.core.ArgandException;
import dev.argand.core.internal.Suggestions;
import dev.argand.core.plugin.Loss;
import dev.argand.core.plugin.Metric;
import dev.argand.core.plugin.Optimizer;
import dev.argand.core.plugin.Option;
import dev.argand.core.plugin.Options;
import dev.argand.core.plugin.Options.PlainData;
import dev.argand.core.plugin.Origin;
import dev.argand.core.plugin.Plugin;
import dev.argand.core.plugin.Registry;
import dev.argand.core.plugin.Registry.Configured;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.nn.Trace;
import dev.argand.nn.internal.Items;
import dev.argand.nn.internal.LossTerm;
import dev.argand.train.builtin.loss.ClassOptions;
import dev.argand.train.builtin.loss.FormulaLoss;
import dev.argand.train.builtin.optimizer.SharedOptions;
import dev.argand.train.optim.Minimizer;
import dev.argand.train.optim.Minimizer.FullBatchOptimizer;
import dev.argand.train.terms.WeightedLoss;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The checked keys under a model's {@code train}, with the plugins that they name. Immutable.
 *
 * <p>The keys are one flat table. Each plugin reads those that it declares. A key of a plugin that
 * is installed but not chosen is {@linkplain #idleKeys idle} rather than unknown, so that one file
 * serves several optimisers. Any value may be text, and a list its items between commas.
 */
public final class Settings {
  /** The keys of the trainer and of the built-in plugins. */
  public static final List<Keys.Key> KEYS =
      Stream.concat(Keys.GENERAL.stream(), Keys.OF_PLUGINS.stream()).toList();

  private static final List<Option<?>> GENERAL =
      Keys.GENERAL.stream().<Option<?>>map(Keys.Key::option).toList();
  private static final Set<Registry.Kind> SERVICES =
      Set.of(Registry.Kind.LOSS, Registry.Kind.OPTIMIZER, Registry.Kind.METRIC);

  private final Map<String, Object> given;
  private final Origin origin;
  private final Registry registry;
  private final Options general;
  private final Configured<Loss> loss;
  private final Configured<Optimizer> optimizer;
  private final List<Configured<Metric>> metrics;
  private final Optional<Metric> monitor;
  private final Map<String, Settings> byOutput = new LinkedHashMap<>();

  /** The trace is needed only where the loss goes by names. */
  private Settings(
      Map<String, Object> stated, Origin origin, Registry registry, Optional<Trace> named) {
    Optional<Loss> weighted =
        named.map(trace -> weighted(stated, origin, registry, trace, byOutput));
    this.given = new LinkedHashMap<>(stated);
    weighted.ifPresent(sum -> given.put(Keys.LOSS.name(), sum.name()));
    this.origin = origin;
    this.registry = registry;
    general = read(GENERAL);
    loss = configured(weighted.orElseGet(() -> at(Keys.LOSS, () -> findLoss(get(Keys.LOSS)))));
    optimizer = configured(at(Keys.OPTIMIZER, () -> registry.optimizer(get(Keys.OPTIMIZER))));
    monitor =
        Optional.of(get(Keys.MONITOR))
            .filter(name -> !PlainData.canonical(name).equals("loss"))
            .map(name -> at(Keys.MONITOR, () -> findOneMetric(name)));
    Stream<Metric> listed =
        get(Keys.METRICS).stream()
            .flatMap(name -> at(Keys.METRICS, () -> findMetrics(name)).stream());
    metrics =
        Streams.concat(termMetrics().stream(), listed, monitor.stream())
            .distinct()
            .map(this::configured)
            .toList();
    checkOtherKeys();
  }

  /** A network's settings. */
  public static Settings of(Network network) {
    return of(network.model(), network.model().train(), network.registry(), network::trace);
  }

  /** As {@link #of(Network)}, but the plugin of the optimiser that trained it may be absent. */
  public static Settings forScoring(Network network) {
    Map<String, Object> train = new LinkedHashMap<>(network.model().train());
    Registry registry = network.registry();
    String optimizer =
        PlainData.canonical(read(List.of(Keys.OPTIMIZER), train, Origin.NONE).get(Keys.OPTIMIZER));
    if (registry.entries().stream()
        .noneMatch(
            entry -> entry.kind() == Registry.Kind.OPTIMIZER && entry.name().equals(optimizer))) {
      train.keySet().retainAll(keys(registry).stream().map(Keys.Key::name).toList());
      train.remove(Keys.OPTIMIZER.name());
    }
    return of(network.model(), train, registry, network::trace);
  }

  /**
   * A model's settings.
   *
   * @throws ArgandException for an unknown key or a bad value, with its file and line
   */
  public static Settings of(Model model, Registry registry) {
    return of(model, model.train(), registry, () -> Trace.of(model, registry));
  }

  private static Settings of(
      Model model, Map<String, Object> train, Registry registry, Supplier<Trace> trace) {
    Object loss = train.getOrDefault(Keys.LOSS.name(), "");
    boolean goesByNames =
        model.inputs().size() > 1
            || model.outputs().size() > 1
            || loss instanceof Map
            || model.layers().stream()
                .anyMatch(layer -> layer.label().filter(loss::equals).isPresent());
    return new Settings(
        train,
        model.origin().part("train"),
        registry,
        goesByNames ? Optional.of(trace.get()) : Optional.empty());
  }

  /**
   * The loss by names; the settings of each output that has a target are added to {@code byOutput}.
   */
  private static Loss weighted(
      Map<String, Object> stated,
      Origin origin,
      Registry registry,
      Trace trace,
      Map<String, Settings> byOutput) {
    Origin place = origin.part(Keys.LOSS.name());
    Map<String, Object> shared =
        Maps.filterKeys(
            stated, key -> !key.equals(Keys.METRICS.name()) && !key.equals(Keys.MONITOR.name()));
    List<WeightedLoss.Term> terms = new ArrayList<>();
    for (LossTerm term :
        LossTerm.of(
            stated.getOrDefault(Keys.LOSS.name(), "mse"), place, trace.outputs(), trace.values())) {
      Optional<Settings> own =
          term.loss()
              .map(_ -> new Settings(term.settings(shared), origin, registry, Optional.empty()));
      own.ifPresent(settings -> settings.checkOwnKeys(term));
      own.ifPresent(settings -> byOutput.put(term.value(), settings));
      terms.add(
          new WeightedLoss.Term(
              term, own.map(Settings::loss), own.filter(Settings::countsAllLabels).isPresent()));
    }
    try {
      return new WeightedLoss(terms, trace);
    } catch (ArgandException fault) {
      throw place.locate(Keys.LOSS.name(), fault);
    }
  }

  private boolean countsAllLabels() {
    return classifies()
        && Registry.isBuiltIn(loss.plugin())
        && !isGiven(ClassOptions.WEIGHTS)
        && !isGiven(Keys.IGNORE_LABEL);
  }

  /** Only the keys of its loss can be given to one term. */
  private void checkOwnKeys(LossTerm term) {
    Set<String> known = new TreeSet<>(List.of("weight", "mask"));
    loss.plugin().options().forEach(option -> known.add(option.name()));
    known.addAll(classifies() ? List.of(Keys.CLASSES.name(), Keys.IGNORE_LABEL.name()) : List.of());
    Set<String> unknown = Sets.difference(term.options().keySet(), known);
    if (!unknown.isEmpty()) {
      throw origin
          .part(Keys.LOSS.name())
          .locate(
              "loss: " + term.value(),
              Suggestions.unknown("option", unknown.iterator().next(), known));
    }
  }

  /** The loss, if it goes by the names of outputs and values. */
  public Optional<WeightedLoss> weighted() {
    return loss.plugin() instanceof WeightedLoss sum ? Optional.of(sum) : Optional.empty();
  }

  /** Under a {@link #weighted} loss, the settings of each output that has a target. */
  public Map<String, Settings> byOutput() {
    return Collections.unmodifiableMap(byOutput);
  }

  private List<Metric> termMetrics() {
    return weighted().map(WeightedLoss::termMetrics).orElse(List.of());
  }

  /** The built-in keys, and the options of all other losses, optimisers and metrics. */
  public static List<Keys.Key> keys(Registry registry) {
    Map<String, Keys.Key> keys = new LinkedHashMap<>();
    KEYS.forEach(key -> keys.put(key.name(), key));
    for (Registry.Entry entry : registry.entries()) {
      if (SERVICES.contains(entry.kind()) && entry.provider() instanceof Plugin plugin) {
        String help = "an option of the " + entry.kind() + " " + entry.name();
        plugin
            .options()
            .forEach(option -> keys.putIfAbsent(option.name(), new Keys.Key(option, help)));
      }
    }
    return List.copyOf(keys.values());
  }

  /** Checks those of the values that are built-in keys, and gives them with their defaults. */
  public static Options check(Map<String, ?> values) {
    return read(KEYS.stream().<Option<?>>map(Keys.Key::option).toList(), values, Origin.NONE);
  }

  private Loss findLoss(String text) {
    return text.strip().matches("[\\w-]*") ? registry.loss(text) : new FormulaLoss(text);
  }

  /** The metric of this name, for each output that it suits; {@code wave.nmse-db} is for one. */
  public List<Metric> suitingMetrics(String name) {
    int dot = weighted().isPresent() ? name.indexOf('.') : -1;
    Metric metric = registry.metric(name.substring(dot + 1));
    Optional<String> output = dot < 0 ? Optional.empty() : Optional.of(name.substring(0, dot));
    return weighted()
        .map(sum -> sum.metricsByOutput(metric, output))
        .orElse(metric.suits(loss.plugin().target()) ? List.of(metric) : List.of());
  }

  private List<Metric> findMetrics(String name) {
    List<Metric> terms = termMetrics().stream().filter(term -> term.name().equals(name)).toList();
    List<Metric> found = terms.isEmpty() ? suitingMetrics(name) : terms;
    if (found.isEmpty()) {
      throw new ArgandException(
          "%s has no meaning for the targets of %s".formatted(name, loss.plugin().name()));
    }
    return found;
  }

  private Metric findOneMetric(String name) {
    List<Metric> found = findMetrics(name);
    if (found.size() > 1) {
      throw new ArgandException("choose one of " + found.stream().map(Metric::name).toList());
    }
    return found.getFirst();
  }

  private <T> T at(Option<?> key, Supplier<T> lookUp) {
    try {
      return lookUp.get();
    } catch (ArgandException fault) {
      throw origin.part(key.name()).locate(key.name(), fault);
    }
  }

  /** A plugin with those of the keys that it declares. */
  public <P extends Plugin> Configured<P> configured(P plugin) {
    return new Configured<>(plugin, read(plugin.options()));
  }

  private Options read(List<Option<?>> options) {
    return read(options, given, origin);
  }

  private static Options read(List<Option<?>> options, Map<String, ?> given, Origin origin) {
    Map<String, Object> own = new LinkedHashMap<>();
    for (Option<?> option : options) {
      Object value = given.get(option.name());
      if (value != null) {
        boolean takesList = option.defaultValue().filter(List.class::isInstance).isPresent();
        own.put(option.name(), takesList ? Items.of(value) : value);
      }
    }
    return Options.of(options, own, origin);
  }

  private void checkOtherKeys() {
    Set<String> others = Sets.difference(given.keySet(), readKeys());
    if (others.isEmpty()) {
      return;
    }
    Map<String, Keys.Key> known = Maps.uniqueIndex(keys(registry), Keys.Key::name);
    for (String name : others) {
      Keys.Key key = known.get(name);
      if (key == null) {
        throw origin.part(name).locate(Suggestions.unknown("option", name, known.keySet()));
      }
      var _ = read(List.of(key.option()));
    }
  }

  /** The keys that the trainer or a chosen plugin reads. */
  private Set<String> readKeys() {
    return Stream.concat(
            GENERAL.stream(), plugins().flatMap(each -> each.plugin().options().stream()))
        .map(Option::name)
        .collect(Collectors.toSet());
  }

  private Stream<Configured<?>> plugins() {
    return Stream.concat(Stream.of(loss, optimizer), metrics.stream());
  }

  /** The value or default of one of the {@link Keys}. */
  public <T> T get(Option<T> key) {
    return general.get(key);
  }

  /** As {@link #get}, for a key that has no default. */
  public <T> Optional<T> find(Option<T> key) {
    return general.find(key);
  }

  /** Whether the user stated a key. */
  public boolean isGiven(Option<?> key) {
    return given.containsKey(key.name());
  }

  /** The samples or frames in a step. */
  public int batch() {
    return get(Keys.BATCH);
  }

  /** The passes over the data. */
  public int epochs() {
    return get(Keys.EPOCHS);
  }

  /** The seed. */
  public long seed() {
    return get(Keys.SEED);
  }

  /** The instants of a recording that are trained on alone, if it is cut so. */
  public Optional<Integer> segment() {
    return find(Keys.SEGMENT);
  }

  /** The loss. */
  public Configured<Loss> loss() {
    return loss;
  }

  /** The optimiser. */
  public Configured<Optimizer> optimizer() {
    return optimizer;
  }

  /** The metrics that were asked for, the monitored one among them. */
  public List<Configured<Metric>> metrics() {
    return metrics;
  }

  /** What validation measures: those metrics, after the accuracy or the NMSE if none was named. */
  public List<Configured<Metric>> validationMetrics() {
    if (!get(Keys.METRICS).isEmpty() || monitor.isPresent()) {
      return metrics;
    }
    Stream<Metric> usual =
        Stream.of("accuracy", "nmse-db").flatMap(name -> suitingMetrics(name).stream());
    return Stream.concat(usual.map(this::configured), metrics.stream()).toList();
  }

  /** The metric that steers the run, unless the loss does. */
  public Optional<Metric> monitor() {
    return monitor;
  }

  /** Whether the targets are class labels. */
  public boolean classifies() {
    return loss.plugin().target() != Loss.Target.VALUES;
  }

  /** Whether each step of the optimiser reads all the data. */
  public boolean isFullBatch() {
    return optimizer.plugin() instanceof FullBatchOptimizer;
  }

  /** A new minimiser, if the optimiser is a full-batch one. */
  public Optional<Minimizer> minimizer() {
    return optimizer.plugin() instanceof FullBatchOptimizer fullBatch
        ? Optional.of(fullBatch.minimizer(optimizer.options(), seed()))
        : Optional.empty();
  }

  /** The L2 penalty that the trainer adds for a full-batch optimiser that declares it. */
  public double weightDecay() {
    Option<Double> key = SharedOptions.WEIGHT_DECAY;
    return optimizer.plugin().options().contains(key)
        ? optimizer.options().find(key).orElse(0.0)
        : 0;
  }

  /** The keys that were given but have no effect with this optimiser, schedule and loss. */
  public List<String> idleKeys() {
    Set<String> acting = new HashSet<>(readKeys());
    List<Option<?>> idle = new ArrayList<>();
    if (isFullBatch()) {
      idle.addAll(List.of(Keys.LEARNING_RATE, Keys.SCHEDULE, Keys.WARMUP, Keys.CLIP));
    }
    if (isFullBatch() || get(Keys.SCHEDULE) != Schedule.Kind.PLATEAU) {
      idle.addAll(List.of(Keys.PLATEAU_PATIENCE, Keys.PLATEAU_FACTOR));
    }
    if (!classifies() && byOutput.values().stream().noneMatch(Settings::classifies)) {
      idle.addAll(List.of(Keys.CLASSES, Keys.IGNORE_LABEL));
    }
    if (!get(Keys.AUGMENT).contains(Augmentation.NOISE)) {
      idle.add(Keys.AUGMENT_SNR);
    }
    if (!get(Keys.AUGMENT).contains(Augmentation.FREQUENCY_OFFSET)) {
      idle.add(Keys.AUGMENT_OFFSET);
    }
    idle.forEach(key -> acting.remove(key.name()));
    return given.keySet().stream().filter(key -> !acting.contains(key)).toList();
  }

  /** Every value that acts, however it was spelt. Equal settings give equal text. */
  @Override
  public String toString() {
    Map<String, Object> values = new TreeMap<>();
    GENERAL.forEach(
        key -> general.find(key.name()).ifPresent(value -> values.put(key.name(), value)));
    plugins()
        .forEach(each -> {
          for (Option<?> option : each.plugin().options()) {
            each.options().find(option.name()).ifPresent(value -> values.put(option.name(), value));
          }
        });
    values.put(Keys.LOSS.name(), loss.plugin().name());
    values.put(Keys.OPTIMIZER.name(), optimizer.plugin().name());
    return values.toString();
  }
}
