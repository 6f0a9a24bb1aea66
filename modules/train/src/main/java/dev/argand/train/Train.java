package dev.argand.train;

import com.google.common.primitives.Doubles;
import com.google.common.primitives.Ints;
import dev.argand.core.ArgandException;
import dev.argand.core.plugin.Initializer;
import dev.argand.core.plugin.Loss;
import dev.argand.core.plugin.Metric;
import dev.argand.core.plugin.Optimizer;
import dev.argand.core.plugin.Option;
import dev.argand.core.spec.TrainSpec;
import dev.argand.nn.internal.FixedPoint;
import dev.argand.signal.metric.EvmDb;
import dev.argand.train.builtin.loss.BinaryCrossEntropy;
import dev.argand.train.builtin.loss.ClassOptions;
import dev.argand.train.builtin.loss.CrossEntropy;
import dev.argand.train.builtin.loss.FormulaLoss;
import dev.argand.train.builtin.loss.H1Loss;
import dev.argand.train.builtin.loss.Huber;
import dev.argand.train.builtin.loss.MeanAbsoluteError;
import dev.argand.train.builtin.loss.MeanSquaredError;
import dev.argand.train.builtin.loss.NormalizedSquaredError;
import dev.argand.train.builtin.loss.RelativeL2Loss;
import dev.argand.train.builtin.loss.SiSnrLoss;
import dev.argand.train.builtin.loss.SpectralLoss;
import dev.argand.train.builtin.metric.Accuracy;
import dev.argand.train.builtin.metric.ErrorRate;
import dev.argand.train.builtin.metric.NmseDb;
import dev.argand.train.builtin.metric.RelativeL2;
import dev.argand.train.builtin.metric.SiSnrDb;
import dev.argand.train.builtin.optimizer.Adam;
import dev.argand.train.builtin.optimizer.LbfgsOptimizer;
import dev.argand.train.builtin.optimizer.LevenbergMarquardtOptimizer;
import dev.argand.train.builtin.optimizer.Sgd;
import dev.argand.train.builtin.optimizer.SharedOptions;
import dev.argand.train.settings.Augmentation;
import dev.argand.train.settings.Keys;
import dev.argand.train.settings.Schedule;
import dev.argand.train.settings.Settings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The training settings with types, to be imported statically:
 *
 * {@snippet :
 * model.withTrain(adam(1e-3).cosine(), crossEntropy(), epochs(20).batch(32).validation(0.2));
 * }
 *
 * <p>Each method sets the key of the same name under {@code train} in a model file.
 */
public final class Train {
  private Train() {}

  /** This many passes over the data, and the other settings of a run. */
  public static Run epochs(int count) {
    return run().epochs(count);
  }

  /** The settings of a run, none of them set yet. */
  public static Run run() {
    return new Run();
  }

  /** The mean of the squared errors. */
  public static Plain mse() {
    return new Plain(new MeanSquaredError());
  }

  /** The mean of the errors' moduli. */
  public static Plain l1() {
    return new Plain(new MeanAbsoluteError());
  }

  /** Quadratic in errors up to {@code delta}, and linear beyond. */
  public static Plain huber(double delta) {
    return new Plain(new Huber()).set(Huber.DELTA, delta);
  }

  /** The errors' energy over the targets'. */
  public static Plain nmse() {
    return new Plain(new NormalizedSquaredError());
  }

  /** The mean of each sample's relative error. */
  public static Plain relativeL2() {
    return new Plain(new RelativeL2Loss());
  }

  /** Minus the mean scale-invariant signal-to-noise ratio, in dB. */
  public static Plain siSnr() {
    return new Plain(new SiSnrLoss());
  }

  /** The mean of each sample's relative error in its values and their slopes. */
  public static Plain h1() {
    return new Plain(new H1Loss());
  }

  /** As {@link #h1()}, with this weight on the squared slopes. */
  public static Plain h1(double weight) {
    return h1().set(H1Loss.WEIGHT, weight);
  }

  /** The multi-resolution STFT loss, with frames of these sizes, or of the default ones. */
  public static Plain spectral(int... sizes) {
    Plain loss = new Plain(new SpectralLoss());
    return sizes.length == 0 ? loss : loss.set(SpectralLoss.SIZES, Ints.asList(sizes));
  }

  /** The mean of a real formula in prediction, target, error and input. */
  public static Plain loss(String formula) {
    return new Plain().set(Keys.LOSS, new FormulaLoss(formula).name());
  }

  /**
   * A weighted sum with no terms yet: {@code losses().of("wave", mse()).of("kind", crossEntropy(),
   * 0.1)}.
   */
  public static Weighted losses() {
    return new Weighted();
  }

