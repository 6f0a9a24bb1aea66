package dev.argand.compiler.lower;

import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.Expr;
import dev.argand.compiler.loop.Loop;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Cuts a long formula into several loops, because the JIT compiler gives up on a long body. The
 * terms are dealt out in the order of their evaluation, and one that a later piece needs goes there
 * through memory. Each piece has its own copy of a load or a constant.
 */
final class Splitting {
  private final Loop loop;
  private final Buffer.Region region;
  private final Map<Expr, Expr> stored = new HashMap<>();

  private Splitting(Loop loop, Buffer.Region region) {
    this.loop = loop;
    this.region = region;
  }

  static List<Loop> split(Loop loop, int budget, Buffer.Region region) {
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

    Splitting splitting = new Splitting(loop, region);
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
      Access plane = Layouts.allocate(region, loop.space());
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
