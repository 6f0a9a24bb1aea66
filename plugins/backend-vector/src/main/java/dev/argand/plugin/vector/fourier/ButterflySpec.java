package dev.argand.plugin.vector.fourier;

import com.google.common.collect.Lists;
import dev.argand.compiler.loop.Operator;
import dev.argand.plugin.vector.codegen.Emitter;
import dev.argand.plugin.vector.codegen.Emitter.Array;
import dev.argand.plugin.vector.codegen.Emitter.Counter;
import dev.argand.plugin.vector.codegen.Emitter.Int;
import dev.argand.plugin.vector.codegen.Emitter.Table;
import dev.argand.plugin.vector.codegen.Emitter.Value;
import dev.argand.plugin.vector.codegen.Kernel;
import dev.argand.plugin.vector.codegen.Species;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * One pass of a forward Fourier transform, with a line of its own in each lane.
 *
 * <p>The first array is a {@linkplain Emitter#listed list} of the four planes' arrays, and the
 * second has the factors. For each butterfly, the first table has the offsets of the rows that it
 * reads, and the second of those that it writes. The factors are a twiddle for each output but the
 * first, or in the last pass the one scale.
 *
 * @param radix 2, 4, 8 or an odd number
 * @param wide whether each butterfly is done for several neighbouring vectors in turn
 */
record ButterflySpec(Species species, int radix, Finish finish, boolean wide)
    implements Kernel.Spec {
  static final int SOURCE_RE = 0;
  static final int SOURCE_IM = 1;
  static final int TARGET_RE = 2;
  static final int TARGET_IM = 3;
  static final int BUTTERFLIES = 4;
  static final int VECTORS = 5;

  /** What multiplies a butterfly's outputs. */
  enum Finish {
    TWIDDLES,
    SCALE,
    NOTHING
  }

  private record Pair(Value re, Value im) {}

  @Override
  public String name() {
    return Kernel.name(
        "fft",
        radix,
        finish == Finish.NOTHING ? "" : finish.name().toLowerCase(Locale.ROOT),
        wide ? "wide" : "");
  }

  @Override
  public void emit(Emitter code) {
    List<Array> planes = IntStream.range(0, BUTTERFLIES).mapToObj(code::listed).toList();
    Array factors = code.array(1);
    List<Counter> starts = IntStream.range(0, BUTTERFLIES).mapToObj(code::argument).toList();
    Counter vectors = code.argument(VECTORS);
    code.loop(
        Int.of(0),
        code.argument(BUTTERFLIES),
        Int.of(1),
        butterfly -> {
          Counter first = code.counter(butterfly.times(Int.of(radix)));
          if (wide) {
            code.loop(
                Int.of(0),
                vectors,
                Int.of(1),
                vector -> {
                  Int lane = vector.times(Int.of(species.lanes()));
                  butterfly(code, planes, factors, first, Lists.transform(starts, lane::plus));
                });
          } else {
            butterfly(code, planes, factors, first, starts);
          }
        });
  }

  /** {@code first} is its place in the tables, and {@code starts} are those of the four planes. */
  private void butterfly(
      Emitter code, List<Array> planes, Array factors, Counter first, List<? extends Int> starts) {
    Arithmetic math = new Arithmetic(code);
    List<Pair> legs = new ArrayList<>();
    for (int leg = 0; leg < radix; leg++) {
      Counter row = code.read(Table.FIRST, first.plus(Int.of(leg)));
      legs.add(
          new Pair(
              code.load(planes.get(SOURCE_RE), starts.get(SOURCE_RE).plus(row)),
              code.load(planes.get(SOURCE_IM), starts.get(SOURCE_IM).plus(row))));
    }
    List<Pair> sums = math.transform(legs);
    for (int leg = 0; leg < radix; leg++) {
      Pair sum = sums.get(leg);
      if (finish == Finish.SCALE) {
        sum = math.times(sum, code.broadcast(factors, Int.of(0)));
      } else if (finish == Finish.TWIDDLES && leg > 0) {
        Int at = first.times(Int.of(2)).plus(Int.of(2 * leg));
        sum =
            math.times(
                sum,
                new Pair(code.broadcast(factors, at), code.broadcast(factors, at.plus(Int.of(1)))));
      }
      Counter row = code.read(Table.SECOND, first.plus(Int.of(leg)));
      code.store(planes.get(TARGET_RE), starts.get(TARGET_RE).plus(row), sum.re);
      code.store(planes.get(TARGET_IM), starts.get(TARGET_IM).plus(row), sum.im);
    }
  }

  /** Emits complex arithmetic. */
  private record Arithmetic(Emitter code) {
    List<Pair> transform(List<Pair> x) {
      return x.size() == 1 ? x : x.size() % 2 == 0 ? byHalves(x) : byMirrorPairs(x);
    }

    /** Sum k is E[k] + wᵏ O[k]. A quarter turn only swaps the parts, so it goes into the sum. */
    private List<Pair> byHalves(List<Pair> x) {
      int size = x.size();
      List<Pair> even =
          transform(IntStream.range(0, size / 2).mapToObj(n -> x.get(2 * n)).toList());
      List<Pair> odd =
          transform(IntStream.range(0, size / 2).mapToObj(n -> x.get(2 * n + 1)).toList());
      Pair[] sums = new Pair[size];
      for (int k = 0; k < size / 2; k++) {
        Pair term = odd.get(k);
        if (4 * k % size != 0) {
          term = times(minusI(term, term), code.constant(Math.sqrt(0.5)));
        }
        boolean turns = 4 * k >= size;
        sums[k] = turns ? minusI(even.get(k), term) : plus(even.get(k), term);
        sums[k + size / 2] = turns ? plusI(even.get(k), term) : minus(even.get(k), term);
      }
      return List.of(sums);
    }

    /** Inputs n and −n share a cosine and a sine, and so do the sums k and −k. */
    private List<Pair> byMirrorPairs(List<Pair> x) {
      int size = x.size();
      List<Pair> even = new ArrayList<>();
      List<Pair> odd = new ArrayList<>();
      Pair[] sums = new Pair[size];
      sums[0] = x.getFirst();
      for (int n = 1; n <= size / 2; n++) {
        even.add(plus(x.get(n), x.get(size - n)));
        odd.add(minus(x.get(n), x.get(size - n)));
        sums[0] = plus(sums[0], even.getLast());
      }
      for (int k = 1; k <= size / 2; k++) {
        double angle = 2 * Math.PI * k / size;
        Pair cosines = addMultiple(x.getFirst(), even.getFirst(), Math.cos(angle));
        Pair sines = times(odd.getFirst(), code.constant(Math.sin(angle)));
        for (int n = 2; n <= size / 2; n++) {
          angle = 2 * Math.PI * (k * n % size) / size;
          cosines = addMultiple(cosines, even.get(n - 1), Math.cos(angle));
          sines = addMultiple(sines, odd.get(n - 1), Math.sin(angle));
        }
        sums[k] = minusI(cosines, sines);
        sums[size - k] = plusI(cosines, sines);
      }
      return List.of(sums);
    }

    private Pair plus(Pair a, Pair b) {
      return new Pair(code.apply(Operator.ADD, a.re, b.re), code.apply(Operator.ADD, a.im, b.im));
    }

    private Pair minus(Pair a, Pair b) {
      return new Pair(
          code.apply(Operator.SUBTRACT, a.re, b.re), code.apply(Operator.SUBTRACT, a.im, b.im));
    }

    /** a + ib. */
    private Pair plusI(Pair a, Pair b) {
      return new Pair(
          code.apply(Operator.SUBTRACT, a.re, b.im), code.apply(Operator.ADD, a.im, b.re));
    }

    /** a − ib. */
    private Pair minusI(Pair a, Pair b) {
      return new Pair(
          code.apply(Operator.ADD, a.re, b.im), code.apply(Operator.SUBTRACT, a.im, b.re));
    }

    private Pair addMultiple(Pair sum, Pair term, double number) {
      Value factor = code.constant(number);
      return new Pair(
          code.apply(Operator.MULTIPLY_ADD, term.re, factor, sum.re),
          code.apply(Operator.MULTIPLY_ADD, term.im, factor, sum.im));
    }

    Pair times(Pair a, Value factor) {
      return new Pair(
          code.apply(Operator.MULTIPLY, a.re, factor), code.apply(Operator.MULTIPLY, a.im, factor));
    }

    Pair times(Pair a, Pair b) {
      Pair cross = times(a, b.im);
      return new Pair(
          code.apply(Operator.MULTIPLY_ADD, a.re, b.re, code.apply(Operator.NEGATE, cross.im)),
          code.apply(Operator.MULTIPLY_ADD, a.im, b.re, cross.re));
    }
  }
}
