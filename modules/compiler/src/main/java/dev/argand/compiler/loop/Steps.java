package dev.argand.compiler.loop;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Expressions as straight-line code.
 *
 * @param list the steps, each after its arguments
 * @param loads the memory that is read
 * @param results the step that gives each expression
 */
public record Steps(List<Step> list, List<Access> loads, List<Integer> results) {
  /**
   * One operation. An argument that it does not take is 0.
   *
   * @param operator the operation
   * @param a the step of its first argument; for a load, its index in {@code loads}
   * @param b the step of its second argument
   * @param c the step of its third argument
   * @param constant a constant's number
   */
  public record Step(Operator operator, int a, int b, int c, double constant) {}

  /** The code that computes the expressions, each shared term once. */
  public static Steps of(List<Expr> expressions) {
    Map<Expr, Integer> indices = new HashMap<>();
    List<Step> steps = new ArrayList<>();
    List<Access> loads = new ArrayList<>();
    for (Expr term : Expr.terms(expressions)) {
      int[] arguments = new int[3];
      for (int index = 0; index < term.arguments().size(); index++) {
        arguments[index] = Objects.requireNonNull(indices.get(term.arguments().get(index)));
      }
      if (term.isLoad()) {
        arguments[0] = loads.size();
        loads.add(term.access());
      }
      indices.put(term, steps.size());
      steps.add(
          new Step(term.operator(), arguments[0], arguments[1], arguments[2], term.constant()));
    }
    return new Steps(
        List.copyOf(steps),
        List.copyOf(loads),
        expressions.stream().map(root -> Objects.requireNonNull(indices.get(root))).toList());
  }
}
