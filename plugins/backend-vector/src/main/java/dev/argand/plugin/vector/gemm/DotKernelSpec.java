package dev.argand.plugin.vector.gemm;

import dev.argand.compiler.loop.Operator;
import dev.argand.plugin.vector.codegen.Emitter;
import dev.argand.plugin.vector.codegen.Emitter.Array;
import dev.argand.plugin.vector.codegen.Emitter.Counter;
import dev.argand.plugin.vector.codegen.Emitter.Int;
import dev.argand.plugin.vector.codegen.Emitter.Table;
import dev.argand.plugin.vector.codegen.Emitter.Value;
import dev.argand.plugin.vector.codegen.Kernel;
import dev.argand.plugin.vector.codegen.Species;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The kernel for weight gradients: the inner products of a few rows with a few columns, lane by
 * lane. They go into a matrix of vectors in the scratch room.
 *
 * <p>The arrays are the left and right factors. The table lists runs of the depth as triples: the
 * offset in each factor, and the number of vectors.
 *
 * @param adds whether the matrix is added to rather than replaced
 * @param masked whether only the first lanes count
 */
record DotKernelSpec(Species species, int rows, int columns, boolean adds, boolean masked)
    implements Kernel.Spec {
  /** The distance between the rows of the matrix. */
  static final int PITCH = 192;

  static final int RUN_FROM = 0;
  static final int RUN_TO = 1;
  static final int LEFT_STEP = 2;
  static final int RIGHT_STEP = 3;
  static final int LANES = 4;
  static final int ENTRY = 5;

  /** From here on, the start of each row and then of each column. */
  static final int STARTS = 6;

  @Override
  public String name() {
    return Kernel.name("dot", rows, columns, adds ? "add" : "", masked ? "masked" : "");
  }

  @Override
  public Kernel.Code plain() {
    return new PlainDot(this);
  }

  @Override
  public void emit(Emitter code) {
    Array left = code.array(0);
    Array right = code.array(1);
    // With sixteen registers and one zero, HotSpot spills the adding form's sums in some runs.
    Accumulators sums =
        adds && species.bytes() < 64
            ? Accumulators.fromOwnZeros(code, rows, columns)
            : Accumulators.fromOneZero(code, rows, columns);
    Counter leftStep = code.argument(LEFT_STEP);
    Counter rightStep = code.argument(RIGHT_STEP);
    List<Counter> starts =
        IntStream.range(0, rows + columns)
            .mapToObj(index -> code.argument(STARTS + index))
            .toList();
    code.loop(
        code.argument(RUN_FROM),
        code.argument(RUN_TO),
        Int.of(3),
        run -> {
          Counter leftAt = code.read(Table.FIRST, run);
          Counter rightAt = code.read(Table.FIRST, run.plus(Int.of(1)));
          code.loop(
              Int.of(0),
              code.read(Table.FIRST, run.plus(Int.of(2))),
              Int.of(1),
              _ -> {
                sums.addProducts(
                    i -> code.load(left, starts.get(i).plus(leftAt)),
                    j -> code.load(right, starts.get(rows + j).plus(rightAt)));
                code.assign(leftAt, leftAt.plus(leftStep));
                code.assign(rightAt, rightAt.plus(rightStep));
              });
        });
    Array scratch = code.scratch();
    Counter first = code.argument(ENTRY);
    Value mask = masked ? code.lanesBetween(Int.of(0), code.argument(LANES)) : null;
    for (int row = 0; row < rows; row++) {
      for (int column = 0; column < columns; column++) {
        Int entry = first.plus(Int.of(row * PITCH + column * species.lanes()));
        Value sum =
            mask == null
                ? sums.get(row, column)
                : code.apply(Operator.SELECT, mask, sums.get(row, column), code.constant(0));
        code.store(
            scratch, entry, adds ? code.apply(Operator.ADD, code.load(scratch, entry), sum) : sum);
      }
    }
  }
}
