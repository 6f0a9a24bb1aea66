package dev.argand.compiler.loop;

import dev.argand.core.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * At each point of a space, in any order: evaluates every value, and then stores them all.
 *
 * @param space the sizes of the axes
 * @param stores what is computed and where it goes
 */
public record Loop(Shape space, List<Store> stores) implements Statement {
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

  /** The value of each store. */
  public List<Expr> values() {
    return stores.stream().map(Store::value).toList();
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

  /** The longest stretch of points over which every access is contiguous or constant. */
  public int contiguousRun() {
    return Axes.of(space, accesses())
        .list()
        .stream()
        .filter(Axes.Axis::suitsLanes)
        .mapToInt(Axes.Axis::size)
        .max()
        .orElse(1);
  }

  @Override
  public List<Access> reads() {
    return Expr.terms(values()).stream().filter(Expr::isLoad).map(Expr::access).toList();
  }

  @Override
  public List<Access> writes() {
    return stores.stream().map(Store::target).toList();
  }

  @Override
  public int cost() {
    return writes().stream().mapToInt(Access::cost).sum()
        + Expr.terms(values()).stream().mapToInt(Expr::cost).sum();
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
