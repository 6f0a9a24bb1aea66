package dev.argand.plugin.vector.codegen;

import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_float;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;

import dev.argand.compiler.loop.Operator;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.Collections;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Operations as calls of the Vector API. */
final class VectorInstructions extends Instructions {
  static final ClassDesc MASK = type("VectorMask");
  static final ClassDesc SHUFFLE = type("VectorShuffle");
  static final ClassDesc SPECIES = type("VectorSpecies");
  private static final ClassDesc VECTOR = type("Vector");
  private static final ClassDesc FLOATS = type("FloatVector");
  private static final ClassDesc OPERATORS = type("VectorOperators");
  private static final ClassDesc BINARY = OPERATORS.nested("Binary");
  private static final ClassDesc COMPARISON = OPERATORS.nested("Comparison");

  private final ClassDesc number;
  private final ClassDesc integer;
  private final ClassDesc numbers;
  private final ClassDesc integers;

  VectorInstructions(CodeBuilder code, Species species) {
    super(code, species);
    number = species.isSingle() ? CD_float : CD_double;
    integer = species.isSingle() ? CD_int : CD_long;
    numbers = numbers(species);
    integers = type(species.isSingle() ? "IntVector" : "LongVector");
  }

  private static ClassDesc type(String name) {
    return ClassDesc.of("jdk.incubator.vector", name);
  }

  @Override
  TypeKind valueKind() {
    return TypeKind.REFERENCE;
  }

  @Override
  TypeKind conditionKind() {
    return TypeKind.REFERENCE;
  }

  private static ClassDesc numbers(Species species) {
    return species.isSingle() ? FLOATS : type("DoubleVector");
  }

  static void pushSpecies(CodeBuilder code, Species species) {
    pushSpecies(code, numbers(species), species);
  }

  private static void pushSpecies(CodeBuilder code, ClassDesc owner, Species species) {
    code.getstatic(owner, "SPECIES_" + Byte.SIZE * species.bytes(), SPECIES);
  }

  @Override
  void broadcast(Runnable value) {
    pushSpecies(code, species);
    value.run();
    code.invokestatic(numbers, "broadcast", MethodTypeDesc.of(numbers, SPECIES, number));
  }

  @Override
  void load(Runnable element) {
    pushSpecies(code, species);
    element.run();
    code.invokestatic(
        numbers, "fromArray", MethodTypeDesc.of(numbers, SPECIES, number.arrayType(), CD_int));
  }

  @Override
  void store(Runnable element, Runnable value) {
    value.run();
    element.run();
    code.invokevirtual(
        numbers, "intoArray", MethodTypeDesc.of(CD_void, number.arrayType(), CD_int));
  }

  @Override
  void arithmetic(Operator operator, IntConsumer argument) {
    switch (operator) {
      case ADD -> call("add", operator, argument);
      case SUBTRACT -> call("sub", operator, argument);
      case MULTIPLY -> call("mul", operator, argument);
      case DIVIDE -> call("div", operator, argument);
      case MULTIPLY_ADD -> call("fma", operator, argument);
      case NEGATE -> call("neg", operator, argument);
      case ABS -> call("abs", operator, argument);
      case SQRT -> call("sqrt", operator, argument);
      case MAX -> call("max", operator, argument);
      case LESS -> compare("LT", argument);
      case LESS_EQUAL -> compare("LE", argument);
      case EQUAL -> compare("EQ", argument);
      case NOT_EQUAL -> compare("NE", argument);
      case AND, OR -> {
        IntStream.of(0, 1).forEach(argument);
        code.invokevirtual(
            MASK, operator == Operator.AND ? "and" : "or", MethodTypeDesc.of(MASK, MASK));
      }
      case SELECT -> {
        IntStream.of(2, 1, 0).forEach(argument);
        code.invokevirtual(numbers, "blend", MethodTypeDesc.of(numbers, VECTOR, MASK));
      }
      default -> throw new IllegalArgumentException("no instruction for " + operator);
    }
  }

  private void call(String method, Operator operator, IntConsumer argument) {
    IntStream.range(0, operator.arity()).forEach(argument);
    code.invokevirtual(
        numbers,
        method,
        MethodTypeDesc.of(numbers, Collections.nCopies(operator.arity() - 1, VECTOR)));
  }

  private void compare(String comparison, IntConsumer argument) {
    argument.accept(0);
    code.getstatic(OPERATORS, comparison, COMPARISON);
    argument.accept(1);
    code.invokevirtual(numbers, "compare", MethodTypeDesc.of(MASK, COMPARISON, VECTOR));
  }

  /** Pushes the lane indices compared with two integers, by way of the numbers 0, 1, 2, …. */
  void lanesBetween(Runnable from, Runnable to) {
    for (Runnable bound : new Runnable[] {from, to}) {
      compare(
          bound.equals(from) ? "GE" : "LT",
          side -> {
            if (side == 0) {
              load(() ->
                  code.getstatic(
                          ClassDesc.of(LaneIndices.class.getName()),
                          species.isSingle() ? "FLOATS" : "DOUBLES",
                          number.arrayType())
                      .iconst_0());
            } else {
              broadcast(() -> {
                bound.run();
                code.conversion(TypeKind.INT, TypeKind.from(number));
              });
            }
          });
    }
    code.invokevirtual(MASK, "and", MethodTypeDesc.of(MASK, MASK));
  }

  /** Permutes the vector on the stack; doubles as pairs of floats, which AVX2 needs. */
  void permute(Runnable shuffle) {
    if (!species.isSingle()) {
      code.invokevirtual(VECTOR, "reinterpretAsFloats", MethodTypeDesc.of(FLOATS));
    }
    shuffle.run();
    code.invokevirtual(FLOATS, "rearrange", MethodTypeDesc.of(FLOATS, SHUFFLE));
    if (!species.isSingle()) {
      code.invokevirtual(VECTOR, "reinterpretAsDoubles", MethodTypeDesc.of(numbers));
    }
  }

  @Override
  void anyTrue(Runnable condition) {
    condition.run();
    code.invokevirtual(MASK, "anyTrue", MethodTypeDesc.of(CD_boolean));
  }

  @Override
  void toBits() {
    code.invokevirtual(numbers, "viewAsIntegralLanes", MethodTypeDesc.of(integers));
  }

  @Override
  void fromBits() {
    code.invokevirtual(integers, "viewAsFloatingLanes", MethodTypeDesc.of(numbers));
  }

  @Override
  void bits(long pattern) {
    pushSpecies(code, integers, species);
    integer(pattern);
    code.invokestatic(integers, "broadcast", MethodTypeDesc.of(integers, SPECIES, integer));
  }

  @Override
  void bitwise(Bitwise operation, Runnable left, Runnable right) {
    left.run();
    code.getstatic(
        OPERATORS,
        operation.name(),
        operation == Bitwise.SUB ? BINARY : OPERATORS.nested("Associative"));
    right.run();
    code.invokevirtual(integers, "lanewise", MethodTypeDesc.of(integers, BINARY, VECTOR));
  }

  @Override
  void shift(Bitwise direction, Runnable bits, int distance) {
    bits.run();
    code.getstatic(OPERATORS, direction.name(), BINARY);
    integer(distance);
    code.invokevirtual(integers, "lanewise", MethodTypeDesc.of(integers, BINARY, integer));
  }

  /** Read by generated code. */
  static final class LaneIndices {
    static final float[] FLOATS = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    static final double[] DOUBLES = {0, 1, 2, 3, 4, 5, 6, 7};

    private LaneIndices() {}
  }
}
