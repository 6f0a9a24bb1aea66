package dev.argand.core.plugin;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.backend.Backend;
import dev.argand.core.formula.Formula;
import dev.argand.core.internal.Jars;
import dev.argand.core.internal.Suggestions;
import dev.argand.core.internal.Warnings;
import dev.argand.core.plugin.Options.PlainData;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The plugins that names refer to. Immutable. A plugin that cannot be loaded is left out and listed
 * among the {@link #problems}; a name that two plugins claim cannot be used; the rest work.
 */
public final class Registry {
  /** Argand's version. A jar's manifest may give the one it was built for as Argand-Version. */
  public static final String VERSION = "0.1.0";

  private static final List<String> BUILT_IN_PACKAGES =
      List.of("dev.argand.plugin.", "dev.argand.train.", "dev.argand.signal.");

  private static final String HOW_TO_ADD_A_BACKEND =
      "add argand-backend-vector and argand-backend-scalar to the dependencies, and in a single jar"
          + " merge the files under META-INF/services";

  private final List<Entry> offered;
  private final List<Entry> entries;
  private final List<String> failures;
  private final Consumer<Use> observer;
  private final Map<String, List<Entry>> byName = new HashMap<>();
  private final AtomicBoolean fallbackLogged = new AtomicBoolean();

  /** The services. */
  public enum Kind {
    /** An {@link Activation}. */
    ACTIVATION(Activation.class, "layer"),
    /** A {@link Layer}. */
    LAYER(Layer.class, "layer"),
    /** A {@link Pooling}. */
    POOLING(Pooling.class, "pooling"),
    /** A {@link Loss}. */
    LOSS(Loss.class, "loss"),
    /** An {@link Optimizer}. */
    OPTIMIZER(Optimizer.class, "optimizer"),
    /** A {@link Metric}. */
    METRIC(Metric.class, "metric"),
    /** A {@link Backend}. */
    BACKEND(Backend.class, "backend");

    final Class<?> service;
    // Activations are layers by their names, so the two share a namespace.
    private final String namespace;

    Kind(Class<?> service, String namespace) {
      this.service = service;
      this.namespace = namespace;
    }

    @Override
    public String toString() {
      return PlainData.canonical(name());
    }
  }

  /**
   * One provider.
   *
   * @param kind its service
   * @param name its name
   * @param summary its line of description
   * @param provider the {@link Plugin} or {@link Backend}
   */
  public record Entry(Kind kind, String name, String summary, Object provider) {
    /** The jar, folder or module that it came from. */
    public String source() {
      return Jars.source(provider.getClass());
    }

    /** Whether it is part of Argand. */
    public boolean isBuiltIn() {
      return Registry.isBuiltIn(provider);
    }
  }

  /**
   * One look-up of a plugin.
   *
   * @param entry the plugin
   * @param function the function that it gave, if it was looked up as an activation
   */
  public record Use(Entry entry, Optional<Activation.Resolved> function) {}

  private Registry(List<Entry> entries, List<String> failures, Consumer<Use> observer) {
    this.observer = observer;
    this.offered = List.copyOf(entries);
    this.entries =
        entries.stream()
            .filter(entry -> !givesWay(entry) || rivals(entry).allMatch(Registry::givesWay))
            .sorted(Comparator.comparing(Entry::kind).thenComparing(Entry::name))
            .toList();
    this.failures = List.copyOf(failures);
    for (Entry entry : this.entries) {
      byName.computeIfAbsent(key(entry.kind, entry.name), _ -> new ArrayList<>()).add(entry);
    }
  }

  /** The plugins on the module path and the class path. */
  public static Registry load() {
    return load(List.of());
  }

  /** Those of {@link #load()}, and those in the jars of a directory. */
  public static Registry load(Path directory) {
    return load(List.of(directory));
  }

  /** Those of {@link #load()}, and those in the jars of each directory. */
  public static Registry load(List<Path> directories) {
    Discovery discovery = new Discovery();
    discovery.searchPaths();
    directories.forEach(discovery::searchDirectory);
    Registry registry = new Registry(discovery.entries(), discovery.failures(), _ -> {});
    registry.problems().forEach(problem -> warn(problem));
    return registry;
  }

  /** This registry with more plugins or backends, which need no service declaration. */
  public Registry with(Object... providers) {
    List<Entry> all = new ArrayList<>(offered);
    for (Object provider : providers) {
      Kind kind =
          List.of(Kind.values()).stream()
              .filter(each -> each.service.isInstance(provider))
              .findFirst()
              .orElseThrow(() -> new IllegalArgumentException(provider + " is not a plugin"));
      all.add(Discovery.describe(kind, provider));
    }
    return new Registry(all, failures, observer);
  }

  /** The same plugins, reporting each look-up: this shows what a model depends on. */
  public Registry observedBy(Consumer<Use> other) {
    return new Registry(offered, failures, other);
  }

  /** Whether a plugin or backend is part of Argand. */
  public static boolean isBuiltIn(Object provider) {
    return BUILT_IN_PACKAGES.stream().anyMatch(provider.getClass().getName()::startsWith);
  }

  /** Every provider, by kind and name. */
  public List<Entry> entries() {
    return entries;
  }

  /**
   * Whether this provider stands in the place of one that {@linkplain Plugin#givesWay gave way}.
   */
  public boolean isReplacement(Entry entry) {
    return !givesWay(entry) && rivals(entry).anyMatch(Registry::givesWay);
  }

  private Stream<Entry> rivals(Entry entry) {
    return offered.stream()
        .filter(other -> other.name.equals(entry.name))
        .filter(other -> other.kind.namespace.equals(entry.kind.namespace));
  }

  private static boolean givesWay(Entry entry) {
    return entry.provider instanceof Plugin plugin && plugin.givesWay();
  }

  /** What could not be loaded and which names clash, each naming its jar. */
  public List<String> problems() {
    List<String> problems = new ArrayList<>(failures);
    byName.values().stream()
        .filter(claims -> claims.size() > 1)
        .map(Registry::clash)
        .sorted()
        .forEach(problems::add);
    return List.copyOf(problems);
  }

  /** The {@link Layer} or {@link Activation} that a spec names, with its options checked. */
  public Configured<Plugin> layer(LayerSpec spec) {
    return configure((Plugin) use(Kind.LAYER, spec), spec);
  }

  /** The pooling that a spec names, with its options checked. */
  public Configured<Pooling> pooling(LayerSpec spec) {
    return configure((Pooling) use(Kind.POOLING, spec), spec);
  }

  /** The loss with this name. */
  public Loss loss(String name) {
    return (Loss) find(Kind.LOSS, PlainData.canonical(name)).provider;
  }

  /** The optimiser with this name. */
  public Optimizer optimizer(String name) {
    return (Optimizer) find(Kind.OPTIMIZER, PlainData.canonical(name)).provider;
  }

  /** The metric with this name. */
  public Metric metric(String name) {
    return (Metric) find(Kind.METRIC, PlainData.canonical(name)).provider;
  }

  /** The function that a spec names, on real or complex input. */
  public Activation.Resolved activation(LayerSpec spec, Domain input) {
    return activation(spec, input, () -> Formula.Interval.ALL);
  }

  /** The same; the input's range is asked for if the function can leave the reals without it. */
  public Activation.Resolved activation(
      LayerSpec spec, Domain input, Supplier<Formula.Interval> range) {
    Entry entry = find(Kind.ACTIVATION, spec.name());
    if (!(entry.provider instanceof Activation activation)) {
      throw new ArgandException("'" + spec.name() + "' is a layer, not an activation");
    }
    Options options = configure(activation, spec).options();
    Activation.Resolved function;
    try {
      function =
          new ActivationContext(this, options, input, new LinkedHashMap<>())
              .resolve(activation, range);
    } catch (RuntimeException | LinkageError thrown) {
      throw thrown instanceof ArgandException fault ? fault : failure(activation, thrown);
    }
    observer.accept(new Use(entry, Optional.of(function)));
    return function;
  }

  /** The backend of highest priority that has no obstacle; logs why better ones were passed. */
  public Backend backend() {
    List<Backend> ranked =
        entries.stream()
            .filter(entry -> entry.kind == Kind.BACKEND)
            .filter(entry -> byName.getOrDefault(key(entry.kind, entry.name), entries).size() == 1)
            .map(entry -> (Backend) entry.provider)
            .sorted(Comparator.comparingInt(Backend::priority).reversed())
            .toList();
    List<String> reasons = new ArrayList<>();
    for (Backend backend : ranked) {
      Optional<String> obstacle = obstacle(backend);
      if (obstacle.isEmpty()) {
        if (reasons.isEmpty() && backend.name().equals("scalar")) {
          reasons.add("the far faster vector backend was not found; " + HOW_TO_ADD_A_BACKEND);
        }
        if (!reasons.isEmpty() && !fallbackLogged.getAndSet(true)) {
          warn("using the " + backend.name() + " backend; " + String.join("; ", reasons));
        }
        return backend;
      }
      reasons.add(obstacle.get());
    }
    reasons.addAll(problems());
    reasons.add(HOW_TO_ADD_A_BACKEND);
    throw new ArgandException("no backend can run: " + String.join("; ", reasons));
  }

  /** The backend with this name; refused if it has an obstacle. */
  public Backend backend(String name) {
    Backend backend = (Backend) find(Kind.BACKEND, PlainData.canonical(name)).provider;
    Optional<String> obstacle = obstacle(backend);
    if (obstacle.isPresent()) {
      throw new ArgandException(obstacle.get());
    }
    return backend;
  }

  private static Optional<String> obstacle(Backend backend) {
    String prefix = "the " + backend.name() + " backend cannot run here: ";
    try {
      return backend.obstacle().map(reason -> prefix + reason);
    } catch (RuntimeException | LinkageError fault) {
      return Optional.of(prefix + Jars.source(backend.getClass()) + " threw " + fault);
    }
  }

  /** The fault to report when a plugin's own code throws, naming its jar. */
  public static ArgandException failure(Plugin plugin, Throwable thrown) {
    return new ArgandException(
        Discovery.failure(Jars.source(plugin.getClass()), plugin.name(), thrown), thrown);
  }

  private static <P extends Plugin> Configured<P> configure(P plugin, LayerSpec spec) {
    return new Configured<>(plugin, Options.of(plugin.options(), spec.options(), spec.origin()));
  }

  private Object use(Kind kind, LayerSpec spec) {
    Entry entry = find(kind, spec.name());
    observer.accept(new Use(entry, Optional.empty()));
    return entry.provider;
  }

  private Entry find(Kind kind, String name) {
    List<Entry> claims = byName.get(key(kind, name));
    if (claims == null) {
      List<String> known =
          entries.stream()
              .filter(e -> e.kind == kind || (kind == Kind.LAYER && e.kind == Kind.ACTIVATION))
              .map(Entry::name)
              .toList();
      ArgandException unknown = Suggestions.unknown(kind.toString(), name, known);
      throw failures.isEmpty()
          ? unknown
          : new ArgandException(unknown.getMessage() + " (" + String.join("; ", failures) + ")");
    }
    if (claims.size() > 1) {
      throw new ArgandException(clash(claims));
    }
    return claims.getFirst();
  }

  private static String key(Kind kind, String name) {
    return kind.namespace + " " + name;
  }

  private static String clash(List<Entry> claims) {
    return "the name '"
        + claims.getFirst().name
        + "' is claimed by "
        + String.join(" and by ", claims.stream().map(Entry::source).toList())
        + "; remove one of them to use it";
  }

  private static void warn(String message) {
    Warnings.log(Registry.class, message);
  }

  /**
   * A plugin with checked options.
   *
   * @param <P> the kind of plugin
   * @param plugin the plugin
   * @param options its options
   */
  public record Configured<P extends Plugin>(P plugin, Options options) {
    /** Whether the plugin is a layer or an activation that declares this trait. */
    public boolean is(Layer.Trait trait) {
      return switch (plugin) {
        case Layer layer -> layer.traits().contains(trait);
        case Activation activation -> activation.traits().contains(trait);
        default -> false;
      };
    }
  }
}
