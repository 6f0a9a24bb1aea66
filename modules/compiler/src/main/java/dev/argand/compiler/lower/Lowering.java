package dev.argand.compiler.lower;

import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.Expr;
import dev.argand.compiler.loop.Loop;
import dev.argand.compiler.loop.Noise;
import dev.argand.compiler.loop.Operator;
import dev.argand.compiler.loop.Statement;
import dev.argand.compiler.loop.Target;
import dev.argand.compiler.optimize.Allocation;
import dev.argand.compiler.optimize.DeadStores;
import dev.argand.compiler.optimize.Fusion;
import dev.argand.compiler.optimize.StripMining;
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
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns each node of a graph into statements on real planes. */
public final class Lowering {
  /** An expression over a space, which some plane already holds. */
  private record Computed(Shape space, boolean batched, Expr value) {}

  private final Function<Node, List<Access>> state;
  private final Map<Node, RangeGuard.Fallback> fallbacks;
  private final int workers;
  private final Buffer batchSize = new Buffer(Buffer.Region.SHARED, 1);
  private final Destinations destinations;
  private final Listing listing;
  private final LoopWriter loops;
  private final Values values;
  private final Contractions contractions;
  private final Map<Computed, Expr> computed = new HashMap<>();

  private Lowering(
      FlatGraph flat, Function<Node, List<Access>> state, Target target, Tiling tiling) {
    this.state = state;
    fallbacks = flat.fallbacks();
    workers = tiling.workers();
    destinations = new Destinations(flat, tiling);
    listing = new Listing(flat.nodes());
    loops = new LoopWriter(listing, target);
    values = new Values(destinations, listing, loops);
    // A copy of the weights serves every tile, and every run until they change.
    contractions =
        new Contractions(
            values,
            destinations,
            listing,
            loops,
            target,
            tiling.single() && !flat.graph().updates().isEmpty() ? 1.0 / workers : 0.05);
  }

  /** Lowers a graph; {@code state} gives the planes of each variable and constant. */
  public static Program lower(
      FlatGraph flat, Function<Node, List<Access>> state, Target target, Tiling tiling) {
    Lowering lowering = new Lowering(flat, state, target, tiling);
    flat.nodes().forEach(lowering::lower);
    return lowering.finish(flat.graph(), target, tiling);
  }

  private Program finish(Graph graph, Target target, Tiling tiling) {
    List<Program.Port> inputs =
        graph.inputs().stream()
            .map(node -> new Program.Port(node.shape(), true, destinations.planes(node)))
            .toList();
    List<Program.Port> outputs =
        graph.outputs().stream()
            .map(node -> new Program.Port(node.shape(), node.isBatched(), values.stored(node)))
            .toList();
    List<Parts> updated =
        graph.updates().stream().map(update -> Parts.load(values.stored(update.value()))).toList();
    for (int index = 0; index < updated.size(); index++) {
      Node variable = graph.updates().get(index).variable();
      loops.set(
          listing.lastPhase(),
          destinations.space(variable),
          state.apply(variable),
          updated.get(index));
    }
    List<Buffer> kept =
        Stream.of(buffers(outputs), destinations.accumulators().stream(), Stream.of(batchSize))
            .flatMap(buffers -> buffers)
            .toList();
    List<List<Statement>> phases =
        DeadStores.remove(
            listing.finish(stretch ->
                target instanceof Target.Simd simd ? Fusion.fuse(stretch, simd) : stretch),
            kept);
    if (target instanceof Target.Simd simd) {
      phases =
          StripMining.apply(
              phases,
              Stream.concat(kept.stream(), buffers(inputs)).toList(),
              simd,
              workers == 1 ? tiling.shares() : 1);
    }
    Allocation allocation =
        Allocation.place(phases, buffers(inputs).toList(), kept, target.precision());
    return new Program(
        phases,
        inputs,
        outputs,
        destinations.accumulators(),
        batchSize,
        allocation.size(Buffer.Region.SHARED),
        allocation.size(Buffer.Region.TILE),
        allocation.size(Buffer.Region.STRIP));
  }

