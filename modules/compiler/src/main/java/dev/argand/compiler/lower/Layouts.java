package dev.argand.compiler.lower;

import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.compiler.lower.Tiling.Layout;
import dev.argand.core.Shape;
import dev.argand.core.graph.IndexMap;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The arithmetic of strides. A value is stored row-major, with the samples of a tile innermost or
 * outermost, as its {@link Layout} says. An axis of size 1 always has stride 0, so equal accesses
 * compare equal.
 */
public final class Layouts {

  private Layouts() {}

  /** A sample's shape followed by the number of samples. */
  static Shape space(Shape shape, int samples) {
    return Shape.of(samples).prepend(shape.toArray());
  }

  /** A buffer seen as one row-major array that is the same for all samples. */
  public static Access dense(Buffer buffer, Shape shape) {
    return new Access(buffer, 0, rowMajor(space(shape, 1)));
  }

  /** New room for a space whose samples lie in this way. */
  static Access allocate(Buffer.Region region, Shape space, Layout layout) {
    int last = space.rank() - 1;
    if (layout == Layout.INTERLEAVED || space.get(last) == 1) {
      return allocate(region, space);
    }
    Shape samplesFirst = space.with(last, 1).prepend(space.get(last));
    int[] sources =
        IntStream.range(0, space.rank()).map(axis -> axis == last ? 0 : axis + 1).toArray();
    return arrange(allocate(region, samplesFirst), sources);
  }

  /** New room without any gap, which can take any shape. */
  static Access allocateDense(Buffer.Region region, Shape space, Layout layout) {
    return new Access(
        new Buffer(region, space.size()),
        0,
        layout == Layout.INTERLEAVED ? rowMajor(space) : sampleBySample(space));
  }

  /**
   * New row-major room for a space. Rows that would all fall into the same cache sets are set
   * apart.
   */
  static Access allocate(Buffer.Region region, Shape space) {
    int[] strides = rowMajor(space);
    int size = space.size();
    int outer = 0;
    while (outer < strides.length - 1 && space.get(outer) == 1) {
      outer++;
    }
    if (region == Buffer.Region.TILE
        && strides[outer] > 0
        && strides[outer] % (4 * WorkerMemory.LINE) == 0) {
      strides[outer] += WorkerMemory.LINE;
      size = Shape.of(space.get(outer), strides[outer]).size();
    }
    return new Access(Buffer.ofRows(region, size, strides[outer]), 0, strides);
  }

  static int[] rowMajor(Shape space) {
    int[] strides = new int[space.rank()];
    for (int axis = strides.length - 1, stride = 1; axis >= 0; stride *= space.get(axis--)) {
      strides[axis] = space.get(axis) == 1 ? 0 : stride;
    }
    return strides;
  }

  /** The strides of a space whose samples are outermost. */
  static int[] sampleBySample(Shape space) {
    int last = space.rank() - 1;
    int[] strides = rowMajor(space.with(last, 1));
    strides[last] = space.get(last) == 1 ? 0 : space.with(last, 1).size();
    return strides;
  }

  /** Whether an access is all of its buffer, {@linkplain #sampleBySample sample by sample}. */
  static boolean isLikeTensor(Access access, Shape space) {
    return access.offset() == 0
        && access.buffer().size() == space.size()
        && Arrays.equals(access.strides(), sampleBySample(space));
  }

  static Access view(Access base, IndexMap map) {
    int offset = base.offset();
    for (int axis = 0; axis < map.origin().size(); axis++) {
      offset += map.origin().get(axis) * base.stride(axis);
    }
    int[] strides = new int[map.axes().size() + 1];
    for (int index = 0; index < map.axes().size(); index++) {
      IndexMap.Axis axis = map.axes().get(index);
      strides[index] =
          axis.size() == 1 || axis.step() == 0 ? 0 : axis.step() * base.stride(axis.along());
    }
    strides[strides.length - 1] = base.stride(map.origin().size());
    return new Access(base.buffer(), offset, strides);
  }

  /** The part of {@code whole} that starts at {@code start} along an axis and has that shape. */
  static Access slice(Access whole, int axis, int start, Shape shape) {
    int[] strides = whole.strides();
    strides[axis] = shape.get(axis) == 1 ? 0 : strides[axis];
    return new Access(whole.buffer(), whole.offset() + start * whole.stride(axis), strides);
  }

  /**
   * Axis j of the result is axis {@code sources[j]} of the access, or has stride 0 if that is −1.
   */
  static Access arrange(Access access, int... sources) {
    int[] strides = new int[sources.length];
    for (int axis = 0; axis < strides.length; axis++) {
      strides[axis] = sources[axis] < 0 ? 0 : access.stride(sources[axis]);
    }
    return new Access(access.buffer(), access.offset(), strides);
  }

  /** An access to a value of lower rank, stretched as in NumPy. */
  static Access broadcast(Access access, int rank) {
    int[] own = access.strides();
    int[] strides = new int[rank + 1];
    System.arraycopy(own, 0, strides, strides.length - own.length, own.length);
    return new Access(access.buffer(), access.offset(), strides);
  }

  /** The same entries under another shape, unless axes that do not run on would have to merge. */
  static Optional<Access> reshape(Access access, Shape from, Shape to) {
    int[] strides = new int[to.rank() + 1];
    strides[to.rank()] = access.stride(from.rank());
    int source = from.rank() - 1;
    int left = 1;
    int stride = 0;
    for (int axis = to.rank() - 1; axis >= 0; axis--) {
      for (; left % to.get(axis) != 0; source--) {
        if (left == 1) {
          stride = access.stride(source);
        } else if (from.get(source) > 1 && access.stride(source) != stride * left) {
          return Optional.empty();
        }
        left *= from.get(source);
      }
      strides[axis] = to.get(axis) == 1 ? 0 : stride;
      stride *= to.get(axis);
      left /= to.get(axis);
    }
    return Optional.of(new Access(access.buffer(), access.offset(), strides));
  }
}
