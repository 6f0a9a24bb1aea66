package dev.argand.plugin.vector.gemm;

import dev.argand.compiler.loop.Operator;
import dev.argand.compiler.loop.Product;
import dev.argand.plugin.vector.codegen.Emitter;
import dev.argand.plugin.vector.codegen.Emitter.Array;
import dev.argand.plugin.vector.codegen.Emitter.Counter;
import dev.argand.plugin.vector.codegen.Emitter.Int;
import dev.argand.plugin.vector.codegen.Emitter.Value;
import dev.argand.plugin.vector.codegen.Kernel;
import dev.argand.plugin.vector.codegen.Species;
import dev.argand.plugin.vector.plain.Blocks;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A row times a few vectors of a matrix's columns. Each term has its own running sums, so a step of
 * a recurrence waits for as short a chain of additions as can be.
 *
 * <p>The arrays are the row, the matrix and the result. A call has the start of each one's two
 * planes, and then the arguments named here.
 *
 * @param pitch the distance between the matrix's rows; as a constant, it lets HotSpot check all
 *     bounds before the loop
 */
record GemvSpec(Species species, int vectors, int pitch, List<Product.Term> terms)
    implements Kernel.Spec {
  static final int LEFT = 0;
  static final int RIGHT = 2;
  static final int RESULT = 4;
  static final int DEPTH = 6;

  /** The first column of the last vector, which may step back to fit. */
  static final int LAST = 7;

  @Override
  public String name() {
    return Kernel.name("gemv", terms.size(), vectors, pitch);
  }

  @Override
  public int reach(int trips) {
    return trips * pitch;
  }

  private int planes() {
    return (int) terms.stream().map(Product.Term::result).distinct().count();
  }

  @Override
  public void emit(Emitter code) {
    Array left = code.array(0);
    Array right = code.array(1);
    Counter last = code.argument(LAST);
    List<Int> columns =
        IntStream.range(0, vectors)
            .<Int>mapToObj(
                vector -> vector == vectors - 1 ? last : Int.of(vector * species.lanes()))
            .toList();
    List<Counter> starts = IntStream.range(0, DEPTH).mapToObj(code::argument).toList();
    List<Accumulators> sums =
        terms.stream().map(_ -> Accumulators.fromOneZero(code, 1, vectors)).toList();
    code.loop(
        Int.of(0),
        code.argument(DEPTH),
        Int.of(1),
        depth -> {
          for (int index = 0; index < terms.size(); index++) {
            Product.Term term = terms.get(index);
            Int row = starts.get(RIGHT + term.right());
            sums.get(index)
                .addProducts(
                    _ -> code.broadcast(left, starts.get(LEFT + term.left()).plus(depth)),
                    j ->
                        code.load(
                            right, depth.times(Int.of(pitch)).plus(row.plus(columns.get(j)))));
          }
        });
    Array result = code.array(2);
    for (int plane = 0; plane < planes(); plane++) {
      for (int vector = 0; vector < vectors; vector++) {
        Value total = code.constant(0);
        for (int index = 0; index < terms.size(); index++) {
          if (terms.get(index).result() == plane) {
            Operator sign = terms.get(index).negated() ? Operator.SUBTRACT : Operator.ADD;
            total = code.apply(sign, total, sums.get(index).get(0, vector));
          }
        }
        code.store(result, starts.get(RESULT + plane).plus(columns.get(vector)), total);
      }
    }
  }

  @Override
  public Kernel.Code plain() {
    Blocks<Object> blocks = Blocks.of(species.precision());
    Blocks.Operation<Object> multiplyAdd = blocks.operation(Operator.MULTIPLY_ADD);
    int planes = planes();
    return (left, right, result, _, _, _, call) -> {
      int width = call[LAST] + species.lanes();
      Object[] registers = blocks.registers(3);
      Object sums = registers[0];
      for (int plane = 0; plane < planes; plane++) {
        blocks.fill(result, call[RESULT + plane], width, 0);
      }
      for (int index = 0; index < terms.size(); index++) {
        Product.Term term = terms.get(index);
        blocks.fill(sums, 0, width, 0);
        for (int depth = 0; depth < call[DEPTH]; depth++) {
          double factor = blocks.get(left, call[LEFT + term.left()] + depth);
          blocks.fill(registers[1], 0, width, term.negated() ? -factor : factor);
          blocks.copy(right, call[RIGHT + term.right()] + depth * pitch, registers[2], 0, width);
          multiplyAdd.run(sums, registers[1], registers[2], sums, width);
        }
        blocks.combine(false, sums, 0, result, call[RESULT + term.result()], width);
      }
    };
  }
}
