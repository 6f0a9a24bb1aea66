package dev.argand.compiler.loop;

import com.google.common.collect.Lists;
import dev.argand.core.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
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
  private final List<Expr> values;

  // Every pass asks for these, and finding them means walking the expressions.
  private final List<Access> reads;
  private final List<Access> writes;
  private final int cost;
  // Zero until it is first asked for.
  private int contiguousRun;

  /** A loop over a space, with what is computed and where it goes. */
  public Loop(Shape space, List<Store> stores) {
    this.space = space;
    this.stores = List.copyOf(stores);
    values = List.copyOf(Lists.transform(stores, Store::value));
    List<Access> loaded = new ArrayList<>();
    List<Access> stored = new ArrayList<>();
    int total = 0;
    for (Expr term : Expr.terms(values)) {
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
    return values;
  }

  /** This loop with {@code rule} applied to each subexpression, arguments first. */
  public Loop rewrite(UnaryOperator<Expr> rule) {
    return new Loop(space, stores(Expr.rewrite(values, rule), UnaryOperator.identity()));
  }

  /** This loop with only some of its stores. */
  public Loop keeping(Predicate<Store> wanted) {
    List<Store> kept = stores.stream().filter(wanted).toList();
    return kept.size() == stores.size() ? this : new Loop(space, kept);
  }

  private List<Store> stores(List<Expr> newValues, UnaryOperator<Access> change) {
    List<Store> changed = new ArrayList<>();
    for (Store store : stores) {
      changed.add(new Store(change.apply(store.target), newValues.get(changed.size()), store.mode));
    }
    return changed;
  }

  /** The same computation over another space, with every access changed to suit. */
  public Loop over(Shape other, UnaryOperator<Access> change) {
    return new Loop(other, storesAt(change));
  }

  /** Its stores, with every access changed. */
  public List<Store> storesAt(UnaryOperator<Access> change) {
    return stores(Expr.moved(values, change), change);
  }

  /** The longest run of points over which every access is contiguous or constant. */
  public int contiguousRun() {
    if (contiguousRun == 0) {
      contiguousRun =
          Axes.of(space, accesses()).list().stream()
              .filter(Axes.Axis::suitsLanes)
              .mapToInt(Axes.Axis::size)
              .max()
              .orElse(1);
    }
    return contiguousRun;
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
