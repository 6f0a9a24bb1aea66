package dev.argand.plugin.vector.plain;

import static java.lang.Float.floatToRawIntBits;
import static java.lang.Float.intBitsToFloat;

import dev.argand.compiler.loop.Operator;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.core.Precision;
import dev.argand.plugin.vector.machine.Machine;

/** The loops in single precision. Java has no code that is generic in a primitive type. */
final class FloatBlocks extends Blocks<float[]> {
  static final FloatBlocks INSTANCE = new FloatBlocks();

  private static final int LANES = Machine.THIS.vectorBytes() / Float.BYTES;
  private static final int ALIGNED = WorkerMemory.firstAligned(Precision.SINGLE);
  private static final int FRACTION = Float.PRECISION - 1;
  private static final int BIAS = Float.MAX_EXPONENT;

  /** Adding this leaves a small whole number, plus the exponent's bias, in the lowest bits. */
  private static final float WHOLE = (float) ((1L << FRACTION) + BIAS);

  private FloatBlocks() {}

  @Override
  Operation<float[]> arithmetic(Operator operator) {
    return switch (operator) {
      case TINY ->
          (r, _, _, _, n) -> {
            for (int i = 0; i < n; i++) {
              r[i] = Float.MIN_NORMAL;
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
              r[i] = (float) Math.sqrt(a[i]);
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
              r[i] = intBitsToFloat(a[i] < b[i] ? -1 : 0);
            }
          };
      case LESS_EQUAL ->
          (r, a, b, _, n) -> {
            for (int i = 0; i < n; i++) {
              r[i] = intBitsToFloat(a[i] <= b[i] ? -1 : 0);
            }
          };
      case EQUAL ->
          (r, a, b, _, n) -> {
            for (int i = 0; i < n; i++) {
              r[i] = intBitsToFloat(a[i] == b[i] ? -1 : 0);
            }
          };
      case NOT_EQUAL ->
          (r, a, b, _, n) -> {
            for (int i = 0; i < n; i++) {
              r[i] = intBitsToFloat(a[i] != b[i] ? -1 : 0);
            }
          };
      case AND ->
          (r, a, b, _, n) -> {
            for (int i = 0; i < n; i++) {
              r[i] = intBitsToFloat(floatToRawIntBits(a[i]) & floatToRawIntBits(b[i]));
            }
          };
      case OR ->
          (r, a, b, _, n) -> {
            for (int i = 0; i < n; i++) {
              r[i] = intBitsToFloat(floatToRawIntBits(a[i]) | floatToRawIntBits(b[i]));
            }
          };
      case SELECT ->
          (r, a, b, c, n) -> {
            for (int i = 0; i < n; i++) {
              r[i] =
                  intBitsToFloat(
                      ((floatToRawIntBits(b[i]) ^ floatToRawIntBits(c[i]))
                              & floatToRawIntBits(a[i]))
                          ^ floatToRawIntBits(c[i]));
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
              r[i] = intBitsToFloat(floatToRawIntBits(a[i]) & ((2 * BIAS + 1) << FRACTION));
            }
          };
      case INVERSE_BINADE ->
          (r, a, _, _, n) -> {
            for (int i = 0; i < n; i++) {
              r[i] = intBitsToFloat(((2 * BIAS) << FRACTION) - floatToRawIntBits(a[i]));
            }
          };
      case EXPONENT ->
          (r, a, _, _, n) -> {
            for (int i = 0; i < n; i++) {
              r[i] = (float) ((floatToRawIntBits(a[i]) >>> FRACTION) - BIAS);
            }
          };
      case POWER_OF_TWO ->
          (r, a, _, _, n) -> {
            for (int i = 0; i < n; i++) {
              r[i] = intBitsToFloat(floatToRawIntBits(a[i] + WHOLE) << FRACTION);
            }
          };
      default -> throw new IllegalArgumentException("no loop for " + operator);
    };
  }

  @Override
  public float[][] allocate(int arrays, int length) {
    return new float[arrays][length];
  }

  @Override
  double round(double value) {
    return (float) value;
  }

  @Override
  public double get(float[] array, int at) {
    return array[at];
  }

  @Override
  public void set(float[] array, int at, double value) {
    array[at] = (float) value;
  }

  @Override
  public void fill(float[] array, int at, int count, double value) {
    for (int i = at; i < at + count; i++) {
      array[i] = (float) value;
    }
  }

  @Override
  public void copy(
      float[] source,
      int from,
      int sourceStep,
      float[] target,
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
      float[] source,
      int start,
      int[] offsets,
      int from,
      int to,
      double factor,
      float[] target,
      int at,
      int step) {
    for (int i = from; i < to; i++) {
      target[at + i * step] = (float) factor * source[start + offsets[i]];
    }
  }

  @Override
  public void combine(boolean isMax, float[] source, int from, float[] target, int to, int count) {
    for (int end = to + count; to < end; from++, to++) {
      target[to] = isMax ? Math.max(target[to], source[from]) : target[to] + source[from];
    }
  }

  @Override
  public void sumProducts(float[] sums, float[] a, float[] b, int from, int vectors, int lanes) {
    for (int i = from, lane = 0; i < from + vectors * lanes; i++, lane = (lane + 1) & (lanes - 1)) {
      sums[lane] = Math.fma(a[i], b[i], sums[lane]);
    }
  }

  @Override
  public void addMultiples(
      float[] sums, float[][] terms, float[] weights, int at, int step, int count) {
    float[] a = terms[0];
    float[] b = terms[1];
    float[] c = terms[2];
    float[] d = terms[3];
    float u = weights[at];
    float v = weights[at + step];
    float w = weights[at + 2 * step];
    float x = weights[at + 3 * step];
    for (int i = ALIGNED - 1; i < ALIGNED + count; i++) {
      sums[i] = Math.fma(x, d[i], Math.fma(w, c[i], Math.fma(v, b[i], Math.fma(u, a[i], sums[i]))));
    }
  }

  @Override
  public void innerProducts(
      float[] sums,
      float[] otherSums,
      float[] line,
      float[] partner,
      float[] otherPartner,
      int count) {
    for (int i = 0; i < count; i++) {
      float sum = Math.fma(line[i], partner[i], sums[i]);
      float otherSum = Math.fma(line[i], otherPartner[i], otherSums[i]);
      sums[i + LANES] = sum;
      otherSums[i + LANES] = otherSum;
    }
    System.arraycopy(sums, count, sums, 0, LANES);
    System.arraycopy(otherSums, count, otherSums, 0, LANES);
  }
}
