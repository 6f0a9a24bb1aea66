package dev.argand.train.loop;

import dev.argand.core.ArgandException;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import dev.argand.nn.Trace.Mode;
import dev.argand.train.graph.CompiledGraph;
import dev.argand.train.graph.Diagnosis;
import dev.argand.train.graph.LossGraph;
import dev.argand.train.graph.Problem;
import dev.argand.train.graph.RunningLoss;
import dev.argand.train.graph.WeightVector;
import dev.argand.train.loader.DataLoader;
import dev.argand.train.optim.Objective;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The loss over one machine's data. */
public final class DataObjective implements Objective {

  public final WeightVector vector;
  private final Problem problem;
  private final DataLoader loader;
  private final Passes passes;
  private final CompiledGraph losses;
  private final CompiledGraph gradients;
  private @Nullable Curvature curvature;
  private double share = Double.NaN;

  public DataObjective(Problem problem, DataLoader loader) {
    this.problem = problem;
    this.loader = loader;
    this.passes = new Passes(problem, loader);
    this.vector = WeightVector.of(problem);
    this.losses =
        problem.compile(Mode.PREDICTION, problem.run(), pass -> pass.graph(List.of(), List.of()));
    this.gradients = problem.compile(Mode.TRAINING, problem.run(), this::gradientGraph);
  }

  private Graph gradientGraph(LossGraph pass) {
    for (Node node : Node.closure(List.of(pass.terms().sum()))) {
      if (node.primitive() instanceof Primitive.Noise
          || node.primitive() instanceof Primitive.BatchSum) {
        throw new ArgandException(
            problem.settings().optimizer().plugin().name()
                + " needs a loss that is a fixed sum over the samples, so no dropout, batch"
                + " normalisation or augmentation; use adam with those");
      }
    }
    List<Node> variables = new ArrayList<>(problem.learned(pass.trace()).values());
    if (loader.isRecurrent()) {
      variables.addFirst(pass.inputs().get(LossGraph.STATE));
    }
    return pass.graph(pass.gradients(variables), List.of());
  }

  public Optional<String> diagnose(Map<String, Tensor> weights) {
    Diagnosis diagnosis = new Diagnosis(problem);
    List<String> causes = new ArrayList<>();
    passes.forEachBatch(
        weights,
        batch -> {
          if (causes.isEmpty()) {
            diagnosis.of(weights, List.of(batch)).ifPresent(causes::add);
          }
        });
    return causes.stream().findFirst();
  }

  @Override
  public double loss(double[] weights) {
    return measure(vector.unpack(weights)).lossOfAll();
  }

  public RunningLoss measure(Map<String, Tensor> weights) {
    losses.set(weights);
    RunningLoss running = new RunningLoss();
    passes.forEachBatch(weights, batch -> running.add(losses.run(batch)));
    share = running.weight();
    return running;
  }

  @Override
  public Slope slope(double[] weights) {
    double[] gradient = new double[weights.length];
    return addGradient(weights, gradient).slope(gradient);
  }

  /** Adds the gradient of the loss's numerator. */
  public RunningLoss addGradient(double[] weights, double[] gradient) {
    RunningLoss running = new RunningLoss();
    passes.differentiate(
        vector.unpack(weights),
        gradients,
        outputs -> {
          running.add(outputs);
          vector.addTo(gradient, outputs);
        });
    share = running.weight();
    return running;
  }

  @Override
  public double[][] curvature(double[] weights, long seed, long rows) {
    return curvature(weights, seed, rows, share(), loader.rows());
  }

  /** These data's part of the matrix of a whole that has the given share and rows. */
  public double[][] curvature(
      double[] weights, long seed, long rows, double wholeShare, long wholeRows) {
    if (curvature == null) {
      curvature = new Curvature(problem, passes, vector);
    }
    return curvature.at(weights, seed, rows, RunningLoss.ratio(2, wholeShare), wholeRows);
  }

  @Override
  public double share() {
    if (Double.isNaN(share)) {
      measure(Map.of());
    }
    return share;
  }

  Executable executable() {
    return gradients.select(loader.pools().getFirst());
  }
}
