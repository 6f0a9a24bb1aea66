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
import java.util.ArrayList;
import java.util.List;

/**
 * The micro-kernel: for each block of packed rows, sums their outer products with a few vectors of
 * columns in registers.
 *
 * <p>The arrays are the packed left factor, the right factor and the result. The first table has
 * the right factor's offset at each depth, and the second the result's at each row and then, for
 * each vector of columns, the pair of its offsets in the right factor and the result.
 *
 * @param adjacent whether each vector follows the one before, in the right factor and the result
 * @param lead the first few depths, which come before the steps
 * @param unroll the depths in one step, which share its indexing; 0 if there are no steps
 */
record MicroKernelSpec(
    Species species,
    int rows,
    int vectors,
    boolean adjacent,
    int lead,
    int unroll,
    boolean accumulates)
    implements Kernel.Spec {
  static final int PACKED = 0;
  static final int PACKED_BLOCK = 1;
  static final int DEPTH = 2;
  static final int STEPS = 3;
  static final int ROW_FROM = 4;
  static final int ROW_TO = 5;

  static final int GROUP_FROM = 6;
  static final int GROUP_TO = 7;
  static final int RIGHT = 8;
  static final int RESULT = 9;

  /** Where the second table's pairs start. */
  static final int PAIRS = 10;

  @Override
  public String name() {
    return Kernel.name(
        "gemm",
        rows,
        vectors,
        adjacent ? "" : "scattered",
        lead > 0 ? "lead" : "",
        lead > 0 ? lead : "",
        unroll == 0 ? "only" : "",
        accumulates ? "add" : "");
  }

  @Override
  public Kernel.Code plain() {
    return new PlainGemm(this);
  }

  @Override
  public void emit(Emitter code) {
    Counter packed = code.argument(PACKED);
    Array left = code.array(0);
    Array right = code.array(1);
    Counter depth = code.argument(DEPTH);
    Counter steps = code.argument(STEPS);
    // With the rows outside, HotSpot checks the bounds of a block's weights once for all columns.
    code.loop(
        code.argument(ROW_FROM),
        code.argument(ROW_TO),
        Int.of(rows),
        row -> {
          Counter weights = code.counter(packed.plus(depth.times(Int.of(rows))));
          code.loop(
              code.argument(GROUP_FROM),
              code.argument(GROUP_TO),
              Int.of(1),
              group -> {
                Factors factors = new Factors(code, left, right, starts(code, group, 0));
                Accumulators sums = new Accumulators(code, rows, vectors);
                multiply(factors, sums, Int.of(0), packed, lead);
                if (unroll > 0) {
                  code.loop(
                      Int.of(0),
                      steps,
                      Int.of(1),
                      step ->
                          multiply(
                              factors,
                              sums,
                              code.counter(step.times(Int.of(unroll)).plus(depth)),
                              code.counter(step.times(Int.of(unroll * rows)).plus(weights)),
                              unroll));
                }
                store(code, sums, row, starts(code, group, 1));
              });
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

  /** Where a group's vectors start: on side 0 in the right factor, on side 1 in the result. */
  private List<Int> starts(Emitter code, Counter group, int side) {
    Counter pairs = code.counter(group.times(Int.of(2 * vectors)).plus(code.argument(PAIRS)));
    Counter origin = code.argument(RIGHT + side);
    List<Int> starts = new ArrayList<>();
    for (int vector = 0; vector < vectors; vector++) {
      starts.add(
          adjacent && vector > 0
              ? starts.getFirst().plus(Int.of(vector * species.lanes()))
              : code.counter(
                  origin.plus(code.read(Table.SECOND, pairs.plus(Int.of(2 * vector + side))))));
    }
    return starts;
  }

  /** Rows and vectors may repeat or overlap, so all old values are read before any is replaced. */
  private void store(Emitter code, Accumulators sums, Counter row, List<Int> places) {
    Array result = code.array(2);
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
                accumulates
                    ? code.apply(Operator.ADD, sums.get(i, j), code.load(result, place))
                    : sums.get(i, j);
          }
        }
      }
    }
  }
}
