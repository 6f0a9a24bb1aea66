package dev.argand.compiler.lower;

import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.Expr;
import dev.argand.core.Shape;
import dev.argand.core.formula.Formula;
import dev.argand.core.formula.Op;
import dev.argand.core.graph.IndexMap;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** What each lowered node is: for each part a constant, or a load or two with their signs. */
final class LoweredValues {
  private record PartSum(Node node, boolean conjugate) {}

  private static final Formula CONJUGATE = Formula.z().apply(Op.CONJ);

  private final BufferAssignment buffers;
  private final Schedule schedule;
  private final LoopWriter loops;
  private final Map<Node, ComplexExpr> values = new HashMap<>();
  private final Map<PartSum, ComplexExpr> partSums = new HashMap<>();

  LoweredValues(BufferAssignment buffers, Schedule schedule, LoopWriter loops) {
    this.buffers = buffers;
    this.schedule = schedule;
    this.loops = loops;
  }

  void put(Node node, ComplexExpr value) {
    values.put(node, value);
  }

  ComplexExpr get(Node node) {
    return Objects.requireNonNull(values.get(node));
  }

  /**
   * A node for a formula to read. A transposed one is copied, or the formula would lose its lanes.
   */
  ComplexExpr inRows(Node node) {
    if (isRearranged(node)
        && node.isBatched()
        && loops.transposes(buffers.space(node), buffers.fresh(node), get(node))
        && !isSameAlongRows(node)) {
      put(node, ComplexExpr.load(copy(node)));
    }
    return get(node);
  }

  /** Such a node needs no copy: a formula reads one number into all lanes. */
  private boolean isSameAlongRows(Node node) {
    int last = node.shape().rank() - 1;
    return last >= 0
        && node.shape().get(last) > 1
        && get(node).accesses().getFirst().stride(last) == 0;
  }

  /** A view or reshape node applied to a value that has its input's shape. */
  ComplexExpr rearranged(Node node, ComplexExpr source) {
    if (node.primitive() instanceof Primitive.View(IndexMap map)) {
      return source.move(access -> Layouts.view(access, map));
    }
    Node input = node.inputs().getFirst();
    Shape from = input.shape();
    if (source.accesses().stream()
        .allMatch(access -> Layouts.reshape(access, from, node.shape()).isPresent())) {
      return source.move(access -> Layouts.reshape(access, from, node.shape()).orElseThrow());
    }
    Shape space = buffers.space(input);
    Buffer.Region region = input.isBatched() ? Buffer.Region.TILE : Buffer.Region.SHARED;
    List<Access> dense =
        source.list().stream()
            .limit(source.isReal() ? 1 : 2)
            .map(part -> Layouts.allocateDense(region, space, buffers.layout()))
            .toList();
    loops.set(schedule.phase(input), space, dense, source);
    return rearranged(node, ComplexExpr.load(dense));
  }

  /** Planes that hold a node and that no update will change, copying only if need be. */
  List<Access> stored(Node node) {
    return isStored(node) ? parts(node).stream().map(Expr::access).toList() : copy(node);
  }

  /** Whether such planes exist. */
  boolean isStored(Node node) {
    Buffer.Region region = node.isBatched() ? Buffer.Region.TILE : Buffer.Region.SHARED;
    return parts(node).stream()
        .allMatch(part -> part.isLoad() && part.access().buffer().region() == region);
  }

  private List<Expr> parts(Node node) {
    return get(node).list().subList(0, node.domain().parts());
  }

  /** A new copy of a node. */
  List<Access> copy(Node node) {
    List<Access> planes = buffers.fresh(node);
    loops.set(schedule.phase(node), buffers.space(node), planes, get(node));
    return planes;
  }

  /**
   * Re + Im of a node. It is computed beneath any views and conjugates, since the windows of a
   * convolution repeat each entry many times.
   */
  ComplexExpr partSum(Node node) {
    Deque<PartSum> above = new ArrayDeque<>();
    PartSum base = new PartSum(node, false);
    while (!partSums.containsKey(base) && (isRearranged(base.node) || isConjugate(base.node))) {
      above.push(base);
      base = new PartSum(base.node.inputs().getFirst(), base.conjugate ^ isConjugate(base.node));
    }
    ComplexExpr sum = partSums.computeIfAbsent(base, this::store);
    for (PartSum each : above) {
      sum = isRearranged(each.node) ? rearranged(each.node, sum) : sum;
      partSums.put(each, sum);
    }
    return sum;
  }

  private ComplexExpr store(PartSum sum) {
    ComplexExpr value = sum.conjugate ? get(sum.node).conj() : get(sum.node);
    List<Access> plane = List.of(buffers.plane(sum.node));
    loops.set(
        schedule.phase(sum.node),
        buffers.space(sum.node),
        plane,
        ComplexExpr.real(value.re().plus(value.im())));
    return ComplexExpr.load(plane);
  }

  private static boolean isRearranged(Node node) {
    return node.primitive() instanceof Primitive.View
        || node.primitive() instanceof Primitive.Reshape;
  }

  static boolean isConjugate(Node node) {
    return node.primitive() instanceof Primitive.Elementwise map && map.formula().equals(CONJUGATE);
  }
}
