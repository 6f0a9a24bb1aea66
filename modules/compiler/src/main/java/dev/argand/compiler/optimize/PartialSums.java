package dev.argand.compiler.optimize;

import com.google.common.collect.Streams;
import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.Expr;
import dev.argand.compiler.loop.Loop;
import dev.argand.compiler.loop.Statement;
import dev.argand.compiler.loop.Strips;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.core.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Makes {@link Strips} independent that only a small sum ties together, such as a bias's gradient
 * or a mean over all positions. Each strip adds to a partial sum of its own, and these are added up
 * in order afterward. That is done on one thread too, so that threads change no bit.
 */
public final class PartialSums {
  /** A strip does this many operations for each number in its partial sums, or keeps the sums. */
  private static final int WORK_PER_NUMBER = 256;

  private final int count;
  private final List<Statement> body;
  private final List<Statement> last;
  private final List<Statement> clears = new ArrayList<>();
  private final List<Statement> totals = new ArrayList<>();
  private double numbers;

  private PartialSums(Strips strips) {
    count = strips.count();
    body = new ArrayList<>(strips.body());
    last = new ArrayList<>(strips.last());
  }

  /**
   * The phase with the same effect.
   *
   * @param added is told of each new statement, and of the one that it works for
   */
  public static List<Statement> apply(
      List<Statement> phase, int lanes, BiConsumer<Statement, Statement> added) {
    List<Statement> result = new ArrayList<>();
    for (Statement statement : phase) {
      if (statement instanceof Strips strips && !strips.independent() && canPart(strips, lanes)) {
        result.addAll(new PartialSums(strips).separate(strips, added));
      } else {
        result.add(statement);
      }
    }
    return List.copyOf(result);
  }

  /** Only sums and maxima can be taken in parts, and a short row would tie the strips anyway. */
  private static boolean canPart(Strips strips, int lanes) {
    return Stream.concat(strips.body().stream(), strips.last().stream())
        .noneMatch(statement ->
            statement instanceof Loop loop
                && (loop.contiguousRun() < lanes
                    || loop.stores().stream()
                        .anyMatch(store -> isOfAllStrips(store) && store.mode() == Loop.Mode.SET)));
  }

  private static boolean isOfAllStrips(Loop.Store store) {
    Buffer buffer = store.target().buffer();
    return buffer.region() != Buffer.Region.STRIP && buffer.stripStride() == 0;
  }

  private List<Statement> separate(Strips strips, BiConsumer<Statement, Statement> added) {
    for (int index = 0; index < body.size(); index++) {
      for (int at = 0; body.get(index) instanceof Loop loop && at < loop.stores().size(); at++) {
        if (isOfAllStrips(loop.stores().get(at))) {
          Access part = addPart(loop.space(), loop.stores().get(at));
          body.set(index, storing(loop, at, part));
          last.set(index, storing((Loop) last.get(index), at, part));
          added.accept(clears.getLast(), strips.sources().get(index));
          added.accept(totals.getLast(), strips.sources().get(index));
        }
      }
    }
    Strips parted = new Strips(count, List.copyOf(body), List.copyOf(last), true, strips.sources());
    boolean stillInVectors =
        IntStream.range(0, body.size())
            .allMatch(index -> run(body.get(index)) >= run(strips.body().get(index)));
    return stillInVectors && numbers * WORK_PER_NUMBER <= strips.work() / count
        ? Streams.concat(clears.stream(), Stream.of(parted), totals.stream()).toList()
        : List.of(strips);
  }

  private static int run(Statement statement) {
    return statement instanceof Loop loop ? Math.min(WorkerMemory.LINE, loop.contiguousRun()) : 0;
  }

  /** Makes room for each strip's part of a sum, and gives the place of the first. */
  private Access addPart(Shape space, Loop.Store sum) {
    Shape results = space;
    int[] strides = new int[space.rank()];
    int size = 1;
    for (int axis = space.rank() - 1; axis >= 0; axis--) {
      if (sum.target().stride(axis) == 0) {
        results = results.with(axis, 1);
      } else {
        strides[axis] = size;
        size *= space.get(axis);
      }
    }
    numbers += size;
    int pitch = WorkerMemory.inOddLines(size);
    Buffer parts = new Buffer(Buffer.Region.TILE, Shape.of(count, pitch).size());
    Access all = overStrips(new Access(parts, 0, strides), pitch);
    Expr start = sum.mode() == Loop.Mode.MAX ? Expr.of(Double.NEGATIVE_INFINITY) : Expr.ZERO;
    Shape byStrip = results.prepend(count);
    clears.add(new Loop(byStrip, List.of(new Loop.Store(all, start, Loop.Mode.SET))));
    totals.add(
        new Loop(
            byStrip,
            List.of(new Loop.Store(overStrips(sum.target(), 0), Expr.load(all), sum.mode()))));
    return new Access(parts.advancing(pitch), 0, strides);
  }

  private static Access overStrips(Access access, int stride) {
    int[] strides =
        IntStream.concat(IntStream.of(stride), IntStream.of(access.strides())).toArray();
    return new Access(access.buffer(), access.offset(), strides);
  }

  private static Loop storing(Loop loop, int index, Access target) {
    List<Loop.Store> stores = new ArrayList<>(loop.stores());
    stores.set(index, new Loop.Store(target, stores.get(index).value(), stores.get(index).mode()));
    return new Loop(loop.space(), stores);
  }
}
