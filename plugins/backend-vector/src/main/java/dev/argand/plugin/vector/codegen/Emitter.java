package dev.argand.plugin.vector.codegen;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_float;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.argand.compiler.loop.Operator;
import dev.argand.compiler.loop.WorkerMemory;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.List;
import java.util.function.Consumer;

/** Writes a kernel's bytecode in terms of local variables: integers, arrays and values. */
public final class Emitter {
  /** An integer expression, which pushes itself. */
  @FunctionalInterface
  public interface Int {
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
  public record Counter(int slot) implements Int {
    @Override
    public void push(CodeBuilder code) {
      code.iload(slot);
    }
  }

  /** A variable that holds an array of numbers. */
  public record Array(int slot) {}

  /** A variable that holds a vector, a number or a condition. */
  public record Value(int slot, TypeKind kind) {}

  /** The integer arrays that a kernel is given. */
  public enum Table {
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
  private final ListMultimap<TypeKind, Value> released = ArrayListMultimap.create();

  Emitter(CodeBuilder code, Species species) {
    this.code = code;
    this.species = species;
    scalars = new ScalarInstructions(code, species.scalar());
    instructions = species.lanes() == 1 ? scalars : new VectorInstructions(code, species);
  }

  /** One of the kernel's four arrays. */
  public Array array(int position) {
    Array array = new Array(code.allocateLocal(TypeKind.REFERENCE));
    code.aload(1 + position)
        .checkcast((species.isSingle() ? CD_float : CD_double).arrayType())
        .astore(array.slot);
    return array;
  }

  public Array scratch() {
    return array(SCRATCH);
  }

  public Counter counter(Int start) {
    Counter counter = new Counter(code.allocateLocal(TypeKind.INT));
    assign(counter, start);
    return counter;
  }

  public void assign(Counter counter, Int value) {
    value.push(code);
    code.istore(counter.slot);
  }

  public Counter read(Table table, Int index) {
    return counter(_ -> {
      code.aload(table.slot);
      index.push(code);
      code.iaload();
    });
  }

  public Counter argument(int index) {
    return read(Table.CALL, Int.of(index));
  }

  public void setArgument(int index, Int value) {
    value.push(code.aload(Table.CALL.slot).loadConstant(index));
    code.iastore();
  }

  public void returnIfNoArguments() {
    code.aload(Table.CALL.slot).arraylength().ifThen(Opcode.IFEQ, CodeBuilder::return_);
  }

  /** A loop in the form that javac gives it, which the optimising compiler handles best. */
  public void loop(Int from, Int to, Int step, Consumer<Counter> body) {
    Counter counter = counter(from);
    Label top = code.newBoundLabel();
    Label end = code.newLabel();
    counter.push(code);
    to.push(code);
    code.if_icmpge(end);
    body.accept(counter);
    assign(counter, counter.plus(step));
    code.goto_(top).labelBinding(end);
  }

  public Value constant(double number) {
    instructions.broadcast(() -> scalars.constant(number));
    return pop(instructions.valueKind());
  }

  public Value load(Array array, Int index) {
    instructions.load(element(array, index));
    return pop(instructions.valueKind());
  }

  /** One number in every lane. */
  public Value broadcast(Array array, Int index) {
    instructions.broadcast(() -> scalars.load(element(array, index)));
    return pop(instructions.valueKind());
  }

  /** One number, to be {@linkplain #broadcast(Value) broadcast} later. */
  public Value loadNumber(Array array, Int index) {
    scalars.load(element(array, index));
    return pop(scalars.valueKind());
  }

  public Value broadcast(Value number) {
    instructions.broadcast(() -> push(number));
    return pop(instructions.valueKind());
  }

  public void store(Array array, Int index, Value value) {
    instructions.store(element(array, index), () -> push(value));
  }

