package dev.argand.train.graph;

import dev.argand.core.Tensor;
import dev.argand.core.backend.Batch;
import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.nn.Trace.Mode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** One step on a batch, from the data to the new weights, as a single graph. */
public final class TrainingStep {
  private final Problem problem;
  private final WeightUpdates optimizer;
  private final CompiledGraph compiled;

  public TrainingStep(Problem problem) {
    this(problem, problem::compile);
  }

  /** The same, with its graphs compiled by this function. */
  public TrainingStep(Problem problem, Function<Graph, Executable> compiler) {
    var _ = problem.learned();
    this.problem = problem;
    this.optimizer = new WeightUpdates(problem.settings(), problem.run().precision());
    this.compiled = new CompiledGraph(this::graph, compiler, problem.network().weights());
  }

  /** The graph for data of these shapes. */
  public Graph graph(List<Tensor> data) {
    LossGraph pass = LossGraph.of(problem, data, Mode.TRAINING);
    Map<String, Node> learned = problem.learned(pass.trace());
    List<Node> gradients = pass.gradients(learned.values());
    List<Graph.Update> updates =
        new ArrayList<>(
            Node.labelled("optimizer", () -> optimizer.of(learned, gradients, pass.scale())));
    updates.addAll(problem.stateUpdates(pass.trace()).values());
    return pass.graph(pass.nextState(), updates);
  }

  /** Takes the step with this number, from 0, and gives the loss before it. */
  public double take(Batch batch, long number, double rate, RunningLoss running) {
    optimizer.prepare(compiled.select(batch.inputs()), number, rate);
    return running.add(compiled.run(batch));
  }

  /** The graph, which holds the weights and the optimiser's state. */
  public CompiledGraph compiled() {
    return compiled;
  }

  public Map<String, Tensor> weights() {
    return compiled.variables(problem.network().weights()::containsKey);
  }
}
