package dev.argand.theory.probe;

import dev.argand.theory.probe.Rows.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Grows a fit in rounds. Each round tries many candidate terms against the residual on a few rows,
 * offers the most promising to a new fit on all rows, and forgets those that it does not choose.
 */
final class Search {
  /** How many times the gain of a useless term a candidate must show. */
  private static final double CHANCE = 6;

  /** A round that removes less than this share of the error is the last. */
  private static final double PROGRESS = 0.03;

  /** A fit, and the share of the error that its last round removed. */
  record Result(Fit fit, double progress) {}

  private final Rows rows;
  private final Taps taps;
  private final Gram gram;
  private final int termsPerRound;
  private final Candidates candidates;
  private final List<Batch> screened = new ArrayList<>();
  private final List<Tap> filters;

  /** The {@code filters} join the single inputs as the stuff of nonlinear terms. */
  Search(Rows rows, Taps taps, Gram gram, Effort effort, List<Tap> filters) {
    this.rows = rows;
    this.taps = taps;
    this.gram = gram;
    this.filters = filters;
    this.termsPerRound = effort.termsPerRound;
    this.candidates = new Candidates(taps, rows.rank(), effort.termsPerRound);
    List<Batch> all = rows.fitted.batches;
    int affordable = effort.screenedRows / Rows.BLOCK / Math.ceilDiv(rows.outputs, 4);
    int count = Math.min(affordable, all.size());
    for (int at = 0; at < count; at++) {
      screened.add(all.get(at * all.size() / count));
    }
  }

  /** The best fit found by allowed terms, where those of {@code base} are always on offer. */
  Result grow(Collection<Term> base, Predicate<Term> allowed, int rounds) {
    List<Term> kept = base.stream().filter(allowed).toList();
    Fit fit = Fit.of(gram, kept, taps.targets);
    double progress = 1;
    for (int round = 0; round < rounds && progress > PROGRESS; round++) {
      if (fit.error() < 100 * Fit.EXACT) {
        return new Result(fit, 0);
      }
      Set<Term> offered = new LinkedHashSet<>(kept);
      offered.addAll(fit.terms());
      offered.addAll(
          promising(fit, term -> !offered.contains(term) && allowed.test(term), allowed, round));
      Fit next = Fit.of(gram, offered, taps.targets);
      progress = Math.max(0, 1 - next.error() / fit.error());
      fit = progress > 0 ? next : fit;
    }
    return new Result(fit, progress);
  }

  private List<Term> promising(Fit fit, Predicate<Term> isNew, Predicate<Term> allowed, int round) {
    List<Tap> leading = leadingTaps(fit, allowed);
    Map<Term, Term> linear = new LinkedHashMap<>();
    for (Tap tap : taps.inputs) {
      linear.put(tap.term(), Term.CONSTANT);
    }
    Map<Term, Term> products = new LinkedHashMap<>();
    for (Tap tap : taps.inputs.subList(0, Math.min(taps.inputs.size(), 2 * termsPerRound))) {
      products.put(Term.of(taps.conjugate(tap)), Term.CONSTANT);
    }
    candidates.products(leading).forEach(term -> products.put(term, Term.CONSTANT));
    if (round % 2 == 0) {
      candidates.distant(leading).forEach(term -> products.put(term, Term.CONSTANT));
    }
    List<Column[]> residuals = screened.stream().map(fit::residuals).toList();
    List<Term> best = new ArrayList<>();
    best.addAll(best(linear, isNew, residuals, termsPerRound / 4));
    best.addAll(best(products, isNew, residuals, termsPerRound / 3));
    best.addAll(
        best(candidates.variants(fit.terms(), filters), isNew, residuals, termsPerRound / 2));
    return best;
  }

