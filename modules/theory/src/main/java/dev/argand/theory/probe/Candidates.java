package dev.argand.theory.probe;

import dev.argand.theory.probe.Tap.Factor;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Proposes nonlinear terms that might improve a fit, from the taps that it already uses. */
final class Candidates {
  private static final int MOST_FACTORS = 5;

  private final Taps taps;
  private final int rank;
  private final int breadth;

  /** A search with twice the {@code breadth} proposes about twice as many. */
  Candidates(Taps taps, int rank, int breadth) {
    this.taps = taps;
    this.rank = rank;
    this.breadth = breadth;
  }

  /** Products of two or three of the leading taps. */
  Set<Term> products(List<Tap> leading) {
    Set<Term> terms = new LinkedHashSet<>();
    List<Tap> paired = first(leading, 2 + breadth / 6);
    for (Tap u : paired) {
      Factor value = u.as(Form.VALUE);
      Factor mirrored = taps.conjugate(u);
      terms.add(Term.of(u.as(Form.MODULUS)));
      terms.add(Term.of(mirrored, mirrored));
      terms.add(Term.of(value, value, value));
      terms.add(Term.of(mirrored, mirrored, mirrored));
      for (Tap v : paired) {
        addPairs(u, v, terms);
        terms.add(Term.of(mirrored, v.as(Form.POWER)));
      }
    }
    List<Tap> tripled = first(leading, 1 + breadth / 10);
    for (Tap u : tripled) {
      for (Tap v : tripled) {
        for (Tap w : tripled) {
          terms.add(Term.of(u.as(Form.VALUE), v.as(Form.VALUE), taps.conjugate(w)));
        }
      }
    }
    return terms;
  }

  /** Products of the two leading taps with many others, of which a linear fit may see nothing. */
  Set<Term> distant(List<Tap> leading) {
    Set<Term> terms = new LinkedHashSet<>();
    for (Tap far : first(taps.inputs, breadth)) {
      addPairs(far, far, terms);
      for (Tap near : first(leading, 2)) {
        addPairs(near, far, terms);
        addPairs(far, near, terms);
      }
    }
    return terms;
  }

  private void addPairs(Tap u, Tap v, Set<Term> terms) {
    Factor value = u.as(Form.VALUE);
    terms.add(Term.of(value, v.as(Form.POWER)));
    terms.add(Term.of(value, v.as(Form.VALUE)));
    terms.add(Term.of(value, taps.conjugate(v)));
    terms.add(Term.of(value, value, taps.conjugate(v)));
  }

  /** Terms that differ from a fit's in one respect, each with the one that it comes from. */
  Map<Term, Term> variants(List<Term> chosen, List<Tap> filters) {
    Map<Term, Term> variants = new LinkedHashMap<>();
    List<Term> parents = new ArrayList<>();
    filters.forEach(filter -> parents.add(filter.term()));
    parents.addAll(first(chosen.stream().filter(Term::isLinear).toList(), breadth / 10));
    parents.addAll(first(chosen.stream().filter(term -> !term.isLinear()).toList(), breadth / 3));
    for (Term parent : parents) {
      for (Term variant : variants(parent)) {
        variants.putIfAbsent(variant, parent);
      }
    }
    return variants;
  }

  private List<Term> variants(Term term) {
    List<Term> variants = new ArrayList<>();
    List<Factor> factors = term.factors();
    boolean hasEnvelope = false;
    for (int at = 0; at < factors.size(); at++) {
      if (factors.get(at).form.isEnvelope()) {
        hasEnvelope = true;
        for (Form form : Form.ENVELOPES) {
          variants.add(term.with(at, factors.get(at).tap().as(form)));
        }
      }
    }
    for (Tap tap : factors.size() < MOST_FACTORS ? term.taps() : Set.<Tap>of()) {
      boolean isPlain = !hasEnvelope && factors.size() <= 2;
      for (Form form : isPlain ? Form.ENVELOPES : List.of(Form.POWER, Form.SOFT_KNEE)) {
        variants.add(term.times(tap.as(form)));
      }
    }
    for (int axis = 0; axis < rank; axis++) {
      addMoves(term, axis, -1, variants);
      addMoves(term, axis, 1, variants);
    }
    return variants;
  }

  /** Moves each factor alone, and all together. */
  private void addMoves(Term term, int axis, int by, List<Term> variants) {
    List<Factor> factors = term.factors();
    List<Factor> moved = new ArrayList<>();
    for (int at = 0; at < factors.size(); at++) {
      Optional<Tap> tap = taps.moved(factors.get(at).tap(), axis, by);
      if (tap.isPresent()) {
        moved.add(tap.get().as(factors.get(at).form));
        variants.add(term.with(at, moved.getLast()));
      }
    }
    if (moved.size() == factors.size()) {
      variants.add(Term.of(moved));
    }
  }

  private static <T> List<T> first(List<T> items, int most) {
    return items.subList(0, Math.min(most, items.size()));
  }
}