  private static Stream<Buffer> buffers(List<Program.Port> ports) {
    return ports.stream().flatMap(port -> port.planes().stream()).map(Access::buffer);
  }

  private void lower(Node node) {
    Optional<List<Access>> sum = destinations.sum(node);
    RangeGuard.Fallback fallback = fallbacks.get(node);
    if (fallback != null) {
      values.put(node, node.equals(fallback.marker()) ? marker(fallback) : directForm(fallback));
    } else if (node.primitive() instanceof Primitive.BatchSum) {
      values.put(node, batchSum(node, sum.orElseThrow()));
    } else if (sum.isEmpty()) {
      values.put(node, value(node));
    } else if (!destinations.passesOn(node)) {
      accumulate(node, sum.get());
    }
  }

  /** A marker is its second input, since the direct form applies the verdict. */
  private Parts marker(RangeGuard.Fallback fallback) {
    return values.get(fallback.marker().inputs().get(1));
  }

  private Parts directForm(RangeGuard.Fallback fallback) {
    Node node = fallback.contraction();
    if (fallback.replaces()) {
      Parts fast = marker(fallback);
      contractions.lowerSparse(fallback, fast.accesses());
      // Nothing reads this value, and a constant can be reshaped for free.
      return Parts.real(Expr.ZERO);
    }
    Optional<List<Access>> sum = destinations.sum(node);
    List<Access> planes = sum.orElseGet(() -> destinations.planes(node));
    if (sum.isEmpty() || destinations.isWholeSum(node)) {
      Shape space = sum.isEmpty() ? destinations.space(node) : Layouts.space(node.shape(), 1);
      loops.set(listing.phase(node), space, planes, Parts.real(Expr.ZERO));
    }
    contractions.lowerSparse(fallback, planes);
    return Parts.load(planes);
  }

  private void accumulate(Node node, List<Access> sum) {
    switch (node.primitive()) {
      case Primitive.Contract labels ->
          contractions.lower(node, labels, sum, !destinations.isWholeSum(node));
      case Primitive.Sum() -> add(node, node.inputs().getFirst(), sum);
      default -> {
        values.put(node, value(node));
        add(node, node, sum);
      }
    }
  }

  private void add(Node at, Node term, List<Access> planes) {
    loops.add(listing.phase(at), destinations.space(term), planes, values.get(term));
  }

  private Parts value(Node node) {
    return switch (node.primitive()) {
      case Primitive.Input _ -> Parts.load(destinations.planes(node));
      case Primitive.Variable _, Primitive.Constant _ -> Parts.load(state.apply(node));
      case Primitive.BatchSize _ -> Parts.load(List.of(Layouts.dense(batchSize, Shape.SCALAR)));
      case Primitive.Noise(long stream) -> {
        listing.add(
            listing.phase(node),
            new Noise(destinations.space(node), destinations.planes(node).getFirst(), stream));
        yield Parts.load(destinations.planes(node));
      }
      case Primitive.Elementwise map -> elementwise(node, map);
      case Primitive.View _, Primitive.Reshape _ ->
          values.rearranged(node, values.get(node.inputs().getFirst()));
      case Primitive.Scatter(List<IndexMap> maps) -> scatter(node, maps);
      case Primitive.Concat(int axis) -> concat(node, axis);
      case Primitive.Sum() -> reduce(node, Loop.Mode.ADD);
      case Primitive.Max() -> reduce(node, Loop.Mode.MAX);
      case Primitive.Contract labels ->
          contractions.lower(node, labels, destinations.planes(node), false);
      case Primitive.Detach() -> {
        if (node.inputs().size() > 1) {
          listing.fence(listing.phase(node));
          computed.clear();
        }
        yield values.get(node.inputs().getFirst());
      }
      case Primitive.BatchSum _, Primitive.Convolve _ ->
          throw new IllegalArgumentException("cannot lower " + node);
    };
  }

