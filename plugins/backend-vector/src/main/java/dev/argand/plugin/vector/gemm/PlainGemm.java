package dev.argand.plugin.vector.gemm;

import static dev.argand.plugin.vector.gemm.MicroKernelSpec.DEPTH;
import static dev.argand.plugin.vector.gemm.MicroKernelSpec.GROUP_FROM;
import static dev.argand.plugin.vector.gemm.MicroKernelSpec.GROUP_TO;
import static dev.argand.plugin.vector.gemm.MicroKernelSpec.LEFT;
import static dev.argand.plugin.vector.gemm.MicroKernelSpec.PAIRS;
import static dev.argand.plugin.vector.gemm.MicroKernelSpec.RESULT;
import static dev.argand.plugin.vector.gemm.MicroKernelSpec.RIGHT;
import static dev.argand.plugin.vector.gemm.MicroKernelSpec.ROW_FROM;
import static dev.argand.plugin.vector.gemm.MicroKernelSpec.ROW_TO;
import static dev.argand.plugin.vector.gemm.MicroKernelSpec.STEPS;

import dev.argand.compiler.loop.Operator;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.plugin.vector.codegen.Kernel;
import dev.argand.plugin.vector.plain.Blocks;

/**
 * The plain form of the micro-kernel. Each row of the result is summed in a register, to which the
 * right factor's rows are added four at a time, times their weights. An entry thus gets its terms
 * in the micro-kernel's order.
 */
final class PlainGemm implements Kernel.Code {
  /** The first registers hold this many rows of the right factor. */
  private static final int TERMS = 4;

  /** The register for the weights of fewer terms. The sums come after it. */
  private static final int SPARE = TERMS;

  private static final int BLOCKS_AT_ONCE = 6;

  private final MicroKernelSpec spec;
  private final Blocks<Object> blocks;
  private final Blocks.Operation<Object> add;
  private final int lanes;

  /** Where a register has its first column. */
  private final int start;

  PlainGemm(MicroKernelSpec spec) {
    this.spec = spec;
    blocks = Blocks.of(spec.species().precision());
    add = blocks.operation(Operator.ADD);
    lanes = spec.species().lanes();
    start = WorkerMemory.firstAligned(spec.species().precision());
  }

  /** The groups of columns that fill a register, and so the most that one call should be given. */
  static int groupsAtOnce(MicroKernelSpec spec) {
    return Blocks.LENGTH / (spec.vectors() * spec.species().lanes());
  }

  @Override
  public void run(
      Object left,
      Object right,
      Object result,
      Object unused,
      int[] depths,
      int[] places,
      int[] call) {
    int rowsAtOnce = BLOCKS_AT_ONCE * spec.rows();
    Object[] registers = blocks.registers(SPARE + 1 + rowsAtOnce);
    for (int term = 0; term < TERMS; term++) {
      // Left-over numbers could be subnormal, which is slow.
      blocks.fill(registers[term], 0, start, 0);
    }
    for (int group = call[GROUP_FROM]; group < call[GROUP_TO]; group += groupsAtOnce(spec)) {
      int pairs = call[PAIRS] + 2 * group * spec.vectors();
      int vectors = Math.min(groupsAtOnce(spec), call[GROUP_TO] - group) * spec.vectors();
      for (int row = call[ROW_FROM]; row < call[ROW_TO]; row += rowsAtOnce) {
        int rows = Math.min(rowsAtOnce, call[ROW_TO] - row);
        for (int i = 0; i < rows; i++) {
          blocks.fill(registers[SPARE + 1 + i], 0, start + vectors * lanes, 0);
        }
        int end = spec.lead() + call[STEPS] * spec.unroll();
        for (int depth = 0; depth < end; depth += TERMS) {
          int terms = Math.min(TERMS, end - depth);
          for (int term = 0; term < terms; term++) {
            move(
                true,
                registers[term],
                right,
                call[RIGHT] + depths[call[DEPTH] + depth + term],
                places,
                pairs,
                vectors);
          }
          addTerms(
              registers,
              terms,
              left,
              call[LEFT] + depth * spec.left().depth(),
              places,
              row,
              rows,
              vectors * lanes);
        }
        store(registers, result, call[RESULT], places, row, rows, pairs + 1, vectors);
      }
    }
  }

  private void addTerms(
      Object[] registers,
      int terms,
      Object left,
      int origin,
      int[] places,
      int row,
      int rows,
      int columns) {
    // A missing term is 0 times −0, which changes no sum: not even the sign of a zero.
    for (int term = terms; term < TERMS; term++) {
      blocks.fill(registers[term], start, columns, 0);
      blocks.set(registers[SPARE], term, -0.0);
    }
    int step = spec.left().depth();
    for (int i = 0; i < rows; i++) {
      Object sums = registers[SPARE + 1 + i];
      int weights = origin + places[2 * (row + i)];
      if (terms == TERMS) {
        blocks.addMultiples(sums, registers, left, weights, step, columns);
      } else {
        blocks.copy(left, weights, step, registers[SPARE], 0, 1, terms, 1);
        blocks.addMultiples(sums, registers, registers[SPARE], 0, 1, columns);
      }
    }
  }

  /** Rows and vectors may repeat or overlap, so all old values are read before any is replaced. */
  private void store(
      Object[] registers,
      Object result,
      int origin,
      int[] places,
      int row,
      int rows,
      int pairs,
      int vectors) {
    for (int i = 0; spec.accumulates() && i < rows; i++) {
      Object sums = registers[SPARE + 1 + i];
      move(true, registers[0], result, origin + places[2 * (row + i) + 1], places, pairs, vectors);
      add.run(sums, sums, registers[0], sums, start + vectors * lanes);
    }
    for (int i = 0; i < rows; i++) {
      move(
          false,
          registers[SPARE + 1 + i],
          result,
          origin + places[2 * (row + i) + 1],
          places,
          pairs,
          vectors);
    }
  }

  /**
   * Loads or stores the vectors whose offsets are every other entry of a table, from {@code at}.
   */
  private void move(
      boolean loads, Object register, Object array, int origin, int[] table, int at, int vectors) {
    for (int first = 0, end = 1; first < vectors; end++) {
      if (end == vectors || table[at + 2 * end] != table[at + 2 * end - 2] + lanes) {
        int place = origin + table[at + 2 * first];
        if (loads) {
          blocks.copy(array, place, register, start + first * lanes, (end - first) * lanes);
        } else {
          blocks.copy(register, start + first * lanes, array, place, (end - first) * lanes);
        }
        first = end;
      }
    }
  }
}
