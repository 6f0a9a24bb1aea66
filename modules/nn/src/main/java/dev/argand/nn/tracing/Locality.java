package dev.argand.nn.tracing;

import dev.argand.core.Shape;
import dev.argand.core.plugin.Reach;
import dev.argand.core.plugin.Symmetry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BinaryOperator;

/** How a value depends on the positions of an earlier one, with a reach for each of its axes. */
public record Locality(Symmetry symmetry, List<Reach> reach) {
  public static Locality point(int rank) {
    return new Locality(Symmetry.EQUIVARIANT, Collections.nCopies(rank, Reach.POINT));
  }

  public static Locality global(Symmetry symmetry, int rank) {
    return new Locality(symmetry, Collections.nCopies(rank, Reach.ALL));
  }

  public Locality then(Locality next) {
    Symmetry combined = symmetry.then(next.symmetry);
    boolean followsLastAxis =
        next.reach.size() != reach.size()
            && !reach.isEmpty()
            && !next.reach.isEmpty()
            && !reach.getLast().equals(Reach.ALL);
    return followsLastAxis
        ? alongLastAxis(combined, reach.getLast().then(next.reach.getLast()))
        : combine(combined, next, Reach::then);
  }

  /** For a value whose last axis alone still follows this one's, as time does in a spectrogram. */
  private Locality alongLastAxis(Symmetry combined, Reach last) {
    List<Reach> axes = new ArrayList<>(Collections.nCopies(reach.size() - 1, Reach.ALL));
    axes.add(last);
    return new Locality(combined, List.copyOf(axes));
  }

  public Locality join(Locality other) {
    return combine(symmetry.join(other.symmetry), other, Reach::join);
  }

  /** What comes of so many more steps like the one that led from {@code earlier} to this. */
  Locality continuing(Locality earlier, int steps) {
    List<Reach> axes = new ArrayList<>();
    for (Reach now : reach) {
      Reach before = earlier.reach.get(axes.size());
      boolean keepsRate = now.period() == before.period() && now.outputs() == before.outputs();
      axes.add(
          keepsRate
              ? new Reach(
                  grown(before.before(), now.before(), steps),
                  grown(before.after(), now.after(), steps),
                  now.period(),
                  now.outputs(),
                  now.wraps())
              : Reach.ALL);
    }
    return new Locality(symmetry, List.copyOf(axes));
  }

  private static int grown(long earlier, long now, int steps) {
    return Math.clamp(now + steps * (now - earlier), -Reach.UNBOUNDED, Reach.UNBOUNDED);
  }

  private Locality combine(Symmetry combined, Locality other, BinaryOperator<Reach> rule) {
    if (other.reach.size() != reach.size()) {
      return global(combined, reach.size());
    }
    Reach[] axes = new Reach[reach.size()];
    for (int axis = 0; axis < axes.length; axis++) {
      axes[axis] = rule.apply(reach.get(axis), other.reach.get(axis));
    }
    return new Locality(combined, List.of(axes));
  }

  /** As {@link #between}, for a layer that may add or drop an axis before the last. */
  public Locality betweenLastAxes(Shape input, Shape output) {
    Locality last =
        new Locality(symmetry, List.of(reach.getLast()))
            .between(input.from(input.rank() - 2), output.from(output.rank() - 2));
    return alongLastAxis(Symmetry.NONE, last.reach.getFirst());
  }

  /**
   * This claim, held to the shapes of a layer. An output also depends on the positions that must
   * exist for it to be there at all, as when the ends are cropped.
   */
  public Locality between(Shape input, Shape output) {
    if (output.rank() != input.rank()) {
      return global(symmetry == Symmetry.INVARIANT ? symmetry : Symmetry.NONE, reach.size());
    }
    List<Reach> held = new ArrayList<>();
    for (Reach axis : reach) {
      int along = held.size() + 1;
      long lost = input.get(along) - (long) output.get(along) * axis.period() / axis.outputs();
      held.add(
          new Reach(
              Math.max(0, axis.before()),
              (int) Math.max(Math.max(0, lost), axis.after()),
              axis.period(),
              axis.outputs(),
              axis.wraps()));
    }
    return new Locality(symmetry, List.copyOf(held));
  }
}
