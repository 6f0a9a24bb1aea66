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
import dev.argand.plugin.vector.plain.Blocks;

/**
 * Moves one row of {@link DotKernelSpec}'s matrix to the result, which is the first array. The
 * table has each column's offset there.
 *
 * @param summed how many numbers of an entry add up to one of the result
 */
record EpilogueSpec(Species species, int summed, boolean adds, boolean negated)
    implements Kernel.Spec {
  static final int ENTRY = 0;
  static final int ENTRY_STEP = 1;
  static final int COLUMN_FROM = 2;
  static final int COLUMN_TO = 3;
  static final int ORIGIN = 4;

  @Override
  public String name() {
    return Kernel.name(
        "epilogue", species.lanes(), summed, adds ? "add" : "", negated ? "negated" : "");
  }

  @Override
  public Kernel.Code plain() {
    Blocks<Object> blocks = Blocks.of(species.precision());
    return (result, _, _, scratch, offsets, _, call) -> {
      int entry = call[ENTRY];
      for (int column = call[COLUMN_FROM];
          column < call[COLUMN_TO];
          column++, entry += call[ENTRY_STEP]) {
        for (int lane = 0; lane < species.lanes(); lane++) {
          int place = call[ORIGIN] + offsets[column] + lane;
          double sum = blocks.reduce(false, scratch, entry + lane, summed);
          double signed = negated ? -sum : sum;
          blocks.set(result, place, adds ? blocks.get(result, place) + signed : signed);
        }
      }
    };
  }

  @Override
  public void emit(Emitter code) {
    Array result = code.array(0);
    Array scratch = code.scratch();
    Counter entry = code.argument(ENTRY);
    Counter step = code.argument(ENTRY_STEP);
    Counter origin = code.argument(ORIGIN);
    code.loop(
        code.argument(COLUMN_FROM),
        code.argument(COLUMN_TO),
        Int.of(1),
        column -> {
          Counter place = code.counter(origin.plus(code.read(Table.FIRST, column)));
          Value sum =
              summed == 1
                  ? code.load(scratch, entry)
                  : code.reduce(Operator.ADD, scratch, entry, summed);
          Value signed = negated ? code.apply(Operator.NEGATE, sum) : sum;
          code.store(
              result,
              place,
              adds ? code.apply(Operator.ADD, code.load(result, place), signed) : signed);
          code.assign(entry, entry.plus(step));
        });
  }
}
