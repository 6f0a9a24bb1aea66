package dev.argand.plugin.vector.codegen;

import dev.argand.compiler.loop.Operator;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;

/**
 * Takes down a kernel in terms of local variables: integers, arrays and values. A {@link
 * BytecodeEmitter} makes a class of it, and an {@link Interpreter} runs it as it is.
 */
public sealed interface Emitter permits BytecodeEmitter, Interpreter {
  /** An integer expression. */
  sealed interface Int {
    default Int plus(Int other) {
      return new Sum(this, other);
    }

    default Int times(Int other) {
      return new Multiple(this, other);
    }

    static Int of(int value) {
      return new Literal(value);
    }
  }

  /** An integer variable. */
  record Counter(int slot) implements Int {}

  /** A fixed integer. */
  record Literal(int value) implements Int {}

  /** The sum of two integers. */
  record Sum(Int left, Int right) implements Int {}

  /** The product of two integers. */
  record Multiple(Int left, Int right) implements Int {}

  /** A variable that holds an array of numbers. */
  record Array(int slot) {}

  /** A variable that holds a vector, a number or a condition. */
  record Value(int slot) {}

  /** The integer arrays that a kernel is given. */
  enum Table {
    FIRST,
    SECOND,
    CALL
  }

  /** One of the kernel's four arrays. */
  Array array(int position);

  /** One of many arrays, which the kernel is given as an {@code Object[]} in the first's place. */
  Array listed(int index);

  default Array scratch() {
    return array(3);
  }

  Counter counter(Int start);

  Counter read(Table table, Int index);

  default Counter argument(int index) {
    return read(Table.CALL, Int.of(index));
  }

  void setArgument(int index, Int value);

  /** Repeats the body. To be {@linkplain Rehearsal rehearsed}, it reads its bound from a table. */
  void loop(Int from, Int to, Int step, Consumer<Counter> body);

  Value constant(double number);

  /**
   * A new variable with the same value. Unlike another constant, it costs the JIT compiler nothing.
   */
  Value copy(Value value);

  Value load(Array array, Int index);

  /** One number, to be {@linkplain #broadcast(Value) broadcast} later. */
  Value loadNumber(Array array, Int index);

  /** One number in every lane. */
  Value broadcast(Array array, Int index);

  Value broadcast(Value number);

  void store(Array array, Int index, Value value);

  Value apply(Operator operator, Value... arguments);

  /** {@link Operator#SIN_IF_LARGE} or {@link Operator#COS_IF_LARGE}, which need scratch room. */
  Value correctLargeAngles(Operator operator, Value angle, Value estimate, Array scratch);

  /** The vector whose lane i is lane {@code source(i)} of the value. */
  Value permute(Value value, IntUnaryOperator source);

  /** The condition that holds in the chosen lanes. */
  Value lanesWhere(IntPredicate chosen);

  void assign(Counter counter, Int value);

  /** Moves a value into a variable, and releases it. */
  void assign(Value variable, Value value);

  /** Frees a variable for reuse. The JIT compiler's time and memory grow with their number. */
  void release(Value value);

  /** The condition that a lane's index is in [from, to). */
  Value lanesBetween(Int from, Int to);

  /**
   * Combines one number in memory with the sum or maximum of the vector that lies in the scratch
   * room at {@code vector}. The order is fixed, which that of the Vector API's own is not.
   */
  void reduceLanes(Operator operator, Array scratch, Int vector, Array array, Int index);

  /** The sum or maximum of {@code count} neighbouring numbers, a power of two, as a number. */
  Value reduce(Operator operator, Array array, Int start, int count);
}
