package dev.argand.plugin.vector.codegen;

import static java.lang.constant.ConstantDescs.CD_Double;
import static java.lang.constant.ConstantDescs.CD_Float;
import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_float;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;

import dev.argand.compiler.loop.Operator;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.OperatorInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.Collections;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Operations on plain numbers, with the same results as on the lanes of a vector. */
final class ScalarInstructions extends Instructions {
  private static final ClassDesc MATH = ClassDesc.of(Math.class.getName());

  ScalarInstructions(CodeBuilder code, Species species) {
    super(code, species);
  }

  @Override
  TypeKind valueKind() {
    return species.isSingle() ? TypeKind.FLOAT : TypeKind.DOUBLE;
  }

  @Override
  TypeKind conditionKind() {
    return TypeKind.INT;
  }

  @Override
  void broadcast(Runnable number) {
    number.run();
  }

  @Override
  void load(Runnable element) {
    element.run();
    code.arrayLoad(valueKind());
  }

  @Override
  void store(Runnable element, Runnable value) {
    element.run();
    value.run();
    code.arrayStore(valueKind());
  }

  @Override
  void arithmetic(Operator operator, IntConsumer argument) {
    if (operator == Operator.SELECT) {
      argument.accept(0);
      code.ifThenElse(_ -> argument.accept(1), _ -> argument.accept(2));
      return;
    }
    IntStream.range(0, operator.arity()).forEach(argument);
    switch (operator) {
      case ADD -> emit(Opcode.FADD, Opcode.DADD);
      case SUBTRACT -> emit(Opcode.FSUB, Opcode.DSUB);
      case MULTIPLY -> emit(Opcode.FMUL, Opcode.DMUL);
      case DIVIDE -> emit(Opcode.FDIV, Opcode.DDIV);
      case NEGATE -> emit(Opcode.FNEG, Opcode.DNEG);
      case MULTIPLY_ADD -> math("fma", 3);
      case ABS -> math("abs", 1);
      case MAX -> math("max", 2);
      case SQRT -> {
        if (species.isSingle()) {
          code.f2d().invokestatic(MATH, "sqrt", MethodTypeDesc.of(CD_double, CD_double)).d2f();
        } else {
          math("sqrt", 1);
        }
      }
      case LESS -> compare(Opcode.IFLT);
      case LESS_EQUAL -> compare(Opcode.IFLE);
      case EQUAL -> compare(Opcode.IFEQ);
      case NOT_EQUAL -> compare(Opcode.IFNE);
      case AND -> code.iand();
      case OR -> code.ior();
      default -> throw new IllegalArgumentException("no instruction for " + operator);
    }
  }

  private void compare(Opcode test) {
    emit(Opcode.FCMPG, Opcode.DCMPG);
    code.ifThenElse(test, CodeBuilder::iconst_1, CodeBuilder::iconst_0);
  }

  private void math(String name, int arity) {
    ClassDesc number = species.isSingle() ? CD_float : CD_double;
    code.invokestatic(MATH, name, MethodTypeDesc.of(number, Collections.nCopies(arity, number)));
  }

  private void emit(Opcode single, Opcode wide) {
    code.with(OperatorInstruction.of(species.isSingle() ? single : wide));
  }

  @Override
  void anyTrue(Runnable condition) {
    condition.run();
  }

  @Override
  void toBits() {
    if (species.isSingle()) {
      code.invokestatic(CD_Float, "floatToRawIntBits", MethodTypeDesc.of(CD_int, CD_float));
    } else {
      code.invokestatic(CD_Double, "doubleToRawLongBits", MethodTypeDesc.of(CD_long, CD_double));
    }
  }

  @Override
  void fromBits() {
    if (species.isSingle()) {
      code.invokestatic(CD_Float, "intBitsToFloat", MethodTypeDesc.of(CD_float, CD_int));
    } else {
      code.invokestatic(CD_Double, "longBitsToDouble", MethodTypeDesc.of(CD_double, CD_long));
    }
  }

  @Override
  void bits(long pattern) {
    integer(pattern);
  }

  @Override
  void bitwise(Bitwise operation, Runnable left, Runnable right) {
    left.run();
    right.run();
    switch (operation) {
      case AND -> emit(Opcode.IAND, Opcode.LAND);
      case OR -> emit(Opcode.IOR, Opcode.LOR);
      case SUB -> emit(Opcode.ISUB, Opcode.LSUB);
      case LSHL -> emit(Opcode.ISHL, Opcode.LSHL);
      case LSHR -> emit(Opcode.IUSHR, Opcode.LUSHR);
    }
  }

  @Override
  void shift(Bitwise direction, Runnable bits, int distance) {
    bitwise(direction, bits, () -> code.loadConstant(distance));
  }
}
