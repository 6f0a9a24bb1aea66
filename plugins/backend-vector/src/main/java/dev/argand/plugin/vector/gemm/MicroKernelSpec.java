package dev.argand.plugin.vector.gemm;

import dev.argand.compiler.loop.Operator;
import dev.argand.compiler.loop.Product;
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
 * The micro-kernel: for each block of rows, sums their outer products with a few vectors of columns
 * in registers.
 *
 * <p>The arrays are the left factor, the right factor and the result. The first table has the right
 * factor's offset at each depth. The second has pairs of offsets: for each row, in the left factor
 * and the result, and then for each vector of columns, in the right factor and the result.
 *
 * @param left the left factor's strides within a block; as constants, they cost no registers
 * @param adjacent whether each vector follows the one before, in the right factor and the result
 * @param lead the first few depths, which come before the steps
 * @param unroll the depths in one step, which share its indexing; 0 if there are no steps
 */
record MicroKernelSpec(
    Species species,
    int rows,
    int vectors,
    Product.Strides left,
    boolean adjacent,
    int lead,
    int unroll,
    boolean accumulates)
    implements Kernel.Spec {
  static final int LEFT = 0;
  static final int RIGHT = 1;
  static final int RESULT = 2;
  static final int DEPTH = 3;
  static final int STEPS = 4;
  static final int ROW_FROM = 5;
  static final int ROW_TO = 6;
  static final int GROUP_FROM = 7;
  static final int GROUP_TO = 8;

  /** Where the second table's pairs for the columns start. */
  static final int PAIRS = 9;

  @Override
  public String name() {
    return Kernel.name(
        "gemm",
        rows,
        vectors,
        isPacked() ? "" : "by" + Math.max(left.row(), left.depth()),
        adjacent ? "" : "scattered",
        lead > 0 ? "lead" : "",
        lead > 0 ? lead : "",
        unroll == 0 ? "only" : "",
        accumulates ? "add" : "");
  }

  @Override
  public int reach(int trips) {
    return rows * left.row() + (lead + trips * unroll) * left.depth();
  }

  /** The kernel for a later pass, with so many leading depths. */
  MicroKernelSpec adding(int leading) {
    return new MicroKernelSpec(species, rows, vectors, left, adjacent, leading, unroll, true);
  }

  private boolean isPacked() {
    return left.row() == 1 && left.depth() == rows;
  }

  @Override
  public Kernel.Code plain() {
    return new PlainGemm(this);
  }

  @Override
  public void emit(Emitter code) {
    Array weights = code.array(0);
    Array right = code.array(1);
    Counter depth = code.argument(DEPTH);
    Counter steps = code.argument(STEPS);
    // With the rows outside, HotSpot checks the bounds of a block's weights once for all columns.
    code.loop(
        code.argument(ROW_FROM),
        code.argument(ROW_TO),
        Int.of(rows),
        row -> {
          Counter block =
              code.counter(code.argument(LEFT).plus(code.read(Table.SECOND, row.times(Int.of(2)))));

          code.loop(
              code.argument(GROUP_FROM),
              code.argument(GROUP_TO),
              Int.of(1),
              group -> {
                Factors factors = new Factors(code, weights, right, starts(code, group, 0));
                Accumulators sums = Accumulators.fromOneZero(code, rows, vectors);
                multiply(factors, sums, depth, block, lead);
                if (unroll > 0) {
                  code.loop(
                      Int.of(0),
                      steps,
                      Int.of(1),
                      step ->
                          multiply(
                              factors,
                              sums,
                              code.counter(
                                  step.times(Int.of(unroll)).plus(depth.plus(Int.of(lead)))),
                              code.counter(
                                  step.times(Int.of(unroll * left.depth()))
                                      .plus(block.plus(Int.of(lead * left.depth())))),
                              unroll));
                }
                store(code, sums, row, starts(code, group, 1));
              });
        });
  }

  private record Factors(Emitter code, Array left, Array right, List<Int> columns) {}

  private void multiply(Factors factors, Accumulators sums, Int depth, Int weights, int count) {
    Emitter code = factors.code;
    for (int ahead = 0; ahead < count; ahead++) {
      int first = ahead * left.depth();
      Counter offset = code.read(Table.FIRST, depth.plus(Int.of(ahead)));
      sums.addProducts(
          i -> code.broadcast(factors.left, weights.plus(Int.of(first + i * left.row()))),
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
        Int start =
            reads && !accumulates
                ? row
                : code.read(Table.SECOND, row.times(Int.of(2)).plus(Int.of(2 * i + 1)));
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
