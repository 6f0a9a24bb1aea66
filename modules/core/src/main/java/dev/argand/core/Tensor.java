package dev.argand.core;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * An immutable array of real or complex numbers, in row-major order. Every factory copies what it
 * is given, except {@link #wrap}, and every accessor returns a copy. An index is a position in that
 * order.
 */
public final class Tensor {
  private final Shape shape;
  private final Plane[] parts;

  private Tensor(Shape shape, Plane... parts) {
    requireSize(shape, parts);
    this.shape = shape;
    this.parts = parts;
  }

  private static void requireSize(Shape shape, Plane[] parts) {
    for (Plane part : parts) {
      if (part.length() != shape.size()) {
        throw new ArgandException(
            "shape "
                + shape
                + " has "
                + shape.size()
                + " entries, but "
                + part.length()
                + " were given");
      }
    }
  }

  /**
   * A tensor that reads your own arrays, with no copy: the real parts and, if it is complex, the
   * imaginary parts. It changes when they do, so write to them only while nothing is using it.
   */
  public static Tensor wrap(Shape shape, Plane... parts) {
    return new Tensor(shape, checkedParts(shape, parts));
  }

  private static Plane[] checkedParts(Shape shape, Plane[] parts) {
    if (parts.length < 1 || parts.length > 2) {
      throw new ArgandException(
          "a tensor has real parts and may have imaginary ones, but "
              + parts.length
              + " arrays were given");
    }
    if (parts[0].precision() != parts[parts.length - 1].precision()) {
      throw new ArgandException("the real and imaginary parts differ in precision");
    }
    requireSize(shape, parts);
    return parts.clone();
  }

  /** A real tensor in single precision. */
  public static Tensor real(Shape shape, float[] values) {
    return new Tensor(shape, Plane.wrap(values.clone()));
  }

  /** A real tensor in double precision. */
  public static Tensor real(Shape shape, double... values) {
    return new Tensor(shape, Plane.wrap(values.clone()));
  }

  /** Whole numbers, such as class labels, held exactly as a real tensor in double precision. */
  public static Tensor integers(Shape shape, int... values) {
    return new Tensor(shape, Plane.wrap(Arrays.stream(values).asDoubleStream().toArray()));
  }

  /** A complex tensor in single precision, from its real and imaginary parts. */
  public static Tensor planar(Shape shape, float[] re, float[] im) {
    return new Tensor(shape, Plane.wrap(re.clone()), Plane.wrap(im.clone()));
  }

  /** A complex tensor in double precision, from its real and imaginary parts. */
  public static Tensor planar(Shape shape, double[] re, double[] im) {
    return new Tensor(shape, Plane.wrap(re.clone()), Plane.wrap(im.clone()));
  }

  /** A complex tensor in single precision, from I, Q, I, Q, … */
  public static Tensor interleaved(Shape shape, float[] pairs) {
    return interleaved(shape, Plane.wrap(pairs));
  }

  /** A complex tensor in double precision, from I, Q, I, Q, … */
  public static Tensor interleaved(Shape shape, double... pairs) {
    return interleaved(shape, Plane.wrap(pairs));
  }

  private static Tensor interleaved(Shape shape, Plane pairs) {
    if (pairs.length() != 2L * shape.size()) {
      throw new ArgandException(
          "complex shape "
              + shape
              + " takes "
              + 2L * shape.size()
              + " numbers, but "
              + pairs.length()
              + " were given");
    }
    Builder builder = builder(shape, Domain.COMPLEX, pairs.precision());
    builder.write(0, 0, shape.size(), pairs, 0, 2);
    builder.write(1, 0, shape.size(), pairs, 1, 2);
    return builder.build();
  }

  /** A real tensor in double precision whose entries are computed in order. */
  public static Tensor generateReal(Shape shape, IntToDoubleFunction entry) {
    double[] values = new double[shape.size()];
    Arrays.setAll(values, entry);
    return new Tensor(shape, Plane.wrap(values));
  }

  /** A complex tensor in double precision whose entries are computed in order. */
  public static Tensor generateComplex(Shape shape, IntFunction<Complex> entry) {
    double[] re = new double[shape.size()];
    double[] im = new double[re.length];
    for (int index = 0; index < re.length; index++) {
      Complex value = entry.apply(index);
      re[index] = value.re();
      im[index] = value.im();
    }
    return new Tensor(shape, Plane.wrap(re), Plane.wrap(im));
  }

  /** A tensor of zeros to fill in. */
  public static Builder builder(Shape shape, Domain domain, Precision precision) {
    Plane[] parts = new Plane[domain.parts()];
    Arrays.setAll(parts, _ -> Plane.zeros(precision, shape.size()));
    return new Builder(shape, parts);
  }

  /** A builder that writes to your own arrays, which are given as to {@link #wrap}. */
  public static Builder builder(Shape shape, Plane... parts) {
    return new Builder(shape, checkedParts(shape, parts));
  }

  /** The tensors joined along an axis; complex or double if any of them is. */
  public static Tensor concat(int axis, List<Tensor> tensors) {
    Shape first = tensors.getFirst().shape;
    Domain domain = Domain.REAL;
    Precision precision = Precision.SINGLE;
    int length = 0;
    for (Tensor tensor : tensors) {
      if (tensor.shape.rank() != first.rank()
          || !tensor.shape.with(axis, 1).equals(first.with(axis, 1))) {
        throw new ArgandException(
            "cannot join shapes " + first + " and " + tensor.shape + " along axis " + axis);
      }
      domain = domain.join(tensor.domain());
      precision = tensor.precision() == Precision.DOUBLE ? Precision.DOUBLE : precision;
      length = Math.addExact(length, tensor.shape.get(axis));
    }
    Builder joined = builder(first.with(axis, length), domain, precision);
    int at = 0;
    for (Tensor tensor : tensors) {
      tensor.copyAlong(axis, 0, tensor.shape.get(axis), joined, at);
      at += tensor.shape.get(axis);
    }
    return joined.build();
  }

  /** The sizes of the axes. */
  public Shape shape() {
    return shape;
  }

  /** The number of entries. */
  public int size() {
    return parts[0].length();
  }

  /** Real or complex. */
  public Domain domain() {
    return parts.length == 1 ? Domain.REAL : Domain.COMPLEX;
  }

  /** Single or double. */
  public Precision precision() {
    return parts[0].precision();
  }

  /** The real part of one entry. */
  public double re(int index) {
    return parts[0].get(index);
  }

  /** The imaginary part of one entry; 0 in a real tensor. */
  public double im(int index) {
    return parts.length == 1 ? 0 : parts[1].get(index);
  }

  /** One entry. */
  public Complex get(int index) {
    return new Complex(re(index), im(index));
  }

  /** The index of the first entry with a part that is infinite or NaN, or −1. */
  public int firstNotFinite() {
    if (parts[0].isFinite() && parts[parts.length - 1].isFinite()) {
      return -1;
    }
    for (int index = 0, size = size(); index < size; index++) {
      if (!Double.isFinite(re(index)) || !Double.isFinite(im(index))) {
        return index;
      }
    }
    return -1;
  }

  /** The real parts, as a real tensor. */
  public Tensor realPart() {
    return new Tensor(shape, parts[0]);
  }

  /** The imaginary parts, as a real tensor. */
  public Tensor imaginaryPart() {
    return new Tensor(shape, toComplex().parts[1]);
  }

  /** The same numbers as a complex tensor. */
  public Tensor toComplex() {
    return parts.length == 2 ? this : new Tensor(shape, parts[0], Plane.zeros(precision(), size()));
  }

  /** The same numbers in the given precision. */
  public Tensor to(Precision precision) {
    if (precision == precision()) {
      return this;
    }
    Builder converted = builder(shape, domain(), precision);
    converted.write(0, this, 0, size());
    return converted.build();
  }

  /** The entries of a real tensor, or I, Q, I, Q, … of a complex one. */
  public float[] toFloats() {
    return (float[]) interleave(Precision.SINGLE).array();
  }

  /** The entries of a real tensor, or I, Q, I, Q, … of a complex one. */
  public double[] toDoubles() {
    return (double[]) interleave(Precision.DOUBLE).array();
  }

  private Plane interleave(Precision precision) {
    Plane all = Plane.zeros(precision, shape.prepend(parts.length).size());
    for (int part = 0; part < parts.length; part++) {
      read(part, 0, size(), all, part, parts.length);
    }
    return all;
  }

  /** The same entries under another shape; nothing is copied. */
  public Tensor reshape(Shape other) {
    return new Tensor(other, parts);
  }

  /** The entries from {@code from} up to {@code to} along an axis. */
  public Tensor slice(int axis, int from, int to) {
    Objects.checkFromToIndex(from, to, shape.get(axis));
    Builder slice = builder(shape.with(axis, to - from), domain(), precision());
    copyAlong(axis, from, to - from, slice, 0);
    return slice.build();
  }

  private void copyAlong(int axis, int from, int count, Builder target, int to) {
    int inner = shape.from(axis + 1).size();
    int outer = shape.with(axis, 1).size() / Math.max(1, inner);
    for (int row = 0; row < outer; row++) {
      target.write(
          (row * target.shape.get(axis) + to) * inner,
          this,
          (row * shape.get(axis) + from) * inner,
          count * inner);
    }
  }

  /**
   * Copies {@code count} real (part 0) or imaginary (part 1) parts, from index {@code from}, to
   * places {@code step} apart in {@code target}. A real tensor's imaginary parts are zero.
   */
  public void read(int part, int from, int count, Plane target, int to, int step) {
    if (part < parts.length) {
      parts[part].copy(from, 1, target, to, step, count);
    } else {
      for (int i = 0; i < count; i++) {
        target.set(to + i * step, 0);
      }
    }
  }

  /** As {@link #read}, from the indices {@code shift + places[i]} to a run of {@code count}. */
  public void gather(int part, int[] places, int shift, Plane target, int to, int count) {
    if (part < parts.length) {
      parts[part].gather(places, shift, target, to, count);
    } else {
      target.clear(to, count);
    }
  }

  /** The storage of the real (0) or imaginary (1) parts, for a backend to read and never write. */
  public Plane plane(int part) {
    return parts[part];
  }

  /** Whether shape, domain, precision and every bit are the same. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Tensor tensor
        && shape.equals(tensor.shape)
        && Arrays.deepEquals(arrays(), tensor.arrays());
  }

  @Override
  public int hashCode() {
    return 31 * shape.hashCode() + Arrays.deepHashCode(arrays());
  }

  private Object[] arrays() {
    return Arrays.stream(parts).map(Plane::array).toArray();
  }

  @Override
  public String toString() {
    String values = size() <= 16 ? " " + Arrays.toString(toDoubles()) : "";
    return domain() + " " + precision().name().toLowerCase(Locale.ROOT) + " " + shape + values;
  }

  /** A tensor being filled in. Several threads may write different entries. */
  public static final class Builder {
    private final Shape shape;
    private final Plane[] parts;
    private boolean built;

    private Builder(Shape shape, Plane[] parts) {
      this.shape = shape;
      this.parts = parts;
    }

    /** Real or complex. */
    public Domain domain() {
      return parts.length == 1 ? Domain.REAL : Domain.COMPLEX;
    }

    /** The sizes of the axes. */
    public Shape shape() {
      return shape;
    }

    /** Sets one entry; in a real tensor {@code im} must be zero. */
    public void set(int index, double re, double im) {
      plane(0).set(index, re);
      if (parts.length == 2) {
        parts[1].set(index, im);
      } else {
        checkArgument(im == 0, "a real tensor has no imaginary part");
      }
    }

    /** The real (0) or imaginary (1) part of one entry, as written so far. */
    public double get(int part, int index) {
      return parts[part].get(index);
    }

    /** The reverse of {@link Tensor#read}: fills {@code count} parts from index {@code to}. */
    public void write(int part, int to, int count, Plane source, int from, int step) {
      source.copy(from, step, plane(part), to, 1, count);
    }

    /** Copies {@code count} consecutive entries of {@code source} to index {@code to}. */
    public void write(int to, Tensor source, int from, int count) {
      checkArgument(source.parts.length <= parts.length, "a real tensor has no imaginary part");
      for (int part = 0; part < parts.length; part++) {
        source.read(part, from, count, plane(part), to, 1);
      }
    }

    /** The storage of the real (0) or imaginary (1) parts, for a backend to write. */
    public Plane plane(int part) {
      checkState(!built, "the tensor is already built");
      return parts[part];
    }

    /** The tensor, without a copy; this builder takes no more writes. */
    public Tensor build() {
      built = true;
      return new Tensor(shape, parts);
    }
  }
}
