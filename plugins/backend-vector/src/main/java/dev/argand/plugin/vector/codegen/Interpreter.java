package dev.argand.plugin.vector.codegen;

import dev.argand.compiler.loop.Operator;
import dev.argand.plugin.vector.plain.Blocks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.function.ToIntFunction;

/**
 * Runs a kernel as it is emitted, one vector at a time: the plain form of any spec that has no
 * better one. Each instruction becomes an action on a frame, and each value a register.
 */
final class Interpreter implements Emitter {
  private static final int ARRAYS = 4;

  /** The arguments and variables of one thread's call. */
  private static final class Frame {
    final Object[] arrays = new Object[ARRAYS];
    final int[][] tables = new int[Table.values().length][];
    final int[] counters;
    final Object[] values;

    Frame(int counters, Object[] values) {
      this.counters = new int[counters];
      this.values = values;
    }

    Object of(Value value) {
      return values[value.slot()];
    }

    Object of(Array array) {
      int listed = array.slot() - arrays.length;
      return listed < 0 ? arrays[array.slot()] : ((Object[]) arrays[0])[listed];
    }
  }

  private final Blocks<Object> blocks;
  private final int lanes;
  private final List<Value> released = new ArrayList<>();
  private List<Consumer<Frame>> actions = new ArrayList<>();
  private int counters;
  private int values;

  private Interpreter(Species species) {
    blocks = Blocks.of(species.precision());
    lanes = species.lanes();
  }

  static Kernel.Code of(Kernel.Spec spec) {
    Interpreter code = new Interpreter(spec.species());
    Consumer<Frame> program = code.record(() -> spec.emit(code));
    ThreadLocal<Frame> frames =
        ThreadLocal.withInitial(
            () -> new Frame(code.counters, code.blocks.allocate(code.values, code.lanes)));
    return (a, b, c, scratch, table, otherTable, call) -> {
      Frame frame = frames.get();
      frame.arrays[0] = a;
      frame.arrays[1] = b;
      frame.arrays[2] = c;
      frame.arrays[3] = scratch;
      frame.tables[0] = table;
      frame.tables[1] = otherTable;
      frame.tables[2] = call;
      program.accept(frame);
      // The frame outlives the call, and must not keep a closed executable's memory.
      Arrays.fill(frame.arrays, null);
    };
  }

  /** What some code emits, as one action. */
  private Consumer<Frame> record(Runnable emit) {
    List<Consumer<Frame>> outer = actions;
    List<Consumer<Frame>> inner = new ArrayList<>();
    actions = inner;
    emit.run();
    actions = outer;
    return frame -> {
      for (int index = 0; index < inner.size(); index++) {
        inner.get(index).accept(frame);
      }
    };
  }

  private static ToIntFunction<Frame> evaluator(Int integer) {
    return switch (integer) {
      case Counter(int slot) -> frame -> frame.counters[slot];
      case Literal(int value) -> _ -> value;
      case Sum(Int left, Int right) -> {
        ToIntFunction<Frame> a = evaluator(left);
        ToIntFunction<Frame> b = evaluator(right);
        yield frame -> a.applyAsInt(frame) + b.applyAsInt(frame);
      }
      case Multiple(Int left, Int right) -> {
        ToIntFunction<Frame> a = evaluator(left);
        ToIntFunction<Frame> b = evaluator(right);
        yield frame -> a.applyAsInt(frame) * b.applyAsInt(frame);
      }
    };
  }

  /** A new value, which an action computes into the register that it is given. */
  private Value value(BiConsumer<Frame, Object> compute) {
    Value result = released.isEmpty() ? new Value(values++) : released.removeLast();
    actions.add(frame -> compute.accept(frame, frame.of(result)));
    return result;
  }

  @Override
  public Array array(int position) {
    return new Array(position);
  }

  @Override
  public Array listed(int index) {
    return new Array(ARRAYS + index);
  }

  @Override
  public Counter counter(Int start) {
    Counter counter = new Counter(counters++);
    assign(counter, start);
    return counter;
  }

  @Override
  @SuppressWarnings("EnumOrdinal") // The tables are passed in their own order.
  public Counter read(Table table, Int index) {
    ToIntFunction<Frame> at = evaluator(index);
    int slot = counters++;
    actions.add(
        frame -> frame.counters[slot] = frame.tables[table.ordinal()][at.applyAsInt(frame)]);
    return new Counter(slot);
  }

  @Override
  public void setArgument(int index, Int value) {
    ToIntFunction<Frame> integer = evaluator(value);
    actions.add(frame -> frame.tables[2][index] = integer.applyAsInt(frame));
  }

