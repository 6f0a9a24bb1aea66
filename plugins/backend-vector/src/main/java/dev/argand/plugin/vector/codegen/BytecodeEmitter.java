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
import dev.argand.plugin.vector.plain.LargeAngles;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;

/** Writes the bytecode of {@link Kernel.Code#run}. */
final class BytecodeEmitter implements Emitter {
  private static final int CALL = 7;

  private final CodeBuilder code;
  private final Species species;
  private final Instructions instructions;
  private final ScalarInstructions scalars;
  private final ListMultimap<TypeKind, Value> released = ArrayListMultimap.create();
  private final Map<Value, TypeKind> kinds = new HashMap<>();
  private final Rehearsal rehearsal;
  private final LanePatterns patterns;

  BytecodeEmitter(CodeBuilder code, Species species, Rehearsal rehearsal, LanePatterns patterns) {
    this.patterns = patterns;
    this.rehearsal = rehearsal;
    this.code = code;
    this.species = species;
    scalars = new ScalarInstructions(code, species.scalar());
    instructions = species.lanes() == 1 ? scalars : new VectorInstructions(code, species);
  }

  @Override
  public Array array(int position) {
    code.aload(1 + position);
    return popArray();
  }

  @Override
  public Array listed(int index) {
    rehearsal.noteList();
    code.aload(1).checkcast(CD_Object.arrayType()).loadConstant(index).aaload();
    return popArray();
  }

  private Array popArray() {
    Array array = new Array(code.allocateLocal(TypeKind.REFERENCE));
    code.checkcast((species.isSingle() ? CD_float : CD_double).arrayType()).astore(array.slot());
    return array;
  }

  @Override
  public Counter counter(Int start) {
    Counter counter = new Counter(code.allocateLocal(TypeKind.INT));
    assign(counter, start);
    return counter;
  }

  @Override
  public void assign(Counter counter, Int value) {
    push(value);
    code.istore(counter.slot());
  }

  @Override
  public Counter read(Table table, Int index) {
    Counter counter = new Counter(code.allocateLocal(TypeKind.INT));
    code.aload(
        switch (table) {
          case FIRST -> CALL - 2;
          case SECOND -> CALL - 1;
          case CALL -> CALL;
        });
    push(index);
    code.iaload().istore(counter.slot());
    rehearsal.noteRead(counter, table, index);
    return counter;
  }

  @Override
  public void setArgument(int index, Int value) {
    code.aload(CALL).loadConstant(index);
    push(value);
    code.iastore();
  }

  /** In the form that javac gives a loop, which the optimising compiler handles best. */
  @Override
  public void loop(Int from, Int to, Int step, Consumer<Counter> body) {
    Counter counter = counter(from);
    Label top = code.newBoundLabel();
    Label end = code.newLabel();
    push(counter);
    push(to);
    code.if_icmpge(end);
    rehearsal.noteLoop(to, step, () -> body.accept(counter));
    assign(counter, counter.plus(step));
    code.goto_(top).labelBinding(end);
  }

  @Override
  public Value constant(double number) {
    instructions.broadcast(() -> scalars.constant(number));
    return pop(instructions.valueKind());
  }

  @Override
  public Value copy(Value value) {
    push(value);
    return pop(kind(value));
  }

  @Override
  public Value load(Array array, Int index) {
    instructions.load(element(array, index));
    return pop(instructions.valueKind());
  }

  @Override
  public Value broadcast(Array array, Int index) {
    instructions.broadcast(() -> scalars.load(element(array, index)));
    return pop(instructions.valueKind());
  }

  @Override
  public Value loadNumber(Array array, Int index) {
    scalars.load(element(array, index));
    return pop(scalars.valueKind());
  }

  @Override
  public Value broadcast(Value number) {
    instructions.broadcast(() -> push(number));
    return pop(instructions.valueKind());
  }

  @Override
  public void store(Array array, Int index, Value value) {
    instructions.store(element(array, index), () -> push(value));
  }

  @Override
  public Value apply(Operator operator, Value... arguments) {
    instructions.apply(operator, index -> push(arguments[index]));
    return pop(operator.isCondition() ? instructions.conditionKind() : instructions.valueKind());
  }

  /** HotSpot leaves a branch that is never taken out of the compiled loop. */
  @Override
  public Value correctLargeAngles(Operator operator, Value angle, Value estimate, Array scratch) {
    Value size = apply(Operator.ABS, angle);
    Value limit = constant(LargeAngles.limit(species.precision()));
    Value large = apply(Operator.LESS, limit, size);
    Value result = copy(estimate);
    int angles = WorkerMemory.SCRATCH - 2 * species.lanes();
    Int results = Int.of(angles + species.lanes());
    instructions.anyTrue(() -> push(large));
    Label ordinary = code.newLabel();
    code.ifeq(ordinary);
    store(scratch, Int.of(angles), angle);
    store(scratch, results, estimate);
    code.aload(scratch.slot())
        .loadConstant(angles)
        .loadConstant(species.lanes())
        .invokestatic(
            ClassDesc.of(LargeAngles.class.getName()),
            operator == Operator.SIN_IF_LARGE ? "sin" : "cos",
            MethodTypeDesc.of(CD_void, CD_Object, CD_int, CD_int));
    assign(result, load(scratch, results));
    code.labelBinding(ordinary);
    List.of(size, limit, large).forEach(this::release);
    return result;
  }

  @Override
  public Value lanesWhere(IntPredicate chosen) {
    patterns.pushMask(code, chosen);
    return pop(TypeKind.REFERENCE);
  }

  @Override
  public Value permute(Value value, IntUnaryOperator source) {
    push(value);
    ((VectorInstructions) instructions).permute(() -> patterns.pushShuffle(code, source));
    return pop(TypeKind.REFERENCE);
  }

  @Override
  public void assign(Value variable, Value value) {
    push(value);
    code.storeLocal(kind(variable), variable.slot());
    release(value);
  }

  @Override
  public void release(Value value) {
    released.put(kind(value), value);
  }

  @Override
  public Value lanesBetween(Int from, Int to) {
    ((VectorInstructions) instructions).lanesBetween(() -> push(from), () -> push(to));
    return pop(TypeKind.REFERENCE);
  }

  @Override
  public void reduceLanes(Operator operator, Array scratch, Int vector, Array array, Int index) {
    Runnable old = () -> scalars.load(element(array, index));
    Runnable lanes = () -> reduce(operator, scratch, vector, 0, species.lanes());
    scalars.store(
        element(array, index),
        () -> scalars.apply(operator, side -> (side == 0 ? old : lanes).run()));
  }

  @Override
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
    return () -> {
      code.aload(array.slot());
      push(index);
    };
  }

  private TypeKind kind(Value value) {
    return Objects.requireNonNull(kinds.get(value));
  }

  private void push(Int integer) {
    switch (integer) {
      case Counter(int slot) -> code.iload(slot);
      case Literal(int value) -> code.loadConstant(value);
      case Sum(Int left, Int right) -> {
        push(left);
        push(right);
        code.iadd();
      }
      case Multiple(Int left, Int right) -> {
        push(left);
        push(right);
        code.imul();
      }
    }
  }

  private void push(Value value) {
    code.loadLocal(kind(value), value.slot());
  }

  private Value pop(TypeKind kind) {
    List<Value> free = released.get(kind);
    Value value = free.isEmpty() ? new Value(code.allocateLocal(kind)) : free.removeLast();
    kinds.put(value, kind);
    code.storeLocal(kind, value.slot());
    return value;
  }
}
