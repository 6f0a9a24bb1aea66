package dev.argand.compiler.lower;

import com.google.common.collect.Range;
import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.CpuTarget;
import dev.argand.compiler.loop.Expr;
import dev.argand.compiler.loop.FourierStage;
import dev.argand.compiler.loop.Lookup;
import dev.argand.compiler.loop.Loop;
import dev.argand.compiler.loop.Sort;
import dev.argand.compiler.loop.Statement;
import dev.argand.compiler.optimize.RankSelection;
import dev.argand.core.Shape;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lowers the primitives that work on whole lines along an axis: transforms, lookups and sorts. */
record AxisLowering(
    LoweredValues values,
    BufferAssignment buffers,
    Schedule schedule,
    LoopWriter loops,
    CpuTarget target) {
  /** Where too few lines lie side by side, a transform works on a transposed copy. */
  ComplexExpr fourier(Node node, Primitive.Fourier sums) {
    int lanes = ((CpuTarget.Simd) target).lanes();
    int phase = schedule.phase(node);
    Shape space = buffers.space(node);
    List<Access> given = values.stored(node.inputs().getFirst());
    List<Access> wanted = buffers.planes(node);
    boolean hasNeighbours = space.from(sums.axis() + 1).size() >= lanes;
    boolean hasFewLines = space.size() / space.get(sums.axis()) < lanes;
    List<Access> sourceCopy =
        hasNeighbours ? buffers.fresh(node) : withAxisFirst(node, sums.axis());
    List<Access> resultCopy =
        hasNeighbours ? buffers.fresh(node) : withAxisFirst(node, sums.axis());
    Predicate<List<Access>> suits =
        planes ->
            Arrays.equals(planes.getFirst().strides(), planes.getLast().strides())
                && (hasFewLines
                    || FourierStage.neighbours(
                            new FourierStage(space, sums, planes, sourceCopy).lines(), lanes)
                        .isPresent());
    List<Access> source = suits.test(given) ? given : sourceCopy;
    List<Access> result = suits.test(wanted) ? wanted : resultCopy;
    loops.set(phase, space, source, ComplexExpr.load(given));
    schedule.add(phase, new FourierStage(space, sums, source, result));
    loops.set(phase, space, wanted, ComplexExpr.load(result));
    return ComplexExpr.load(wanted);
  }

  private List<Access> withAxisFirst(Node node, int axis) {
    Shape space = buffers.space(node);
    Shape moved = space.with(axis, 1).prepend(space.get(axis));
    int[] sources =
        IntStream.range(0, space.rank()).map(each -> each == axis ? 0 : each + 1).toArray();
    Buffer.Region region = node.isBatched() ? Buffer.Region.TILE : Buffer.Region.SHARED;
    return Stream.generate(() -> Layouts.arrange(Layouts.allocate(region, moved), sources))
        .limit(2)
        .toList();
  }

  ComplexExpr gather(Node node, int axis) {
    Node table = node.inputs().getFirst();
    List<Access> planes = buffers.planes(node);
    lookUp(
        node,
        Lookup.Direction.GATHER,
        axis,
        buffers.space(node).prepend(table.shape().get(axis)),
        values.stored(table),
        planes);
    return ComplexExpr.load(planes);
  }

  ComplexExpr scatterAdd(Node node, int axis) {
    List<Access> planes = buffers.planes(node);
    loops.set(schedule.phase(node), buffers.space(node), planes, ComplexExpr.real(Expr.ZERO));
    scatterAdd(node, axis, planes);
    return ComplexExpr.load(planes);
  }

  /**
   * Adds to what the planes hold; into a sum over the batch, no sample needs a table of its own.
   */
  void scatterAdd(Node node, int axis, List<Access> planes) {
    Node terms = node.inputs().getFirst();
    Shape space = Layouts.space(terms.shape(), buffers.space(node).get(node.shape().rank()));
    lookUp(
        node,
        Lookup.Direction.SCATTER_ADD,
        axis,
        space.prepend(node.shape().get(axis)),
        planes,
        values.stored(terms));
  }

  private void lookUp(
      Node node,
      Lookup.Direction direction,
      int axis,
      Shape space,
      List<Access> table,
      List<Access> list) {
    int rank = node.shape().rank() + 1;
    Access indices = Layouts.broadcast(values.stored(node.inputs().getLast()).getFirst(), rank);
    int[] rowsFirst =
        IntStream.rangeClosed(0, rank)
            .map(each -> each == 0 ? axis : each == axis + 1 ? -1 : each - 1)
            .toArray();
    for (int part = 0; part < table.size(); part++) {
      schedule.add(
          schedule.phase(node),
          new Lookup(
              space,
              direction,
              Layouts.arrange(table.get(part), rowsFirst),
              indices,
              Layouts.broadcast(list.get(part), rank)));
    }
  }

  ComplexExpr sortOrder(Node node, int axis, Range<Integer> ranks) {
    List<Access> planes = buffers.planes(node);
    Access keys = values.stored(node.inputs().getFirst()).getFirst();
    Shape space = buffers.space(node);
    int length = space.get(axis);
    if (target instanceof CpuTarget.Simd simd
        && length - ranks.lowerEndpoint() <= RankSelection.MOST_RANKS
        && space.size() / length >= simd.lanes()
        && length > 1
        && node.isBatched()) {
      return selectLargest(node, axis, keys, ranks.lowerEndpoint(), simd);
    }
    schedule.add(schedule.phase(node), new Sort(space, axis, keys, planes.getFirst(), ranks));
    return ComplexExpr.load(planes);
  }

  /** The order from a rank on; the lower ranks are left unwritten. */
  private ComplexExpr selectLargest(
      Node node, int axis, Access given, int lowest, CpuTarget.Simd simd) {
    int phase = schedule.phase(node);
    Shape space = buffers.space(node);
    Shape lines = space.with(axis, 1);
    Access keys = given;
    if (space.from(axis + 1).size() < simd.lanes()) {
      keys = withAxisFirst(node, axis).getFirst();
      loops.set(phase, space, List.of(keys), ComplexExpr.load(List.of(given)));
    }
    Access order = withAxisFirst(node, axis).getFirst();
    List<Access> indices =
        IntStream.range(lowest, space.get(axis))
            .mapToObj(rank -> Layouts.slice(order, axis, rank, lines))
            .toList()
            .reversed();
    List<Access> room =
        Stream.generate(() -> Layouts.allocate(order.buffer().region(), lines))
            .limit(indices.size() + 1L)
            .toList();
    RankSelection selection =
        new RankSelection(
            lines, Layouts.slice(keys, axis, 0, lines), keys.stride(axis), indices, room);
    for (Statement statement : selection.statements(space.get(axis), simd.budget())) {
      if (statement instanceof Loop loop) {
        loops.append(phase, loop);
      } else {
        schedule.add(phase, statement);
      }
    }
    return ComplexExpr.load(List.of(order));
  }
}
