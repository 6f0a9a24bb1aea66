package dev.argand.plugin.vector.gemm;

import static com.google.common.base.Preconditions.checkArgument;
import static dev.argand.plugin.vector.gemm.DotKernelSpec.ENTRY;
import static dev.argand.plugin.vector.gemm.DotKernelSpec.LANES;
import static dev.argand.plugin.vector.gemm.DotKernelSpec.LEFT_STEP;
import static dev.argand.plugin.vector.gemm.DotKernelSpec.PITCH;
import static dev.argand.plugin.vector.gemm.DotKernelSpec.RIGHT_STEP;
import static dev.argand.plugin.vector.gemm.DotKernelSpec.RUN_FROM;
import static dev.argand.plugin.vector.gemm.DotKernelSpec.RUN_TO;
import static dev.argand.plugin.vector.gemm.DotKernelSpec.STARTS;

import dev.argand.plugin.vector.codegen.Kernel;
import dev.argand.plugin.vector.machine.Machine;
import dev.argand.plugin.vector.plain.Blocks;

/**
 * The plain form of the kernel for inner products. It copies as much of each row and column as
 * fills a register, and continues all the sums from there.
 */
final class PlainDot implements Kernel.Code {
  private final DotKernelSpec spec;
  private final Blocks<Object> blocks;
  private final int lanes;

  /** The registers are these rows and columns, then the sums row by row, then a spare one. */
  private final int lines;

  private final int spare;

  PlainDot(DotKernelSpec spec) {
    checkArgument(
        spec.species().bytes() == Machine.THIS.vectorBytes(), "not this machine's vectors");
    this.spec = spec;
    blocks = Blocks.of(spec.species().precision());
    lanes = spec.species().lanes();
    lines = spec.rows() + spec.columns();
    spare = lines + spec.rows() * spec.columns();
  }

  @Override
  public void run(
      Object left, Object right, Object unused, Object matrix, int[] runs, int[] same, int[] call) {
    Object[] registers = blocks.registers(spare + 1);
    for (int sum = lines; sum <= spare; sum++) {
      blocks.fill(registers[sum], 0, lanes, 0);
    }
    int filled = 0;
    for (int run = call[RUN_FROM]; run < call[RUN_TO]; run += 3) {
      for (int done = 0, vectors; done < runs[run + 2]; done += vectors) {
        vectors = Math.min(runs[run + 2] - done, (Blocks.LENGTH - filled) / lanes);
        for (int line = 0; line < lines; line++) {
          boolean isRow = line < spec.rows();
          int step = call[isRow ? LEFT_STEP : RIGHT_STEP];
          int from = call[STARTS + line] + runs[isRow ? run : run + 1] + done * step;
          blocks.copy(
              isRow ? left : right, from, step, registers[line], filled, lanes, vectors, lanes);
        }
        filled += vectors * lanes;
        if (filled == Blocks.LENGTH) {
          multiply(registers, filled);
          filled = 0;
        }
      }
    }
    multiply(registers, filled);
    for (int sum = 0; sum < spare - lines; sum++) {
      int entry = call[ENTRY] + sum / spec.columns() * PITCH + sum % spec.columns() * lanes;
      deliver(registers[lines + sum], matrix, entry, call[LANES]);
    }
  }

  /** Takes the products in pairs, along the columns if their number is even. */
  private void multiply(Object[] registers, int count) {
    int rows = spec.rows();
    int columns = spec.columns();
    boolean pairsColumns = columns % 2 == 0;
    for (int row = 0; count > 0 && row < rows; row += pairsColumns ? 1 : 2) {
      for (int column = 0; column < columns; column += pairsColumns ? 2 : 1) {
        int sum = lines + row * columns + column;
        int otherSum = pairsColumns ? sum + 1 : row + 1 < rows ? sum + columns : spare;
        int line = pairsColumns ? row : rows + column;
        int partner = pairsColumns ? rows + column : row;
        blocks.innerProducts(
            registers[sum],
            registers[otherSum],
            registers[line],
            registers[partner],
            registers[partner + 1],
            count);
      }
    }
  }

  private void deliver(Object sums, Object matrix, int entry, int counted) {
    if (spec.masked()) {
      blocks.fill(sums, counted, lanes - counted, 0);
    }
    if (spec.adds()) {
      blocks.combine(false, sums, 0, matrix, entry, lanes);
    } else {
      blocks.copy(sums, 0, matrix, entry, lanes);
    }
  }
}
