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
    return read(List.of(this), List.of(new Range(from, to))).getFirst();
  }

  /**
   * The entries in some ranges, one range after another, of each of several tensors. Those whose
   * parts are loaded together are read together, so that no part is loaded twice.
   */
  static List<Tensor> read(List<Joined> all, List<Range> ranges) {
    Joined first = all.getFirst();
    if (first.byStart.size() == 1 && ranges.equals(List.of(new Range(0, first.length)))) {
      return all.stream().map(each -> each.load(0, each.length)).toList();
    }
    int count = Math.toIntExact(ranges.stream().mapToLong(Range::length).sum());
    List<Tensor.Builder> results = all.stream().map(each -> each.room(count)).toList();
    int filled = 0;
    for (Range range : ranges) {
      for (int index = 0; index < all.size(); index++) {
        all.get(index).copy(range, results.get(index), filled);
      }
      filled += (int) range.length();
    }
    return results.stream().map(Tensor.Builder::build).toList();
  }

  private Tensor.Builder room(int count) {
    Shape shape = entry.with(axis, count);
    Limits.checkMemory(
        shape.entries() * domain.parts() * precision.bytes(), "data of shape " + shape);
    return Tensor.builder(shape, domain, precision);
  }

  private void copy(Range range, Tensor.Builder result, int to) {
    int inner = entry.from(axis).size();
    int count = result.shape().get(axis);
    for (long at = range.from(), end; at < range.to(); at = end) {
      long start = byStart.floorKey(at);
      end = Objects.requireNonNullElse(byStart.higherKey(at), length);
      Tensor part = load(start, end);
      int taken = (int) (Math.min(end, range.to()) - at);
      for (int row = 0; row < entry.size() / inner; row++) {
        int source = (int) (row * (end - start) + at - start);
        int target = row * count + to + (int) (at - range.from());
        result.write(target * inner, part, source * inner, taken * inner);
      }
    }
  }

  private Tensor load(long start, long end) {
    Tensor part = loader.apply(Objects.requireNonNull(byStart.get(start)));
    if (!part.shape().equals(entry.with(axis, (int) (end - start)))) {
      throw new ArgandException("the data changed while they were in use");
    }
    return part;
  }
}
