package dev.argand.compiler.lower;

import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.CpuTarget;
import dev.argand.compiler.loop.Expr;
import dev.argand.compiler.loop.Loop;
import dev.argand.compiler.loop.Operator;
import dev.argand.compiler.loop.Statement;
import dev.argand.compiler.loop.Statement.Noise;
import dev.argand.compiler.optimize.Concurrency;
import dev.argand.compiler.optimize.DeadStores;
import dev.argand.compiler.optimize.Fusion;
import dev.argand.compiler.optimize.MemoryPlanner;
import dev.argand.compiler.optimize.PartialSums;
import dev.argand.compiler.optimize.StripMining;
import dev.argand.compiler.optimize.Waves;
import dev.argand.compiler.rewrite.Demand;
import dev.argand.compiler.rewrite.FlatGraph;
import dev.argand.compiler.rewrite.RangeGuard;
import dev.argand.core.Shape;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.IndexMap;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns each node of a graph into statements on real planes. */
public final class Lowering {
  /** The most that a value may cost for its users' loops to compute it. */
  private static final int CHEAP = 40;

  /** An expression over a space, which some plane already holds. */
  private record Computed(Shape space, boolean batched, Expr value) {}

  private final Function<Node, List<Access>> state;
  private final Map<Node, RangeGuard.Fallback> fallbacks;
  private final Map<Node, FlatGraph.Body> bodies;
  private final Tiling tiling;

  final CpuTarget target;
  private final Buffer batchSize;
  final Demand demand;
  final BufferAssignment buffers;
  final Schedule schedule;
  final LoopWriter loops;
  final LoweredValues values;
  private final Contractions contractions;
  private final AxisLowering lines;
  private final Ports ports;
  private final List<LoopProgram.Pass> passes = new ArrayList<>();
  private final Map<Computed, Expr> computed = new HashMap<>();

  /** {@code outer} is the lowering of the graph that holds the scan, if this is a scan's body. */
  private Lowering(
      FlatGraph flat,
      Function<Node, List<Access>> state,
      CpuTarget target,
      Tiling tiling,
      @Nullable Lowering outer) {
    this.state = state;
    this.target = target;
    this.tiling = tiling;
    bodies = flat.bodies();
    batchSize = outer == null ? new Buffer(Buffer.Region.SHARED, 1) : outer.batchSize;
    fallbacks = flat.fallbacks();
    demand = new Demand(flat, tiling.layout() == Tiling.Layout.INTERLEAVED, outer == null);
    buffers =
        new BufferAssignment(
            flat,
            tiling,
            outer == null
                    && tiling.layout() == Tiling.Layout.APART
                    && target instanceof CpuTarget.Simd
                ? Ports.likeTensors(flat.graph(), demand)
                : Set.of());
    schedule = new Schedule(flat.nodes(), outer == null ? new Labels() : outer.schedule.labels());
    loops = new LoopWriter(schedule, target, tiling.layout());
    values = new LoweredValues(buffers, schedule, loops);
    ports = new Ports(values, buffers, schedule, loops, target);
    lines = new AxisLowering(values, buffers, schedule, loops, target);
    // A copy of the weights serves every tile, and every run until they change.
    double sharedCost =
        tiling.single() && !flat.graph().updates().isEmpty() ? 1.0 / tiling.slots() : 0.05;
    contractions = new Contractions(values, buffers, schedule, loops, target, sharedCost);
  }

  /** Lowers a graph; {@code state} gives the planes of each variable and constant. */
  public static LoopProgram lower(
      FlatGraph flat,
      Function<Node, List<Access>> state,
      CpuTarget target,
      Tiling tiling,
      Concurrency threads) {
    Lowering lowering = new Lowering(flat, state, target, tiling, null);
    flat.nodes().forEach(lowering::lower);
    return lowering.finish(flat.graph(), threads);
  }

  /** The lowering of a scan's body. Each step adds to its sums, as if it were another tile. */
  Lowering forBody(FlatGraph body) {
    return new Lowering(
        body,
        state,
        target,
        new Tiling(tiling.tile(), tiling.layout(), tiling.slots(), false, tiling.sharing()),
        this);
  }

  List<Statement> fuse(List<Statement> region, CpuTarget.Simd simd) {
    return Fusion.fuse(region, simd, tiling.sharing() != Tiling.Sharing.SELDOM);
  }

  boolean isDivided() {
    return tiling.sharing() == Tiling.Sharing.ALWAYS;
  }

