package dev.argand.train;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.argand.core.ArgandException;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.Options;
import dev.argand.nn.Network;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.LongToDoubleFunction;
import java.util.function.ToDoubleFunction;

/** A run in progress, from {@link Trainer#start}. Use it from one thread, except to stop it. */
public final class Training {
  private static final String IDENTITY = "identity";
  private static final String POSITION = "position";
  private static final String HISTORY = "history";
  private static final String OPTIMIZER = "optimizer/";
  private static final String BEST = "best/";

  private final Task task;
  private final String description;
  private final Descent descent;
  private final Optional<ToDoubleFunction<Map<String, Tensor>>> validation;
  private final List<Callback> callbacks;
  private final Schedule schedule;
  private final LongToDoubleFunction rates;
  private final Rollback rollback;
  private final long steps;
  private final int patience;
  private final boolean keepBest;
  private final Tensor identity;
  private final List<Epoch> history = new ArrayList<>();
  private final Tally tally = new Tally();
  private Map<String, Tensor> best = Map.of();
  private double lowest = Double.POSITIVE_INFINITY;
  private int bestEpoch;
  private long step;
  private double loss = Double.NaN;
  private volatile boolean stopped;

  Training(Course course, List<Callback> callbacks) {
    this.task = course.task();
    Options options = task.options();
    this.description = course.description();
    this.descent = course.descent();
    this.validation = course.validation();
    this.callbacks = callbacks;
    this.steps = descent.stepsPerEpoch() * options.get(Keys.EPOCHS);
    this.schedule =
        new Schedule(
            options,
            descent.updatesPerEpoch() * options.get(Keys.EPOCHS),
            descent.updatesPerEpoch());
    this.rates = schedule::rate;
    this.rollback = new Rollback(task, descent);
    this.patience = options.find(Keys.PATIENCE).orElse(Integer.MAX_VALUE);
    this.keepBest = options.find(Keys.KEEP_BEST).orElse(options.isGiven(Keys.PATIENCE));
    if (validation.isEmpty() && (keepBest || options.isGiven(Keys.PATIENCE))) {
      throw new ArgandException(
          "patience and keep-best need validation data, or a split such as 'validation: 0.2'");
    }
    this.identity =
        Tensor.integers(
            Shape.of(3),
            hash(task.network().model().layers(), settings(options)),
            hash(course.data().toArray()),
            hash(task.run().precision(), task.through().map(Predistortion::gain)));
  }

  private static List<?> settings(Options options) {
    return Keys.ALL.stream().map(key -> options.find(key.name())).toList();
  }

  private static int hash(Object... parts) {
    return Hashing.sha256().hashString(List.of(parts).toString(), UTF_8).asInt();
  }

  /**
   * Takes the remaining steps and gives the trained network.
   *
   * @throws DivergedException if the loss stops being finite
   */
  public Network finish() {
    while (!isDone()) {
      step();
    }
    return network();
  }

  /** Whether the epochs are over, the optimiser has converged, or the run was stopped. */
  public boolean isDone() {
    return stopped
        || step >= steps
        || descent.hasConverged()
        || history.size() - bestEpoch >= patience;
  }

  /**
   * Takes one step and gives its loss.
   *
   * @throws DivergedException if the loss stops being finite; the run is then over
   */
  public double step() {
    checkState(step < steps, "all epochs are over");
    rollback.before(step);
    loss = descent.step(step, rates, tally);
    if (!Double.isFinite(loss)) {
      throw diverged();
    }
    boolean endsEpoch = ++step % descent.stepsPerEpoch() == 0;
    if (endsEpoch) {
      closeEpoch();
    }
    // No later loss will show a fault in the last update.
    if (isDone() && descent.weights().values().stream().anyMatch(w -> w.firstNotFinite() >= 0)) {
      throw diverged();
    }
    for (int at = 0; at < callbacks.size(); at++) {
      if (endsEpoch) {
        callbacks.get(at).afterEpoch(this, history.getLast());
      }
      callbacks.get(at).afterStep(this);
    }
    return loss;
  }

  private DivergedException diverged() {
    stopped = true;
    return rollback.failure(step, rates);
  }

  private void closeEpoch() {
    Map<String, Tensor> weights = validation.isPresent() ? descent.weights() : Map.of();
    record(tally.loss(), validation.map(held -> held.applyAsDouble(weights)).orElse(Double.NaN));
    if (keepBest && bestEpoch == history.size()) {
      best = weights;
    }
    tally.sum = 0;
    tally.share = 0;
  }

  private void record(double trained, double validated) {
    OptionalDouble held =
        validation.isPresent() ? OptionalDouble.of(validated) : OptionalDouble.empty();
    history.add(new Epoch(history.size() + 1, trained, held));
    schedule.observe(held.orElse(trained));
    if (validated < lowest) {
      lowest = validated;
      bestEpoch = history.size();
    }
  }

  /** Ends the run after the present step. Any thread may call it. */
  public void stop() {
    stopped = true;
  }

  /** The network as it is now; with {@code keep-best}, as it was after the best epoch. */
  public Network network() {
    return task.network().withSomeWeights(best.isEmpty() ? descent.weights() : best);
  }

  /** The steps taken. */
  public long stepsDone() {
    return step;
  }

  /** The steps of the whole run, unless it ends early. */
  public long steps() {
    return steps;
  }

  /** The latest step's loss; not a number before the first. */
  public double loss() {
    return loss;
  }

  /** The epochs so far, as a view. */
  public List<Epoch> history() {
    return Collections.unmodifiableList(history);
  }

  /** The epoch with the lowest validation loss. */
  public Optional<Epoch> bestEpoch() {
    return bestEpoch == 0 ? Optional.empty() : Optional.of(history.get(bestEpoch - 1));
  }

  /** How the training data were read, in one line. */
  public String description() {
    return description;
  }

  /** The whole state, for {@link Trainer#resuming}. */
  public Checkpoint checkpoint() {
    Map<String, Tensor> all = new LinkedHashMap<>();
    all.put(IDENTITY, identity);
    all.put(POSITION, Tensor.real(Shape.of(4), (double) step, tally.sum, tally.share, loss));
    all.put(
        HISTORY,
        Tensor.generateReal(
            Shape.of(history.size(), 2),
            at ->
                at % 2 == 0
                    ? history.get(at / 2).loss()
                    : history.get(at / 2).validationLoss().orElse(Double.NaN)));
    Checkpoint.put(all, OPTIMIZER, descent.state());
    Checkpoint.put(all, BEST, best);
    return new Checkpoint(all);
  }

  void restore(Checkpoint checkpoint) {
    List<String> parts = List.of("layers or settings", "data", "precision or gain");
    for (int at = 0; at < parts.size(); at++) {
      if (checkpoint.get(IDENTITY).re(at) != identity.re(at)) {
        throw new ArgandException("the checkpoint is of a run with other " + parts.get(at));
      }
    }
    Tensor position = checkpoint.get(POSITION);
    step = (long) position.re(0);
    tally.sum = position.re(1);
    tally.share = position.re(2);
    loss = position.re(3);
    Tensor losses = checkpoint.get(HISTORY);
    for (int at = 0; at < losses.size(); at += 2) {
      record(losses.re(at), losses.re(at + 1));
    }
    descent.restore(checkpoint.section(OPTIMIZER));
    best = checkpoint.section(BEST);
  }
}
