package dev.argand.compiler;

import static com.google.common.base.Preconditions.checkArgument;

import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.Expr;
import dev.argand.compiler.loop.Steps;
import dev.argand.compiler.lower.ComplexExpr;
import dev.argand.compiler.lower.FormulaLowering;
import dev.argand.core.Complex;
import dev.argand.core.Domain;
import dev.argand.core.formula.Formula;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Evaluates a formula at single points, in double precision. Safe to share between threads. */
public final class FormulaEvaluator {
  private final int arity;
  private final Steps steps;

  private FormulaEvaluator(int arity, Steps steps) {
    this.arity = arity;
    this.steps = steps;
  }

  /** Prepares a formula in the given complex variables. */
  public static FormulaEvaluator of(Formula formula, List<String> variables) {
    Buffer arguments = new Buffer(Buffer.Region.SHARED, 2 * variables.size());
    Map<String, ComplexExpr> values = new HashMap<>();
    Map<String, Domain> domains = new HashMap<>();
    for (int index = 0; index < variables.size(); index++) {
      values.put(
          variables.get(index),
          new ComplexExpr(
              Expr.load(new Access(arguments, 2 * index)),
              Expr.load(new Access(arguments, 2 * index + 1))));
      domains.put(variables.get(index), Domain.COMPLEX);
    }
    ComplexExpr value = FormulaLowering.lower(formula.typed(domains).formula(), values);
    return new FormulaEvaluator(variables.size(), Steps.of(List.of(value.re(), value.im())));
  }

  /** The value at one point. */
  public Complex at(Complex... values) {
    checkArgument(values.length == arity, "expected %s values", arity);
    double[] results = new double[steps.list().size()];
    for (int index = 0; index < results.length; index++) {
      Steps.Step step = steps.list().get(index);
      results[index] =
          switch (step.operator()) {
            case CONSTANT -> step.constant();
            case LOAD -> {
              int offset = steps.loads().get(step.a()).offset();
              yield offset % 2 == 0 ? values[offset / 2].re() : values[offset / 2].im();
            }
            default ->
                step.operator().apply(results[step.a()], results[step.b()], results[step.c()]);
          };
    }
    return new Complex(results[steps.results().get(0)], results[steps.results().get(1)]);
  }
}
