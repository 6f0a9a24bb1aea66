package dev.argand.train.settings;

import dev.argand.core.plugin.Initializer;
import dev.argand.core.plugin.Option;
import dev.argand.nn.internal.FixedPoint;
import dev.argand.train.builtin.loss.ClassOptions;
import dev.argand.train.builtin.loss.H1Loss;
import dev.argand.train.builtin.loss.Huber;
import dev.argand.train.builtin.loss.SpectralLoss;
import dev.argand.train.builtin.optimizer.Adam;
import dev.argand.train.builtin.optimizer.LbfgsOptimizer;
import dev.argand.train.builtin.optimizer.LevenbergMarquardtOptimizer;
import dev.argand.train.builtin.optimizer.SharedOptions;
import java.util.List;

/** The keys under {@code train} that belong to no plugin, and the help for all built-in ones. */
public final class Keys {
  public static final Option<String> LOSS = Option.text("loss").orElse("mse");
  public static final Option<String> OPTIMIZER = Option.text("optimizer").orElse("adam");
  public static final Option<Double> LEARNING_RATE =
      Option.number("learning-rate").where(rate -> rate >= 0, "a number, 0 or more").orElse(1e-3);
  public static final Option<Integer> BATCH = Option.count("batch").orElse(64);
  public static final Option<Integer> EPOCHS = fromZero("epochs").orElse(10);
  public static final Option<Long> SEED = Option.whole("seed").orElse(0L);
  public static final Option<Initializer.Scheme> INIT = Initializer.Scheme.OPTION;
  public static final Option<Boolean> STANDARDIZE = Option.flag("standardize").orElse(false);
  public static final Option<Integer> SCALE_BITS = Option.integer("scale-bits", 1, 4).orElse(1);
  public static final Option<Integer> SEGMENT = Option.count("segment").optional();
  public static final Option<Schedule.Kind> SCHEDULE =
      Option.choice("schedule", Schedule.Kind.class).orElse(Schedule.Kind.CONSTANT);
  public static final Option<Integer> WARMUP = fromZero("warmup").orElse(0);
  public static final Option<Integer> PLATEAU_PATIENCE = fromZero("plateau-patience").orElse(10);
  public static final Option<Double> PLATEAU_FACTOR = fraction("plateau-factor").orElse(0.1);
  public static final Option<Double> CLIP =
      Option.number("clip").where(norm -> norm > 0, "a number above 0").optional();
  public static final Option<List<String>> FREEZE = list(Option.text("freeze"));
  public static final Option<Double> VALIDATION = fraction("validation").orElse(0.0);
  public static final Option<List<String>> METRICS = list(Option.text("metrics"));
  public static final Option<String> MONITOR = Option.text("monitor").orElse("loss");
  public static final Option<Integer> PATIENCE = Option.count("patience").optional();
  public static final Option<Boolean> KEEP_BEST = Option.flag("keep-best").optional();
  public static final Option<List<Augmentation>> AUGMENT =
      list(Option.choice("augment", Augmentation.class));
  public static final Option<List<Double>> AUGMENT_SNR =
      Option.number("augment-snr")
          .list()
          .where(
              ends -> (ends.size() == 1 || ends.size() == 2) && ends.getFirst() <= ends.getLast(),
              "a ratio in dB, or the lowest and the highest")
          .orElse(List.of(20.0));
  public static final Option<Double> AUGMENT_OFFSET =
      Option.number("augment-offset")
          .where(cycles -> cycles >= 0 && cycles <= 0.5, "cycles per sample, from 0 to 0.5")
          .orElse(0.01);
  public static final Option<List<String>> CLASSES = list(Option.text("classes"));
  public static final Option<String> IGNORE_LABEL = Option.text("ignore-label").optional();

