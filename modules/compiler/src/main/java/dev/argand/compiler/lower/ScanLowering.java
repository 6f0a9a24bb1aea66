package dev.argand.compiler.lower;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.CpuTarget;
import dev.argand.compiler.loop.Expr;
import dev.argand.compiler.loop.Iteration;
import dev.argand.compiler.loop.Loop;
import dev.argand.compiler.loop.Statement;
import dev.argand.compiler.optimize.DeadStores;
import dev.argand.compiler.optimize.StripMining;
import dev.argand.compiler.rewrite.FlatGraph;
import dev.argand.core.Shape;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import dev.argand.core.graph.Primitive.Scan;
import dev.argand.core.graph.Primitive.ScanResult;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Lowers a scan to one {@link Iteration}.
 *
 * <p>The body is lowered as a graph of its own, with three phases. What is the same for all
 * samples, such as packing the weights, goes before the loop; what follows a sum over the batch
 * goes after it; and the rest is the step. A step copies its slices in, computes, copies its
 * outputs out and replaces its carries. Only those copies move along the sequences, so products and
 * inner scans see fixed addresses, and fusion removes most of the copies.
 */
final class ScanLowering {
  private static final int BEFORE = 0;
  private static final int STEP = 1;
  private static final int AFTER = 2;

  private final Lowering outer;
  private final Lowering inner;
  private final Node loop;
  private final Scan scan;
  private final FlatGraph.Body body;
  private final int phase;

  private final Map<Node, List<Access>> carries = new LinkedHashMap<>();

  /** For a slice's own plane, the same entries in the sequence, if they lie alike there. */
  private final Map<Buffer, Access> inSequence = new HashMap<>();

  /** What a step writes for later steps, or for what follows the loop. */
  private final Set<Buffer> lasting = new LinkedHashSet<>();

  ScanLowering(Lowering outer, Node loop, FlatGraph.Body body) {
    this.outer = outer;
    this.inner = outer.forBody(body.graph());
    this.loop = loop;
    this.scan = (Scan) loop.primitive();
    this.body = body;
    this.phase = outer.schedule.phase(loop);
  }

  /** Writes the loop, and gives the results their values. */
  void lower() {
    inner.schedule.turnTo(loop);
    Streams.forEachPair(scan.arguments().stream(), loop.inputs().stream(), this::bind);
    body.graph().nodes().forEach(inner::lower);
    inner.schedule.turnTo(loop);
    body.results().forEach(result -> outer.values.put(result, ComplexExpr.load(store(result))));
    replaceCarries();
    lasting.addAll(inner.buffers.accumulators());
    outer.buffers.accumulators().addAll(inner.buffers.accumulators());

    List<List<Statement>> phases = inner.schedule.finish(region -> region);
    phases.get(BEFORE).forEach(statement -> outer.schedule.adopt(phase - 1, statement));
    outer.schedule.add(
        phase,
        Iteration.of(
            scan.steps(),
            scan.direction(),
            optimizedStep(),
            lasting.stream().map(Buffer::owner).collect(Collectors.toSet())));
    phases.get(AFTER).forEach(statement -> outer.schedule.adopt(phase + 1, statement));
  }

  private void bind(Node argument, Node input) {
    ComplexExpr value = outer.values.get(input);
    if (scan.invariants().contains(argument)) {
      inner.values.put(argument, value);
      return;
    }
    Shape space = inner.buffers.space(argument);
    List<Access> planes;
    if (scan.carries().contains(argument)) {
      planes = inner.buffers.fresh(argument);
      outer.loops.set(phase, space, planes, value);
      carries.put(argument, planes);
      planes.forEach(plane -> lasting.add(plane.buffer()));
    } else {
      planes =
          Stream.generate(
                  () -> Layouts.allocateDense(Buffer.Region.TILE, space, inner.buffers.layout()))
              .limit(argument.domain().parts())
              .toList();
      ComplexExpr slice = value.move(ScanLowering::atStep);
      if (inner.target instanceof CpuTarget.Simd simd
          && inner.demand.isComputedByUsers(argument)
          && LoopWriter.loop(space, planes, slice, Loop.Mode.SET).contiguousRun() >= simd.lanes()) {
        inner.values.put(argument, slice);
        return;
      }
      inner.loops.set(STEP, space, planes, slice);
      Streams.forEachPair(planes.stream(), slice.list().stream(), this::noteIfAlike);
    }
    inner.values.put(argument, ComplexExpr.load(planes));
  }

