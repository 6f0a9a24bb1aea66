package dev.argand.plugin.vector.gemm;

import static dev.argand.plugin.vector.gemm.DotKernelSpec.ENTRY;
import static dev.argand.plugin.vector.gemm.DotKernelSpec.LANES;
import static dev.argand.plugin.vector.gemm.DotKernelSpec.LEFT_STEP;
import static dev.argand.plugin.vector.gemm.DotKernelSpec.PITCH;
import static dev.argand.plugin.vector.gemm.DotKernelSpec.RIGHT_STEP;
import static dev.argand.plugin.vector.gemm.DotKernelSpec.RUN_FROM;
import static dev.argand.plugin.vector.gemm.DotKernelSpec.RUN_TO;
import static dev.argand.plugin.vector.gemm.DotKernelSpec.STARTS;

import dev.argand.plugin.vector.codegen.Kernel;
import dev.argand.plugin.vector.plain.Blocks;

/** The plain form of the kernel for inner products, which takes two rows and columns at a time. */
final class PlainDot implements Kernel.Code {
  private final DotKernelSpec spec;
  private final Blocks<Object> blocks;
  private final int lanes;

  PlainDot(DotKernelSpec spec) {
    this.spec = spec;
    blocks = Blocks.of(spec.species().precision());
    lanes = spec.species().lanes();
  }

  @Override
  public void run(
      Object left, Object right, Object unused, Object matrix, int[] runs, int[] same, int[] call) {
    Object sums = blocks.registers(1)[0];
    int columnStarts = STARTS + spec.rows();
    for (int row = 0; row < spec.rows(); row += 2) {
      int lastRow = Math.min(row + 1, spec.rows() - 1);
      for (int column = 0; column < spec.columns(); column += 2) {
        int lastColumn = Math.min(column + 1, spec.columns() - 1);
        blocks.fill(sums, 0, 4 * lanes, 0);
        for (int run = call[RUN_FROM]; run < call[RUN_TO]; run += 3) {
          blocks.innerProducts(
              sums,
              left,
              call[STARTS + row] + runs[run],
              call[STARTS + lastRow] + runs[run],
              call[LEFT_STEP],
              right,
              call[columnStarts + column] + runs[run + 1],
              call[columnStarts + lastColumn] + runs[run + 1],
              call[RIGHT_STEP],
              runs[run + 2],
              lanes);
        }
        for (int i = row; i <= lastRow; i++) {
          for (int j = column; j <= lastColumn; j++) {
            deliver(
                sums,
                (2 * (i - row) + j - column) * lanes,
                matrix,
                call[ENTRY] + i * PITCH + j * lanes,
                call[LANES]);
          }
        }
      }
    }
  }

  private void deliver(Object sums, int from, Object matrix, int entry, int counted) {
    if (spec.masked()) {
      blocks.fill(sums, from + counted, lanes - counted, 0);
    }
    if (spec.adds()) {
      blocks.combine(false, sums, from, matrix, entry, lanes);
    } else {
      blocks.copy(sums, from, matrix, entry, lanes);
    }
  }
}
