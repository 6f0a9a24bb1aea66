package dev.argand.plugin.vector.loop;

import dev.argand.compiler.loop.Loop;
import dev.argand.compiler.loop.Operator;
import dev.argand.compiler.loop.Steps;
import dev.argand.plugin.vector.codegen.Emitter;
import dev.argand.plugin.vector.codegen.Kernel;
import dev.argand.plugin.vector.codegen.Species;
import java.util.List;
import java.util.Objects;

/**
 * A fused loop over rows and, within each, over vectors.
 *
 * <p>The first array is the {@linkplain Emitter#listed list} of a thread's arrays. The first table
 * has each stream's step and the second its row stride. A call has each stream's start, and then
 * the arguments named here.
 *
 * @param streams the loads, then the stores
 * @param masked whether only a range of the lanes may change memory
 */
record LoopSpec(
    Species species,
    List<Steps.Step> steps,
    List<Stream> streams,
    List<Result> results,
    boolean masked)
    implements Kernel.Spec {
  static final int ROWS = 0;
  static final int VECTORS = 1;
  static final int LANE_FROM = 2;
  static final int LANE_TO = 3;

  /** From here on, room for the kernel's own use: one integer for each result. */
  static final int SPARE = 4;

  /** How a stream moves from one vector to the next within a row. */
  enum Advance {
    NONE,
    ONE_VECTOR,
    BY_TABLE
  }

  /** The innermost loop in which something changes. */
  enum Level {
    KERNEL,
    ROW,
    VECTOR
  }

  /**
   * How one access moves through memory.
   *
   * @param spacing the distance between its lanes: 0, 1, or one that {@link SpacedLanes} takes
   */
  record Stream(int array, int spacing, Advance advance, boolean movesByRow) {
    /** Whether each lane has a number of its own. */
    boolean fillsLanes() {
      return spacing > 0;
    }

    Level level() {
      return advance != Advance.NONE ? Level.VECTOR : movesByRow ? Level.ROW : Level.KERNEL;
    }
  }

  /** A store of one step's value; it is late if it overwrites what the loop reads. */
  record Result(int step, Loop.Mode mode, boolean late) {}

  /** Where a result goes to memory. Within that level it is a running sum or maximum. */
  Level resultLevel(int result) {
    return results.get(result).mode == Loop.Mode.SET
        ? Level.VECTOR
        : streams.get(streams.size() - results.size() + result).level();
  }

  /** Whether a result is a running sum of products, each of which is added with one rounding. */
  boolean sumsProducts(int result) {
    return resultLevel(result) != Level.VECTOR
        && results.get(result).mode == Loop.Mode.ADD
        && steps.get(results.get(result).step).operator() == Operator.MULTIPLY;
  }

  /** The steps whose values a step takes. */
  List<Integer> arguments(int index) {
    Steps.Step step = steps.get(index);
    return List.of(step.a(), step.b(), step.c()).subList(0, step.operator().arity());
  }

  /** For each step, the last that takes it; none for one that a result may need. */
  int[] lastUses() {
    int[] lastUse = new int[steps.size()];
    for (int index = 0; index < lastUse.length; index++) {
      for (int argument : arguments(index)) {
        lastUse[argument] = index;
      }
    }
    for (Result result : results) {
      lastUse[result.step] = -1;
      if (result.mode == Loop.Mode.ADD) {
        arguments(result.step).forEach(factor -> lastUse[factor] = -1);
      }
    }
    return lastUse;
  }

  @Override
  public String name() {
    // Enumerations and records hash differently from one process to the next; names and numbers do
    // not.
    int hash = species.lanes();
    for (Steps.Step step : steps) {
      hash =
          Objects.hash(hash, step.operator().name(), step.a(), step.b(), step.c(), step.constant());
    }
    for (Stream stream : streams) {
      hash =
          Objects.hash(
              hash, stream.array, stream.spacing, stream.advance.name(), stream.movesByRow);
    }
    for (Result result : results) {
      hash = Objects.hash(hash, result.step, result.mode.name(), result.late);
    }
    return Kernel.name(
        "loop",
        steps.size(),
        Integer.toHexString((hash * 0x9E3779B1) >>> 12),
        masked ? "masked" : "");
  }

  @Override
  public Kernel.Code plain() {
    return new PlainLoop(this);
  }

  @Override
  public void emit(Emitter code) {
    new LoopGenerator(this, code).emit();
  }
}