  public Value apply(Operator operator, Value... arguments) {
    instructions.apply(operator, index -> push(arguments[index]));
    return pop(operator.isCondition() ? instructions.conditionKind() : instructions.valueKind());
  }

  /**
   * A sine or cosine, corrected by the named method of {@link LargeAngles} if any lane needs that.
   * HotSpot leaves a branch that is never taken out of the compiled loop.
   */
  public Value correctLargeAngles(String function, Value angle, Value estimate, Array scratch) {
    Value size = apply(Operator.ABS, angle);
    Value limit = constant(LargeAngles.limit(species.precision()));
    Value large = apply(Operator.LESS, limit, size);
    push(estimate);
    Value result = pop(estimate.kind);
    int angles = WorkerMemory.SCRATCH - 2 * species.lanes();
    Int results = Int.of(angles + species.lanes());
    instructions.anyTrue(() -> push(large));
    Label ordinary = code.newLabel();
    code.ifeq(ordinary);
    store(scratch, Int.of(angles), angle);
    store(scratch, results, estimate);
    code.aload(scratch.slot)
        .loadConstant(angles)
        .loadConstant(species.lanes())
        .invokestatic(
            ClassDesc.of(LargeAngles.class.getName()),
            function,
            MethodTypeDesc.of(CD_void, CD_Object, CD_int, CD_int));
    assign(result, load(scratch, results));
    code.labelBinding(ordinary);
    List.of(size, limit, large).forEach(this::release);
    return result;
  }

  /** With both seen as 32-bit integers: the vector whose lane i is {@code value[indices[i]]}. */
  public Value permute(Value value, Value indices) {
    ((VectorInstructions) instructions).permute(() -> push(value), () -> push(indices));
    return pop(TypeKind.REFERENCE);
  }

  /** Moves a value into a variable, and releases it. */
  public void assign(Value variable, Value value) {
    push(value);
    code.storeLocal(variable.kind, variable.slot);
    release(value);
  }

  /** Frees a variable for reuse. The JIT compiler's time and memory grow with their number. */
  public void release(Value value) {
    released.put(value.kind, value);
  }

  /** The condition that a lane's index is in [from, to). */
  public Value lanesBetween(Int from, Int to) {
    ((VectorInstructions) instructions).lanesBetween(() -> from.push(code), () -> to.push(code));
    return pop(TypeKind.REFERENCE);
  }

  /**
   * Combines one number in memory with the sum or maximum of the vector that lies in the scratch
   * room at {@code vector}. The order is fixed, which that of {@code reduceLanes} is not.
   */
  public void reduceLanes(Operator operator, Array scratch, Int vector, Array array, Int index) {
    Runnable old = () -> scalars.load(element(array, index));
    Runnable lanes = () -> reduce(operator, scratch, vector, 0, species.lanes());
    scalars.store(
        element(array, index),
        () -> scalars.apply(operator, side -> (side == 0 ? old : lanes).run()));
  }

  /** The sum or maximum of {@code count} neighbouring numbers, a power of two, as a number. */
  public Value reduce(Operator operator, Array array, Int start, int count) {
    reduce(operator, array, start, 0, count);
    return pop(scalars.valueKind());
  }

  private void reduce(Operator operator, Array scratch, Int vector, int first, int count) {
    if (count == 1) {
      scalars.load(element(scratch, vector.plus(Int.of(first))));
    } else {
      scalars.apply(
          operator, half -> reduce(operator, scratch, vector, first + half * count / 2, count / 2));
    }
  }

  private Runnable element(Array array, Int index) {
    return () -> index.push(code.aload(array.slot));
  }

  private void push(Value value) {
    code.loadLocal(value.kind, value.slot);
  }

  private Value pop(TypeKind kind) {
    List<Value> free = released.get(kind);
    Value value = free.isEmpty() ? new Value(code.allocateLocal(kind), kind) : free.removeLast();
    code.storeLocal(kind, value.slot);
    return value;
  }
}
