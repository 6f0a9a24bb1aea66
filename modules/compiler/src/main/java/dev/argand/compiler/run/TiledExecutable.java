package dev.argand.compiler.run;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import com.google.common.cache.CacheBuilder;
import com.google.common.collect.ImmutableSet;
import dev.argand.compiler.loop.CpuTarget;
import dev.argand.compiler.lower.LoopProgram;
import dev.argand.compiler.lower.Lowering;
import dev.argand.compiler.lower.Tiling;
import dev.argand.compiler.optimize.Concurrency;
import dev.argand.compiler.rewrite.FlatGraph;
import dev.argand.compiler.schedule.CostModel;
import dev.argand.compiler.schedule.Scheduler;
import dev.argand.compiler.threads.Team;
import dev.argand.compiler.threads.ThreadPool;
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
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs a graph by the plan that suits each batch size. */
public final class TiledExecutable implements Executable {
  /** Enough for every batch of up to a few hundred samples. */
  private static final int MAX_PLANS = 32;

  private record PlanKey(Tiling tiling, Concurrency threads) {}

  private record Recent(int batchSize, BoundProgram plan, int threads) {}

  private final FlatGraph flat;
  private final CpuTarget target;
  private final int threads;
  private final VariableStore state;
  private final Set<String> variables;
  private final CostModel costModel;
  private final Map<PlanKey, BoundProgram> plans =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumSize(MAX_PLANS)
          // Each holds its own packed weights.
          .softValues()
          .<PlanKey, BoundProgram>build()
          .asMap();
  private volatile @Nullable Recent recent;
  private volatile @Nullable Profiler profiler;
  private volatile Team.Source pool = ThreadPool.SHARED;
  private volatile boolean closed;

  /** Prepares a graph; plans are made when a batch first needs them. */
  public TiledExecutable(Graph graph, CpuTarget target, int threads) {
    this(flatten(graph, target), target, threads, new VariableStore(target.precision()));
  }

  private static FlatGraph flatten(Graph graph, CpuTarget target) {
    return FlatGraph.of(graph, target instanceof CpuTarget.Simd);
  }

  private TiledExecutable(FlatGraph flat, CpuTarget target, int threads, VariableStore state) {
    checkArgument(threads > 0, "threads must be positive");
    this.flat = flat;
    this.target = target;
    this.threads = threads;
    flat.nodes()
        .forEach(node ->
            checkArgument(
                !(node.primitive() instanceof Primitive.Input)
                    || flat.graph().inputs().contains(node),
                "%s is not among the graph's inputs",
                node.primitive()));
    this.state = state;
    state.add(flat.allNodes());
    variables =
        flat.nodes().stream()
            .map(Node::primitive)
            .filter(Primitive.Variable.class::isInstance)
            .map(variable -> ((Primitive.Variable) variable).name())
            .collect(ImmutableSet.toImmutableSet());
    costModel = new CostModel(flat, target);
  }

  @Override
  public Set<String> variables() {
    return variables;
  }

  private String own(String variable) {
    checkArgument(variables.contains(variable), "the graph has no variable %s", variable);
    return variable;
  }

  @Override
  public Optional<Executable> withSharedVariables(Graph graph) {
    FlatGraph other = flatten(graph, target);
    return state.hasRoomFor(other.allNodes())
        ? Optional.of(new TiledExecutable(other, target, threads, state))
        : Optional.empty();
  }

  @Override
  public void close() {
    closed = true;
    replanWith(null);
  }

  @Override
  public void set(String variable, Tensor value) {
    state.set(own(variable), value);
  }

  @Override
  public void set(String variable, double value) {
    state.set(own(variable), value);
  }

  @Override
  public Tensor get(String variable) {
    return state.get(own(variable));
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
    Recent planned = plan(batch.size());
    Workspace workspace = planned.plan.acquire();
    if (planned.threads == 1) {
      workspace.run(batch, outputs, Team.ALONE, 1);
    } else {
      runInTeam(workspace, batch, outputs, planned.threads);
    }
    planned.plan.release(workspace);
    if (!flat.graph().updates().isEmpty()) {
      state.changed();
    }
  }

  private void runInTeam(Workspace workspace, Batch batch, List<Tensor.Builder> outputs, int most) {
    Team.Source source = pool;
    long start = source.nanoTime();
    // A thread that shared its processor with the compiler would keep the others waiting.
    int free = target.isWarming() ? Math.clamp(source.processors() - 1, 1, most) : most;
    int wanted = workspace.tuner().threads(free);
    Team team = source.hire(wanted == 1 ? 1 : threads);
    try {
      workspace.run(batch, outputs, team, wanted);
    } finally {
      source.dismiss(team);
    }
    workspace.tuner().took(source.nanoTime() - start);
  }

  /** Takes its threads from elsewhere than the pool of the process, as a simulation does. */
  public void useThreadsOf(Team.Source source) {
    pool = source;
  }

  /** How so many threads would work on the tiles of a batch. */
  public Scheduler.Division division(int batchSize, int available) {
    BoundProgram plan = plan(batchSize).plan;
    return plan.scheduler()
        .divide(
            Math.ceilDiv(batchSize, plan.tiling().tile()), costModel.threads(batchSize, available));
  }

  private Recent plan(int batchSize) {
    checkState(!closed, "the executable is closed");
    Recent last = recent;
    if (last == null || last.batchSize != batchSize) {
      Tiling tiling = costModel.tiling(batchSize);
      PlanKey key = new PlanKey(tiling, costModel.concurrency(batchSize, tiling, threads));
      BoundProgram plan = plans.computeIfAbsent(key, this::newPlan);
      last = new Recent(batchSize, plan, costModel.threads(batchSize, threads));
      recent = last;
    }
    return last;
  }

  private BoundProgram newPlan(PlanKey key) {
    Tiling tiling = key.tiling;
    LoopProgram program = Lowering.lower(flat, state::planes, target, tiling, key.threads);
    long room = Runtime.getRuntime().maxMemory() / 2 / target.precision().bytes();
    // Near the heap's limit the plan for one thread decides, so that threads change no tiling.
    if (!key.threads.equals(Concurrency.NONE) && program.workingNumbers(1, 1, 1) > room / 2) {
      program = Lowering.lower(flat, state::planes, target, tiling, Concurrency.NONE);
    }
    // The heap has a say in the tiling only where the plan might not run at all.
    if (!program.isStaged() && program.workingNumbers(1, 1, 1) > room) {
      tiling = CostModel.leanest();
      program = Lowering.lower(flat, state::planes, target, tiling, Concurrency.NONE);
    }
    return new BoundProgram(
        program,
        tiling,
        new Scheduler(program, tiling, room),
        state,
        new Binder(target, program.labels(), profiler));
  }

  @Override
  public void prepare(int batchSize) {
    checkArgument(batchSize > 0, "the batch is empty");
    var _ = plan(batchSize);
  }

  @Override
  public void warmUp() {
    target.warmUp();
  }

  @Override
  public String explain(int batchSize) {
    checkArgument(batchSize > 0, "the batch is empty");
    Recent planned = plan(batchSize);
    return new PlanPrinter(planned.plan, batchSize, planned.threads).print(flat, state.memory());
  }

  @Override
  public List<Timing> profile(Runnable step, int times) {
    Profiler timers = new Profiler();
    replanWith(timers);
    try {
      step.run();
      timers.reset();
      for (int count = 0; count < times; count++) {
        step.run();
      }
    } finally {
      replanWith(null);
    }
    return timers.timings();
  }

  private void replanWith(@Nullable Profiler next) {
    profiler = next;
    plans.clear();
    recent = null;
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
