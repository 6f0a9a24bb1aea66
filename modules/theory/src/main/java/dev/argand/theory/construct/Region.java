package dev.argand.theory.construct;

import dev.argand.core.ArgandException;
import dev.argand.core.Complex;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;

/**
 * A closed disc or box in the complex plane.
 *
 * @param centre its middle
 * @param halfWidth how far it reaches along the real axis
 * @param halfHeight how far it reaches along the imaginary axis
 * @param round whether it is a disc
 */
public record Region(Complex centre, double halfWidth, double halfHeight, boolean round) {
  /** |z| ≤ 1. */
  public static final Region UNIT_DISC = disc(new Complex(0, 0), 1);

  private static final double GOLDEN = (Math.sqrt(5) - 1) / 2;

  /** Checks that it is finite and has an inside. */
  public Region {
    if (!(halfWidth > 0
        && halfHeight > 0
        && Double.isFinite(centre.abs() + halfWidth + halfHeight))) {
      throw new ArgandException(
          round
              ? "a disc needs a finite, positive radius"
              : "a box needs finite limits, each lower one below its upper one");
    }
  }

  /** |z − centre| ≤ radius. */
  public static Region disc(Complex centre, double radius) {
    return new Region(centre, radius, radius, true);
  }

  /** The box between two corners. */
  public static Region box(Complex low, Complex high) {
    Complex half = high.minus(low).times(0.5);
    return new Region(low.plus(half), half.re(), half.im(), false);
  }

  /** The radius of the smallest disc around it. */
  double radius() {
    return round ? Math.max(halfWidth, halfHeight) : Math.hypot(halfWidth, halfHeight);
  }

  /** A point in the coordinate for which that disc is the unit disc. */
  Complex normalised(Complex point) {
    return point.minus(centre).times(1 / radius());
  }

  /** Evenly spread points, one in eight on the edge, where a fit is worst. */
  List<Complex> lattice(int count) {
    List<Complex> points = new ArrayList<>();
    int edge = count / 8;
    for (int index = 0; index < count - edge; index++) {
      points.add(at((index + 0.5) / (count - edge), index * GOLDEN % 1));
    }
    for (int index = 0; index < edge; index++) {
      points.add(at(1, (index + 0.5) / edge));
    }
    return points;
  }

  /** Random points, one in eight on the edge. */
  List<Complex> sample(int count, RandomGenerator random) {
    List<Complex> points = new ArrayList<>();
    for (int index = 0; index < count; index++) {
      points.add(at(index % 8 == 0 ? 1 : random.nextDouble(), random.nextDouble()));
    }
    return points;
  }

  /** The point on the copy of the edge that encloses this share of the area, so far round it. */
  private Complex at(double share, double turn) {
    double along = 2 * (4 * turn % 1) - 1;
    Complex edge =
        round
            ? Complex.polar(1, 2 * Math.PI * turn)
            : new Complex(1, along).times(Complex.polar(1, Math.floor(4 * turn) * Math.PI / 2));
    return centre.plus(
        new Complex(edge.re() * halfWidth, edge.im() * halfHeight).times(Math.sqrt(share)));
  }
}
