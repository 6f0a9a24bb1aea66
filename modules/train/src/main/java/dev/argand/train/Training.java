package dev.argand.train;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Maps;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.nn.Network;
import dev.argand.train.data.internal.Corpus;
import dev.argand.train.graph.FrozenNetworkLoss;
import dev.argand.train.graph.Meter;
import dev.argand.train.graph.Problem;
import dev.argand.train.graph.RunningLoss;
import dev.argand.train.graph.Sums;
import dev.argand.train.loader.DataLoader;
import dev.argand.train.loader.Preparation;
import dev.argand.train.loop.Monitor;
import dev.argand.train.loop.OptimizerLoop;
import dev.argand.train.loop.TrainingPlan;
import dev.argand.train.settings.Schedule;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.CancellationException;
import java.util.function.LongToDoubleFunction;
import java.util.function.ToDoubleFunction;

/** A run in progress, from {@link Trainer#start}. Use it from one thread, except to stop it. */
public final class Training {
  private static final String POSITION = "position";
  private static final String HISTORY = "history";
  private static final String METRICS = "metrics";
  private static final String OPTIMIZER = "optimizer/";
  private static final String BEST = "best/";

  private final TrainingPlan plan;
  private final Problem problem;
  private final OptimizerLoop loop;
  private final List<Callback> callbacks;
  private final Schedule schedule;
  private final LongToDoubleFunction rates;
  private final Rollback rollback;
  private final Monitor monitor;
  private final RunIdentity identity;
  private final long steps;
  private final List<Epoch> history = new ArrayList<>();
  private final RunningLoss epochLoss = new RunningLoss();
  private Map<String, Tensor> best = Map.of();
  private long step;
  private double loss = Double.NaN;
  private volatile boolean stopped;

  Training(TrainingPlan plan, List<Callback> callbacks) {
    this.plan = plan;
    this.problem = plan.problem();
    this.loop = plan.loop();
    this.callbacks = callbacks;
    int epochs = problem.settings().epochs();
    this.steps = loop.stepsPerEpoch() * epochs;
    this.schedule =
        new Schedule(problem.settings(), loop.updatesPerEpoch() * epochs, loop.updatesPerEpoch());
    this.rates = schedule::rate;
    this.rollback = new Rollback(problem, loop);
    this.monitor = new Monitor(plan);
    this.identity = new RunIdentity(plan);
  }

  /**
   * Takes the remaining steps and gives the trained network.
   *
   * @throws DivergedException if the loss stops being finite
   * @throws CancellationException if the thread is interrupted; the run can go on afterwards
   */
  public Network finish() {
    while (!isDone()) {
      step();
    }
    return network();
  }

  /** Whether the epochs are over, the optimiser has converged, or the run was stopped. */
  public boolean isDone() {
    return stopped || hasRunItsCourse();
  }

  private boolean hasRunItsCourse() {
    return step >= steps || loop.hasConverged() || monitor.hasLostPatience();
  }

  /**
   * Takes one step and gives its loss.
   *
   * @throws DivergedException if the loss stops being finite; the run is then over
   * @throws CancellationException if the thread is interrupted; no step is then taken
   */
  public double step() {
    checkState(step < steps, "all epochs are over");
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("training was interrupted after step " + step);
    }
    rollback.before(step);
    loss = loop.step(step, rates, epochLoss);
    if (!Double.isFinite(loss) || rollback.hasSeenOverflow()) {
      throw diverged();
    }
    boolean endsEpoch = ++step % loop.stepsPerEpoch() == 0;
    if (endsEpoch) {
      closeEpoch();
    }
    // No later loss will show a fault in the last update.
    if (isDone() && !Rollback.isFinite(loop.state())) {
      throw diverged();
    }
    if (hasRunItsCourse()) {
      loop.checkResult();
      // The loss of a first epoch is mostly that of the first weights.
      if (endsEpoch && history.size() > 1) {
        plan.amplitudes().checkProgress(step, history.getLast().loss());
      }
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
    double trained = epochLoss.lossOfAll();
    epochLoss.reset();
    if (plan.validation().isEmpty()) {
      record(trained, Double.NaN, Map.of());
      return;
    }
    Map<String, Tensor> weights = loop.weightsToPredictWith();
    Sums held = plan.validation().get().apply(weights);
    Map<String, Double> figures =
        Meter.figures(problem.settings().validationMetrics(), held.arrays());
    record(trained, problem.lossOfAll(held.running(), figures), figures);
    if (monitor.keepsLatest()) {
      best = weights;
    }
  }