  private LoopProgram finish(Graph graph, Concurrency threads) {
    List<LoopProgram.Port> inputs = graph.inputs().stream().map(ports::input).toList();
    List<LoopProgram.Port> outputs = graph.outputs().stream().map(ports::output).toList();
    List<ComplexExpr> updated =
        graph.updates().stream()
            .map(update -> ComplexExpr.load(values.stored(update.value())))
            .toList();
    for (int index = 0; index < updated.size(); index++) {
      Node variable = graph.updates().get(index).variable();
      schedule.turnTo(graph.updates().get(index).value());
      loops.set(
          schedule.lastPhase(), buffers.space(variable), state.apply(variable), updated.get(index));
    }
    List<Buffer> kept =
        Stream.of(buffersOf(outputs), buffers.accumulators().stream(), Stream.of(batchSize))
            .flatMap(buffersOf -> buffersOf)
            .toList();
    Waves waves = new Waves(optimize(buffersOf(inputs).toList(), kept), threads);
    List<List<Statement>> phases = waves.phases();
    ports.lend(phases, inputs, outputs, tiling.tile());
    MemoryPlanner allocation =
        MemoryPlanner.place(waves, buffersOf(inputs).toList(), kept, target.precision());
    return new LoopProgram(
        phases,
        inputs,
        outputs,
        buffers.sumsOverBatch(),
        buffers.accumulators(),
        batchSize,
        allocation.size(Buffer.Region.SHARED),
        allocation.size(Buffer.Region.TILE),
        allocation.size(Buffer.Region.STRIP),
        List.copyOf(passes),
        schedule.labels());
  }

  /** Runs the passes over statements. A plain target gets its loops as they are. */
  private List<List<Statement>> optimize(List<Buffer> given, List<Buffer> kept) {

    List<List<Statement>> phases = after("lower to real planes", schedule.finish(region -> region));
    if (target instanceof CpuTarget.Simd simd) {
      phases = after("fuse loops", schedule.finish(region -> fuse(region, simd)));
      schedule.labels().merge(phases);
    }
    phases = after("remove dead stores", DeadStores.remove(phases, kept));
    if (target instanceof CpuTarget.Simd simd) {
      List<Buffer> outside = Stream.concat(kept.stream(), given.stream()).toList();

      phases =
          after("strip-mine", inParts(StripMining.apply(phases, outside, simd, isDivided()), simd));
    }
    return phases;
  }

  /** Strips get sums of their own, if threads may come to run them side by side. */
  private List<List<Statement>> inParts(List<List<Statement>> phases, CpuTarget.Simd simd) {
    if (tiling.sharing() == Tiling.Sharing.SELDOM) {
      return phases;
    }
    Labels labels = schedule.labels();
    return phases.stream()
        .map(phase ->
            PartialSums.apply(
                phase, simd.lanes(), (added, source) -> labels.put(added, labels.of(source))))
        .toList();
  }

  private List<List<Statement>> after(String pass, List<List<Statement>> phases) {
    passes.add(new LoopProgram.Pass(pass, phases.stream().mapToInt(List::size).sum()));
    return phases;
  }

  private static Stream<Buffer> buffersOf(List<LoopProgram.Port> ports) {
    return ports.stream().flatMap(port -> port.planes().stream()).map(Access::buffer);
  }

  void lower(Node node) {
    schedule.turnTo(node);
    Optional<List<Access>> sum = buffers.sum(node);
    RangeGuard.Fallback fallback = fallbacks.get(node);
    if (fallback != null) {
      values.put(node, node.equals(fallback.marker()) ? marker(fallback) : directForm(fallback));
    } else if (node.primitive() instanceof Primitive.Scan) {
      new ScanLowering(this, node, Objects.requireNonNull(bodies.get(node))).lower();
    } else if (node.primitive() instanceof Primitive.BatchSum) {
      values.put(node, batchSum(node, sum.orElseThrow()));
    } else if (sum.isEmpty()) {
      values.put(node, value(node));
    } else if (!buffers.passesOn(node)) {
      accumulate(node, sum.get());
    }
  }

  /** A marker is its second input, since the direct form applies the verdict. */
  private ComplexExpr marker(RangeGuard.Fallback fallback) {
    return values.get(fallback.marker().inputs().get(1));
  }

  private ComplexExpr directForm(RangeGuard.Fallback fallback) {
    Node node = fallback.contraction();
    if (fallback.replaces()) {
      ComplexExpr fast = marker(fallback);
      contractions.lowerSparse(fallback, fast.accesses());
      // Nothing reads this value, and a constant can be reshaped for free.
      return ComplexExpr.real(Expr.ZERO);
    }
    Optional<List<Access>> sum = buffers.sum(node);
    List<Access> planes = sum.orElseGet(() -> buffers.planes(node));
    if (sum.isEmpty() || buffers.isWholeSum(node)) {
      Shape space = sum.isEmpty() ? buffers.space(node) : Layouts.space(node.shape(), 1);
      loops.set(schedule.phase(node), space, planes, ComplexExpr.real(Expr.ZERO));
    }
    contractions.lowerSparse(fallback, planes);
    return ComplexExpr.load(planes);
  }

