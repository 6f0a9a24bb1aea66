package dev.argand.train;

import dev.argand.core.ArgandException;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Batch;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.nn.Network;
import dev.argand.nn.Trace.Mode;
import dev.argand.train.data.Dataset;
import dev.argand.train.data.Examples;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A network with its loss and optimiser, for a hand-written loop: you choose each batch and rate.
 * It takes no scales from the data, and labels are indices unless the network has its classes.
 */
public final class Learner {
  private final Task task;
  private final ExampleReader reader;
  private final Program differentiator;
  private @Nullable Stepper stepper;
  private long steps;

  /**
   * A loss with its gradients, each ∂L/∂Re + i ∂L/∂Im.
   *
   * @param loss the loss
   * @param weights by key, for each weight that is learned and not frozen
   * @param input for the input, in its units, as [samples, channels, *space]
   */
  public record Gradient(double loss, Map<String, Tensor> weights, Tensor input) {}

  Learner(Task given) {
    reader = new ExampleReader(given.network(), given.options(), Dataset.of(List.of()));
    Network network = given.network().withClasses(reader.classes());
    task = given.with(given.through().map(next -> next.limited(network)).orElse(network));
    differentiator = task.program(Mode.PREDICTION, task.run(), this::gradientGraph);
  }

  private Graph gradientGraph(Task.Pass pass) {
    List<Node> variables = new ArrayList<>(task.learned(pass.trace()).values());
    variables.add(pass.inputs().getFirst());
    return pass.graph(
        pass.gradients(variables).stream().map(each -> each.times(pass.scale())).toList(),
        List.of());
  }

  /** One step at the model's learning rate; gives the loss before it. */
  public double step(Examples batch) {
    return step(batch, task.options().get(Keys.LEARNING_RATE));
  }

  /** One step at the given learning rate; gives the loss before it. */
  public double step(Examples batch, double rate) {
    if (task.options().get(Keys.OPTIMIZER).isFullBatch()) {
      throw new ArgandException("a full-batch optimiser takes its steps through Trainer.start");
    }
    if (stepper == null) {
      stepper = new Stepper(task);
    }
    return stepper.step(read(batch), steps++, rate, new Tally());
  }

  /** The loss and its gradients as the network predicts, with no dropout; nothing changes. */
  public Gradient gradient(Examples examples) {
    Batch batch = read(examples);
    differentiator.set(network().weights());
    List<Tensor> outputs =
        differentiator.select(batch.inputs()).run(batch.inputs().toArray(Tensor[]::new));
    Map<String, Tensor> weights = new LinkedHashMap<>();
    for (String key : task.learned(task.network().trace()).keySet()) {
      weights.put(key, outputs.get(2 + weights.size()));
    }
    return new Gradient(
        Tally.ratio(outputs.get(0).re(0), outputs.get(1).re(0)),
        Collections.unmodifiableMap(weights),
        outputs.getLast());
  }

  /** The network as it is now. */
  public Network network() {
    return stepper == null ? task.network() : task.network().withSomeWeights(stepper.weights());
  }

  private Batch read(Examples examples) {
    Block block = reader.read(examples);
    List<Tensor> data = new ArrayList<>(List.of(block.input(), block.target()));
    if (examples.before() > 0 || examples.after() > 0) {
      data.add(
          Tensor.generateReal(
              block.input().shape().with(1, 1),
              at -> at >= block.from() && at < block.to() ? 1 : 0));
    }
    long seed = Seeds.of(task.seed(), Seeds.NOISE, steps);
    return new Batch(data, block.input().shape().get(0), at -> at, seed);
  }
}
