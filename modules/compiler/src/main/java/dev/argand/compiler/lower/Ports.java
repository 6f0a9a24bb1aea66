package dev.argand.compiler.lower;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.CpuTarget;
import dev.argand.compiler.loop.Statement;
import dev.argand.compiler.lower.LoopProgram.Port;
import dev.argand.compiler.optimize.Lending;
import dev.argand.compiler.rewrite.Demand;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Lowers the inputs and outputs. Where kernels can work on them as they lie in a tensor, or can
 * transpose them in blocks, they get that layout, so that a run can {@linkplain Lending lend} the
 * caller's arrays. The others are copied number by number or row by row.
 */
final class Ports {
  private final LoweredValues values;
  private final BufferAssignment buffers;
  private final Schedule schedule;
  private final LoopWriter loops;
  private final CpuTarget target;
  private final Map<Node, List<Access>> transposed = new HashMap<>();

  Ports(
      LoweredValues values,
      BufferAssignment buffers,
      Schedule schedule,
      LoopWriter loops,
      CpuTarget target) {
    this.values = values;
    this.buffers = buffers;
    this.schedule = schedule;
    this.loops = loops;
    this.target = target;
  }

  /** Those that no product touches, which would rather have its rows set apart. */
  static Set<Node> likeTensors(Graph graph, Demand demand) {
    return Stream.concat(graph.inputs().stream(), graph.outputs().stream())
        .filter(node -> node.isBatched() && !demand.feedsProduct(node))
        .filter(node -> !(node.primitive() instanceof Primitive.Contract))
        .collect(Collectors.toSet());
  }

  /** The value of an input. */
  ComplexExpr read(Node input) {
    List<Access> given = buffers.likeTensor(input);
    List<Access> planes = buffers.planes(input);
    if (transpose(input, given, planes)) {
      transposed.put(input, given);
    } else {
      // Short rows with padding between them fill no blocks, though all rows together do.
      List<Access> unpadded = buffers.fresh(input);
      if (transpose(input, given, unpadded)) {
        transposed.put(input, given);
        loops.set(schedule.phase(input), buffers.space(input), planes, ComplexExpr.load(unpadded));
      }
    }
    return ComplexExpr.load(planes);
  }

  Port input(Node node) {
    return new Port(node.shape(), true, transposed.getOrDefault(node, buffers.planes(node)));
  }

  Port output(Node node) {
    if (!node.isBatched()) {
      return new Port(node.shape(), false, values.stored(node));
    }
    schedule.turnTo(node);
    List<Access> wanted = buffers.likeTensor(node);
    if (!values.isStored(node) && buffers.layout() == Tiling.Layout.APART) {
      loops.set(schedule.phase(node), buffers.space(node), wanted, values.get(node));
      return new Port(node.shape(), true, wanted);
    }
    List<Access> planes = values.stored(node);
    return new Port(node.shape(), true, transpose(node, planes, wanted) ? wanted : planes);
  }

  /** Copies a node, if that can be done in blocks. */
  private boolean transpose(Node node, List<Access> from, List<Access> to) {
    boolean inBlocks = loops.transposes(buffers.space(node), to, ComplexExpr.load(from));
    if (inBlocks) {
      schedule.turnTo(Port.LABEL);
      loops.set(schedule.phase(node), buffers.space(node), to, ComplexExpr.load(from));
    }
    return inBlocks;
  }

  /** Marks the planes that can be lent, once the statements are final. */
  void lend(List<List<Statement>> phases, List<Port> inputs, List<Port> outputs, int tile) {
    if (!(target instanceof CpuTarget.Simd simd)) {
      return;
    }
    // A plane that serves two ports, as when an output is a part of another, stays in the tile.
    Multiset<Buffer> uses = HashMultiset.create();
    Stream.concat(inputs.stream(), outputs.stream())
        .forEach(port -> port.planes().forEach(plane -> uses.add(plane.buffer())));
    Predicate<Port> isWhole =
        port ->
            port.batched()
                && port.planes().stream()
                    .allMatch(plane ->
                        uses.count(plane.buffer()) == 1
                            && Layouts.isLikeTensor(plane, Layouts.space(port.shape(), tile)));
    Lending lending = new Lending(phases, simd.lanes());
    inputs.stream().filter(isWhole).forEach(port -> lending.offerInput(port.planes()));
    outputs.stream().filter(isWhole).forEach(port -> lending.offerOutput(port.planes()));
  }
}
