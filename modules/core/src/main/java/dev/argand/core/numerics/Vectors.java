package dev.argand.core.numerics;

/** Arithmetic on flat vectors. */
public final class Vectors {
  private Vectors() {}

  public static double dot(double[] a, double[] b) {
    return dot(a, b, 0);
  }

  /** Four running sums, since one would wait for each addition. */
  public static double dot(double[] a, double[] b, int from) {
    double first = 0;
    double second = 0;
    double third = 0;
    double fourth = 0;
    int at = from;
    for (; at + 3 < a.length; at += 4) {
      first += a[at] * b[at];
      second += a[at + 1] * b[at + 1];
      third += a[at + 2] * b[at + 2];
      fourth += a[at + 3] * b[at + 3];
    }
    for (; at < a.length; at++) {
      first += a[at] * b[at];
    }
    return (first + second) + (third + fourth);
  }

  public static void add(double[] sum, double factor, double[] term, int from) {
    for (int at = from; at < sum.length; at++) {
      sum[at] += factor * term[at];
    }
  }

  public static double[] moved(double[] start, double distance, double[] direction) {
    double[] end = start.clone();
    add(end, distance, direction, 0);
    return end;
  }

  public static double[] scaled(double factor, double[] vector) {
    return moved(new double[vector.length], factor, vector);
  }
}