  private void noteIfAlike(Access plane, Expr part) {
    if (part.isLoad()
        && part.access().buffer().region() == Buffer.Region.TILE
        && Arrays.equals(part.access().strides(), plane.strides())) {
      inSequence.put(plane.buffer(), part.access());
    }
  }

  /** The current step's entries of a sequence. */
  private static Access atStep(Access sequence) {
    int[] strides = sequence.strides();
    return new Access(
        sequence.buffer().stepping(strides[0]),
        sequence.offset(),
        Arrays.copyOfRange(strides, 1, strides.length));
  }

  private List<Access> store(Node node) {
    ScanResult result = (ScanResult) node.primitive();
    Node value = body.flattened(result.value());
    return switch (result.kind()) {
      case LAST -> Objects.requireNonNull(carries.get(value));
      case TOTAL -> inner.values.stored(value);
      case STACKED -> {
        List<Access> planes = outer.buffers.planes(node);
        List<Access> ofStep = planes.stream().map(ScanLowering::atStep).toList();
        ofStep.forEach(plane -> lasting.add(plane.buffer()));
        inner.loops.set(STEP, spaceOfStep(value), ofStep, inner.values.get(value));
        yield planes;
      }
    };
  }

  /** A value that is the same for all samples is still stored for each. */
  private Shape spaceOfStep(Node value) {
    return Layouts.space(value.shape(), outer.buffers.space(loop).get(loop.shape().rank()));
  }

  /** A next value that is a mere view of a carry is copied first, since that carry changes too. */
  private void replaceCarries() {
    List<ComplexExpr> values = new ArrayList<>();
    for (Node next : Lists.transform(scan.next(), body::flattened)) {
      ComplexExpr value = inner.values.get(next);
      boolean readsCarry =
          value.accesses().stream().anyMatch(access -> lasting.contains(access.buffer()));
      values.add(readsCarry ? ComplexExpr.load(inner.values.copy(next)) : value);
    }
    Streams.forEachPair(
        carries.entrySet().stream(),
        values.stream(),
        (carry, value) ->
            inner.loops.set(STEP, spaceOfStep(carry.getKey()), carry.getValue(), value));
  }

  private List<Statement> optimizedStep() {
    List<Statement> step = inner.schedule.finish(region -> region).get(STEP);
    for (Statement statement : step) {
      if (!(statement instanceof Loop)) {
        statement.reads().forEach(read -> inSequence.remove(read.buffer()));
      }
    }
    if (inner.target instanceof CpuTarget.Simd simd) {
      step =
          inner
              .schedule
              .finish(region -> inner.fuse(region.stream().map(this::readInPlace).toList(), simd))
              .get(STEP);
      inner.schedule.labels().merge(List.of(step));
    }
    step = DeadStores.remove(List.of(step), List.copyOf(lasting)).getFirst();
    return inner.target instanceof CpuTarget.Simd simd && hasLargeValues(simd)
        ? inStrips(step, simd)
        : step;
  }

  /** A loop reads the sequence itself, so that the slice's copy dies. */
  private Statement readInPlace(Statement statement) {
    if (!(statement instanceof Loop formulas)) {
      return statement;
    }
    return formulas.rewrite(term -> {
      Access slice = term.isLoad() ? inSequence.get(term.access().buffer()) : null;
      return slice == null
          ? term
          : Expr.load(
              new Access(
                  slice.buffer(),
                  slice.offset() + term.access().offset(),
                  term.access().strides()));
    });
  }

  /** Strip mining goes by the sizes of buffers, and would take a long sequence for a large step. */
  private boolean hasLargeValues(CpuTarget.Simd simd) {
    return body.graph().nodes().stream()
        .anyMatch(node ->
            node.isBatched()
                && node.primitive() instanceof Primitive.Elementwise
                && 8 * inner.buffers.space(node).entries() >= simd.cached());
  }

  private List<Statement> inStrips(List<Statement> step, CpuTarget.Simd simd) {
    List<Buffer> outside = new ArrayList<>(lasting);
    Set<Buffer> written =
        step.stream()
            .flatMap(statement -> statement.writes().stream())
            .map(Access::buffer)
            .collect(Collectors.toSet());
    step.stream()
        .flatMap(statement -> statement.reads().stream())
        .map(Access::buffer)
        .filter(buffer -> !written.contains(buffer))
        .forEach(outside::add);
    return StripMining.apply(List.of(List.of(), step), outside, simd, inner.isDivided()).get(STEP);
  }
}
