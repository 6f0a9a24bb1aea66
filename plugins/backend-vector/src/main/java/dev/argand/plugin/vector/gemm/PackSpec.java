package dev.argand.plugin.vector.gemm;

import dev.argand.compiler.loop.Operator;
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
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * Interleaves one block of rows. The arrays are the source, the packed factor and the signs; the
 * first table has the source's offset at each depth, and the second each row's start. A whole
 * vector is stored for each depth, and the next overwrites its excess.
 */
record PackSpec(Species species, int rows, Way way) implements Kernel.Spec {
  static final int ROW = 0;
  static final int SHIFT = 1;
  static final int TARGET = 2;
  static final int STEP_FROM = 3;
  static final int STEP_TO = 4;

  /** What one step takes from the source. */
  enum Way {
    /** A number from each row. */
    NUMBERS,
    /** A vector of neighbouring rows. */
    ACROSS,
    /** A vector of neighbouring depths from each row. */
    ALONG
  }

  /** The depths in one step. */
  int depths() {
    return way == Way.ALONG ? species.lanes() : 1;
  }

  @Override
  public String name() {
    return Kernel.name("pack", rows, way.name().toLowerCase(Locale.ROOT));
  }

  @Override
  public Kernel.Code plain() {
    Blocks<Object> blocks = Blocks.of(species.precision());
    return (source, packed, signs, _, offsets, starts, call) -> {
      int from = call[STEP_FROM] * depths();
      int to = call[STEP_TO] * depths();
      for (int i = 0; i < rows; i++) {
        blocks.gather(
            source,
            starts[call[ROW] + i] + call[SHIFT],
            offsets,
            from,
            to,
            blocks.get(signs, call[ROW] + i),
            packed,
            call[TARGET] + i,
            rows);
      }
    };
  }

  @Override
  public void emit(Emitter code) {
    Array source = code.array(0);
    Array packed = code.array(1);
    Array signs = code.array(2);
    Counter row = code.argument(ROW);
    Counter target = code.argument(TARGET);
    List<Counter> starts =
        IntStream.range(0, way == Way.ACROSS ? 1 : rows)
            .mapToObj(i ->
                code.counter(
                    code.read(Table.SECOND, row.plus(Int.of(i))).plus(code.argument(SHIFT))))
            .toList();
    code.loop(
        code.argument(STEP_FROM),
        code.argument(STEP_TO),
        Int.of(1),
        step -> {
          Counter depth = code.counter(step.times(Int.of(depths())));
          Counter offset = code.read(Table.FIRST, depth);
          Counter place = code.counter(target.plus(depth.times(Int.of(rows))));
          Value[] lines = new Value[way == Way.ALONG ? species.lanes() : starts.size()];
          for (int i = 0; i < lines.length; i++) {
            lines[i] = i < rows ? code.load(source, starts.get(i).plus(offset)) : code.constant(0);
          }
          if (way == Way.ALONG) {
            RegisterTranspose.transpose(code, lines);
          }
          for (int i = 0; i < lines.length; i++) {
            boolean isRow = way == Way.NUMBERS;
            Value sign = code.load(signs, row.plus(Int.of(isRow ? i : 0)));
            code.store(
                packed,
                place.plus(Int.of(isRow ? i : i * rows)),
                code.apply(Operator.MULTIPLY, lines[i], sign));
          }
        });
  }
}
