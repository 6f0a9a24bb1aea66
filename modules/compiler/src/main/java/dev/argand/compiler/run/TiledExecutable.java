package dev.argand.compiler.run;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.cache.CacheBuilder;
import dev.argand.compiler.loop.Target;
import dev.argand.compiler.lower.Tiling;
import dev.argand.compiler.rewrite.FlatGraph;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Batch;
import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs a graph by the plan that suits each batch size. */
public final class TiledExecutable implements Executable {
  private static final int MAX_PLANS = 8;

  private record Recent(int batchSize, Plan plan) {}

  private final FlatGraph flat;
  private final Target target;
  private final int threads;
  private final State state;
  private final Profile profile;
  private final Map<Tiling, Plan> plans =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumSize(MAX_PLANS)
          .<Tiling, Plan>build()
          .asMap();
  private volatile @Nullable Recent recent;

  /** Prepares a graph; plans are made when a batch first needs them. */
  public TiledExecutable(Graph graph, Target target, int threads) {
    checkArgument(threads > 0, "threads must be positive");
    this.flat = FlatGraph.of(graph, target instanceof Target.Simd);
    this.target = target;
    this.threads = threads;
    flat.nodes()
        .forEach(node ->
            checkArgument(
                !(node.primitive() instanceof Primitive.Input)
                    || flat.graph().inputs().contains(node),
                "%s is not among the graph's inputs",
                node.primitive()));
    state = new State(flat.nodes(), target.precision());
    profile = new Profile(flat, target);
  }

  @Override
  public Set<String> variables() {
    return state.names();
  }

  @Override
  public void set(String variable, Tensor value) {
    state.set(variable, value);
  }

  @Override
  public void set(String variable, double value) {
    state.set(variable, value);
  }

  @Override
  public Tensor get(String variable) {
    return state.get(variable);
  }

  @Override
  public List<Tensor.Builder> newOutputs(int samples) {
    List<Tensor.Builder> outputs = new ArrayList<>(flat.graph().outputs().size());
    for (Node output : flat.graph().outputs()) {
      outputs.add(
          Tensor.builder(
              output.isBatched() ? output.shape().prepend(samples) : output.shape(),
              output.domain(),
              target.precision()));
    }
    return outputs;
  }

  @Override
  public void run(Batch batch, List<Tensor.Builder> outputs) {
    check(batch);
    Plan plan = plan(batch.size());
    Workspace workspace = plan.acquire();
    workspace.run(batch, outputs);
    plan.release(workspace);
    if (!flat.graph().updates().isEmpty()) {
      state.changed();
    }
  }

  private Plan plan(int batchSize) {
    Recent last = recent;
    if (last == null || last.batchSize != batchSize) {
      last =
          new Recent(
              batchSize,
              plans.computeIfAbsent(
                  profile.tiling(batchSize, threads),
                  tiling -> new Plan(flat, state, target, tiling)));
      recent = last;
    }
    return last.plan;
  }

  private void check(Batch batch) {
    List<Node> inputs = flat.graph().inputs();
    checkArgument(batch.size() > 0, "the batch is empty");
    checkArgument(
        batch.inputs().size() == inputs.size(), "the graph takes %s inputs", inputs.size());
    for (int index = 0; index < inputs.size(); index++) {
      Node input = inputs.get(index);
      Tensor given = batch.inputs().get(index);
      checkArgument(
          holdsSamples(given.shape(), input.shape())
              && input.domain().join(given.domain()) == input.domain(),
          "%s does not hold samples for %s",
          given,
          input);
    }
  }

  private static boolean holdsSamples(Shape rows, Shape sample) {
    boolean same = rows.rank() == sample.rank() + 1;
    for (int axis = 0; same && axis < sample.rank(); axis++) {
      same = rows.get(axis + 1) == sample.get(axis);
    }
    return same;
  }
}
