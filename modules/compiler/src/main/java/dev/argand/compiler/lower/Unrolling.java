package dev.argand.compiler.lower;

import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.CpuTarget;
import dev.argand.compiler.loop.Expr;
import dev.argand.compiler.loop.Loop;
import dev.argand.compiler.loop.Operator;
import dev.argand.core.Shape;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Writes short axes out in a loop's body. A layer with few channels, or a small pooling window,
 * then runs over the positions alone, as its neighbours do, and fuses with them.
 */
final class Unrolling {
  private static final int FEW_CHANNELS = 4;
  private static final int SMALL_WINDOW = 16;

  private Unrolling() {}

  /** The axes worth unrolling: a small window, and few channels. */
  static Set<Integer> shortAxes(Loop loop, CpuTarget.Simd target) {
    Shape space = loop.space();
    List<Access> inTile =
        loop.accesses().stream()
            .filter(access -> access.buffer().region() == Buffer.Region.TILE)
            .toList();
    Set<Integer> axes = new HashSet<>();
    for (int axis = 0; axis < space.rank() - 1; axis++) {
      int index = axis;
      boolean repeats =
          inTile.isEmpty()
              ? loop.writes().getFirst().stride(axis) == 0
              : inTile.stream().anyMatch(access -> access.stride(index) == 0);
      if (space.get(axis) > 1 && repeats) {
        axes.add(axis);
      }
    }
    int room = target.budget() / loop.cost();
    if (copies(space, axes) > Math.min(SMALL_WINDOW, room)) {
      axes.clear();
    }
    int channel =
        IntStream.range(0, space.rank() - 1)
            .filter(axis -> space.get(axis) > 1)
            .findFirst()
            .orElse(0);
    if (!inTile.isEmpty()
        && space.rank() > 1
        && space.get(channel) <= FEW_CHANNELS
        && axes.add(channel)
        && (3 * copies(space, axes) * loop.cost() > 2 * target.budget()
            || !leavesVectors(space, axes, target))) {
      axes.remove(channel);
    }
    return axes;
  }

  /** The number of copies of the body that unrolling makes. */
  static double copies(Shape space, Set<Integer> axes) {
    double copies = 1;
    for (int axis : axes) {
      copies *= space.get(axis);
    }
    return copies;
  }

  /** Whether what is left of the space still fills a few vectors. */
  static boolean leavesVectors(Shape space, Set<Integer> axes, CpuTarget.Simd target) {
    return space.entries() / copies(space, axes) >= 4 * target.lanes();
  }

  /** The loop without the given axes and without those of size 1; the sample axis always stays. */
  static Loop unroll(Loop loop, Set<Integer> axes) {
    Shape space = loop.space();
    int[] kept =
        IntStream.range(0, space.rank())
            .filter(
                axis -> axis == space.rank() - 1 || (space.get(axis) > 1 && !axes.contains(axis)))
            .toArray();
    if (kept.length == space.rank()) {
      return loop;
    }
    Shape rest = Shape.of(IntStream.of(kept).map(space::get).toArray());
    int[] unrolled = axes.stream().mapToInt(Integer::intValue).sorted().toArray();
    Map<Access, Loop.Store> stores = new LinkedHashMap<>();
    for (int copy = 0, copies = (int) copies(space, axes); copy < copies; copy++) {
      int point = copy;
      for (Loop.Store store :
          loop.storesAt(access ->
              Layouts.arrange(access, kept).shift(offset(access, space, unrolled, point)))) {
        stores.merge(store.target(), store, Unrolling::combine);
      }
    }
    return new Loop(rest, List.copyOf(stores.values()));
  }

  /** The terms, added up along the axes on which the sum has size 1. */
  static ComplexExpr sum(ComplexExpr terms, Shape all, Shape sum) {
    int[] summed = IntStream.range(0, all.rank()).filter(axis -> sum.get(axis) == 1).toArray();
    int[] kept =
        IntStream.rangeClosed(0, all.rank())
            .map(axis -> axis < all.rank() && sum.get(axis) == 1 ? -1 : axis)
            .toArray();
    return IntStream.range(0, all.size() / sum.size())
        .mapToObj(point ->
            terms.move(
                access -> Layouts.arrange(access, kept).shift(offset(access, all, summed, point))))
        .reduce(ComplexExpr::plus)
        .orElseThrow();
  }

  private static int offset(Access access, Shape space, int[] axes, int point) {
    int offset = 0;
    for (int index = axes.length - 1; index >= 0; point /= space.get(axes[index--])) {
      offset += point % space.get(axes[index]) * access.stride(axes[index]);
    }
    return offset;
  }

  private static Loop.Store combine(Loop.Store a, Loop.Store b) {
    return new Loop.Store(
        a.target(),
        a.mode() == Loop.Mode.MAX
            ? Expr.of(Operator.MAX, a.value(), b.value())
            : a.value().plus(b.value()),
        a.mode());
  }
}