  private void accumulate(Node node, List<Access> sum) {
    switch (node.primitive()) {
      case Primitive.Contract labels ->
          contractions.lower(node, labels, sum, !buffers.isWholeSum(node));
      case Primitive.ScatterAdd(int axis) -> lines.scatterAdd(node, axis, sum);
      case Primitive.Sum() -> add(node, node.inputs().getFirst(), sum);
      default -> {
        values.put(node, value(node));
        add(node, node, sum);
      }
    }
  }

  private void add(Node at, Node term, List<Access> planes) {
    loops.add(schedule.phase(at), buffers.space(term), planes, values.get(term));
  }

  private ComplexExpr value(Node node) {
    return switch (node.primitive()) {
      case Primitive.Input _ -> ports.read(node);
      case Primitive.Variable _, Primitive.Constant _ -> ComplexExpr.load(state.apply(node));
      case Primitive.BatchSize _ ->
          ComplexExpr.load(List.of(Layouts.dense(batchSize, Shape.SCALAR)));
      case Primitive.Noise(long stream) -> {
        schedule.add(
            schedule.phase(node),
            new Noise(buffers.space(node), buffers.planes(node).getFirst(), stream));
        yield ComplexExpr.load(buffers.planes(node));
      }
      case Primitive.Elementwise map -> elementwise(node, map);
      case Primitive.View _, Primitive.Reshape _ ->
          values.rearranged(node, values.get(node.inputs().getFirst()));
      case Primitive.Scatter(List<IndexMap> maps) -> scatter(node, maps);
      case Primitive.Concat(int axis) -> concat(node, axis);
      case Primitive.Sum() -> RangeGuard.isLevel(node) ? level(node) : sum(node);
      case Primitive.Max() -> reduce(node, Loop.Mode.MAX);
      case Primitive.Contract labels ->
          contractions.lower(node, labels, buffers.planes(node), false);
      case Primitive.Fourier sums -> lines.fourier(node, sums);
      case Primitive.Gather(int axis) -> lines.gather(node, axis);
      case Primitive.ScatterAdd(int axis) -> lines.scatterAdd(node, axis);
      case Primitive.SortOrder(int axis) -> lines.sortOrder(node, axis, demand.taken(node, axis));
      case Primitive.Detach() -> {
        if (node.inputs().size() > 1) {
          schedule.fence(schedule.phase(node));
          computed.clear();
        }
        yield values.get(node.inputs().getFirst());
      }
      case Primitive.ScanResult _, Primitive.Argument _ -> values.get(node);
      case Primitive.BatchSum _, Primitive.Convolve _, Primitive.Correlate _, Primitive.Scan _ ->
          throw new IllegalArgumentException("cannot lower " + node);
    };
  }

  private ComplexExpr elementwise(Node node, Primitive.Elementwise map) {
    Shape space = buffers.space(node);
    // A product reads a conjugate where it lies. A copy of windows would repeat each entry.
    Function<Node, ComplexExpr> read =
        LoweredValues.isConjugate(node) && demand.feedsProduct(node) ? values::get : values::inRows;
    Map<String, ComplexExpr> variables = new HashMap<>();
    for (int index = 0; index < node.inputs().size(); index++) {
      variables.put(
          map.names().get(index),
          read.apply(node.inputs().get(index))
              .move(access -> Layouts.broadcast(access, node.shape().rank())));
    }
    if (RangeGuard.needsNoStore(node)) {
      return FormulaLowering.lower(map.formula(), variables);
    }
    // A gradient repeats its function's terms, and loading the forward result is cheaper.
    List<Expr> parts =
        new ArrayList<>(
            Expr.rewrite(
                FormulaLowering.lower(map.formula(), variables)
                    .list()
                    .subList(0, node.domain().parts()),
                term -> computed.getOrDefault(new Computed(space, node.isBatched(), term), term)));
    ComplexExpr whole =
        new ComplexExpr(parts.getFirst(), parts.size() == 1 ? Expr.ZERO : parts.getLast());
    if (target instanceof CpuTarget.Simd
        && whole.cost() <= CHEAP
        && demand.isComputedByUsers(node)) {
      return whole;
    }
    List<Loop.Store> stores = new ArrayList<>();
    for (int part = 0; part < parts.size(); part++) {
      Expr value = parts.get(part);
      if (!isFree(value)) {
        Access plane = buffers.planes(node).get(part);
        stores.add(new Loop.Store(plane, value, Loop.Mode.SET));
        parts.set(part, Expr.load(plane));
        computed.put(new Computed(space, node.isBatched(), value), Expr.load(plane));
      }
    }
    loops.write(schedule.phase(node), new Loop(space, stores));
    return new ComplexExpr(parts.getFirst(), parts.size() == 1 ? Expr.ZERO : parts.getLast());
  }

