package dev.argand.onnx.sizes;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Finds the lengths along one axis for which one graph serves, while the others stay as declared.
 *
 * <p>A run of neighbouring lengths shows the period of the strides and gives every number a {@link
 * Law}; a few far lengths must agree, or the run is doubled. The laws must then foretell the graph
 * at ever longer and shorter lengths, and the span ends where they first fail.
 */
final class AxisSurvey {
  private static final int FIRST_RUN = 16;
  private static final int LONGEST_RUN = 2048;

  /** The real numbers may repeat only after a few periods of the sizes. */
  private static final int MOST_PERIODS = 4;

  /** Distances that no stride divides. */
  private static final List<Integer> FAR = List.of(1031, 4099);

  /** Probing stops at a constant of this many entries, which each probe has to compute. */
  private static final int LARGEST_TABLE = 1 << 20;

  private final Probes probes;
  private final int axis;
  private final int declared;
  private final int limit;
  private final Set<List<Integer>> confirmed = new LinkedHashSet<>();
  private List<Law> laws = List.of();
  private Span pattern;

  /** No length above the limit will be in the span. */
  AxisSurvey(Probes probes, int axis, int limit) {
    this.probes = probes;
    this.axis = axis;
    this.declared = probes.declared.get(axis);
    this.limit = limit;
    this.pattern = Span.only(declared);
  }

  /** The points at which the laws were found to hold. */
  Set<List<Integer>> confirmed() {
    return confirmed;
  }

  /** The span, unless only the declared length is sure. */
  Optional<Span> span() {
    // Strides may ask for a multiple, or for a multiple and a bit.
    if (IntStream.of(declared + 720, 2 * declared - 1, 2 * declared)
        .filter(length -> length > declared + 1)
        .noneMatch(this::isAlike)) {
      return Optional.empty();
    }
    for (int run = FIRST_RUN; run <= LONGEST_RUN; run *= 2) {
      if (findLaws(run)) {
        return Optional.of(new Span(least(), most(), pattern.remainders()));
      }
    }
    return Optional.empty();
  }

  private boolean isAlike(int length) {
    return probes.isAlike(probes.point(axis, length));
  }

  private boolean findLaws(int run) {
    List<Integer> near = IntStream.rangeClosed(declared, declared + run).boxed().toList();
    List<double[]> sizes =
        probes.wholeNumbers(near.stream().map(length -> probes.point(axis, length)).toList());
    int[] periods =
        IntStream.rangeClosed(1, run / 2)
            .filter(period -> sizes.stream().allMatch(values -> risesEvenly(values, period)))
            .limit(MOST_PERIODS)
            .toArray();
    for (int period : periods) {
      List<Boolean> remainders =
          IntStream.range(0, period)
              .mapToObj(rest -> isAlike(declared + Math.floorMod(rest - declared, period)))
              .toList();
      pattern = new Span(declared, declared, remainders);
      if (fit(near)) {
        List<Integer> all = new ArrayList<>(near);
        FAR.forEach(distance -> all.add(pattern.from(declared + run + distance)));
        return fit(all);
      }
    }
    return false;
  }

  /** Whether each period adds the same, and has its gaps at the same places. */
  private static boolean risesEvenly(double[] values, int period) {
    double rise = values[period] - values[0];
    return IntStream.range(period, values.length)
        .allMatch(at ->
            Double.isNaN(values[at])
                ? Double.isNaN(values[at - period])
                : values[at] - values[at - period] == rise);
  }

  private boolean fit(List<Integer> lengths) {
    List<List<Integer>> points =
        lengths.stream().filter(this::isAlike).map(length -> probes.point(axis, length)).toList();
    Optional<List<Law>> found =
        probes.fit(points, Collections.nCopies(probes.declared.size(), pattern.period()));
    laws = found.orElse(List.of());
    confirmed.clear();
    confirmed.addAll(points);
    return found.isPresent();
  }

  private boolean holds(int length) {
    List<Integer> point = probes.point(axis, length);
    boolean holds = probes.obeys(point, laws);
    if (holds) {
      confirmed.add(point);
    }
    return holds;
  }

  private int most() {
    int good = declared;
    // Powers of two and their neighbours in turn, as a layer may treat those apart.
    for (long rung = 2L * Integer.highestOneBit(declared); good < limit; rung *= 2) {
      int beside = Long.numberOfTrailingZeros(rung) % 2;
      int next = pattern.from((int) Math.min(rung + beside, limit));
      if (next > limit || !holds(next)) {
        // Far out, the limit is the size of an array, and not worth finding exactly.
        return good >= LARGEST_TABLE ? good : boundary(good, Math.min(next, limit + 1));
      }
      good = next;
      if (probes.largestTable(probes.point(axis, good)) >= LARGEST_TABLE) {
        break;
      }
    }
    return good;
  }

  private int least() {
    int good = declared;
    for (int rung = declared / 2; rung > 0; rung /= 2) {
      int next = pattern.from(rung);
      if (!holds(next)) {
        good = boundary(good, next);
        break;
      }
      good = next;
    }
    // Short lengths have the most special cases, so each is tried.
    int least = pattern.from(Math.min(declared, good + Math.max(FIRST_RUN, pattern.period())));
    least = holds(least) ? least : declared;
    for (int length = least - 1; length > 0; length--) {
      if (pattern.allowsRemainderOf(length)) {
        if (!holds(length)) {
          break;
        }
        least = length;
      }
    }
    return least;
  }

  /** The last length that holds on the way from a good one to a bad one. */
  private int boundary(int good, int bad) {
    while (true) {
      int middle = pattern.from(good + (bad - good) / 2);
      if (middle <= Math.min(good, bad) || middle >= Math.max(good, bad)) {
        return good;
      }
      if (holds(middle)) {
        good = middle;
      } else {
        bad = middle;
      }
    }
  }
}