  /** For one class among several, from a logit for each. */
  public static Labelled crossEntropy() {
    return new Labelled(new CrossEntropy());
  }

  /** For yes or no, from one logit for each decision. */
  public static Labelled binaryCrossEntropy() {
    return new Labelled(new BinaryCrossEntropy());
  }

  /** Stochastic gradient descent. */
  public static SgdSpec sgd(double rate) {
    return new SgdSpec(new Sgd()).learningRate(rate);
  }

  /** Stochastic gradient descent with a momentum of 0.9. */
  public static SgdSpec momentum(double rate) {
    return new SgdSpec(new Sgd.WithMomentum()).learningRate(rate);
  }

  /** Adam. */
  public static AdamSpec adam(double rate) {
    return new AdamSpec(new Adam()).learningRate(rate);
  }

  /** Adam with a decoupled weight decay, of 0.01 unless another is set. */
  public static AdamSpec adamw(double rate) {
    return new AdamSpec(new Adam.Decoupled()).learningRate(rate);
  }

  /** Adam whose step does not depend on a weight's phase. */
  public static AdamSpec invariantAdam(double rate) {
    return new AdamSpec(new Adam.PhaseInvariant()).learningRate(rate);
  }

  /** A learning rate and its schedule, to go with an optimiser from a plugin. */
  public static Rate learningRate(double rate) {
    return new Rate().learningRate(rate);
  }

  /** Full-batch L-BFGS. */
  public static LbfgsSpec lbfgs() {
    return new LbfgsSpec();
  }

  /** Full-batch damped Gauss–Newton steps, for a loss that is a sum of squares. */
  public static LevenbergMarquardtSpec levenbergMarquardt() {
    return new LevenbergMarquardtSpec();
  }

  /** The metric {@code accuracy}. */
  public static Metric accuracy() {
    return new Accuracy();
  }

  /** The metric {@code nmse-db}. */
  public static Metric nmseDb() {
    return new NmseDb();
  }

  /** The metric {@code relative-l2}. */
  public static Metric relativeError() {
    return new RelativeL2();
  }

  /** The metric {@code evm-db}. */
  public static Metric evmDb() {
    return new EvmDb();
  }

  /** The metric {@code si-snr-db}. */
  public static Metric siSnrDb() {
    return new SiSnrDb();
  }

  /** The metric {@code ber}. */
  public static Metric bitErrorRate() {
    return new ErrorRate.OfBits();
  }

  /** The metric {@code bler}. */
  public static Metric blockErrorRate() {
    return new ErrorRate.OfBlocks();
  }

  /** A loss with no further options. */
  public static final class Plain extends TrainSpec<Plain> {
    private Plain() {}

    private Plain(Loss loss) {
      super(loss);
    }

    private <T> Plain set(Option<T> option, T value) {
      return with(option, value);
    }
  }

  /** A weighted sum of losses on outputs, and of named values. */
  public static final class Weighted extends TrainSpec<Weighted> {
    private static final Option<Object> TERMS =
        Option.of(Keys.LOSS.name(), "terms", (value, _) -> value);

    private Weighted() {}

    /** With a loss on an output. */
    public Weighted of(String output, TrainSpec<?> loss) {
      return of(output, loss, 1);
    }

    /** With a loss on an output, times a weight. */
    public Weighted of(String output, TrainSpec<?> loss, double weight) {
      return plus(output, loss, Map.of("weight", weight));
    }

    /** With a loss on those positions of an output at which a named value is positive. */
    public Weighted masked(String output, TrainSpec<?> loss, double weight, String mask) {
      return plus(output, loss, Map.of("weight", weight, "mask", mask));
    }

    /** With the mean of a real named value, times a weight. */
    public Weighted value(String name, double weight) {
      return plus(name, weight);
    }

    private Weighted plus(String output, TrainSpec<?> loss, Map<String, Object> own) {
      Map<String, Object> options = new TreeMap<>(loss.keys());
      if (!(options.remove(TERMS.name()) instanceof String name)) {
        throw new ArgandException(loss + " is no loss for one output");
      }
      options.putAll(own);
      return plus(output, Map.of(name, options));
    }

    private Weighted plus(String name, Object term) {
      Map<Object, Object> terms =
          new LinkedHashMap<>((Map<?, ?>) keys().getOrDefault(TERMS.name(), Map.of()));
      terms.put(name, term);
      return with(TERMS, terms);
    }
  }

  /** A loss for class labels. */
  public static final class Labelled extends TrainSpec<Labelled> {
    private Labelled(Loss loss) {
      super(loss);
    }

    /** The label of each output, in order. */
    public Labelled classes(String... labels) {
      return with(Keys.CLASSES, List.of(labels));
    }

    /** Each class's weight, in class order. */
    public Labelled classWeights(double... weights) {
      return with(ClassOptions.WEIGHTS, Doubles.asList(weights));
    }

