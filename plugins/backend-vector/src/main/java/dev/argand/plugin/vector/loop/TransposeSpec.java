package dev.argand.plugin.vector.loop;

import dev.argand.plugin.vector.codegen.Emitter;
import dev.argand.plugin.vector.codegen.Emitter.Array;
import dev.argand.plugin.vector.codegen.Emitter.Counter;
import dev.argand.plugin.vector.codegen.Emitter.Int;
import dev.argand.plugin.vector.codegen.Emitter.Table;
import dev.argand.plugin.vector.codegen.Emitter.Value;
import dev.argand.plugin.vector.codegen.Kernel;
import dev.argand.plugin.vector.codegen.RegisterTranspose;
import dev.argand.plugin.vector.codegen.Species;
import dev.argand.plugin.vector.plain.Blocks;

/**
 * Transposes a strip of square blocks.
 *
 * <p>The arrays are the source and the target. The first table has the source's offset for each
 * column of the target. The blocks are neighbours, which lets HotSpot move most range checks out of
 * the loop.
 */
record TransposeSpec(Species species) implements Kernel.Spec {
  static final int SOURCE = 0;
  static final int TARGET = 1;
  static final int TARGET_STRIDE = 2;
  static final int FIRST_COLUMN = 3;
  static final int BLOCKS = 4;

  @Override
  public String name() {
    return "transpose";
  }

  @Override
  public Kernel.Code plain() {
    Blocks<Object> blocks = Blocks.of(species.precision());
    int lanes = species.lanes();
    return (source, target, _, _, offsets, _, call) -> {
      int end = call[FIRST_COLUMN] + call[BLOCKS] * lanes;
      for (int column = call[FIRST_COLUMN]; column < end; column++) {
        blocks.copy(
            source,
            call[SOURCE] + offsets[column],
            1,
            target,
            call[TARGET] + column,
            call[TARGET_STRIDE],
            lanes,
            1);
      }
    };
  }

  @Override
  public void emit(Emitter code) {
    int lanes = species.lanes();
    Array source = code.array(0);
    Array target = code.array(1);
    Counter from = code.argument(SOURCE);
    Counter to = code.argument(TARGET);
    Counter stride = code.argument(TARGET_STRIDE);
    Counter first = code.argument(FIRST_COLUMN);
    code.loop(
        Int.of(0),
        code.argument(BLOCKS),
        Int.of(1),
        block -> {
          Counter column = code.counter(first.plus(block.times(Int.of(lanes))));
          Value[] lines = new Value[lanes];
          for (int line = 0; line < lanes; line++) {
            lines[line] =
                code.load(source, from.plus(code.read(Table.FIRST, column.plus(Int.of(line)))));
          }
          RegisterTranspose.transpose(code, lines);
          for (int line = 0; line < lanes; line++) {
            code.store(target, to.plus(column).plus(stride.times(Int.of(line))), lines[line]);
          }
        });
  }
}