  /**
   * Whether users can read a value where it lies. A scan's slice moves from step to step, which
   * products and inner scans do not follow.
   */
  private static boolean isFree(Expr value) {
    Expr unsigned = value.operator() == Operator.NEGATE ? value.negate() : value;
    return value.isConstant()
        || (unsigned.isLoad() && unsigned.access().buffer().stepStride() == 0);
  }

  private ComplexExpr concat(Node node, int axis) {
    int start = 0;
    for (Node input : node.inputs()) {
      int at = start;
      set(
          node,
          input,
          buffers.planes(node).stream()
              .map(plane -> Layouts.slice(plane, axis, at, input.shape()))
              .toList());
      start += input.shape().get(axis);
    }
    return ComplexExpr.load(buffers.planes(node));
  }

  private ComplexExpr scatter(Node node, List<IndexMap> maps) {
    List<Access> planes = buffers.planes(node);
    if (BufferAssignment.isRearrangement(node)) {
      for (int index = 0; index < maps.size(); index++) {
        set(node, node.inputs().get(index), viewed(planes, maps.get(index)));
      }
    } else {
      loops.set(schedule.phase(node), buffers.space(node), planes, ComplexExpr.real(Expr.ZERO));
      for (int index = 0; index < maps.size(); index++) {
        Node input = node.inputs().get(index);
        loops.add(
            schedule.phase(node),
            spaceWithin(node, input),
            viewed(planes, maps.get(index)),
            values.get(input));
      }
    }
    return ComplexExpr.load(planes);
  }

  private static List<Access> viewed(List<Access> planes, IndexMap map) {
    return planes.stream().map(plane -> Layouts.view(plane, map)).toList();
  }

  private void set(Node whole, Node part, List<Access> planes) {
    loops.set(schedule.phase(whole), spaceWithin(whole, part), planes, values.get(part));
  }

  private Shape spaceWithin(Node whole, Node part) {
    return Layouts.space(part.shape(), buffers.space(whole).get(whole.shape().rank()));
  }

  /** A sum of a few terms is left to its users if they take only a part of it. */
  private ComplexExpr sum(Node node) {
    Node input = node.inputs().getFirst();
    ComplexExpr terms = values.get(input);
    double cost = input.shape().entries() / node.shape().entries() * terms.cost();
    return target instanceof CpuTarget.Simd && cost <= 2 * CHEAP && demand.isCropped(node)
        ? Unrolling.sum(terms, input.shape(), node.shape())
        : reduce(node, Loop.Mode.ADD);
  }

  private ComplexExpr reduce(Node node, Loop.Mode mode) {
    Node input = node.inputs().getFirst();
    loops.reduce(
        schedule.phase(node), buffers.space(input), buffers.planes(node), values.get(input), mode);
    return ComplexExpr.load(buffers.planes(node));
  }

  /**
   * A sum whose zeros are written ahead, so that it can fuse with the loop that makes its terms.
   */
  private ComplexExpr level(Node node) {
    List<Access> planes = buffers.fresh(node);
    loops.clearAhead(schedule.phase(node), buffers.space(node), planes);
    add(node, node.inputs().getFirst(), planes);
    return ComplexExpr.load(planes);
  }

  private ComplexExpr batchSum(Node node, List<Access> copies) {
    if (!buffers.passesOn(node)) {
      add(node.inputs().getFirst(), node.inputs().getFirst(), copies);
    }
    if (tiling.slots() == 1) {
      return ComplexExpr.load(copies);
    }
    ComplexExpr bySlot =
        ComplexExpr.load(copies)
            .move(copy ->
                new Access(
                    copy.buffer(),
                    0,
                    IntStream.concat(
                            IntStream.of(copy.buffer().slotStride()), IntStream.of(copy.strides()))
                        .toArray()));
    List<Access> total = buffers.planes(node);
    loops.reduce(
        schedule.phase(node),
        buffers.space(node).prepend(tiling.slots()),
        total.stream().map(plane -> Layouts.broadcast(plane, node.shape().rank() + 1)).toList(),
        bySlot,
        Loop.Mode.ADD);
    return ComplexExpr.load(total);
  }
}
