package dev.argand.compiler.lower;

import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.CpuTarget;
import dev.argand.compiler.loop.Expr;
import dev.argand.compiler.loop.Loop;
import dev.argand.compiler.loop.Transposition;
import dev.argand.compiler.optimize.Splitting;
import dev.argand.core.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Writes loops into a schedule, unrolled or split to suit the target. */
final class LoopWriter {
  private final Schedule schedule;
  private final CpuTarget target;
  private final Tiling.Layout layout;

  LoopWriter(Schedule schedule, CpuTarget target, Tiling.Layout layout) {
    this.schedule = schedule;
    this.layout = layout;
    this.target = target;
  }

  /** Stores a value, except for the parts that are already there. */
  void set(int phase, Shape space, List<Access> planes, ComplexExpr value) {
    Loop loop = loop(space, planes, value, Loop.Mode.SET);
    if (transposes(space, planes, value)) {
      if (Transposition.of(loop, ((CpuTarget.Simd) target).lanes()).isPresent()) {
        append(phase, loop);
      } else {
        loop.stores().forEach(store -> append(phase, new Loop(space, List.of(store))));
      }
      return;
    }
    write(phase, loop.keeping(store -> !store.value().equals(Expr.load(store.target()))));
  }

  /** Whether storing a value is a copy that can be done in blocks, plane by plane. */
  boolean transposes(Shape space, List<Access> planes, ComplexExpr value) {
    return target instanceof CpuTarget.Simd simd
        && IntStream.range(0, planes.size())
            .allMatch(part -> {
              Expr source = value.list().get(part);
              return source.isLoad()
                  && Transposition.of(
                          new Loop(
                              space,
                              List.of(new Loop.Store(planes.get(part), source, Loop.Mode.SET))),
                          simd.lanes())
                      .isPresent();
            });
  }

  /** Stores zeros, before all else that a fence does not hold back. */
  void clearAhead(int phase, Shape space, List<Access> planes) {
    schedule.addFirst(
        phase,
        Unrolling.unroll(
            loop(space, planes, ComplexExpr.real(Expr.ZERO), Loop.Mode.SET), Set.of()));
  }

  /** Adds a value to what the planes hold. */
  void add(int phase, Shape space, List<Access> planes, ComplexExpr value) {
    Loop loop = loop(space, planes, value, Loop.Mode.ADD);
    write(phase, loop.keeping(store -> !store.value().isZero()));
  }

  /** Stores the sum or maximum of a value over the axes where the planes have stride 0. */
  void reduce(int phase, Shape space, List<Access> planes, ComplexExpr value, Loop.Mode mode) {
    Loop loop = loop(space, planes, value, mode);
    reduce(phase, Unrolling.unroll(loop, shortAxes(loop)));
  }

  /** As the other {@code reduce}, for a loop that is unrolled already. */
  void reduce(int phase, Loop loop) {
    Shape results = loop.space();
    for (int axis = 0; axis < results.rank(); axis++) {
      results = loop.writes().getFirst().stride(axis) == 0 ? results.with(axis, 1) : results;
    }
    boolean complete = results.equals(loop.space());
    List<Loop.Store> first = new ArrayList<>();
    for (Loop.Store store : loop.stores()) {
      Expr start = store.mode() == Loop.Mode.MAX ? Expr.of(Double.NEGATIVE_INFINITY) : Expr.ZERO;
      first.add(new Loop.Store(store.target(), complete ? store.value() : start, Loop.Mode.SET));
    }
    append(phase, Unrolling.unroll(new Loop(results, first), Set.of()));
    if (!complete) {
      append(phase, loop);
    }
  }

  void write(int phase, Loop loop) {
    if (!loop.stores().isEmpty()) {
      append(phase, Unrolling.unroll(loop, shortAxes(loop)));
    }
  }

  /** Appends a loop that is unrolled already. */
  void append(int phase, Loop loop) {
    if (target instanceof CpuTarget.Simd simd && loop.cost() > simd.budget()) {
      Splitting.split(
              loop,
              simd.budget(),
              () -> Layouts.allocate(Schedule.region(phase), loop.space(), layout))
          .forEach(piece -> schedule.add(phase, piece));
    } else {
      schedule.add(phase, loop);
    }
  }

  private Set<Integer> shortAxes(Loop loop) {
    return target instanceof CpuTarget.Simd simd ? Unrolling.shortAxes(loop, simd) : Set.of();
  }

  static Loop loop(Shape space, List<Access> planes, ComplexExpr value, Loop.Mode mode) {
    return new Loop(
        space,
        IntStream.range(0, planes.size())
            .mapToObj(part -> new Loop.Store(planes.get(part), value.list().get(part), mode))
            .toList());
  }
}
