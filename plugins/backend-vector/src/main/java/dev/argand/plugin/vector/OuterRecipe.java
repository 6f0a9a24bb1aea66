package dev.argand.plugin.vector;

import dev.argand.compiler.loop.Operator;
import dev.argand.plugin.vector.Emitter.Array;
import dev.argand.plugin.vector.Emitter.Counter;
import dev.argand.plugin.vector.Emitter.Int;
import dev.argand.plugin.vector.Emitter.Table;
import dev.argand.plugin.vector.Emitter.Value;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The matrix kernel: for each block of packed rows, sums their outer products with a few vectors of
 * columns in registers.
 *
 * <p>The arrays are the packed left factor, the right factor and the result. The first table has
 * the right factor's offset at each depth, and the second the result's at each row.
 *
 * @param unroll the depths in one step, which share its indexing
 */
record OuterRecipe(Species species, int rows, int vectors, int unroll, boolean accumulates)
    implements Kernel.Recipe {
  static final int PACKED = 0;
  static final int PACKED_BLOCK = 1;
  static final int STEP_FROM = 2;
  static final int STEP_TO = 3;
  static final int ROW_FROM = 4;
  static final int ROW_TO = 5;

  /** From here on, each vector's start in the right factor and in the result. */
  static final int VECTORS = 6;

  @Override
  public void emit(Emitter code) {
    Array left = code.array(0);
    Array right = code.array(1);
    Counter packed = code.argument(PACKED);
    List<Counter> columns =
        IntStream.range(0, vectors)
            .mapToObj(vector -> code.argument(VECTORS + 2 * vector))
            .toList();
    code.loop(
        code.argument(ROW_FROM),
        code.argument(ROW_TO),
        Int.of(rows),
        row -> {
          Accumulators sums = new Accumulators(code, rows, vectors);
          code.loop(
              code.argument(STEP_FROM),
              code.argument(STEP_TO),
              Int.of(1),
              step -> {
                Counter depth = code.counter(step.times(Int.of(unroll)));
                Counter weights = code.counter(packed.plus(depth.times(Int.of(rows))));
                for (int ahead = 0; ahead < unroll; ahead++) {
                  int first = ahead * rows;
                  Counter offset = code.read(Table.FIRST, depth.plus(Int.of(ahead)));
                  sums.addProducts(
                      i -> code.broadcast(left, weights.plus(Int.of(first + i))),
                      j -> code.load(right, offset.plus(columns.get(j))));
                }
              });
          store(code, sums, row);
          code.assign(packed, packed.plus(code.argument(PACKED_BLOCK)));
        });
  }

  /** Rows and vectors may repeat or overlap, so all old values are read before any is replaced. */
  private void store(Emitter code, Accumulators sums, Counter row) {
    Array result = code.array(2);
    List<Counter> places =
        IntStream.range(0, vectors)
            .mapToObj(vector -> code.argument(VECTORS + 2 * vector + 1))
            .toList();
    List<Counter> starts =
        IntStream.range(0, rows)
            .mapToObj(i -> code.read(Table.SECOND, row.plus(Int.of(i))))
            .toList();
    Value[] totals = new Value[rows * vectors];
    for (int index = 0; index < totals.length; index++) {
      Value sum = sums.get(index / vectors, index % vectors);
      totals[index] =
          accumulates
              ? code.apply(
                  Operator.ADD,
                  sum,
                  code.load(result, starts.get(index / vectors).plus(places.get(index % vectors))))
              : sum;
    }
    for (int index = 0; index < totals.length; index++) {
      code.store(
          result, starts.get(index / vectors).plus(places.get(index % vectors)), totals[index]);
    }
  }
}
