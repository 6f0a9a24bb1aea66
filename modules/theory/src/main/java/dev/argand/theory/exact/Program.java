package dev.argand.theory.exact;

import dev.argand.core.Complex;
import dev.argand.core.formula.Op;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An analytic function of two variables as a list of steps, with their values at a start. */
final class Program {
  static final int Z = 0;
  static final int Z_BAR = 1;
  private static final int MAX_TRIES = 150;

  /** A point of ℂ². The plane itself is where the second coordinate is the first's conjugate. */
  record Point(Complex z, Complex w) {
    static Point onPlane(Complex z) {
      return new Point(z, z.conj());
    }

    Point plus(Point direction, Complex amount) {
      return new Point(z.plus(direction.z.times(amount)), w.plus(direction.w.times(amount)));
    }
  }

  /** DIVIDE is the inverse of the left operand; a step with no operation is a given value. */
  private record Step(@Nullable Op op, int left, int right) {}

  private final List<Step> steps = new ArrayList<>();
  private final List<Ball> values = new ArrayList<>();
  private final Map<Object, Integer> known = new HashMap<>();
  private final BitSet needed = new BitSet();
  private int result;

  Program(Complex start) {
    add(new Step(null, 0, 0), Ball.at(start));
    add(new Step(null, 0, 0), Ball.at(start.conj()));
  }

  private int add(Step step, Ball value) {
    TooHard.unless(value.isKnown());
    steps.add(step);
    values.add(value);
    return steps.size() - 1;
  }

  int constant(Ball value) {
    Step given = new Step(null, 0, 0);
    // Two constants in one ball need not be equal, so only exact ones are shared.
    return value.radius() > 0
        ? add(given, value)
        : known.computeIfAbsent(value, _ -> add(given, value));
  }

  int step(Op op, int left, int right) {
    Step step = new Step(op, Math.min(left, right), Math.max(left, right));
    return known.computeIfAbsent(
        step, _ -> add(step, apply(op, values.get(left), values.get(right), 0)));
  }

  private static Ball apply(Op op, Ball left, Ball right, double angle) {
    return switch (op) {
      case ADD -> left.plus(right);
      case MULTIPLY -> left.times(right);
      case DIVIDE -> left.inverse();
      case EXP -> left.exp();
      case LOG -> left.log(angle);
      default -> left.erf();
    };
  }

  /** Makes a step the result; steps that it does not need are no longer run. */
  Program endingAt(int step) {
    result = step;
    needed.clear();
    needed.set(step);
    for (int at = step; at >= 0; at = needed.previousSetBit(at - 1)) {
      needed.set(steps.get(at).left);
      needed.set(steps.get(at).right);
    }
    return this;
  }

  int result() {
    return result;
  }

  int length() {
    return needed.cardinality();
  }

  Ball value(int step) {
    return values.get(step);
  }

  List<Integer> denominators() {
    return needed.stream()
        .mapToObj(steps::get)
        .filter(step -> step.op == Op.DIVIDE)
        .map(Step::left)
        .toList();
  }

  Ball[] start() {
    return values.toArray(Ball[]::new);
  }

  /** All values on two discs that meet those of {@code previous}, on the same branches. */
  Ball[] next(Ball[] previous, Ball z, Ball w) {
    Ball[] next = previous.clone();
    next[Z] = z;
    next[Z_BAR] = w;
    for (int at = needed.nextSetBit(0); at >= 0; at = needed.nextSetBit(at + 1)) {
      Step step = steps.get(at);
      if (step.op != null) {
        next[at] = apply(step.op, next[step.left], next[step.right], previous[at].im());
      }
    }
    return next;
  }

  /** The values at {@code end}, continued along a straight line on which all is analytic. */
  Optional<Ball[]> follow(Ball[] from, Point end) {
    Ball[] current = from;
    Complex z = from[Z].centre();
    Complex w = from[Z_BAR].centre();
    double done = 0;
    double stride = 0.25;
    for (int tries = 0; done < 1; tries++) {
      if (tries == MAX_TRIES || stride < 0x1p-40) {
        return Optional.empty();
      }
      stride = Math.min(stride, 1 - done);
      Ball[] next = next(current, cover(z, end.z, done, stride), cover(w, end.w, done, stride));
      if (next[result].isKnown()) {
        current = next;
        done += stride;
        stride *= 2;
      } else {
        stride /= 4;
      }
    }
    return Optional.of(next(current, Ball.at(end.z), Ball.at(end.w)));
  }

  private static Ball cover(Complex from, Complex to, double done, double stride) {
    Complex whole = to.minus(from);
    return Ball.around(
        from.plus(whole.times(done + stride / 2)),
        whole.abs() * stride / 2 + 1e-14 * (from.abs() + to.abs()));
  }
}
