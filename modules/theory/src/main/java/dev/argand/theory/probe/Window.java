package dev.argand.theory.probe;

import com.google.common.base.Joiner;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A set of offsets from a position: every combination of those along each axis. */
public record Window(List<Axis> axes) {
  /** The distance that stands for no limit. */
  public static final int ENDLESS = 1 << 28;

  /** The offsets from {@code first} to {@code last}, but for those that are {@code unread}. */
  public record Axis(int first, int last, Set<Integer> unread) {
    /** All offsets between two, which may be further out than {@link #ENDLESS}. */
    public static Axis of(int first, int last) {
      return new Axis(Math.max(first, -ENDLESS), Math.min(last, ENDLESS), Set.of());
    }

    /** Whether it holds this offset. */
    public boolean has(int offset) {
      return first <= offset && offset <= last && !unread.contains(offset);
    }

    /** How many offsets lie between its ends. */
    public int length() {
      return last - first + 1;
    }

    @Override
    public String toString() {
      return first == -ENDLESS
          ? "up to " + signed(last)
          : last == ENDLESS ? "from " + signed(first) : signed(first) + " to " + signed(last);
    }

    private static String signed(int offset) {
      return (offset > 0 ? "+" : "") + offset;
    }
  }

  boolean has(int[] offset) {
    for (int axis = 0; axis < offset.length; axis++) {
      if (!axes.get(axis).has(offset[axis])) {
        return false;
      }
    }
    return true;
  }

  Window with(int axis, Axis other) {
    List<Axis> changed = new ArrayList<>(axes);
    changed.set(axis, other);
    return new Window(changed);
  }

  @Override
  public String toString() {
    return Joiner.on(" by ").join(axes);
  }
}
