package dev.argand.compiler.optimize;

import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.Expr;
import dev.argand.compiler.loop.Iteration;
import dev.argand.compiler.loop.Loop;
import dev.argand.compiler.loop.Operator;
import dev.argand.compiler.loop.Statement;
import dev.argand.core.Shape;
import dev.argand.core.graph.Primitive.Scan;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the places of the few largest values of many lines, with a line in each lane and no branch.
 * Each value in turn enters a short sorted list, and the entries that it outranks move down. As in
 * a stable sort, the later of two equal values ranks higher, and NaN highest.
 */
public final class RankSelection {
  /** The most ranks for which this is faster than a sort. */
  public static final int MOST_RANKS = 8;

  /** The operations of one comparison and swap. */
  private static final int SWAP_COST = 7;

  private record Entry(Expr key, Expr index) {}

  private final Shape lines;
  private final Access keys;
  private final int stride;
  private final List<Access> indices;

  /** The keys that go with the indices, and then the next position. */
  private final List<Access> held;

  /**
   * For lines whose values are {@code stride} apart.
   *
   * @param lines the space of all lines
   * @param keys the first value of each
   * @param indices where the places go, from that of the largest value down
   * @param room new planes over the lines, one more than the indices
   */
  public RankSelection(
      Shape lines, Access keys, int stride, List<Access> indices, List<Access> room) {
    this.lines = lines;
    this.keys = keys;
    this.stride = stride;
    this.indices = indices;
    held = room;
  }

  /** A loop over the first values of lines of this length, and any iteration over the rest. */
  public List<Statement> statements(int length, int budget) {
    int ranks = indices.size();
    int each = Math.max(1, budget * 2 / 3 / (SWAP_COST * ranks));
    int head = length <= 2 * ranks + each ? length : ranks + (length - ranks) % each;
    Loop first = insert(List.of(), keys, Expr.ZERO, head);
    if (head == length) {
      return List.of(first);
    }
    List<Entry> best =
        IntStream.range(0, ranks)
            .mapToObj(rank -> new Entry(Expr.load(held.get(rank)), Expr.load(indices.get(rank))))
            .toList();
    Access ofStep =
        new Access(
            keys.buffer().stepping(each * stride), keys.offset() + head * stride, keys.strides());
    List<Buffer> lasting =
        Stream.concat(held.stream(), indices.stream()).map(Access::buffer).toList();
    Loop step = insert(best, ofStep, Expr.load(held.getLast()), each);
    return List.of(
        first,
        Iteration.of((length - head) / each, Scan.Direction.FORWARD, List.of(step), lasting));
  }

  private Loop insert(List<Entry> before, Access values, Expr position, int count) {
    List<Entry> best = new ArrayList<>(before);
    for (int at = 0; at < count; at++) {
      Entry next = new Entry(Expr.load(values.shift(at * stride)), position.plus(at));
      Expr isNan = Expr.of(Operator.NOT_EQUAL, next.key, next.key);
      Entry moving = next;
      for (int rank = 0; rank < best.size(); rank++) {
        Entry there = best.get(rank);
        Expr outranks =
            Expr.of(Operator.OR, Expr.of(Operator.LESS_EQUAL, there.key, next.key), isNan);
        best.set(rank, choose(outranks, moving, there));
        moving = choose(outranks, there, next);
      }
      if (best.size() < indices.size()) {
        best.add(moving);
      }
    }
    List<Loop.Store> stores = new ArrayList<>();
    for (int rank = 0; rank < best.size(); rank++) {
      stores.add(new Loop.Store(held.get(rank), best.get(rank).key, Loop.Mode.SET));
      stores.add(new Loop.Store(indices.get(rank), best.get(rank).index, Loop.Mode.SET));
    }
    stores.add(new Loop.Store(held.getLast(), position.plus(count), Loop.Mode.SET));
    return new Loop(lines, stores);
  }

  private static Entry choose(Expr condition, Entry then, Entry otherwise) {
    return new Entry(
        condition.select(then.key, otherwise.key), condition.select(then.index, otherwise.index));
  }
}