    /** A label that is left out of the loss and the metrics. */
    public Labelled ignoreLabel(String label) {
      return with(Keys.IGNORE_LABEL, label);
    }

    /** The part of a label that is spread over all classes. */
    public Labelled labelSmoothing(double part) {
      return with(ClassOptions.SMOOTHING, part);
    }
  }

  /**
   * An optimiser that steps on batches, with the schedule of its learning rate. A plugin's own spec
   * may extend it.
   *
   * @param <S> the subclass
   */
  public abstract static class Scheduled<S extends Scheduled<S>> extends TrainSpec<S> {
    private Scheduled() {}

    /** Chooses an optimiser. */
    protected Scheduled(Optimizer optimizer) {
      super(optimizer);
    }

    /** The step size, at its peak. */
    public final S learningRate(double rate) {
      return with(Keys.LEARNING_RATE, rate);
    }

    /** The rate stays as it is. */
    public final S constant() {
      return with(Keys.SCHEDULE, Schedule.Kind.CONSTANT);
    }

    /** The rate falls to 0 along half a cosine. */
    public final S cosine() {
      return with(Keys.SCHEDULE, Schedule.Kind.COSINE);
    }

    /** The rate rises over 30% of the steps, and then falls. */
    public final S oneCycle() {
      return with(Keys.SCHEDULE, Schedule.Kind.ONE_CYCLE);
    }

    /**
     * The rate is multiplied by {@code factor} after more than {@code patience} epochs without a
     * gain.
     */
    public final S plateau(int patience, double factor) {
      Scheduled<S> waiting = with(Keys.SCHEDULE, Schedule.Kind.PLATEAU);
      waiting = waiting.with(Keys.PLATEAU_PATIENCE, patience);
      return waiting.with(Keys.PLATEAU_FACTOR, factor);
    }

    /** The steps over which the rate first rises linearly. */
    public final S warmup(int steps) {
      return with(Keys.WARMUP, steps);
    }

    /** The largest L2 norm of the whole gradient. */
    public final S clip(double norm) {
      return with(Keys.CLIP, norm);
    }
  }

  /** A learning rate and its schedule alone. */
  public static final class Rate extends Scheduled<Rate> {
    private Rate() {}
  }

  /** Stochastic gradient descent. */
  public static final class SgdSpec extends Scheduled<SgdSpec> {
    private SgdSpec(Optimizer optimizer) {
      super(optimizer);
    }

    /** The part of the previous move that is kept. */
    public SgdSpec momentum(double kept) {
      return with(SharedOptions.MOMENTUM, kept);
    }

    /** The L2 penalty. */
    public SgdSpec weightDecay(double decay) {
      return with(SharedOptions.WEIGHT_DECAY, decay);
    }
  }

  /** One of the Adams. */
  public static final class AdamSpec extends Scheduled<AdamSpec> {
    private AdamSpec(Optimizer optimizer) {
      super(optimizer);
    }

    /** β₁, the decay of the first moment. */
    public AdamSpec momentum(double beta1) {
      return with(SharedOptions.MOMENTUM, beta1);
    }

    /** β₂, the decay of the second moment. */
    public AdamSpec beta2(double beta2) {
      return with(Adam.BETA2, beta2);
    }

    /** What is added to the denominator. */
    public AdamSpec epsilon(double epsilon) {
      return with(Adam.EPSILON, epsilon);
    }

    /** The L2 penalty; for AdamW, the decoupled decay. */
    public AdamSpec weightDecay(double decay) {
      return with(SharedOptions.WEIGHT_DECAY, decay);
    }
  }

  /** L-BFGS. */
  public static final class LbfgsSpec extends TrainSpec<LbfgsSpec> {
    private LbfgsSpec() {
      super(new LbfgsOptimizer());
    }

    /** The steps that it remembers. */
    public LbfgsSpec history(int steps) {
      return with(LbfgsOptimizer.HISTORY, steps);
    }

    /** The L2 penalty. */
    public LbfgsSpec weightDecay(double decay) {
      return with(SharedOptions.WEIGHT_DECAY, decay);
    }
  }

  /** Levenberg–Marquardt. */
  public static final class LevenbergMarquardtSpec extends TrainSpec<LevenbergMarquardtSpec> {
    private LevenbergMarquardtSpec() {
      super(new LevenbergMarquardtOptimizer());
    }

    /** The most rows of the Jacobian that it spends on each weight. */
    public LevenbergMarquardtSpec sketch(int rows) {
      return with(LevenbergMarquardtOptimizer.SKETCH, rows);
    }

