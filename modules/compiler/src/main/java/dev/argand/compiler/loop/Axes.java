package dev.argand.compiler.loop;

import dev.argand.core.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Some axes of a space as several accesses see them, merged wherever all run on unbroken. */
public final class Axes {
  /** One axis, with the stride of each access. */
  public static final class Axis {
    private final int size;
    private final int[] strides;

    /** An axis with a stride for each access. */
    public Axis(int size, int... strides) {
      this.size = size;
      this.strides = strides.clone();
    }

    /** Its length. */
    public int size() {
      return size;
    }

    /** The stride of one access. */
    public int stride(int access) {
      return strides[access];
    }

    /** Whether every access is contiguous or constant along it. */
    public boolean suitsLanes() {
      for (int stride : strides) {
        if (stride != 0 && stride != 1) {
          return false;
        }
      }
      return true;
    }

    /** The sum of the strides' magnitudes: how far it jumps through memory. */
    public long jump() {
      return Arrays.stream(strides).mapToLong(Math::abs).sum();
    }

    /** {@code count} points along this axis, {@code step} apart. */
    public Axis every(int step, int count) {
      Axis spaced = new Axis(count, strides);
      for (int access = 0; access < strides.length; access++) {
        spaced.strides[access] *= step;
      }
      return spaced;
    }
  }

  private final List<Axis> list;

  /** The given axes as they are, outermost first. */
  public Axes(List<Axis> list) {
    this.list = List.copyOf(list);
  }

  /** All axes of a space, in order. */
  public static Axes of(Shape space, List<Access> accesses) {
    int[] all = new int[space.rank()];
    Arrays.setAll(all, axis -> axis);
    return of(space, all, accesses);
  }

  /** The chosen axes of a space, in order; those of size 1 are left out. */
  public static Axes of(Shape space, int[] chosen, List<Access> accesses) {
    List<Axis> merged = new ArrayList<>();
    for (int index : chosen) {
      if (space.get(index) == 1) {
        continue;
      }
      int[] strides = new int[accesses.size()];
      for (int access = 0; access < strides.length; access++) {
        strides[access] = accesses.get(access).stride(index);
      }
      Axis axis = new Axis(space.get(index), strides);
      boolean continues =
          !merged.isEmpty()
              && Arrays.equals(merged.getLast().strides, axis.every(axis.size, 1).strides)
              && (long) merged.getLast().size * axis.size <= Shape.MAX_SIZE;
      merged.add(continues ? axis.every(1, merged.removeLast().size * axis.size) : axis);
    }
    return new Axes(merged);
  }

  /** The axes, outermost first. */
  public List<Axis> list() {
    return list;
  }

  /** These axes but one. */
  public Axes without(Axis axis) {
    return new Axes(list.stream().filter(other -> !other.equals(axis)).toList());
  }

  /** The number of points. */
  public int count() {
    int count = 1;
    for (Axis axis : list) {
      count = Math.multiplyExact(count, axis.size);
    }
    return count;
  }

  /** One access's offset at a point, counted in row-major order. */
  public int offset(int access, int point) {
    int offset = 0;
    for (int index = list.size() - 1; index >= 0; index--) {
      Axis axis = list.get(index);
      offset += point % axis.size * axis.strides[access];
      point /= axis.size;
    }
    return offset;
  }

  /** One access's offset at every point, in row-major order. */
  public int[] offsets(int access) {
    int[] offsets = new int[count()];
    int filled = 1;
    for (Axis axis : list.reversed()) {
      for (int point = filled; point < filled * axis.size; point++) {
        offsets[point] = offsets[point - filled] + axis.strides[access];
      }
      filled *= axis.size;
    }
    return offsets;
  }
}
