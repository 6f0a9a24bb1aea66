package dev.argand.plugin.vector;

import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_float;

import dev.argand.compiler.loop.Operator;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.util.function.Consumer;

/** Writes a kernel's bytecode in terms of local variables: integers, arrays and values. */
final class Emitter {
  /** An integer expression, which pushes itself. */
  @FunctionalInterface
  interface Int {
    void push(CodeBuilder code);

    default Int plus(Int other) {
      return code -> {
        push(code);
        other.push(code);
        code.iadd();
      };
    }

    default Int times(Int other) {
      return code -> {
        push(code);
        other.push(code);
        code.imul();
      };
    }

    static Int of(int value) {
      return code -> code.loadConstant(value);
    }
  }

  /** An integer variable. */
  record Counter(int slot) implements Int {
    @Override
    public void push(CodeBuilder code) {
      code.iload(slot);
    }
  }

  /** A variable that holds an array of numbers. */
  record Array(int slot) {}

  /** A variable that holds a vector, a number or a condition. */
  record Value(int slot, TypeKind kind) {}

  /** The integer arrays that a kernel is given. */
  enum Table {
    FIRST(5),
    SECOND(6),
    CALL(7);

    private final int slot;

    Table(int slot) {
      this.slot = slot;
    }
  }

  private static final int SCRATCH = 3;

  private final CodeBuilder code;
  private final Species species;
  private final Instructions instructions;
  private final ScalarInstructions scalars;

  Emitter(CodeBuilder code, Species species) {
    this.code = code;
    this.species = species;
    scalars = new ScalarInstructions(code, species.scalar());
    instructions = species.lanes() == 1 ? scalars : new VectorInstructions(code, species);
  }

  /** One of the kernel's three arrays. */
  Array array(int position) {
    Array array = new Array(code.allocateLocal(TypeKind.REFERENCE));
    code.aload(1 + position)
        .checkcast((species.isSingle() ? CD_float : CD_double).arrayType())
        .astore(array.slot);
    return array;
  }

  Array scratch() {
    return array(SCRATCH);
  }

  Counter counter(Int start) {
    Counter counter = new Counter(code.allocateLocal(TypeKind.INT));
    assign(counter, start);
    return counter;
  }

  void assign(Counter counter, Int value) {
    value.push(code);
    code.istore(counter.slot);
  }

  Counter read(Table table, Int index) {
    return counter(_ -> {
      code.aload(table.slot);
      index.push(code);
      code.iaload();
    });
  }

  Counter argument(int index) {
    return read(Table.CALL, Int.of(index));
  }

  /** A loop that runs at least once. */
  void loop(Int from, Int to, Int step, Consumer<Counter> body) {
    Counter counter = counter(from);
    Label top = code.newBoundLabel();
    body.accept(counter);
    assign(counter, counter.plus(step));
    counter.push(code);
    to.push(code);
    code.if_icmplt(top);
  }

  Value constant(double number) {
    instructions.broadcast(() -> scalars.constant(number));
    return pop(instructions.valueKind());
  }

  Value load(Array array, Int index) {
    instructions.load(element(array, index));
    return pop(instructions.valueKind());
  }

  /** One number in every lane. */
  Value broadcast(Array array, Int index) {
    instructions.broadcast(() -> scalars.load(element(array, index)));
    return pop(instructions.valueKind());
  }

  void store(Array array, Int index, Value value) {
    instructions.store(element(array, index), () -> push(value));
  }

  Value apply(Operator operator, Value... arguments) {
    instructions.apply(operator, index -> push(arguments[index]));
    return pop(operator.isCondition() ? instructions.conditionKind() : instructions.valueKind());
  }

  void assign(Value variable, Value value) {
    push(value);
    code.storeLocal(variable.kind, variable.slot);
  }

  /** The condition that a lane's index is in [from, to). */
  Value lanesBetween(Int from, Int to) {
    ((VectorInstructions) instructions).lanesBetween(() -> from.push(code), () -> to.push(code));
    return pop(TypeKind.REFERENCE);
  }

  /**
   * Stores the sum or maximum of a value's lanes as one number, combined with the number that is
   * there if {@code merges}. The order is fixed, which that of {@code reduceLanes} is not.
   */
  void reduceLanes(
      Operator operator, Value value, Array scratch, Array array, Int index, boolean merges) {
    store(scratch, Int.of(0), value);
    scalars.store(
        element(array, index),
        () -> {
          if (merges) {
            scalars.apply(
                operator,
                side -> {
                  if (side == 0) {
                    scalars.load(element(array, index));
                  } else {
                    reduce(operator, scratch, 0, species.lanes());
                  }
                });
          } else {
            reduce(operator, scratch, 0, species.lanes());
          }
        });
  }

  private void reduce(Operator operator, Array scratch, int first, int count) {
    if (count == 1) {
      scalars.load(element(scratch, Int.of(first)));
    } else {
      scalars.apply(
          operator, half -> reduce(operator, scratch, first + half * count / 2, count / 2));
    }
  }

  private Runnable element(Array array, Int index) {
    return () -> index.push(code.aload(array.slot));
  }

  private void push(Value value) {
    code.loadLocal(value.kind, value.slot);
  }

  private Value pop(TypeKind kind) {
    Value value = new Value(code.allocateLocal(kind), kind);
    code.storeLocal(kind, value.slot);
    return value;
  }
}
