package dev.argand.train;

import dev.argand.core.ArgandException;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Batch;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.nn.Network;
import dev.argand.nn.Trace.Mode;
import dev.argand.train.data.Dataset.Align;
import dev.argand.train.data.Examples;
import dev.argand.train.data.internal.Block;
import dev.argand.train.data.internal.Corpus;
import dev.argand.train.graph.CompiledGraph;
import dev.argand.train.graph.LossGraph;
import dev.argand.train.graph.Problem;
import dev.argand.train.graph.RunningLoss;
import dev.argand.train.graph.Seeds;
import dev.argand.train.graph.TrainingStep;
import dev.argand.train.loader.Amplitudes;
import dev.argand.train.loader.ExampleReader;
import dev.argand.train.loader.Levels;
import dev.argand.train.loader.Preparation;
import dev.argand.train.range.RangeMeter;
import dev.argand.train.settings.Keys;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A network with its loss and optimiser, for a hand-written loop: you choose each batch and rate.
 * It never sees all the data. So {@code standardize} takes any scales that the network lacks from
 * the first examples that it is given, and labels are indices unless the network has its classes.
 * The ranges of fixed-point activations are measured now and then, on the batch of a step.
 */
public final class Learner {
  private static final int INPUT = 0;
  private static final int TARGET = 1;
  private static final int STEPS_PER_RANGE = 1024;

  private final ExampleReader reader;
  private Problem problem;
  private boolean awaitsScales;
  private @Nullable CompiledGraph differentiator;
  private @Nullable TrainingStep stepper;
  private @Nullable RangeMeter ranges;
  private long steps;

  /**
   * A loss with its gradients, each ∂L/∂Re + i ∂L/∂Im.
   *
   * @param loss the loss
   * @param weights by key, for each weight that is learned and not frozen
   * @param inputs by name, for each input in its units, as [samples, channels, *space]
   */
  public record Gradient(double loss, Map<String, Tensor> weights, Map<String, Tensor> inputs) {
    /** For the first input. */
    public Tensor input() {
      return inputs.values().iterator().next();
    }
  }

  Learner(Problem given) {
    reader = new ExampleReader(given, Map.of());
    problem = given.with(given.network().withClasses(reader.classes()));
    awaitsScales = problem.settings().get(Keys.STANDARDIZE);
  }

  private Graph gradientGraph(LossGraph pass) {
    List<Node> variables = new ArrayList<>(problem.learned(pass.trace()).values());
    variables.add(pass.inputs().getFirst());
    return pass.graph(
        pass.gradients(variables).stream().map(each -> each.times(pass.scale())).toList(),
        List.of());
  }

  /** One step at the model's learning rate; gives the loss before it. */
  public double step(Examples batch) {
    return step(batch, problem.settings().get(Keys.LEARNING_RATE));
  }

  /** One step at the given learning rate; gives the loss before it. */
  public double step(Examples batch, double rate) {

    Batch data = read(batch);
    if (stepper == null) {
      var _ = new Amplitudes(problem, levels(data, INPUT), levels(data, TARGET));
      stepper = new TrainingStep(problem);
    }
    if (RangeMeter.isDue(steps, STEPS_PER_RANGE)
        && !RangeMeter.stepsOf(problem.network()).isEmpty()) {
      ranges = ranges == null ? new RangeMeter(problem) : ranges;
      Map<String, Tensor> measured = ranges.steps(network().weights(), List.of(data));
      problem =
          problem.with(
              problem.network().withSomeWeights(measured).withPropertiesOf(problem.network()));
      stepper.compiled().set(measured);
    }
    return stepper.take(data, steps++, rate, new RunningLoss());
  }

  /** The loss and its gradients as the network predicts, with no dropout; no weight changes. */
  public Gradient gradient(Examples examples) {
    Batch batch = read(examples);
    problem.network().requireRanges();
    if (differentiator == null) {
      differentiator = problem.compile(Mode.PREDICTION, problem.run(), this::gradientGraph);
    }
    differentiator.set(network().weights());
    List<Tensor> outputs =
        differentiator.select(batch.inputs()).run(batch.inputs().toArray(Tensor[]::new));
    Map<String, Tensor> weights = new LinkedHashMap<>();
    for (String key : problem.learned(problem.network().trace()).keySet()) {
      weights.put(key, outputs.get(2 + weights.size()));
    }
    return new Gradient(
        RunningLoss.ratio(outputs.get(0).re(0), outputs.get(1).re(0)),
        Collections.unmodifiableMap(weights),
        problem.network().inputBundle().unpackBatch(outputs.getLast()));
  }

  /** The network as it is now. */
  public Network network() {
    return stepper == null
        ? problem.network()
        : problem.network().withSomeWeights(stepper.weights()).withPropertiesOf(problem.network());
  }

  private Batch read(Examples examples) {
    if (examples.extent() instanceof Examples.Excerpt) {
      throw new ArgandException(
          "a learner scores all that it is given, so it takes no excerpt; use Trainer.start");
    }
    Block block =
        reader.read(examples.aligning(Align.IGNORE), Corpus.Use.SCORING).first(Long.MAX_VALUE);
    List<Tensor> data = List.of(block.input(), block.target());
    long seed = Seeds.of(problem.seed(), Seeds.NOISE, steps);
    Batch batch = new Batch(data, block.input().shape().get(0), at -> at, seed);
    if (awaitsScales) {
      takeScales(batch);
    }
    return batch;
  }

  private void takeScales(Batch first) {
    Network measured =
        Preparation.measured(problem, reader.classes(), levels(first, INPUT), levels(first, TARGET))
            .network();
    problem =
        problem.with(problem.network().withScales(measured.inputScales(), measured.outputScales()));
    awaitsScales = false;
  }

  private static Levels levels(Batch batch, int side) {
    Levels levels = new Levels();
    levels.add(batch.inputs().get(side));
    return levels;
  }
}
