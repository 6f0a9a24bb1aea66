package dev.argand.compiler.optimize;

import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Expr;
import dev.argand.compiler.loop.Loop;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Cuts a long formula into several loops, because the JIT compiler gives up on a long body. The
 * terms are dealt out in the order of their evaluation, and one that a later piece needs goes there
 * through memory. Each piece has its own copy of a load or a constant.
 */
public final class Splitting {
  private final Loop loop;
  private final Supplier<Access> room;
  private final Map<Expr, Expr> stored = new HashMap<>();

  private Splitting(Loop loop, Supplier<Access> room) {
    this.loop = loop;
    this.room = room;
  }

  /**
   * The pieces, each within about the budget. {@code room} makes a new plane over the loop's space.
   */
  public static List<Loop> split(Loop loop, int budget, Supplier<Access> room) {
    int count = Math.ceilDiv(loop.cost(), budget);
    int costOfPiece = Math.ceilDiv(loop.cost(), count);
    List<List<Expr>> pieces = Stream.<List<Expr>>generate(ArrayList::new).limit(count).toList();
    Map<Expr, Integer> lastReader = new HashMap<>();
    int spent = 0;
    for (Expr term : Expr.terms(loop.values())) {
      int piece = spent / costOfPiece;
      if (!term.arguments().isEmpty()) {
        pieces.get(piece).add(term);
        term.arguments().forEach(argument -> lastReader.put(argument, piece));
      }
      spent += term.cost();
    }
    loop.values().forEach(value -> lastReader.put(value, count - 1));

    Splitting splitting = new Splitting(loop, room);
    List<Loop> loops = new ArrayList<>();
    for (int piece = 0; piece < count - 1; piece++) {
      int index = piece;
      loops.add(
          splitting.inner(pieces.get(piece), term -> lastReader.getOrDefault(term, 0) > index));
    }
    loops.add(splitting.last(pieces.getLast()));
    return loops.stream().filter(each -> !each.stores().isEmpty()).toList();
  }

  /** A piece that stores what later ones need. A condition is stored as 1 or 0. */
  private Loop inner(List<Expr> terms, Predicate<Expr> isNeededLater) {
    Map<Expr, Expr> values = evaluate(terms);
    List<Loop.Store> stores = new ArrayList<>();
    for (Expr term : terms.stream().filter(isNeededLater).toList()) {
      Access plane = room.get();
      Expr value = values.getOrDefault(term, term);
      boolean isCondition = term.operator().isCondition();
      stores.add(
          new Loop.Store(
              plane, isCondition ? value.select(Expr.ONE, Expr.ZERO) : value, Loop.Mode.SET));
      stored.put(term, isCondition ? Expr.load(plane).is(1) : Expr.load(plane));
    }
    return new Loop(loop.space(), stores);
  }

  private Loop last(List<Expr> terms) {
    Map<Expr, Expr> values = evaluate(terms);
    List<Loop.Store> stores = new ArrayList<>();
    for (Loop.Store store : loop.stores()) {
      Expr value =
          values.getOrDefault(store.value(), stored.getOrDefault(store.value(), store.value()));
      stores.add(new Loop.Store(store.target(), value, store.mode()));
    }
    return new Loop(loop.space(), stores);
  }

  /** A piece's terms, reading what earlier pieces have stored. */
  private Map<Expr, Expr> evaluate(List<Expr> terms) {
    Map<Expr, Expr> values = new HashMap<>();
    for (Expr term : terms) {
      for (Expr argument : term.arguments()) {
        values.putIfAbsent(argument, stored.getOrDefault(argument, argument));
      }
      values.put(term, term.with(values));
    }
    return values;
  }
}
