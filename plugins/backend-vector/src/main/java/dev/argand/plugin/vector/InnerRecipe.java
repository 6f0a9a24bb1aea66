package dev.argand.plugin.vector;

import dev.argand.compiler.loop.Operator;
import dev.argand.plugin.vector.Emitter.Array;
import dev.argand.plugin.vector.Emitter.Counter;
import dev.argand.plugin.vector.Emitter.Int;
import dev.argand.plugin.vector.Emitter.Table;
import dev.argand.plugin.vector.Emitter.Value;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * The kernel for weight gradients: the inner products of a few rows with a few columns.
 *
 * <p>The arrays are the left and right factors. The table lists stretches of the depth as triples:
 * the offset in each factor, and the length as a multiple of the left step. Sum (i, j) is left in
 * the scratch room at {@link #place}, as one number or as a whole vector.
 *
 * @param inStep whether both factors move by the same step
 * @param masked whether only the first lanes count
 */
record InnerRecipe(
    Species species, int rows, int columns, boolean inStep, boolean sumsLanes, boolean masked)
    implements Kernel.Recipe {
  static final int STRETCH_FROM = 0;
  static final int STRETCH_TO = 1;
  static final int LEFT_STEP = 2;
  static final int RIGHT_STEP = 3;
  static final int LANES = 4;

  /** From here on, the start of each row and then of each column. */
  static final int STARTS = 5;

  int place(int row, int column) {
    return (1 + row * columns + column) * species.lanes();
  }

  @Override
  public void emit(Emitter code) {
    Array left = code.array(0);
    Array right = code.array(1);
    Counter leftStep = code.argument(LEFT_STEP);
    Counter rightStep = code.argument(RIGHT_STEP);
    UnaryOperator<Value> counted = masked ? masking(code) : value -> value;
    Accumulators sums = new Accumulators(code, rows, columns);
    code.loop(
        code.argument(STRETCH_FROM),
        code.argument(STRETCH_TO),
        Int.of(3),
        stretch -> {
          List<Counter> starts =
              IntStream.range(0, rows + columns)
                  .mapToObj(index ->
                      code.counter(
                          code.argument(STARTS + index)
                              .plus(
                                  code.read(
                                      Table.FIRST, stretch.plus(Int.of(index < rows ? 0 : 1))))))
                  .toList();
          Counter along = code.counter(Int.of(0));
          // A constant step would have the compiler unroll this loop, and spill the sums.
          code.loop(
              Int.of(0),
              code.read(Table.FIRST, stretch.plus(Int.of(2))),
              inStep ? leftStep : Int.of(1),
              depth -> {
                Int leftAt = inStep ? depth : depth.times(leftStep);
                Int rightAt = inStep ? depth : along;
                sums.addProducts(
                    i -> counted.apply(code.load(left, starts.get(i).plus(leftAt))),
                    j -> counted.apply(code.load(right, starts.get(rows + j).plus(rightAt))));
                code.assign(along, along.plus(rightStep));
              });
        });
    Array scratch = code.scratch();
    for (int row = 0; row < rows; row++) {
      for (int column = 0; column < columns; column++) {
        if (sumsLanes) {
          code.reduceLanes(
              Operator.ADD,
              sums.get(row, column),
              scratch,
              scratch,
              Int.of(place(row, column)),
              false);
        } else {
          code.store(scratch, Int.of(place(row, column)), sums.get(row, column));
        }
      }
    }
  }

  private static UnaryOperator<Value> masking(Emitter code) {
    Value mask = code.lanesBetween(Int.of(0), code.argument(LANES));
    Value zero = code.constant(0);
    return value -> code.apply(Operator.SELECT, mask, value, zero);
  }
}