  @Override
  public void loop(Int from, Int to, Int step, Consumer<Counter> body) {
    Counter counter = counter(from);
    ToIntFunction<Frame> bound = evaluator(to);
    Consumer<Frame> trip =
        record(() -> {
          body.accept(counter);
          assign(counter, counter.plus(step));
        });
    actions.add(frame -> {
      while (frame.counters[counter.slot()] < bound.applyAsInt(frame)) {
        trip.accept(frame);
      }
    });
  }

  @Override
  public Value constant(double number) {
    return value((_, result) -> blocks.fill(result, 0, lanes, number));
  }

  @Override
  public Value copy(Value value) {
    return value((frame, result) -> blocks.copy(frame.of(value), 0, result, 0, lanes));
  }

  @Override
  public Value load(Array array, Int index) {
    ToIntFunction<Frame> at = evaluator(index);
    return value(
        (frame, result) -> blocks.copy(frame.of(array), at.applyAsInt(frame), result, 0, lanes));
  }

  @Override
  public Value loadNumber(Array array, Int index) {
    return broadcast(array, index);
  }

  @Override
  public Value broadcast(Array array, Int index) {
    ToIntFunction<Frame> at = evaluator(index);
    return value((frame, result) ->
        blocks.fill(result, 0, lanes, blocks.get(frame.of(array), at.applyAsInt(frame))));
  }

  @Override
  public Value broadcast(Value number) {
    return value((frame, result) -> blocks.fill(result, 0, lanes, blocks.get(frame.of(number), 0)));
  }

  @Override
  public void store(Array array, Int index, Value value) {
    ToIntFunction<Frame> at = evaluator(index);
    actions.add(
        frame -> blocks.copy(frame.of(value), 0, frame.of(array), at.applyAsInt(frame), lanes));
  }

  @Override
  public Value apply(Operator operator, Value... arguments) {
    Blocks.Operation<Object> operation = blocks.operation(operator);
    int a = arguments.length > 0 ? arguments[0].slot() : 0;
    int b = arguments.length > 1 ? arguments[1].slot() : 0;
    int c = arguments.length > 2 ? arguments[2].slot() : 0;
    return value((frame, result) ->
        operation.run(result, frame.values[a], frame.values[b], frame.values[c], lanes));
  }

  @Override
  public Value correctLargeAngles(Operator operator, Value angle, Value estimate, Array scratch) {
    return apply(operator, angle, estimate);
  }

  @Override
  public Value permute(Value value, IntUnaryOperator source) {
    return value((frame, result) -> {
      for (int lane = 0; lane < lanes; lane++) {
        blocks.set(result, lane, blocks.get(frame.of(value), source.applyAsInt(lane)));
      }
    });
  }

  @Override
  public void assign(Counter counter, Int value) {
    ToIntFunction<Frame> integer = evaluator(value);
    actions.add(frame -> frame.counters[counter.slot()] = integer.applyAsInt(frame));
  }

  @Override
  public void assign(Value variable, Value value) {
    actions.add(frame -> blocks.copy(frame.of(value), 0, frame.of(variable), 0, lanes));
    release(value);
  }

  @Override
  public void release(Value value) {
    released.add(value);
  }

  @Override
  public Value lanesBetween(Int from, Int to) {
    ToIntFunction<Frame> first = evaluator(from);
    ToIntFunction<Frame> end = evaluator(to);
    return condition(
        (frame, lane) -> lane >= first.applyAsInt(frame) && lane < end.applyAsInt(frame));
  }

  @Override
  public Value lanesWhere(IntPredicate chosen) {
    return condition((_, lane) -> chosen.test(lane));
  }

  private Value condition(BiPredicate<Frame, Integer> holds) {
    Value ones =
        value((frame, result) -> {
          for (int lane = 0; lane < lanes; lane++) {
            blocks.set(result, lane, holds.test(frame, lane) ? 1 : 0);
          }
        });
    return apply(Operator.LESS, constant(0), ones);
  }

  @Override
  public void reduceLanes(Operator operator, Array scratch, Int vector, Array array, Int index) {
    Value total = reduce(operator, scratch, vector, lanes);
    ToIntFunction<Frame> at = evaluator(index);
    actions.add(frame ->
        blocks.combine(
            operator == Operator.MAX,
            frame.of(total),
            0,
            frame.of(array),
            at.applyAsInt(frame),
            1));
  }

  @Override
  public Value reduce(Operator operator, Array array, Int start, int count) {
    ToIntFunction<Frame> at = evaluator(start);
    return value((frame, result) ->
        blocks.set(
            result,
            0,
            blocks.reduce(operator == Operator.MAX, frame.of(array), at.applyAsInt(frame), count)));
  }
}
