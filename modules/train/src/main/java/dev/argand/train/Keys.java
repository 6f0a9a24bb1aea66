package dev.argand.train;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.argand.core.plugin.Initializer;
import dev.argand.core.plugin.Option;
import dev.argand.core.plugin.Origin;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** The one table of the keys under {@code train}. */
final class Keys {
  private static final List<Settings.Key> TABLE = new ArrayList<>();

  static final Option<String> LOSS =
      key(
          Option.text("loss").where(Loss::isKnown, "a loss").orElse("mse"),
          Loss.NAMES + ", or a formula in prediction, target and error");
  static final Option<Optimizer> OPTIMIZER =
      key(
          Option.choice("optimizer", Optimizer.class).orElse(Optimizer.ADAM),
          "sgd, momentum, adam, adamw, invariant-adam, lbfgs or levenberg-marquardt");
  static final Option<Double> LEARNING_RATE =
      key(notNegative("learning-rate").orElse(1e-3), "the step size, at its peak");
  static final Option<Integer> BATCH =
      key(Option.count("batch").orElse(64), "samples or frames in a step");
  static final Option<Integer> EPOCHS =
      key(
          count("epochs").orElse(10),
          "passes over the data; iterations for lbfgs and levenberg-marquardt");
  static final Option<Long> SEED =
      key(Option.whole("seed").orElse(0L), "fixes the first weights, the order and all noise");
  static final Option<Initializer.Scheme> INIT =
      key(
          Initializer.Scheme.OPTION,
          "first weights: uniform, lecun, he, glorot, near-identity, unitary or zeros");
  static final Option<Boolean> STANDARDIZE =
      key(
          Option.flag("standardize").orElse(false),
          "divide each channel of the input, and of a regression target, by its RMS");
  static final Option<Integer> SEGMENT =
      key(
          Option.count("segment").optional(),
          "train on each so many instants of a recording alone, with padded ends");
  static final Option<Schedule.Kind> SCHEDULE =
      key(
          Option.choice("schedule", Schedule.Kind.class).orElse(Schedule.Kind.CONSTANT),
          "how the learning rate changes: constant, cosine, one-cycle or plateau");
  static final Option<Integer> WARMUP =
      key(count("warmup").orElse(0), "steps over which the learning rate rises linearly");
  static final Option<Integer> PLATEAU_PATIENCE =
      key(count("plateau-patience").orElse(10), "epochs without gain that plateau lets pass");
  static final Option<Double> PLATEAU_FACTOR =
      key(fraction("plateau-factor").orElse(0.1), "what plateau multiplies the learning rate by");
  static final Option<Double> MOMENTUM =
      key(
          fraction("momentum").optional(),
          "the first moment's decay: 0 for sgd and 0.9 for the others unless given");
  static final Option<Double> BETA2 =
      key(fraction("beta2").orElse(0.999), "the decay of Adam's second moment");
  static final Option<Double> EPSILON =
      key(positive("epsilon").orElse(1e-8), "added to Adam's denominator");
  static final Option<Double> WEIGHT_DECAY =
      key(
          notNegative("weight-decay").optional(),
          "the L2 penalty; for adamw the decoupled decay, 0.01 unless given");
  static final Option<Double> CLIP =
      key(positive("clip").optional(), "the largest norm of the whole gradient");
  static final Option<Integer> HISTORY =
      key(Option.count("history").orElse(100), "steps that lbfgs remembers");
  static final Option<Integer> SKETCH =
      key(
          Option.integer("sketch", 1, 1 << 16).orElse(8),
          "rows of the Jacobian per weight that levenberg-marquardt uses at most");
  static final Option<Integer> REFINE =
      key(
          count("refine").orElse(0),
          "preconditioned L-BFGS steps after each step of levenberg-marquardt");
  static final Option<List<String>> FREEZE =
      key(list(Option.text("freeze")), "layers or weights to leave as they are, by key");
  static final Option<Double> VALIDATION =
      key(fraction("validation").orElse(0.0), "the fraction of the data to hold out");
  static final Option<Integer> PATIENCE =
      key(
          Option.count("patience").optional(),
          "stop after this many epochs without a lower validation loss");
  static final Option<Boolean> KEEP_BEST =
      key(
          Option.flag("keep-best").optional(),
          "end with the weights of the lowest validation loss; the default with patience");
  static final Option<List<Augmentation>> AUGMENT =
      key(
          list(Option.choice("augment", Augmentation.class)),
          "random changes to each sample: shift, flip, phase");
  static final Option<Double> HUBER_DELTA =
      key(positive("huber-delta").orElse(1.0), "the error at which huber turns linear");
  static final Option<List<Double>> CLASS_WEIGHTS =
      key(list(notNegative("class-weights")), "each class's weight in the loss, in class order");
  static final Option<String> IGNORE_LABEL =
      key(Option.text("ignore-label").optional(), "a label left out of loss and metrics");
  static final Option<Double> LABEL_SMOOTHING =
      key(fraction("label-smoothing").orElse(0.0), "the part of a label spread over all classes");

  static final List<Settings.Key> ALL = List.copyOf(TABLE);

  private Keys() {}

  private static <T> Option<T> key(Option<T> option, String help) {
    TABLE.add(new Settings.Key(option, help));
    return option;
  }

  private static Option<Integer> count(String name) {
    return Option.integer(name, 0, Integer.MAX_VALUE);
  }

  private static Option<Double> positive(String name) {
    return number(name, value -> value > 0, "a number above 0");
  }

  private static Option<Double> notNegative(String name) {
    return number(name, value -> value >= 0, "a number, 0 or more");
  }

  private static Option<Double> fraction(String name) {
    return number(name, value -> value >= 0 && value < 1, "a number from 0 to below 1");
  }

  private static Option<Double> number(String name, Predicate<Double> test, String what) {
    return Option.number(name).where(test, what);
  }

  /** A list, or its items between commas as a flag has them. */
  private static <T> Option<List<T>> list(Option<T> item) {
    Option<List<T>> list = item.list();
    return Option.<List<T>>of(
            item.name(), list.type(), (Object value, Origin at) -> list.read(items(value), at))
        .orElse(List.of());
  }

  private static Object items(Object value) {
    return value instanceof List<?>
        ? value
        : Splitter.on(',')
            .trimResults(CharMatcher.anyOf(" []"))
            .omitEmptyStrings()
            .splitToList(value.toString());
  }
}
