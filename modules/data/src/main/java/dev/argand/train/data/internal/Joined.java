package dev.argand.train.data.internal;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.nn.internal.Chunks.Range;
import dev.argand.nn.internal.Limits;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.IntFunction;

/** Tensors that are loaded on demand, seen as one along an axis. */
final class Joined {
  private final int axis;
  private final IntFunction<Tensor> loader;
  private final NavigableMap<Long, Integer> byStart = new TreeMap<>();
  private Shape entry = Shape.SCALAR;
  private Domain domain = Domain.REAL;
  private Precision precision = Precision.SINGLE;
  private long length;

  Joined(int axis, IntFunction<Tensor> loader) {
    this.axis = axis;
    this.loader = loader;
  }

  /** Appends a part, whose tensor the loader can give again. */
  void add(int part, Tensor values) {
    if (!byStart.isEmpty() && !values.shape().with(axis, 1).equals(entry)) {
      throw new ArgandException(
          "a piece of shape %s does not go on from one with %d channel(s)"
              .formatted(values.shape().from(1), entry.get(1)));
    }
    entry = values.shape().with(axis, 1);
    domain = domain.join(values.domain());
    precision = values.precision() == Precision.DOUBLE ? Precision.DOUBLE : precision;
    byStart.put(length, part);
    length += values.shape().get(axis);
  }

  /** The size along the axis. */
  long length() {
    return length;
  }

  /** The real numbers in one entry. */
  long numbers() {
    return (long) entry.size() * domain.parts();
  }

  /** The entries from {@code from} up to {@code to}. */
  Tensor read(long from, long to) {
    return read(List.of(new Range(from, to)));
  }

  /** The entries in some ranges, one range after another. */
  Tensor read(List<Range> ranges) {
    int count = Math.toIntExact(ranges.stream().mapToLong(Range::length).sum());
    if (byStart.size() == 1 && ranges.equals(List.of(new Range(0, length)))) {
      return load(0, length);
    }
    Shape shape = entry.with(axis, count);
    Limits.checkMemory(
        shape.entries() * domain.parts() * precision.bytes(), "data of shape " + shape);
    Tensor.Builder result = Tensor.builder(shape, domain, precision);
    int inner = entry.from(axis).size();
    int outer = entry.size() / inner;
    int filled = 0;
    for (Range range : ranges) {
      for (long at = range.from(); at < range.to(); ) {
        long start = byStart.floorKey(at);
        long end = Objects.requireNonNullElse(byStart.higherKey(at), length);
        Tensor part = load(start, end);
        int taken = (int) (Math.min(end, range.to()) - at);
        for (int row = 0; row < outer; row++) {
          int source = (int) (row * (end - start) + at - start);
          result.write((row * count + filled) * inner, part, source * inner, taken * inner);
        }
        filled += taken;
        at += taken;
      }
    }
    return result.build();
  }

  private Tensor load(long start, long end) {
    Tensor part = loader.apply(Objects.requireNonNull(byStart.get(start)));
    if (!part.shape().equals(entry.with(axis, (int) (end - start)))) {
      throw new ArgandException("the data changed while they were in use");
    }
    return part;
  }
}
