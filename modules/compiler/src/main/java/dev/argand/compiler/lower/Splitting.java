package dev.argand.compiler.lower;

import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.Expr;
import dev.argand.compiler.loop.Loop;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Cuts a long formula into several loops, because the JIT compiler gives up on a long body. */
final class Splitting {
  private Splitting() {}

  static List<Loop> split(Loop loop, int budget, Buffer.Region region) {
    List<Expr> terms = Expr.terms(loop.values());
    Map<Expr, Integer> pieceOf = new HashMap<>();
    int pieces = Math.ceilDiv(loop.cost(), budget);
    int share = Math.ceilDiv(loop.cost(), pieces);
    int spent = 0;
    for (Expr term : terms) {
      pieceOf.put(term, spent / share);
      spent += term.cost();
    }
    // Loads, constants and conditions are never stored: each piece has its own copy of them.
    Set<Expr> crossing = new LinkedHashSet<>();
    for (Expr term : terms) {
      if (isStorable(term)) {
        collect(
            term.arguments(), pieceOf.getOrDefault(term, 0), pieceOf, crossing, new HashSet<>());
      }
    }
    collect(loop.values(), pieces - 1, pieceOf, crossing, new HashSet<>());

    List<Loop> loops = new ArrayList<>();
    Map<Expr, Expr> stored = new HashMap<>();
    for (int piece = 0; piece < pieces - 1; piece++) {
      int index = piece;
      List<Expr> results =
          crossing.stream().filter(term -> pieceOf.getOrDefault(term, 0) == index).toList();
      List<Expr> values = cut(results, terms, stored);
      List<Loop.Store> stores = new ArrayList<>();
      for (Expr result : results) {
        Access plane = Layouts.allocate(region, loop.space());
        stores.add(new Loop.Store(plane, values.get(stores.size()), Loop.Mode.SET));
        stored.put(result, Expr.load(plane));
      }
      loops.add(new Loop(loop.space(), stores));
    }
    List<Expr> values = cut(loop.values(), terms, stored);
    List<Loop.Store> stores = new ArrayList<>();
    loop.stores()
        .forEach(store ->
            stores.add(new Loop.Store(store.target(), values.get(stores.size()), store.mode())));
    loops.add(new Loop(loop.space(), stores));
    return loops.stream().filter(each -> !each.stores().isEmpty()).toList();
  }

  private static void collect(
      List<Expr> needed,
      int piece,
      Map<Expr, Integer> pieceOf,
      Set<Expr> crossing,
      Set<Expr> seen) {
    for (Expr term : needed) {
      if (!isStorable(term) && seen.add(term)) {
        collect(term.arguments(), piece, pieceOf, crossing, seen);
      } else if (isStorable(term) && pieceOf.getOrDefault(term, 0) < piece) {
        crossing.add(term);
      }
    }
  }

  private static boolean isStorable(Expr term) {
    return !term.arguments().isEmpty() && !term.operator().isCondition();
  }

  /** The roots, reading what earlier pieces have stored. */
  private static List<Expr> cut(List<Expr> roots, List<Expr> terms, Map<Expr, Expr> stored) {
    Map<Expr, Expr> done = new HashMap<>(stored);
    for (Expr term : terms) {
      if (!done.containsKey(term)) {
        done.put(term, term.with(done));
      }
    }
    return roots.stream().map(root -> done.getOrDefault(root, root)).toList();
  }
}
