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
 * Interleaves one block of rows. The arrays are the source, the packed factor and the signs; the
 * first table has the source's offset at each depth, and the second each row's start.
 */
record PackRecipe(Species species, int rows) implements Kernel.Recipe {
  static final int ROW = 0;
  static final int SHIFT = 1;
  static final int TARGET = 2;
  static final int DEPTH_FROM = 3;
  static final int DEPTH_TO = 4;

  @Override
  public void emit(Emitter code) {
    Array source = code.array(0);
    Array packed = code.array(1);
    Array signs = code.array(2);
    Counter row = code.argument(ROW);
    Counter target = code.argument(TARGET);
    List<Counter> starts =
        IntStream.range(0, rows)
            .mapToObj(i ->
                code.counter(
                    code.read(Table.SECOND, row.plus(Int.of(i))).plus(code.argument(SHIFT))))
            .toList();
    List<Value> factors =
        IntStream.range(0, rows).mapToObj(i -> code.load(signs, row.plus(Int.of(i)))).toList();
    code.loop(
        code.argument(DEPTH_FROM),
        code.argument(DEPTH_TO),
        Int.of(1),
        depth -> {
          Counter offset = code.read(Table.FIRST, depth);
          Counter place = code.counter(target.plus(depth.times(Int.of(rows))));
          for (int i = 0; i < rows; i++) {
            code.store(
                packed,
                place.plus(Int.of(i)),
                code.apply(
                    Operator.MULTIPLY,
                    code.load(source, starts.get(i).plus(offset)),
                    factors.get(i)));
          }
        });
  }
}
