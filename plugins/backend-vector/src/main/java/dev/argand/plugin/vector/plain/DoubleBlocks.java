package dev.argand.plugin.vector.plain;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;

import dev.argand.compiler.loop.Operator;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.core.Precision;
import dev.argand.plugin.vector.machine.Machine;

/** The loops in double precision. Java has no code that is generic in a primitive type. */
final class DoubleBlocks extends Blocks<double[]> {
  static final DoubleBlocks INSTANCE = new DoubleBlocks();

  private static final int LANES = Machine.THIS.vectorBytes() / Double.BYTES;
  private static final int ALIGNED = WorkerMemory.firstAligned(Precision.DOUBLE);
  private static final int FRACTION = Double.PRECISION - 1;
  private static final long BIAS = Double.MAX_EXPONENT;

  /** Adding this leaves a small whole number, plus the exponent's bias, in the lowest bits. */
  private static final double WHOLE = (double) ((1L << FRACTION) + BIAS);

  private DoubleBlocks() {}

  @Override
  Operation<double[]> arithmetic(Operator operator) {
    return switch (operator) {
      case TINY ->
          (r, _, _, _, n) -> {
            for (int i = 0; i < n; i++) {
              r[i] = Double.MIN_NORMAL;
            }
          };
      case ADD ->
          (r, a, b, _, n) -> {
            for (int i = 0; i < n; i++) {
              r[i] = a[i] + b[i];
            }
          };
      case SUBTRACT ->
          (r, a, b, _, n) -> {
            for (int i = 0; i < n; i++) {
              r[i] = a[i] - b[i];
            }
          };
      case MULTIPLY ->
          (r, a, b, _, n) -> {
            for (int i = 0; i < n; i++) {
              r[i] = a[i] * b[i];
            }
          };
      case DIVIDE ->
          (r, a, b, _, n) -> {
            for (int i = 0; i < n; i++) {
              r[i] = a[i] / b[i];
            }
          };
      case MULTIPLY_ADD ->
          (r, a, b, c, n) -> {
            for (int i = 0; i < n; i++) {
              r[i] = Math.fma(a[i], b[i], c[i]);
            }
          };
      case NEGATE ->
          (r, a, _, _, n) -> {
            for (int i = 0; i < n; i++) {
              r[i] = -a[i];
            }
          };
      case ABS ->
          (r, a, _, _, n) -> {
            for (int i = 0; i < n; i++) {
              r[i] = Math.abs(a[i]);
            }
          };
      case SQRT ->
          (r, a, _, _, n) -> {
            for (int i = 0; i < n; i++) {
              r[i] = Math.sqrt(a[i]);
            }
          };
      case MAX ->
          (r, a, b, _, n) -> {
            for (int i = 0; i < n; i++) {
              r[i] = Math.max(a[i], b[i]);
            }
          };
      case LESS ->
          (r, a, b, _, n) -> {
            for (int i = 0; i < n; i++) {
              r[i] = longBitsToDouble(a[i] < b[i] ? -1 : 0);
            }
          };
      case LESS_EQUAL ->
          (r, a, b, _, n) -> {
            for (int i = 0; i < n; i++) {
              r[i] = longBitsToDouble(a[i] <= b[i] ? -1 : 0);
            }
          };
      case EQUAL ->
          (r, a, b, _, n) -> {
            for (int i = 0; i < n; i++) {
              r[i] = longBitsToDouble(a[i] == b[i] ? -1 : 0);
            }
          };
      case NOT_EQUAL ->
          (r, a, b, _, n) -> {
            for (int i = 0; i < n; i++) {
              r[i] = longBitsToDouble(a[i] != b[i] ? -1 : 0);
            }
          };
      case AND ->
          (r, a, b, _, n) -> {
            for (int i = 0; i < n; i++) {
              r[i] = longBitsToDouble(doubleToRawLongBits(a[i]) & doubleToRawLongBits(b[i]));
            }
          };
      case OR ->
          (r, a, b, _, n) -> {
            for (int i = 0; i < n; i++) {
              r[i] = longBitsToDouble(doubleToRawLongBits(a[i]) | doubleToRawLongBits(b[i]));
            }
          };
      case SELECT ->
          (r, a, b, c, n) -> {
            for (int i = 0; i < n; i++) {
              r[i] =
                  longBitsToDouble(
                      ((doubleToRawLongBits(b[i]) ^ doubleToRawLongBits(c[i]))
                              & doubleToRawLongBits(a[i]))
                          ^ doubleToRawLongBits(c[i]));
            }
          };
      case COPY_SIGN ->
          (r, a, b, _, n) -> {
            for (int i = 0; i < n; i++) {
              r[i] = Math.copySign(a[i], b[i]);
            }
          };
      case BINADE ->
          (r, a, _, _, n) -> {
            for (int i = 0; i < n; i++) {
              r[i] = longBitsToDouble(doubleToRawLongBits(a[i]) & ((2 * BIAS + 1) << FRACTION));
            }
          };
      case INVERSE_BINADE ->
          (r, a, _, _, n) -> {
            for (int i = 0; i < n; i++) {
              r[i] = longBitsToDouble(((2 * BIAS) << FRACTION) - doubleToRawLongBits(a[i]));
            }
          };
      case EXPONENT ->
          (r, a, _, _, n) -> {
            for (int i = 0; i < n; i++) {
              r[i] = (double) ((doubleToRawLongBits(a[i]) >>> FRACTION) - BIAS);
            }
          };
      case POWER_OF_TWO ->
          (r, a, _, _, n) -> {
            for (int i = 0; i < n; i++) {
              r[i] = longBitsToDouble(doubleToRawLongBits(a[i] + WHOLE) << FRACTION);
            }
          };
      default -> throw new IllegalArgumentException("no loop for " + operator);
    };
  }

