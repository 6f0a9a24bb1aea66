package dev.argand.compiler.loop;

import com.google.common.collect.Lists;
import dev.argand.core.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** At each point of a space, in any order: evaluates every value, and then stores them all. */
public final class Loop implements Statement {
  /** How a value meets what its place holds. */
  public enum Mode {
    /** Replaces it. */
    SET,
    /** Is added to it; along an axis of stride 0 this makes a sum. */
    ADD,
    /** Replaces it if larger. */
    MAX
  }

  /**
   * One result of a loop.
   *
   * @param target where it goes
   * @param value what it is
   * @param mode how it is stored
   */
  public record Store(Access target, Expr value, Mode mode) {}

  private final Shape space;
  private final List<Store> stores;

  // Every pass asks for these, and finding them means walking the expressions.
  private final List<Access> reads;
  private final List<Access> writes;
  private final int cost;

  /** A loop over a space, with what is computed and where it goes. */
  public Loop(Shape space, List<Store> stores) {
    this.space = space;
    this.stores = List.copyOf(stores);
    List<Access> loaded = new ArrayList<>();
    List<Access> stored = new ArrayList<>();
    int total = 0;
    for (Expr term : Expr.terms(values())) {
      total += term.cost();
      if (term.isLoad()) {
        loaded.add(term.access());
      }
    }
    for (Store store : stores) {
      total += store.target.cost();
      stored.add(store.target);
    }
    reads = List.copyOf(loaded);
    writes = List.copyOf(stored);
    cost = total;
  }

  @Override
  public Shape space() {
    return space;
  }

  /** What is computed and where it goes. */
  public List<Store> stores() {
    return stores;
  }

  /** The value of each store. */
  public List<Expr> values() {
    return List.copyOf(Lists.transform(stores, Store::value));
  }

  /** This loop with {@code rule} applied to each subexpression, arguments first. */
  public Loop rewrite(UnaryOperator<Expr> rule) {
    List<Expr> values = Expr.rewrite(values(), rule);
    List<Store> rewritten = new ArrayList<>();
    for (Store store : stores) {
      rewritten.add(new Store(store.target, values.get(rewritten.size()), store.mode));
    }
    return new Loop(space, List.copyOf(rewritten));
  }

  /** The same computation over another space, with every access changed to suit. */
  public Loop over(Shape other, UnaryOperator<Access> change) {
    Loop reading = rewrite(term -> term.isLoad() ? Expr.load(change.apply(term.access())) : term);
    return new Loop(
        other,
        reading.stores.stream()
            .map(store -> new Store(change.apply(store.target), store.value, store.mode))
            .toList());
  }

  /** The longest run of points over which every access is contiguous or constant. */
  public int contiguousRun() {
    return Axes.of(space, accesses()).list().stream()
        .filter(Axes.Axis::suitsLanes)
        .mapToInt(Axes.Axis::size)
        .max()
        .orElse(1);
  }

  /** Whether a vector could be longer than the rows, and so write back what follows them. */
  public boolean mayOverhang(int lanes) {
    return contiguousRun() < lanes
        && Axes.of(space, accesses()).list().stream()
            .anyMatch(axis ->
                axis.size() > 2
                    && axis.size() < lanes
                    && IntStream.range(0, reads.size()).allMatch(read -> axis.stride(read) >= 0)
                    && IntStream.range(reads.size(), reads.size() + writes.size())
                        .allMatch(write -> axis.stride(write) == 0 || axis.stride(write) == 1));
  }

  @Override
  public List<Access> reads() {
    return reads;
  }

  @Override
  public List<Access> writes() {
    return writes;
  }

  @Override
  public int cost() {
    return cost;
  }

  @Override
  public boolean sumsSamples() {
    int sample = space.rank() - 1;
    return space.get(sample) > 1
        && stores.stream().anyMatch(store -> store.target.stride(sample) == 0);
  }

  @Override
  public Loop forSamples(int samples) {
    return new Loop(space.with(space.rank() - 1, samples), stores);
  }
}
