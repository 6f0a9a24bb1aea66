package dev.argand.theory.scope;

import com.google.common.collect.Streams;
import dev.argand.core.formula.Formula;
import dev.argand.core.graph.Node;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A class of functions of the input that a value can approximate.
 *
 * @param kind which functions of a window
 * @param level how the value holds them
 * @param axes the window, by spatial axis
 * @param needs a bit for each layer whose weights for the channel must be free to hold them
 * @param begun for {@link Kind#HALFWAY}, the activation
 */
public record Skill(
    Kind kind, Level level, List<Axis> axes, BigInteger needs, Optional<Formula> begun) {
  /** A class of continuous functions of a window. */
  public enum Kind {
    /** All. */
    FREE,
    /** All that turn with the phase. */
    EQUIVARIANT,
    /** All that ignore the phase. */
    INVARIANT,
    /** All that are linear. */
    LINEAR,
    /** Enough to tell any two windows apart. */
    COORDINATES,
    /** Enough to tell apart any two windows that differ in more than their overall phase. */
    MODULI,
    /** The first hidden layer of a network that needs two. */
    HALFWAY;

    boolean holds(Kind other) {
      return this == other
          || switch (this) {
            case FREE -> other != HALFWAY;
            case EQUIVARIANT -> LINEAR.holds(other);
            case LINEAR -> other == COORDINATES;
            case INVARIANT -> other == MODULI;
            case COORDINATES, MODULI, HALFWAY -> false;
          };
    }
  }

  /** How a value holds a class, from the weakest to the strongest. */
  enum Level {
    /** In the linear span of its channels. */
    SPAN,
    /** Any channel can be any linear combination of them. */
    CHANNEL,
    /** The same, plus any constant. */
    BIASED
  }

  /**
   * Where the functions read along one axis.
   *
   * @param window the offsets that one function reads
   * @param shifts the amounts by which that window may be moved
   * @param stride how many inputs lie between the value's positions
   */
  record Axis(Offsets window, Offsets shifts, int stride) {
    Offsets all() {
      return window.plus(shifts);
    }

    Axis gathered() {
      return new Axis(all(), Offsets.HERE, stride);
    }

    boolean covers(Axis other) {
      return stride == other.stride
          && ((window.containsAll(other.window) && shifts.containsAll(other.shifts))
              || (shifts.contains(0) && window.containsAll(other.all())));
    }

    /** One placing of the window that holds these offsets, if there is one. */
    Optional<Axis> around(Offsets inner) {
      return placings().filter(each -> each.window.containsAll(inner)).findFirst();
    }

    Stream<Axis> placings() {
      return shifts.stream()
          .mapToObj(by -> new Axis(window.plus(Offsets.of(by)), Offsets.HERE, stride));
    }
  }

  /** The linear functions of these offsets, as the channels of the input span them. */
  static Skill ofInput(List<Offsets> window) {
    List<Axis> axes = window.stream().map(offsets -> new Axis(offsets, Offsets.HERE, 1)).toList();
    return new Skill(Kind.LINEAR, Level.SPAN, axes, BigInteger.ZERO, Optional.empty());
  }

  /** By axis, the most neighbours in a row in its window. */
  public List<Integer> span() {
    return axes.stream().map(axis -> axis.window.run()).toList();
  }

  /** Whether a linear filter can follow the functions. */
  public boolean isFiltered() {
    return axes.stream().anyMatch(axis -> axis.shifts.extent() > 1);
  }

  /** Whether its window is a run that can end at the value's own position. */
  public boolean endsAtItsPosition() {
    return axes.stream()
        .allMatch(
            axis -> axis.window.holes().isEmpty() && axis.shifts.contains(-axis.window.last()));
  }

  /** By axis, how many inputs lie between two outputs. */
  public List<Integer> stride() {
    return axes.stream().map(Axis::stride).toList();
  }

  double volume() {
    return axes.stream()
        .mapToDouble(axis -> axis.window.bits().bitCount())
        .reduce(1, (a, b) -> a * b);
  }

  boolean holds(Kind other) {
    return kind.holds(other);
  }

  Skill as(Kind other) {
    return new Skill(other, level, axes, needs, Optional.empty());
  }

  Skill halfway(Formula activation) {
    return new Skill(Kind.HALFWAY, level, axes, needs, Optional.of(activation));
  }

  Skill at(Level other) {
    return new Skill(kind, other, axes, needs, begun);
  }

  Skill needing(BigInteger layers) {
    return new Skill(kind, level, axes, layers, begun);
  }

  Skill on(List<Axis> others) {
    return new Skill(kind, level, List.copyOf(others), needs, begun);
  }

  Skill each(UnaryOperator<Axis> change) {
    return on(axes.stream().map(change).toList());
  }

  /** This skill, moved to each tap of a convolution. */
  Skill through(Node convolution) {
    List<Axis> moved = new ArrayList<>();
    for (Axis axis : axes) {
      Offsets taps = Offsets.ofTaps(convolution, moved.size(), axis.stride);
      int step = Offsets.geometry(convolution).axes().get(moved.size()).stride();
      moved.add(
          new Axis(axis.window, axis.shifts.plus(taps), Math.multiplyExact(axis.stride, step)));
    }
    return on(moved);
  }

  /** What remains of it in real or imaginary parts, taken or joined. */
  Optional<Skill> inParts() {
    return kind == Kind.HALFWAY
        ? Optional.empty()
        : Optional.of(kind == Kind.EQUIVARIANT ? as(Kind.LINEAR) : this);
  }

  /** What remains of it in conjugates. */
  Optional<Skill> conjugated() {
    return inParts().map(skill -> skill.kind == Kind.LINEAR ? as(Kind.COORDINATES) : skill);
  }

  /** The same with its window placed over the value's own position, if it can be. */
  Optional<Skill> overItsPosition() {
    List<Axis> placed = axes.stream().flatMap(axis -> axis.around(Offsets.HERE).stream()).toList();
    return placed.size() == axes.size() && stride().equals(Collections.nCopies(axes.size(), 1))
        ? Optional.of(on(placed))
        : Optional.empty();
  }

  /**
   * The equivariant functions that these invariant ones give as factors of linear ones (Lemma 7).
   */
  Optional<Skill> scaling(Skill linear) {
    if (!holds(Kind.INVARIANT) || !linear.holds(Kind.LINEAR) || !stride().equals(linear.stride())) {
      return Optional.empty();
    }
    List<Axis> placed = new ArrayList<>();
    for (int axis = 0; axis < axes.size(); axis++) {
      Offsets taps = linear.axes.get(axis).all();
      Axis own = axes.get(axis);
      own.placings()
          .filter(each -> taps.containsAll(each.window))
          .findFirst()
          .or(() -> own.around(taps).map(_ -> new Axis(taps, Offsets.HERE, own.stride)))
          .ifPresent(placed::add);
    }
    return placed.size() == axes.size()
        ? Optional.of(on(placed).as(Kind.EQUIVARIANT).at(Level.SPAN))
        : Optional.empty();
  }

  /** The gathered skill on both windows, if those together are a box again. */
  Optional<Skill> joined(Skill other) {
    long differing =
        IntStream.range(0, axes.size())
            .filter(at -> !axes.get(at).equals(other.axes.get(at)))
            .count();
    if (kind != other.kind || differing > 1 || !stride().equals(other.stride())) {
      return Optional.empty();
    }
    return Optional.of(
        on(
            Streams.zip(
                    axes.stream(),
                    other.axes.stream(),
                    (a, b) -> new Axis(a.window.or(b.window), Offsets.HERE, a.stride))
                .toList()));
  }

  boolean covers(Skill other) {
    return holds(other.kind)
        && level.compareTo(other.level) >= 0
        && begun.equals(other.begun)
        && needs.andNot(other.needs).signum() == 0
        && alongAll(other, Axis::covers);
  }

  private boolean alongAll(Skill other, BiPredicate<Axis, Axis> test) {
    return IntStream.range(0, axes.size())
        .allMatch(at -> test.test(axes.get(at), other.axes.get(at)));
  }
}
