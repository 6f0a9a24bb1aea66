package dev.argand.theory.probe;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import dev.argand.core.Complex;
import dev.argand.core.Domain;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Makes the taps of some rows, so that each exists once. */
final class Taps {
  private final Rows rows;
  private final Map<List<Integer>, Tap> byPlace = new HashMap<>();
  private final Map<List<Object>, Tap> filters = new HashMap<>();
  private int made;

  /** Every single input value around a row, the nearest first. */
  final List<Tap> inputs;

  /** A term for each channel of the target. */
  final List<Term> targets = new ArrayList<>();

  Taps(Rows rows) {
    this.rows = rows;
    List<List<Integer>> choices = new ArrayList<>();
    for (Window.Axis axis : rows.geometry.area().axes()) {
      choices.add(IntStream.rangeClosed(axis.first(), axis.last()).boxed().toList());
    }
    List<Tap> all = new ArrayList<>();
    for (List<Integer> offset : Lists.cartesianProduct(choices)) {
      for (int channel = 0; channel < rows.inputs; channel++) {
        all.add(new Tap(made++, rows, channel, Ints.toArray(offset)));
        byPlace.put(place(channel, all.getLast().offset), all.getLast());
      }
    }
    int[] here = new int[rows.rank()];
    all.sort(Comparator.comparingInt(tap -> distance(tap.offset, here)));
    inputs = all;
    for (int output = 0; output < rows.outputs; output++) {
      targets.add(new Tap(made++, rows, rows.inputs + output, here).term());
    }
  }

  private static List<Integer> place(int channel, int[] offset) {
    return Ints.asList(Ints.concat(offset, new int[] {channel}));
  }

  /** The square of the distance. */
  private static int distance(int[] from, int[] to) {
    int sum = 0;
    for (int axis = 0; axis < from.length; axis++) {
      sum += (from[axis] - to[axis]) * (from[axis] - to[axis]);
    }
    return sum;
  }

  /** The terms for the single values in a window that are nearest to the row. */
  List<Term> nearest(Window window, int most) {
    return inputs.stream().filter(tap -> tap.isIn(window)).limit(most).map(Tap::term).toList();
  }

  /** The terms for the first channel at the row and at its nearest neighbours. */
  List<Term> line(int most) {
    return inputs.stream().filter(tap -> tap.channel == 0).limit(most).map(Tap::term).toList();
  }

  /** The terms in a window that are nearest to a tap; other channels count as further away. */
  List<Term> nearest(Window window, int most, Tap to) {
    return inputs.stream()
        .filter(tap -> tap.isIn(window))
        .sorted(
            Comparator.comparingInt(
                tap -> distance(tap.offset, to.offset) * (tap.channel == to.channel ? 1 : 2)))
        .limit(most)
        .map(Tap::term)
        .toList();
  }

  /** The filter that a fit of single values is for one of its targets, times a gain. */
  Optional<Tap> filter(Fit fit, int target, Window within, double gain) {
    List<Tap> parts = new ArrayList<>();
    List<Complex> weights = new ArrayList<>();
    for (int at = 0; at < fit.terms().size(); at++) {
      for (Tap tap : fit.terms().get(at).taps()) {
        if (tap.isIn(within)) {
          parts.add(tap);
          weights.add(fit.weight(at, target).times(gain));
        }
      }
    }
    return parts.isEmpty() ? Optional.empty() : Optional.of(filter(parts, weights));
  }

  private Tap filter(List<Tap> parts, List<Complex> weights) {
    return filters.computeIfAbsent(List.of(parts, weights), _ -> new Tap(made++, parts, weights));
  }

  /** A tap moved along an axis, if the rows reach that far. */
  Optional<Tap> moved(Tap tap, int axis, int by) {
    List<Tap> parts = new ArrayList<>();
    for (Tap part : tap.parts) {
      int[] offset = part.offset.clone();
      offset[axis] += by;
      Tap other = byPlace.get(place(part.channel, offset));
      if (other == null) {
        return Optional.empty();
      }
      parts.add(other);
    }
    return Optional.of(tap.weights.isEmpty() ? parts.getFirst() : filter(parts, tap.weights));
  }

  /** A tap's conjugate, which on real values is the value. */
  Tap.Factor conjugate(Tap tap) {
    return tap.as(rows.inputDomain == Domain.REAL ? Form.VALUE : Form.CONJUGATE);
  }
}