  /** The first tap of the fit, the filters, its other taps, and then the nearest allowed ones. */
  private List<Tap> leadingTaps(Fit fit, Predicate<Term> allowed) {
    Set<Tap> leading = new LinkedHashSet<>();
    for (Term term : fit.terms()) {
      leading.addAll(term.taps());
      if (!leading.isEmpty()) {
        leading.add(taps.inputs.getFirst());
        leading.addAll(filters);
      }
    }
    for (Tap tap : taps.inputs.subList(0, Math.min(taps.inputs.size(), termsPerRound))) {
      if (allowed.test(tap.term()) || allowed.test(Term.of(tap.as(Form.POWER)))) {
        leading.add(tap);
      }
    }
    return List.copyOf(leading);
  }

  /**
   * The candidates that explain the most of the residual. Each comes with a like term of the fit,
   * and is judged by the part in which it differs from that one.
   */
  private List<Term> best(
      Map<Term, Term> parents, Predicate<Term> isNew, List<Column[]> residuals, int most) {
    List<Term> terms = parents.keySet().stream().filter(isNew).toList();
    List<Term> like = terms.stream().map(parents::get).toList();
    Trial[] trials = new Trial[terms.size()];
    Arrays.setAll(trials, _ -> new Trial(rows.outputs));
    Trial[] parentTrials = new Trial[terms.size()];
    for (int at = 0; at < trials.length; at++) {
      boolean isRepeated = at > 0 && like.get(at).equals(like.get(at - 1));
      parentTrials[at] = isRepeated ? parentTrials[at - 1] : new Trial(rows.outputs);
    }
    Column scratch = new Column(Rows.BLOCK);
    Column parentScratch = new Column(Rows.BLOCK);
    double[] error = new double[2];
    int count = 0;
    for (int index = 0; index < screened.size(); index++) {
      Batch batch = screened.get(index);
      Column[] left = residuals.get(index);
      int size = batch.centres.length;
      count += size;
      for (Column residual : left) {
        residual.addProduct(residual, size, error, 0);
      }
      Column parent = parentScratch;
      for (int at = 0; at < trials.length; at++) {
        if (at == 0 || parentTrials[at] != parentTrials[at - 1]) {
          parent = like.get(at).on(batch, parentScratch);
          parentTrials[at].add(parent, parent, left, size);
        }
        trials[at].add(terms.get(at).once(batch, scratch), parent, left, size);
      }
    }
    double[] gains = new double[trials.length];
    Arrays.setAll(gains, at -> trials[at].gainBeside(parentTrials[at]));
    double least = CHANCE * error[0] / count / Math.sqrt(rows.outputs);
    return IntStream.range(0, gains.length)
        .filter(at -> gains[at] > least)
        .boxed()
        .sorted(Comparator.comparingDouble(at -> -gains[at]))
        .limit(most)
        .map(terms::get)
        .toList();
  }

  /** A term's summed products with itself, with its parent, and with each target's residual. */
  private static final class Trial {
    private final double[] sums;

    Trial(int targets) {
      sums = new double[4 + 2 * targets];
    }

    void add(Column values, Column parent, Column[] residuals, int count) {
      values.addProduct(values, count, sums, 0);
      values.addProduct(parent, count, sums, 2);
      for (int target = 0; target < residuals.length; target++) {
        values.addProduct(residuals[target], count, sums, 4 + 2 * target);
      }
    }

    double gainBeside(Trial parent) {
      double shareRe = parent.sums[0] > 0 ? sums[2] / parent.sums[0] : 0;
      double shareIm = parent.sums[0] > 0 ? sums[3] / parent.sums[0] : 0;
      double own = sums[0] - shareRe * sums[2] - shareIm * sums[3];
      double shared = 0;
      for (int at = 4; at < sums.length; at += 2) {
        double re = sums[at] - shareRe * parent.sums[at] + shareIm * parent.sums[at + 1];
        double im = sums[at + 1] - shareRe * parent.sums[at + 1] - shareIm * parent.sums[at];
        shared += re * re + im * im;
      }
      return own > 1e-9 * sums[0] ? shared / own : 0;
    }
  }
}
