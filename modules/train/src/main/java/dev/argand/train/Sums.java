package dev.argand.train;

import java.io.Serializable;
import java.util.Map;
import java.util.TreeMap;

/** A loss's numerator and denominator with named arrays, all of which add up over shards. */
record Sums(double numerator, double share, Map<String, double[]> arrays) implements Serializable {
  static Sums of(Tally tally, Map<String, double[]> arrays) {
    return new Sums(tally.sum, tally.share, arrays);
  }

  /** Adds into this one's arrays. One that is absent counts as zeros. */
  Sums plus(Sums other) {
    Map<String, double[]> both = new TreeMap<>(arrays);
    other.arrays.forEach((name, values) -> both.merge(name, values, Sums::add));
    return new Sums(numerator + other.numerator, share + other.share, both);
  }

  private static double[] add(double[] sum, double[] more) {
    for (int at = 0; at < sum.length; at++) {
      sum[at] += more[at];
    }
    return sum;
  }

  Tally tally() {
    Tally tally = new Tally();
    tally.sum = numerator;
    tally.share = share;
    return tally;
  }
}
