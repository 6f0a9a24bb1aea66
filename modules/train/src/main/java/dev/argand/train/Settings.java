package dev.argand.train;

import dev.argand.core.ArgandException;
import dev.argand.core.plugin.Option;
import dev.argand.core.plugin.Options;
import dev.argand.core.plugin.Origin;
import dev.argand.nn.Model;
import dev.argand.train.optim.Minimizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The checked keys under a model's {@code train}. Immutable. */
public final class Settings {
  /** Every key. A value may be given as text, and a list as its items between commas. */
  public static final List<Key> KEYS = Keys.ALL;

  private static final List<Option<?>> OPTIONS = KEYS.stream().<Option<?>>map(Key::option).toList();

  private final Options options;

  /**
   * A key, which is also a flag of the command line.
   *
   * @param option its name, type and default
   * @param help its meaning, in one line
   */
  public record Key(Option<?> option, String help) {
    /** Its name. */
    public String name() {
      return option.name();
    }

    /** Whether it is true or false. */
    public boolean isSwitch() {
      return option.type().equals(Keys.STANDARDIZE.type());
    }
  }

  private Settings(Options options) {
    this.options = options;
  }

  /**
   * A model's settings.
   *
   * @throws ArgandException for an unknown key or a bad value, with its file and line
   */
  public static Settings of(Model model) {
    return new Settings(Options.of(OPTIONS, model.train(), model.origin().part("train")));
  }

  /** Checks values that come from no file, such as flags, before they are added to a model. */
  public static void check(Map<String, ?> values) {
    Options.of(OPTIONS, values, Origin.NONE);
  }

  /** The samples or frames in a step. */
  public int batch() {
    return options.get(Keys.BATCH);
  }

  /** The passes over the data. */
  public int epochs() {
    return options.get(Keys.EPOCHS);
  }

  /** The seed. */
  public long seed() {
    return options.get(Keys.SEED);
  }

  /** The instants of a recording that are trained on alone, if it is cut so. */
  public Optional<Integer> segment() {
    return options.find(Keys.SEGMENT);
  }

  /** Whether the targets are class labels. */
  public boolean classifies() {
    return new Loss(options).takesLabels();
  }

  /** A new instance of the optimiser, if it is a full-batch one. */
  public Optional<Minimizer> minimizer() {
    return switch (options.get(Keys.OPTIMIZER)) {
      case LBFGS -> Optional.of(Minimizer.lbfgs(options.get(Keys.HISTORY)));
      case LEVENBERG_MARQUARDT ->
          Optional.of(Minimizer.levenbergMarquardt(options.get(Keys.REFINE), seed()));
      default -> Optional.empty();
    };
  }

  /** The keys that were given but have no effect with this optimiser, schedule and loss. */
  public List<String> idleKeys() {
    Optimizer optimizer = options.get(Keys.OPTIMIZER);
    List<Option<?>> idle = new ArrayList<>();
    if (optimizer.isFullBatch()) {
      idle.addAll(
          List.of(Keys.LEARNING_RATE, Keys.SCHEDULE, Keys.WARMUP, Keys.MOMENTUM, Keys.CLIP));
    }
    if (!optimizer.isAdam()) {
      idle.addAll(List.of(Keys.BETA2, Keys.EPSILON));
    }
    if (optimizer != Optimizer.LBFGS) {
      idle.add(Keys.HISTORY);
    }
    if (optimizer != Optimizer.LEVENBERG_MARQUARDT) {
      idle.addAll(List.of(Keys.SKETCH, Keys.REFINE));
    }
    if (options.get(Keys.SCHEDULE) != Schedule.Kind.PLATEAU) {
      idle.addAll(List.of(Keys.PLATEAU_PATIENCE, Keys.PLATEAU_FACTOR));
    }
    if (!classifies()) {
      idle.addAll(List.of(Keys.CLASS_WEIGHTS, Keys.IGNORE_LABEL, Keys.LABEL_SMOOTHING));
    }
    if (!options.get(Keys.LOSS).equalsIgnoreCase("huber")) {
      idle.add(Keys.HUBER_DELTA);
    }
    return idle.stream().filter(options::isGiven).map(Option::name).toList();
  }

  Options options() {
    return options;
  }
}
