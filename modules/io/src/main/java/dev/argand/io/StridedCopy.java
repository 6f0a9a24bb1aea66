package dev.argand.io;

import dev.argand.core.Plane;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.io.DataArray.Part;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.stream.Stream;

/** Copies a strided view in boxes that fit the cache whatever the order of axes. */
final class StridedCopy {
  private static final int BOX = 1 << 14;
  private static final int PARALLEL_FROM = 1 << 20;

  // The room for one row is used again, or a long file would allocate its own size in such rooms.
  private static final Queue<Plane> SPARE_FLOATS = new ArrayBlockingQueue<>(8);
  private static final Queue<Plane> SPARE_DOUBLES = new ArrayBlockingQueue<>(8);

  /**
   * Takes the real (0) or imaginary (1) parts of {@code count} entries from index {@code to} on.
   */
  interface Target {
    void write(int part, int to, int count, Plane run);
  }

  private record Axis(int size, long sourceStep, int targetStep) {}

  /** A box of the view; {@code source} and {@code target} are the places of its first entry. */
  private record Box(List<Axis> axes, long source, int target) {
    int size() {
      return axes.stream().mapToInt(Axis::size).reduce(1, (a, b) -> a * b);
    }

    Box part(int axis, int from, int to) {
      Axis cut = axes.get(axis);
      List<Axis> smaller = new ArrayList<>(axes);
      smaller.set(axis, new Axis(to - from, cut.sourceStep, cut.targetStep));
      return new Box(smaller, source + from * cut.sourceStep, target + from * cut.targetStep);
    }
  }

  private final List<Part> parts;
  private final Target target;
  private final Precision precision;
  private final Box whole;

  StridedCopy(Shape shape, long[] strides, List<Part> parts, Precision precision, Target target) {
    this.parts = parts;
    this.target = target;
    this.precision = precision;
    List<Axis> axes = new ArrayList<>(List.of(new Axis(1, 0, 1)));
    for (int axis = shape.rank() - 1; axis >= 0; axis--) {
      Axis inner = axes.getFirst();
      int size = shape.get(axis);
      if (inner.size == 1) {
        axes.set(0, new Axis(size, strides[axis], inner.targetStep));
      } else if (size == 1 || strides[axis] == inner.size * inner.sourceStep) {
        axes.set(0, new Axis(size * inner.size, inner.sourceStep, inner.targetStep));
      } else {
        axes.addFirst(new Axis(size, strides[axis], inner.size * inner.targetStep));
      }
    }
    this.whole = new Box(axes, 0, 0);
  }

  void run() {
    List<Box> pieces = new ArrayList<>();
    if (whole.size() > 0) {
      split(whole, PARALLEL_FROM, pieces);
    }
    Stream<Box> stream = pieces.size() > 1 ? pieces.parallelStream() : pieces.stream();
    // A fault of a mapped file is raised in the thread that met it, so each piece is guarded.
    FileWatch watch = parts.getFirst().watch().and(parts.getLast().watch());
    stream.forEach(piece -> watch.guard(() -> copyPiece(piece)));
  }

  /** Halves the longest axis until boxes have at most {@code limit} entries. */
  private static void split(Box box, int limit, List<Box> boxes) {
    if (box.size() <= limit) {
      boxes.add(box);
      return;
    }
    int longest = 0;
    for (int axis = 1; axis < box.axes.size(); axis++) {
      longest = box.axes.get(axis).size > box.axes.get(longest).size ? axis : longest;
    }
    int size = box.axes.get(longest).size;
    split(box.part(longest, 0, size / 2), limit, boxes);
    split(box.part(longest, size / 2, size), limit, boxes);
  }

  private Box copyPiece(Box piece) {
    List<Box> boxes = new ArrayList<>();
    split(piece, BOX, boxes);
    Queue<Plane> spare = precision == Precision.SINGLE ? SPARE_FLOATS : SPARE_DOUBLES;
    Plane run = Objects.requireNonNullElseGet(spare.poll(), () -> Plane.zeros(precision, BOX));
    for (Box box : boxes) {
      copy(box.axes, 0, box.source, box.target, run);
    }
    spare.offer(run);
    return piece;
  }

  private void copy(List<Axis> axes, int depth, long from, int to, Plane run) {
    Axis axis = axes.get(depth);
    if (depth < axes.size() - 1) {
      for (int i = 0; i < axis.size; i++) {
        copy(axes, depth + 1, from + i * axis.sourceStep, to + i * axis.targetStep, run);
      }
      return;
    }
    for (int index = 0; index < parts.size(); index++) {
      Part part = parts.get(index);
      part.numbers().copy(part.origin() + from, axis.sourceStep, axis.size, run);
      target.write(index, to, axis.size, run);
    }
  }
}