  private Parts elementwise(Node node, Primitive.Elementwise map) {
    Shape space = destinations.space(node);
    Map<String, Parts> variables = new HashMap<>();
    for (int index = 0; index < node.inputs().size(); index++) {
      variables.put(
          map.names().get(index),
          values
              .get(node.inputs().get(index))
              .move(access -> Layouts.broadcast(access, node.shape().rank())));
    }
    // A gradient repeats its function's terms, and loading the forward result is cheaper.
    List<Expr> parts =
        new ArrayList<>(
            Expr.rewrite(
                FormulaLowering.lower(map.formula(), variables)
                    .list()
                    .subList(0, node.domain().parts()),
                term -> computed.getOrDefault(new Computed(space, node.isBatched(), term), term)));
    List<Loop.Store> stores = new ArrayList<>();
    for (int part = 0; part < parts.size(); part++) {
      Expr value = parts.get(part);
      if (!isFree(value)) {
        Access plane = destinations.planes(node).get(part);
        stores.add(new Loop.Store(plane, value, Loop.Mode.SET));
        parts.set(part, Expr.load(plane));
        computed.put(new Computed(space, node.isBatched(), value), Expr.load(plane));
      }
    }
    loops.write(listing.phase(node), new Loop(space, stores));
    return new Parts(parts.getFirst(), parts.size() == 1 ? Expr.ZERO : parts.getLast());
  }

  private static boolean isFree(Expr value) {
    return value.isConstant()
        || (value.operator() == Operator.NEGATE ? value.negate() : value).isLoad();
  }

  private Parts concat(Node node, int axis) {
    int start = 0;
    for (Node input : node.inputs()) {
      int at = start;
      set(
          node,
          input,
          destinations.planes(node).stream()
              .map(plane -> Layouts.slice(plane, axis, at, input.shape()))
              .toList());
      start += input.shape().get(axis);
    }
    return Parts.load(destinations.planes(node));
  }

  private Parts scatter(Node node, List<IndexMap> maps) {
    List<Access> planes = destinations.planes(node);
    if (Destinations.isRearrangement(node)) {
      for (int index = 0; index < maps.size(); index++) {
        set(node, node.inputs().get(index), viewed(planes, maps.get(index)));
      }
    } else {
      loops.set(listing.phase(node), destinations.space(node), planes, Parts.real(Expr.ZERO));
      for (int index = 0; index < maps.size(); index++) {
        Node input = node.inputs().get(index);
        loops.add(
            listing.phase(node),
            spaceWithin(node, input),
            viewed(planes, maps.get(index)),
            values.get(input));
      }
    }
    return Parts.load(planes);
  }

  private static List<Access> viewed(List<Access> planes, IndexMap map) {
    return planes.stream().map(plane -> Layouts.view(plane, map)).toList();
  }

  private void set(Node whole, Node part, List<Access> planes) {
    loops.set(listing.phase(whole), spaceWithin(whole, part), planes, values.get(part));
  }

  private Shape spaceWithin(Node whole, Node part) {
    return Layouts.space(part.shape(), destinations.space(whole).get(whole.shape().rank()));
  }

  private Parts reduce(Node node, Loop.Mode mode) {
    Node input = node.inputs().getFirst();
    loops.reduce(
        listing.phase(node),
        destinations.space(input),
        destinations.planes(node),
        values.get(input),
        mode);
    return Parts.load(destinations.planes(node));
  }

  private Parts batchSum(Node node, List<Access> copies) {
    if (!destinations.passesOn(node)) {
      add(node.inputs().getFirst(), node.inputs().getFirst(), copies);
    }
    if (workers == 1) {
      return Parts.load(copies);
    }
    Parts byWorker =
        Parts.load(copies)
            .move(copy ->
                new Access(
                    copy.buffer(),
                    0,
                    IntStream.concat(
                            IntStream.of(copy.buffer().workerStride()),
                            IntStream.of(copy.strides()))
                        .toArray()));
    List<Access> total = destinations.planes(node);
    loops.reduce(
        listing.phase(node),
        destinations.space(node).prepend(workers),
        total.stream().map(plane -> Layouts.broadcast(plane, node.shape().rank() + 1)).toList(),
        byWorker,
        Loop.Mode.ADD);
    return Parts.load(total);
  }
}