  @Override
  public double[][] allocate(int arrays, int length) {
    return new double[arrays][length];
  }

  @Override
  double round(double value) {
    return value;
  }

  @Override
  public double get(double[] array, int at) {
    return array[at];
  }

  @Override
  public void set(double[] array, int at, double value) {
    array[at] = value;
  }

  @Override
  public void fill(double[] array, int at, int count, double value) {
    for (int i = at; i < at + count; i++) {
      array[i] = value;
    }
  }

  @Override
  public void copy(
      double[] source,
      int from,
      int sourceStep,
      double[] target,
      int to,
      int targetStep,
      int runs,
      int width) {
    if (sourceStep == width && targetStep == width) {
      System.arraycopy(source, from, target, to, runs * width);
      return;
    }
    for (int run = 0; run < runs; run++, from += sourceStep, to += targetStep) {
      if (width == 1) {
        target[to] = source[from];
      } else {
        System.arraycopy(source, from, target, to, width);
      }
    }
  }

  @Override
  public void gather(
      double[] source,
      int start,
      int[] offsets,
      int from,
      int to,
      double factor,
      double[] target,
      int at,
      int step) {
    for (int i = from; i < to; i++) {
      target[at + i * step] = factor * source[start + offsets[i]];
    }
  }

  @Override
  public void combine(
      boolean isMax, double[] source, int from, double[] target, int to, int count) {
    for (int end = to + count; to < end; from++, to++) {
      target[to] = isMax ? Math.max(target[to], source[from]) : target[to] + source[from];
    }
  }

  @Override
  public void sumProducts(double[] sums, double[] a, double[] b, int from, int vectors, int lanes) {
    for (int i = from, lane = 0; i < from + vectors * lanes; i++, lane = (lane + 1) & (lanes - 1)) {
      sums[lane] = Math.fma(a[i], b[i], sums[lane]);
    }
  }

  @Override
  public void addMultiples(
      double[] sums, double[][] terms, double[] weights, int at, int step, int count) {
    double[] a = terms[0];
    double[] b = terms[1];
    double[] c = terms[2];
    double[] d = terms[3];
    double u = weights[at];
    double v = weights[at + step];
    double w = weights[at + 2 * step];
    double x = weights[at + 3 * step];
    for (int i = ALIGNED - 1; i < ALIGNED + count; i++) {
      sums[i] = Math.fma(x, d[i], Math.fma(w, c[i], Math.fma(v, b[i], Math.fma(u, a[i], sums[i]))));
    }
  }

  @Override
  public void innerProducts(
      double[] sums,
      double[] otherSums,
      double[] line,
      double[] partner,
      double[] otherPartner,
      int count) {
    for (int i = 0; i < count; i++) {
      double sum = Math.fma(line[i], partner[i], sums[i]);
      double otherSum = Math.fma(line[i], otherPartner[i], otherSums[i]);
      sums[i + LANES] = sum;
      otherSums[i + LANES] = otherSum;
    }
    System.arraycopy(sums, count, sums, 0, LANES);
    System.arraycopy(otherSums, count, otherSums, 0, LANES);
  }
}
