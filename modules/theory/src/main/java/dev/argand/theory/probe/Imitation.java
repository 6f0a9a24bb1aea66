package dev.argand.theory.probe;

import dev.argand.theory.probe.Tap.Factor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Gives a restricted probe what a wide network would do about the terms that it may not use:
 * predict their inputs from those that it can read, and compute them from the predictions. Without
 * this, a floor would be too high wherever neighbours tell about each other.
 */
final class Imitation {
  private static final int PREDICTORS = 40;
  private static final int MOST_TERMS = 24;

  private final Taps taps;
  private final Gram gram;
  private final Map<List<Object>, Optional<Tap>> predictions = new HashMap<>();

  Imitation(Taps taps, Gram gram) {
    this.taps = taps;
    this.gram = gram;
  }

  /** Terms that imitate the first of the {@code wanted}, each from within some windows. */
  Set<Term> of(List<Term> wanted, Function<Term, List<Window>> windows) {
    Set<Term> imitations = new LinkedHashSet<>();
    for (Term term : wanted.subList(0, Math.min(MOST_TERMS, wanted.size()))) {
      for (Window window : windows.apply(term)) {
        add(term, window, imitations);
      }
    }
    return imitations;
  }

  private void add(Term term, Window window, Set<Term> imitations) {
    List<Factor> all = new ArrayList<>();
    List<Factor> sure = new ArrayList<>();
    for (Factor factor : term.factors()) {
      Tap tap = factor.tap();
      Optional<Factor> predicted = predicted(tap, window).map(each -> each.as(factor.form));
      predicted.ifPresent(all::add);
      // What is not predicted of an envelope adds a constant to it.
      if (tap.isIn(window) || !factor.form.isEnvelope()) {
        predicted.ifPresent(sure::add);
      }
    }
    imitations.add(Term.of(all));
    imitations.add(Term.of(sure));
    for (Factor factor : all) {
      imitations.add(Term.of(factor));
    }
  }

  private Optional<Tap> predicted(Tap tap, Window window) {
    if (tap.isIn(window)) {
      return Optional.of(tap);
    }
    return predictions.computeIfAbsent(
        List.of(tap, window.toString()),
        _ -> {
          Fit fit = Fit.of(gram, taps.nearest(window, PREDICTORS, tap), List.of(tap.term()));
          return taps.filter(fit, 0, window, 1);
        });
  }
}