  /** The keys that belong to no plugin. */
  static final List<Key> GENERAL =
      List.of(
          new Key(
              LOSS,
              "a loss by its name, a formula in prediction, target, error and input, a named value, or {OUTPUT: LOSS, ...}"),
          new Key(
              OPTIMIZER,
              "sgd, momentum, adam, adamw, invariant-adam, lbfgs or levenberg-marquardt"),
          new Key(LEARNING_RATE, "the step size, at its peak"),
          new Key(BATCH, "samples or frames in a step"),
          new Key(EPOCHS, "passes over the data; iterations for lbfgs and levenberg-marquardt"),
          new Key(SEED, "fixes the first weights, the order and all noise"),
          new Key(
              INIT, "first weights: uniform, lecun, he, glorot, near-identity, unitary or zeros"),
          new Key(
              STANDARDIZE,
              "divide each channel of the input, and of a regression target, by its RMS"),
          new Key(FixedPoint.BITS, "the word length of fixed-point weights and activations"),
          new Key(FixedPoint.WEIGHT_BITS, "that of the weights alone; 0 for floating point"),
          new Key(
              FixedPoint.ACTIVATION_BITS, "that of the activations alone; 0 for floating point"),
          new Key(SCALE_BITS, "the significant bits of an activation's step; 1 for powers of two"),
          new Key(SEGMENT, "train on each so many instants of a recording alone, with padded ends"),
          new Key(
              SCHEDULE, "how the learning rate changes: constant, cosine, one-cycle or plateau"),
          new Key(WARMUP, "steps over which the learning rate rises linearly"),
          new Key(PLATEAU_PATIENCE, "epochs without gain that plateau lets pass"),
          new Key(PLATEAU_FACTOR, "what plateau multiplies the learning rate by"),
          new Key(CLIP, "the largest norm of the whole gradient"),
          new Key(FREEZE, "layers or weights to leave as they are, by key or name"),
          new Key(VALIDATION, "the fraction of the data to hold out"),
          new Key(METRICS, "more figures to report on validation and test data"),
          new Key(
              MONITOR,
              "the metric that patience, keep-best and plateau follow; by default the loss"),
          new Key(PATIENCE, "stop after this many epochs without a gain on the validation data"),
          new Key(KEEP_BEST, "end with the weights of the best epoch; the default with patience"),
          new Key(
              AUGMENT,
              "random changes to each sample: shift, flip, circular-flip, transpose, phase, frequency-offset, noise"),
          new Key(AUGMENT_SNR, "the signal-to-noise ratio in dB of augment: noise, or a range"),
          new Key(AUGMENT_OFFSET, "the largest frequency-offset, in cycles per sample"),
          new Key(CLASSES, "the label of each output, in order"),
          new Key(IGNORE_LABEL, "a label left out of loss and metrics"));

  /** The options of the built-in losses and optimisers. */
  static final List<Key> OF_PLUGINS =
      List.of(
          new Key(
              SharedOptions.MOMENTUM,
              "the first moment's decay: 0 for sgd and 0.9 for the others unless given"),
          new Key(Adam.BETA2, "the decay of Adam's second moment"),
          new Key(Adam.EPSILON, "added to Adam's denominator"),
          new Key(
              SharedOptions.WEIGHT_DECAY,
              "the L2 penalty; for adamw the decoupled decay, 0.01 unless given"),
          new Key(LbfgsOptimizer.HISTORY, "steps that lbfgs remembers"),
          new Key(
              LevenbergMarquardtOptimizer.SKETCH,
              "rows of the Jacobian per weight that levenberg-marquardt uses at most"),
          new Key(
              LevenbergMarquardtOptimizer.REFINE,
              "preconditioned L-BFGS steps after each step of levenberg-marquardt"),
          new Key(Huber.DELTA, "the error at which huber turns linear"),
          new Key(H1Loss.WEIGHT, "the weight of the squared slopes in h1"),
          new Key(SpectralLoss.SIZES, "the frame sizes of the loss spectral"),
          new Key(ClassOptions.WEIGHTS, "each class's weight in the loss, in class order"),
          new Key(ClassOptions.SMOOTHING, "the part of a label spread over all classes"));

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
      return option.type().equals(STANDARDIZE.type());
    }
  }

  private Keys() {}

  private static Option<Integer> fromZero(String name) {
    return Option.integer(name, 0, Integer.MAX_VALUE);
  }

  private static Option<Double> fraction(String name) {
    return Option.number(name).where(part -> part >= 0 && part < 1, "a number from 0 to below 1");
  }

  private static <T> Option<List<T>> list(Option<T> item) {
    return item.list().orElse(List.of());
  }
}
