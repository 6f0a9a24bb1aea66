package dev.argand.plugin.vector.codegen;

import dev.argand.compiler.loop.Operator;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ConstantDesc;
import java.util.function.IntConsumer;

/**
 * The bytecode of each operation, on the operand stack. Operands are given as code to push them.
 */
abstract sealed class Instructions permits ScalarInstructions, VectorInstructions {
  /** Operations on the bits of numbers, named as in the Vector API. */
  enum Bitwise {
    AND,
    OR,
    SUB,
    LSHL,
    LSHR
  }

  final CodeBuilder code;
  final Species species;

  Instructions(CodeBuilder code, Species species) {
    this.code = code;
    this.species = species;
  }

  abstract TypeKind valueKind();

  abstract TypeKind conditionKind();

  abstract void broadcast(Runnable number);

  /** Loads from an element, which is an array and an index. */
  abstract void load(Runnable element);

  abstract void store(Runnable element, Runnable value);

  abstract void arithmetic(Operator operator, IntConsumer argument);

  /** Pushes 1 if the condition holds in any lane, else 0. */
  abstract void anyTrue(Runnable condition);

  abstract void toBits();

  abstract void fromBits();

  abstract void bits(long pattern);

  abstract void bitwise(Bitwise operation, Runnable left, Runnable right);

  abstract void shift(Bitwise direction, Runnable bits, int distance);

  final void constant(double number) {
    code.loadConstant(species.isSingle() ? (ConstantDesc) (float) number : (ConstantDesc) number);
  }

  final void integer(long pattern) {
    code.loadConstant(species.isSingle() ? (ConstantDesc) (int) pattern : (ConstantDesc) pattern);
  }

  final void apply(Operator operator, IntConsumer argument) {
    int fraction = species.fractionBits();
    long sign = 1L << (Byte.SIZE * species.precision().bytes() - 1);
    // Adding this leaves a small whole number, plus the exponent's bias, in the lowest bits.
    double wholeShift = Math.scalb(1.0, fraction) + species.bias();
    Runnable first = bitsOf(() -> argument.accept(0));
    switch (operator) {
      case TINY -> broadcast(() -> constant(species.precision().minNormal()));
      case COPY_SIGN ->
          number(() ->
              bitwise(
                  Bitwise.OR,
                  () -> bitwise(Bitwise.AND, first, () -> bits(~sign)),
                  () -> bitwise(Bitwise.AND, bitsOf(() -> argument.accept(1)), () -> bits(sign))));
      case BINADE ->
          number(
              () -> bitwise(Bitwise.AND, first, () -> bits((2L * species.bias() + 1) << fraction)));
      case INVERSE_BINADE ->
          number(() -> bitwise(Bitwise.SUB, () -> bits((2L * species.bias()) << fraction), first));
      case EXPONENT ->
          add(
              () ->
                  number(() ->
                      bitwise(
                          Bitwise.OR,
                          () -> shift(Bitwise.LSHR, first, fraction),
                          () -> bits((long) (fraction + species.bias()) << fraction))),
              -wholeShift);
      case POWER_OF_TWO ->
          number(() ->
              shift(
                  Bitwise.LSHL, bitsOf(() -> add(() -> argument.accept(0), wholeShift)), fraction));
      default -> arithmetic(operator, argument);
    }
  }

  private void add(Runnable value, double number) {
    arithmetic(
        Operator.ADD,
        side -> (side == 0 ? value : (Runnable) () -> broadcast(() -> constant(number))).run());
  }

  private Runnable bitsOf(Runnable value) {
    return () -> {
      value.run();
      toBits();
    };
  }

  private void number(Runnable bits) {
    bits.run();
    fromBits();
  }
}