  private void record(double trained, double validated, Map<String, Double> metrics) {
    boolean validates = plan.validation().isPresent();
    OptionalDouble held = validates ? OptionalDouble.of(validated) : OptionalDouble.empty();
    history.add(new Epoch(history.size() + 1, trained, held, metrics));
    schedule.observe(validates ? monitor.observe(validated, metrics) : trained);
  }

  /** Ends the run after the present step. Any thread may call it. */
  public void stop() {
    stopped = true;
  }

  /** The network as it is now; with {@code keep-best}, as it was after the best epoch. */
  public Network network() {
    if (!best.isEmpty()) {
      return problem.network().withSomeWeights(best);
    }
    return problem
        .network()
        .withSomeWeights(step == 0 ? loop.weights() : loop.weightsToPredictWith());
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

  /** The epoch that did best on the validation data, by the loss or the {@code monitor}. */
  public Optional<Epoch> bestEpoch() {
    int number = monitor.bestEpoch();
    return number == 0 ? Optional.empty() : Optional.of(history.get(number - 1));
  }

  /** The data that it learns from, if they are on this machine. Not part of the API. */
  @SuppressWarnings("exports")
  public Optional<Corpus> data() {
    return plan.local().map(data -> data.training().corpus());
  }

  /** How the training data were read, in one line. */
  public String description() {
    return plan.description();
  }

  /**
   * The score of {@link #network} on the data that it learns from, without any that are held out.
   * Empty on a cluster and for a predistorter.
   */
  public Optional<Evaluation> evaluateTraining() {
    return evaluate(plan.local().map(Preparation::training));
  }

  /** As {@link #evaluateTraining}, on the validation data if there are any. */
  public Optional<Evaluation> evaluateValidation() {
    return evaluate(plan.local().flatMap(Preparation::validation));
  }

  private Optional<Evaluation> evaluate(Optional<DataLoader> side) {
    return side.filter(_ -> !(problem.loss() instanceof FrozenNetworkLoss))
        .map(data -> {
          Network network = network();
          return Evaluator.of(network.predictor(problem.run()))
              .evaluate(data.corpus(), Maps.toMap(network.model().outputNames(), network::classes));
        });
  }

  /** The whole state, for {@link Trainer#resuming}. */
  public Checkpoint checkpoint() {
    Map<String, Tensor> all = new LinkedHashMap<>();
    identity.addTo(all);
    all.put(
        POSITION,
        Tensor.real(Shape.of(4), (double) step, epochLoss.sum(), epochLoss.weight(), loss));
    all.put(
        HISTORY, byEpoch(List.of(Epoch::loss, epoch -> epoch.validationLoss().orElse(Double.NaN))));
    if (!metricNames().isEmpty()) {
      all.put(METRICS, byEpoch(metricNames().stream().map(Training::figure).toList()));
    }
    Checkpoint.put(all, OPTIMIZER, loop.state());
    Checkpoint.put(all, BEST, best);
    return new Checkpoint(all);
  }

  private static ToDoubleFunction<Epoch> figure(String name) {
    return epoch -> epoch.metrics().getOrDefault(name, Double.NaN);
  }

  private Tensor byEpoch(List<ToDoubleFunction<Epoch>> columns) {
    int width = columns.size();
    return Tensor.generateReal(
        Shape.of(history.size(), width),
        at -> columns.get(at % width).applyAsDouble(history.get(at / width)));
  }

  private List<String> metricNames() {
    return problem.settings().validationMetrics().stream()
        .map(each -> Meter.figureName(each.plugin()))
        .toList();
  }

  void restore(Checkpoint checkpoint) {
    identity.check(checkpoint);
    Tensor position = checkpoint.get(POSITION);
    step = (long) position.re(0);
    epochLoss.add(position.re(1), position.re(2));
    loss = position.re(3);
    Tensor losses = checkpoint.get(HISTORY);
    // A run that measured no metrics kept none.
    List<String> names = checkpoint.tensors().containsKey(METRICS) ? metricNames() : List.of();
    for (int epoch = 0; epoch < losses.shape().get(0); epoch++) {
      Map<String, Double> metrics = new LinkedHashMap<>();
      for (int column = 0; column < names.size(); column++) {
        metrics.put(names.get(column), checkpoint.get(METRICS).re(epoch * names.size() + column));
      }
      metrics.values().removeIf(figure -> figure.isNaN());
      record(losses.re(2 * epoch), losses.re(2 * epoch + 1), Collections.unmodifiableMap(metrics));
    }
    loop.restore(checkpoint.section(OPTIMIZER));
    best = checkpoint.section(BEST);
  }
}
