package dev.argand.plugin.vector.gemm;

import dev.argand.compiler.loop.Operator;
import dev.argand.plugin.vector.codegen.Emitter;
import dev.argand.plugin.vector.codegen.Emitter.Value;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A small matrix of running sums that stays in registers. */
final class Accumulators {
  private final Emitter code;
  private final int rows;
  private final int columns;
  private final List<Value> sums;

  private Accumulators(Emitter code, int rows, int columns, Supplier<Value> zero) {
    this.code = code;
    this.rows = rows;
    this.columns = columns;
    sums = Stream.generate(zero).limit((long) rows * columns).toList();
  }

  /** The sums start as copies of one zero, which is the quickest to compile. */
  static Accumulators fromOneZero(Emitter code, int rows, int columns) {
    Value zero = code.constant(0);
    Accumulators sums = new Accumulators(code, rows, columns, () -> code.copy(zero));
    code.release(zero);
    return sums;
  }

  /** Each sum starts from a constant of its own. */
  static Accumulators fromOwnZeros(Emitter code, int rows, int columns) {
    return new Accumulators(code, rows, columns, () -> code.constant(0));
  }

  Value get(int row, int column) {
    return sums.get(row * columns + column);
  }

  /** Adds every product of a row's value and a column's, holding the shorter side in registers. */
  void addProducts(IntFunction<Value> row, IntFunction<Value> column) {
    boolean holdsRows = rows < columns;
    List<Value> held =
        IntStream.range(0, Math.min(rows, columns)).mapToObj(holdsRows ? row : column).toList();
    for (int passing = 0; passing < Math.max(rows, columns); passing++) {
      Value value = (holdsRows ? column : row).apply(passing);
      for (int index = 0; index < held.size(); index++) {
        Value sum = holdsRows ? get(index, passing) : get(passing, index);
        code.assign(sum, code.apply(Operator.MULTIPLY_ADD, held.get(index), value, sum));
      }
      code.release(value);
    }
    held.forEach(code::release);
  }
}
