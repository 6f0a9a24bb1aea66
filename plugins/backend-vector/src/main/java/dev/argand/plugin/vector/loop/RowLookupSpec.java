package dev.argand.plugin.vector.loop;

import dev.argand.compiler.loop.Lookup;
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
 * Copies rows from a table to a list, or adds them the other way. The arrays are the table and the
 * list. A call has the arguments named here, and then each row's start in both.
 */
record RowLookupSpec(Species species, Lookup.Direction direction) implements Kernel.Spec {
  static final int ROWS = 0;

  /** The first column, and the vectors from there on. */
  static final int COLUMN = 1;

  static final int VECTORS = 2;
  static final int STARTS = 3;

  private boolean gathers() {
    return direction == Lookup.Direction.GATHER;
  }

  @Override
  public String name() {
    return Kernel.name(gathers() ? "gather" : "scatter", species.lanes());
  }

  @Override
  public Kernel.Code plain() {
    Blocks<Object> blocks = Blocks.of(species.precision());
    return (table, list, _, _, _, _, call) -> {
      int length = call[VECTORS] * species.lanes();
      for (int row = 0; row < call[ROWS]; row++) {
        int inTable = call[STARTS + 2 * row] + call[COLUMN];
        int inList = call[STARTS + 2 * row + 1] + call[COLUMN];
        if (gathers()) {
          blocks.copy(table, inTable, list, inList, length);
        } else {
          blocks.combine(false, list, inList, table, inTable, length);
        }
      }
    };
  }

  @Override
  public void emit(Emitter code) {
    Array table = code.array(0);
    Array list = code.array(1);
    Counter column = code.argument(COLUMN);
    Counter vectors = code.argument(VECTORS);
    code.loop(
        Int.of(0),
        code.argument(ROWS),
        Int.of(1),
        row -> {
          Int pair = row.times(Int.of(2)).plus(Int.of(STARTS));
          Counter inTable = code.counter(code.read(Table.CALL, pair).plus(column));
          Counter inList = code.counter(code.read(Table.CALL, pair.plus(Int.of(1))).plus(column));
          code.loop(
              Int.of(0),
              vectors,
              Int.of(1),
              vector -> {
                Int along = vector.times(Int.of(species.lanes()));
                Value held = code.load(table, inTable.plus(along));
                if (gathers()) {
                  code.store(list, inList.plus(along), held);
                } else {
                  Value sum = code.apply(Operator.ADD, held, code.load(list, inList.plus(along)));
                  code.store(table, inTable.plus(along), sum);
                }
              });
        });
  }
}
