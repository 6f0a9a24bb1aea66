package dev.argand.theory.probe;

import dev.argand.core.Domain;
import dev.argand.theory.probe.Window.Axis;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Holds a model's abilities against rows of data.
 *
 * <p>A free probe may use any term. For each restriction of the model, a second probe keeps to that
 * restriction alone. It is offered all that the free one has within it, an {@link Imitation} of the
 * rest, and a search of its own. Both then fail alike at whatever the model could learn and they
 * cannot, so the difference of their held-out errors is the part that the model must miss. With the
 * {@linkplain Residual#noise noise}, that is the floor.
 */
public final class Probes {
  /** A smaller part of the target is of no interest: −60 dB. */
  private static final double NEGLIGIBLE = 1e-6;

  /** A part counts if it is this share of the free probe's noise, or about 0.4 dB. */
  private static final double OF_NOISE = 0.1;

  /**
   * And this share of its other error, of which a richer restricted probe might fit some; more
   * where neighbours are alike.
   */
  private static final double OF_MISFIT = 0.02;

  /** A remedy may leave this much more error than the free probe has: 0.5 dB. */
  private static final double SLACK = 1.12;

  /** A term is weak if it removes less than this share of the error that is left. */
  private static final double WEAK = 0.05;

  /** How much is taken to be unnoticed, as a multiple of what the weak terms removed. */
  private static final double UNNOTICED = 4;

  private static final int MOST_FILTERS = 2;

  /** Over how many neighbours the likeness of rows is judged. */
  private static final int RUN = 9;

  /** What the restricted probe may use, and from which windows it imitates any other term. */
  private record Restriction(
      Predicate<Term> allows, Function<Term, List<Window>> windows, Supplier<Need> need) {}

  private final Rows rows;
  private final Abilities model;
  private final Effort effort;
  private final Taps taps;
  private final Gram gram;
  private final Imitation imitation;
  private final Search search;
  private final double targetPower;

  /** The terms that every fit is offered, if it may use them. */
  private final Set<Term> pool = new LinkedHashSet<>();

  private final boolean hasConverged;
  private Fit free;

  /** Fits the free probe. */
  public Probes(Rows rows, Abilities model, Effort effort) {
    this.rows = rows;
    this.model = model;
    this.effort = effort;
    taps = new Taps(rows);
    gram = new Gram(rows.fitted, taps.line(RUN));
    imitation = new Imitation(taps, gram);
    targetPower = new Residual(rows, Fit.of(gram, List.of(), taps.targets), 1).error();
    pool.add(Term.CONSTANT);
    pool.addAll(taps.nearest(model.window(), effort.termsPerRound * 2 / 3));
    pool.addAll(taps.nearest(rows.geometry.area(), effort.termsPerRound / 3));
    Predicate<Term> isPlain = term -> term.isLinear() && term.turns() >= 0;
    pool.addAll(
        new Search(rows, taps, gram, effort, List.of())
            .grow(pool, isPlain, effort.rounds / 2)
            .fit()
            .terms());
    search = new Search(rows, taps, gram, effort, filters(isPlain));
    Search.Result found = search.grow(pool, _ -> true, effort.rounds);
    free = found.fit();
    hasConverged = found.progress() < 0.1;
    pool.addAll(free.terms());
  }

  /**
   * For Gaussian inputs, the best linear fit of a filter followed by a nonlinearity is that filter
   * (Bussgang's theorem), so its output is worth bending. It is cut to the model's window.
   */
  private List<Tap> filters(Predicate<Term> isPlain) {
    List<Term> linear = pool.stream().filter(isPlain).toList();
    List<Term> inside = linear.stream().filter(term -> term.isIn(model.window())).toList();
    Set<Tap> filters = new LinkedHashSet<>();
    for (List<Term> offered : List.of(linear, inside)) {
      for (Term target : taps.targets.subList(0, Math.min(MOST_FILTERS, rows.outputs))) {
        Fit fit = Fit.of(gram, offered, List.of(target));
        taps.filter(fit, 0, model.window(), 1 / Math.sqrt(fit.explained()))
            .filter(filter -> filter.parts.size() > 1)
            .ifPresent(filters::add);
      }
    }
    return List.copyOf(filters);
  }

  /** What the data need and the model cannot give, the highest floor first. */
  public List<Need.Measured> needs() {
    Map<Restriction, Fit> restricted = new LinkedHashMap<>();
    for (Restriction restriction : restrictions()) {
      restrictedFit(restriction).ifPresent(fit -> restricted.put(restriction, fit));
    }
    restricted.values().forEach(fit -> pool.addAll(fit.terms()));
    free = Collections.min(List.of(free, fit(_ -> true)), Comparator.comparingDouble(Fit::error));
    Residual best = new Residual(rows, free, targetPower);
    double noise = noise(best);
    double tied = isTiedToPositions() ? new Positions(rows).power(free, taps) : 0;
    tied = Math.min(tied, best.error());
    double rest = best.error() - tied;
    noise = Math.min(noise, rest);
    double likeness = (double) rows.fitted.count / gram.independentRows();
    double least = Math.max(NEGLIGIBLE, OF_NOISE * noise + OF_MISFIT * likeness * (rest - noise));
    List<Need.Measured> needs = new ArrayList<>();
    for (Map.Entry<Restriction, Fit> each : restricted.entrySet()) {
      Residual held = new Residual(rows, each.getValue(), targetPower);
      // On few rows a restricted probe overfits, which the fitted rows do not show.
      double missing =
          Math.min(held.error() - best.error(), each.getValue().error() - free.error());
      if (missing > least && held.isSurelyAbove(best)) {
        Need need = each.getKey().need.get();
        // A linear probe leaves nothing that a linear model could fit.
        double floor =
            need == Need.Plain.NONLINEARITY
                ? Math.min(held.error(), each.getValue().error())
                : missing + noise;
        needs.add(new Need.Measured(need, missing, Math.min(1, floor), remedied(need)));
      }
    }
    if (tied > least) {
      needs.add(new Need.Measured(Need.Plain.POSITION, tied, tied + noise, rest));
    }
    needs.sort(Comparator.comparingDouble(need -> -need.floor()));
    return needs;
  }

  /** The held-out error of the free probe, as a share of the target's power. */
  public double error() {
    return new Residual(rows, free, targetPower).error();
  }

  /**
   * The part of the free probe's error that no model could remove, erring low. Where many weak
   * terms were found, many more lie just below notice, and a wide network would find them.
   */
  private double noise(Residual best) {
    double unnoticed = UNNOTICED * free.gainOfTermsBelow(WEAK * free.error());
    return hasConverged ? Math.max(0, best.noise(tellingTaps()) - unnoticed) : 0;
  }

  private boolean isTiedToPositions() {
    return model.isShiftEquivariant()
        && rows.geometry.periods().stream().anyMatch(size -> size > 0);
  }

  private List<Tap> tellingTaps() {
    return free.terms().stream()
        .filter(term -> !term.isLinear())
        .flatMap(term -> term.taps().stream())
        .distinct()
        .limit(4)
        .toList();
  }

  private List<Restriction> restrictions() {
    List<Restriction> all = new ArrayList<>();
    Window window = model.window();
    all.add(
        new Restriction(
            term -> term.isIn(window),
            _ -> List.of(window),
            () -> new Need.Memory(neededWindow())));
    if (model.isLinear()) {
      all.add(new Restriction(Term::isLinear, _ -> List.of(), () -> Need.Plain.NONLINEARITY));
    } else if (IntStream.range(0, rows.rank())
        .anyMatch(axis -> model.span().get(axis) < window.axes().get(axis).length())) {
      all.add(
          new Restriction(
              term -> isWithin(model.span(), term),
              this::spansAround,
              () -> new Need.Interaction(neededSpan())));
    }
    if (model.isLinear() || hidesItsPhase()) {
      all.add(new Restriction(this::hasModelsPhase, _ -> List.of(), this::asymmetry));
    }
    return all;
  }

  /** The best fit that keeps to a restriction; none if it is plainly as good as the free one. */
  private Optional<Fit> restrictedFit(Restriction restriction) {
    Predicate<Term> allows = restriction.allows;
    double enough = free.error() * (1 + Math.min(OF_NOISE, OF_MISFIT) / 2) + NEGLIGIBLE / 2;
    Fit fit = fit(allows);
    if (fit.error() < enough) {
      return Optional.empty();
    }
    Set<Term> offered = new LinkedHashSet<>(pool);
    offered.addAll(
        imitation.of(free.terms().stream().filter(allows.negate()).toList(), restriction.windows));
    fit = search.grow(offered, allows, effort.rounds / 2).fit();
    return fit.error() < enough ? Optional.empty() : Optional.of(fit);
  }

  private Fit fit(Predicate<Term> allows) {
    return Fit.of(gram, pool.stream().filter(allows).toList(), taps.targets);
  }

  private double remedied(Need need) {
    Fit fit =
        switch (need) {
          case Need.Memory(Window window) -> fit(term -> term.isIn(window));
          case Need.Interaction(List<Integer> span) -> fit(term -> isWithin(span, term));
          case Need.Asymmetry _, Need.Plain _ -> free;
        };
    return new Residual(rows, fit, targetPower).error();
  }

  private boolean hasModelsPhase(Term term) {
    return model.phase().allows(term);
  }

  /**
   * Whether an input looks as likely with its phase turned. If not, as when it has a mean, a
   * nonlinear model can tell the turn from the input, and its symmetry forbids nothing.
   */
  private boolean hidesItsPhase() {
    for (Tap input : taps.inputs.subList(0, rows.inputs)) {
      Column moments =
          gram.of(List.of(input.term(), Term.CONSTANT, Term.of(taps.conjugate(input))))[0];
      if (moments.power(1) > 0.05
          || (rows.inputDomain == Domain.COMPLEX && moments.power(2) > 0.1)) {
        return false;
      }
    }
    return true;
  }

  private Need asymmetry() {
    double kept = fit(this::hasModelsPhase).error();
    double offset = kept - fit(term -> hasModelsPhase(term) || term.equals(Term.CONSTANT)).error();
    double image =
        kept - fit(term -> hasModelsPhase(term) || (term.isLinear() && term.turns() < 0)).error();
    // For a model that ignores the phase, conj(x) is no more amiss than x is.
    image = model.phase().allows(taps.inputs.getFirst().term()) ? image : 0;
    if (Math.max(offset, image) < (kept - free.error()) / 2) {
      return Need.Asymmetry.OTHER;
    }
    return offset > image ? Need.Asymmetry.OFFSET : Need.Asymmetry.IMAGE;
  }

  private boolean isWithin(List<Integer> span, Term term) {
    for (int axis = 0; axis < span.size() && !term.isLinear(); axis++) {
      if (width(term, axis) > span.get(axis)) {
        return false;
      }
    }
    return true;
  }

  /** Over how many positions a term reaches; the shorter way round a periodic axis. */
  private int width(Term term, int axis) {
    int direct = term.extent(axis).length();
    int period = rows.geometry.periods().get(axis);
    return period > 0 ? Math.min(direct, period - direct + 2) : direct;
  }

  /** Windows of the model's span at the start, the middle and the end of a term. */
  private List<Window> spansAround(Term term) {
    List<Window> windows = new ArrayList<>();
    for (int halves = 0; halves <= 2; halves++) {
      List<Axis> axes = new ArrayList<>();
      for (int axis = 0; axis < rows.rank(); axis++) {
        Axis extent = term.extent(axis);
        int span = Math.min(model.span().get(axis), Window.ENDLESS);
        int excess = extent.length() - span;
        int first = extent.first() + (excess > 0 ? excess * halves : excess) / 2;
        axes.add(Axis.of(first, first + span - 1));
      }
      windows.add(new Window(axes));
    }
    return windows;
  }

  /** Whether a remedy that allows these terms leaves next to nothing of what was missing. */
  private Predicate<Predicate<Term>> suffices(Predicate<Term> unremedied) {
    double missing = fit(unremedied).error() - free.error();
    double slack = Math.min((SLACK - 1) * free.error(), missing / 4) + missing / 1000;
    return allows -> fit(allows).error() <= free.error() + slack;
  }

  /** Draws in each end of the widest window for as long as it suffices. */
  private Window neededWindow() {
    Predicate<Predicate<Term>> suffices = suffices(term -> term.isIn(model.window()));
    Window needed = rows.geometry.area();
    for (int index = 0; index < rows.rank(); index++) {
      int axis = index;
      Axis own = model.window().axes().get(axis);
      Axis area = needed.axes().get(axis);
      Window wide = needed;
      int last =
          least(
              own.last(),
              area.last(),
              end -> suffices.test(term -> term.isIn(wide.with(axis, Axis.of(area.first(), end)))));
      int before =
          least(
              -own.first(),
              -area.first(),
              end -> suffices.test(term -> term.isIn(wide.with(axis, Axis.of(-end, last)))));
      needed = needed.with(axis, Axis.of(-before, last));
    }
    return needed;
  }

  private List<Integer> neededSpan() {
    Predicate<Predicate<Term>> suffices = suffices(term -> isWithin(model.span(), term));
    List<Integer> needed =
        new ArrayList<>(rows.geometry.area().axes().stream().map(Axis::length).toList());
    for (int index = 0; index < rows.rank(); index++) {
      int axis = index;
      IntPredicate isEnough =
          width -> {
            needed.set(axis, width);
            return suffices.test(term -> isWithin(needed, term));
          };
      needed.set(axis, least(model.span().get(axis), needed.get(axis), isEnough));
    }
    return needed;
  }

  /** The least number from {@code low} on that is enough, where {@code high} is known to be. */
  private static int least(int low, int high, IntPredicate isEnough) {
    int from = low;
    int to = high;
    while (from < to) {
      int middle = (from + to) >> 1;
      if (isEnough.test(middle)) {
        to = middle;
      } else {
        from = middle + 1;
      }
    }
    return from;
  }

  /**
   * By offset along an axis, the share of the target that reading it explains once the nearer
   * offsets, and all in the model's window, are read. Shares that chance would give are left out.
   */
  public NavigableMap<Integer, Double> memory(int axis) {
    Axis own = model.window().axes().get(axis);
    Comparator<Integer> outwards =
        Comparator.comparing((Integer offset) -> !own.has(offset)).thenComparingInt(Math::abs);
    Map<Term, Integer> furthest = new LinkedHashMap<>();
    for (Term term : pool) {
      // A filter in the window counts for its strongest tap.
      term.taps().stream()
          .flatMap(tap -> tap.isIn(model.window()) ? Stream.of(tap) : tap.parts.stream())
          .map(tap -> tap.offset[axis])
          .max(outwards)
          .ifPresent(offset -> furthest.put(term, offset));
    }
    Comparator<Map.Entry<Term, Integer>> windowFirst =
        Comparator.comparingInt(
            each -> !own.has(each.getValue()) ? 2 : each.getKey().isLinear() ? 0 : 1);
    List<Map.Entry<Term, Integer>> ordered =
        furthest.entrySet().stream()
            .sorted(windowFirst.thenComparing(Map.Entry::getValue, outwards))
            .toList();
    List<Term> terms = new ArrayList<>(List.of(Term.CONSTANT));
    ordered.forEach(each -> terms.add(each.getKey()));
    double[] gains = Fit.gains(gram, terms, taps.targets);
    double chance = Math.max(NEGLIGIBLE / 10, 20 * free.error() / gram.independentRows());
    NavigableMap<Integer, Double> shares = new TreeMap<>();
    for (int at = 1; at < gains.length; at++) {
      if (gains[at] > chance) {
        shares.merge(ordered.get(at - 1).getValue(), gains[at], Double::sum);
      }
    }
    return shares;
  }
}