    /** The preconditioned steps of L-BFGS after each of its own. */
    public LevenbergMarquardtSpec refine(int steps) {
      return with(LevenbergMarquardtOptimizer.REFINE, steps);
    }

    /** The L2 penalty. */
    public LevenbergMarquardtSpec weightDecay(double decay) {
      return with(SharedOptions.WEIGHT_DECAY, decay);
    }
  }

  /** The settings of a run that belong to neither the loss nor the optimiser. */
  public static final class Run extends TrainSpec<Run> {
    private Run() {}

    /** The passes over the data; for a full-batch optimiser, its iterations. */
    public Run epochs(int count) {
      return with(Keys.EPOCHS, count);
    }

    /** The samples or frames in a step. */
    public Run batch(int size) {
      return with(Keys.BATCH, size);
    }

    /** Fixes the first weights, the order, the split and all noise. */
    public Run seed(long seed) {
      return with(Keys.SEED, seed);
    }

    /** How the first weights are drawn, where a layer does not say. */
    public Run init(Initializer.Scheme scheme) {
      return with(Keys.INIT, scheme);
    }

    /** Divides each channel of the input, and of a regression target, by its RMS. */
    public Run standardize() {
      return standardize(true);
    }

    /** With false, trains on the data as they are, however far from 1. */
    public Run standardize(boolean divides) {
      return with(Keys.STANDARDIZE, divides);
    }

    /** Rounds the weights and activations to fixed-point words of this length; 0 for none. */
    public Run bits(int count) {
      return with(FixedPoint.BITS, count);
    }

    /** As {@link #bits}, for the weights alone. */
    public Run weightBits(int count) {
      return with(FixedPoint.WEIGHT_BITS, count);
    }

    /** As {@link #bits}, for the activations alone. */
    public Run activationBits(int count) {
      return with(FixedPoint.ACTIVATION_BITS, count);
    }

    /**
     * Lets the step of a fixed-point activation have so many significant bits, from 1 to 4. More
     * fit its range more closely, but hardware then needs more than a shift to change the step.
     */
    public Run scaleBits(int count) {
      return with(Keys.SCALE_BITS, count);
    }

    /** Trains on each so many instants of a recording alone. */
    public Run segment(int instants) {
      return with(Keys.SEGMENT, instants);
    }

    /** Leaves these layers or weights as they are, by key. */
    public Run freeze(String... keys) {
      return with(Keys.FREEZE, List.of(keys));
    }

    /** The fraction of the data to hold out. */
    public Run validation(double fraction) {
      return with(Keys.VALIDATION, fraction);
    }

    /** More figures to report. A plugin's metric must be in the network's registry. */
    public Run metrics(Metric... metrics) {
      return with(Keys.METRICS, Stream.of(metrics).map(Metric::name).toList());
    }

    /** The metric that patience, keep-best and plateau follow, in place of the loss. */
    public Run monitor(Metric metric) {
      return with(Keys.MONITOR, metric.name());
    }

    /** Stops after this many epochs without a gain on the validation data. */
    public Run patience(int epochs) {
      return with(Keys.PATIENCE, epochs);
    }

    /** Whether to end with the weights of the best epoch; with patience it does. */
    public Run keepBest(boolean keeps) {
      return with(Keys.KEEP_BEST, keeps);
    }

    /** Shifts each sample circularly, by a random distance. */
    public Run augmentShift() {
      return augment(Augmentation.SHIFT);
    }

    /** Reverses each spatial axis of each sample, half of the time. */
    public Run augmentFlip() {
      return augment(Augmentation.FLIP);
    }

    /** Takes position j of n to −j modulo n along each spatial axis, half of the time. */
    public Run augmentCircularFlip() {
      return augment(Augmentation.CIRCULAR_FLIP);
    }

    /** Turns each sample by a random phase. */
    public Run augmentPhase() {
      return augment(Augmentation.PHASE);
    }

    /** Swaps the last two spatial axes of each sample, half of the time. */
    public Run augmentTranspose() {
      return augment(Augmentation.TRANSPOSE);
    }

    /** Moves each sample in frequency, by up to so many cycles per position either way. */
    public Run augmentFrequencyOffset(double most) {
      return augment(Augmentation.FREQUENCY_OFFSET).with(Keys.AUGMENT_OFFSET, most);
    }

    /** Adds fresh white noise to each input, at a signal-to-noise ratio between these, in dB. */
    public Run augmentNoise(double lowest, double highest) {
      return augment(Augmentation.NOISE).with(Keys.AUGMENT_SNR, List.of(lowest, highest));
    }

    private Run augment(Augmentation more) {
      List<Augmentation> earlier = Settings.check(keys()).get(Keys.AUGMENT);
      return with(Keys.AUGMENT, Stream.concat(earlier.stream(), Stream.of(more)).toList());
    }
  }
}
