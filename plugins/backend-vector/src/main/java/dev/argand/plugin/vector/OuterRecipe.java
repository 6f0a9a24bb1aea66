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
 * @param adjacent whether each vector follows the one before, in the right factor and the result
 * @param lead the first few depths, which come before the steps
 * @param unroll the depths in one step, which share its indexing; 0 if there are no steps
 */
record OuterRecipe(Species species, int rows, int vectors, boolean adjacent, int lead, int unroll, boolean accumulates)
    implements Kernel.Recipe {
  static final int PACKED = 0;
  static final int PACKED_BLOCK = 1;
  static final int DEPTH = 2;
  static final int STEPS = 3;
  static final int ROW_FROM = 4;
  static final int ROW_TO = 5;

  /** From here on, each vector's start in the right factor and in the result. */
  static final int VECTORS = 6;

  @Override
  public void emit(Emitter code) {
    Counter packed = code.argument(PACKED);
    Factors factors = new Factors(code, code.array(0), code.array(1), starts(code, VECTORS));
    code.loop(
        code.argument(ROW_FROM),
        code.argument(ROW_TO),
        Int.of(rows),
        row -> {
          Accumulators sums = new Accumulators(code, rows, vectors);
          multiply(factors, sums, Int.of(0), packed, lead);
          if (unroll > 0) {
            Counter depth = code.argument(DEPTH);
            Counter weights = code.counter(packed.plus(depth.times(Int.of(rows))));
            code.loop(
                Int.of(0),
                code.argument(STEPS),
                Int.of(1),
                step ->
                    multiply(
                        factors,
                        sums,
                        code.counter(step.times(Int.of(unroll)).plus(depth)),
                        code.counter(step.times(Int.of(unroll * rows)).plus(weights)),
                        unroll));
          }
          store(code, sums, row);
          code.assign(packed, packed.plus(code.argument(PACKED_BLOCK)));
        });
  }

  private record Factors(Emitter code, Array left, Array right, List<Int> columns) {}

  private void multiply(Factors factors, Accumulators sums, Int depth, Int weights, int count) {
    Emitter code = factors.code;
    for (int ahead = 0; ahead < count; ahead++) {
      int first = ahead * rows;
      Counter offset = code.read(Table.FIRST, depth.plus(Int.of(ahead)));
      sums.addProducts(
          i -> code.broadcast(factors.left, weights.plus(Int.of(first + i))),
          j -> code.load(factors.right, offset.plus(factors.columns.get(j))));
    }
  }

  private List<Int> starts(Emitter code, int argument) {
    Counter first = code.argument(argument);
    return IntStream.range(0, vectors)
        .mapToObj(vector -> adjacent ? first.plus(Int.of(vector * species.lanes())) : code.argument(argument + 2 * vector))
        .toList();
  }

  /** Rows and vectors may repeat or overlap, so all old values are read before any is replaced. */
  private void store(Emitter code, Accumulators sums, Counter row) {
    Array result = code.array(2);
    List<Int> places = starts(code, VECTORS + 1);
    Value[] totals = new Value[rows * vectors];
    for (boolean reads : new boolean[] {true, false}) {
      for (int i = 0; i < rows; i++) {
        Int start = reads && !accumulates ? row : code.read(Table.SECOND, row.plus(Int.of(i)));
        for (int j = 0; j < vectors; j++) {
          Int place = start.plus(places.get(j));
          if (!reads) {
            code.store(result, place, totals[i * vectors + j]);
          } else {
            totals[i * vectors + j] =
                accumulates ? code.apply(Operator.ADD, sums.get(i, j), code.load(result, place)) : sums.get(i, j);
          }
        }
      }
    }
  }
}
