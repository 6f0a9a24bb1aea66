package dev.argand.core.formula;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An expression in real and complex variables. Immutable; equal subexpressions are shared, and
 * {@code toString} gives text that {@link #parse} reads back.
 */
public sealed interface Formula {
  /** The variable z, an activation's input. */
  static Formula z() {
    return new Variable("z");
  }

  /** The imaginary unit. */
  static Formula i() {
    return new Constant(0, 1);
  }

  /**
   * Reads a formula such as {@code z / (1 + abs(z))}. Any name that is not a function, {@code i} or
   * {@code pi} is a variable.
   *
   * @throws ArgandException with the column and the cause, if the text is not a formula
   */
  static Formula parse(String text) {
    return FormulaParser.parse(text);
  }

  /** A real number. */
  static Formula of(double value) {
    return new Constant(value, 0);
  }

  /** The operation applied to its arguments, just as written: nothing is simplified. */
  static Formula call(Op op, Formula... arguments) {
    return Call.of(op, List.of(arguments));
  }

  /** {@code then} where the condition holds, else {@code otherwise}. */
  static Formula where(Formula condition, Formula then, Formula otherwise) {
    return call(Op.WHERE, condition, then, otherwise);
  }

  /** A function of this formula alone. */
  default Formula apply(Op function) {
    return call(function, this);
  }

  /** The sum. */
  default Formula plus(Formula other) {
    return call(Op.ADD, this, other);
  }

  /** The difference. */
  default Formula minus(Formula other) {
    return call(Op.SUBTRACT, this, other);
  }

  /** The product. */
  default Formula times(Formula other) {
    return call(Op.MULTIPLY, this, other);
  }

  /** The quotient. */
  default Formula over(Formula other) {
    return call(Op.DIVIDE, this, other);
  }

  /** The power. */
  default Formula pow(double exponent) {
    return call(Op.POWER, this, of(exponent));
  }

  /** The direct subexpressions. */
  default List<Formula> arguments() {
    return List.of();
  }

  /** Whether this is true or false rather than a number. */
  default boolean isCondition() {
    return this instanceof Call call && call.op().isCondition();
  }

  /** Each distinct subexpression once, arguments before their users; this formula is last. */
  default List<Formula> terms() {
    Set<Formula> terms = new LinkedHashSet<>();
    // A derivative can be thousands of terms deep, so this keeps its own stack.
    Deque<Formula> open = new ArrayDeque<>(List.of(this));
    while (!open.isEmpty()) {
      int waiting = open.size();
      for (Formula argument : open.element().arguments().reversed()) {
        if (!terms.contains(argument)) {
          open.push(argument);
        }
      }
      if (open.size() == waiting) {
        terms.add(open.pop());
      }
    }
    return List.copyOf(terms);
  }

  /** The names of the variables, in order of first use. */
  default List<String> variables() {
    List<String> names = new ArrayList<>();
    for (Formula term : terms()) {
      if (term instanceof Variable(String name)) {
        names.add(name);
      }
    }
    return List.copyOf(names);
  }

  /** This formula with the named variable replaced. */
  default Formula substitute(String name, Formula value) {
    return replace(Map.of(new Variable(name), value));
  }

  /** This formula with the given subexpressions replaced, all at once. */
  default Formula replace(Map<? extends Formula, ? extends Formula> replacements) {
    Map<Formula, Formula> done = new HashMap<>(replacements);
    for (Formula term : terms()) {
      if (term instanceof Call call && !done.containsKey(term)) {
        done.put(
            term,
            Call.of(
                call.op(), call.arguments().stream().map(a -> done.getOrDefault(a, a)).toList()));
      }
    }
    return done.getOrDefault(this, this);
  }

  /**
   * Whether the value is provably real, given each variable's domain. {@code sqrt(x)} of a real x
   * is complex; {@code sqrt(abs(x))} and {@code where(x > 0, log(x), 0)} are real.
   *
   * @throws ArgandException for an unknown variable, or a complex value where a real one is needed
   */
  default Domain domain(Map<String, Domain> variables) {
    return typed(variables).domain();
  }

  /** This formula with its domain, and with each step that provably stays real marked as such. */
  default Typed typed(Map<String, Domain> variables) {
    return Typing.of(this, variables);
  }

  /** Limits that the value provably keeps; none if it can be complex. */
  default Interval range(Map<String, Domain> variables) {
    return Typing.range(this, variables);
  }

  /**
   * Limits on a real value.
   *
   * @param low the least that it can be, or −∞
   * @param high the most that it can be, or ∞
   */
  record Interval(double low, double high) {
    /** No limits. */
    public static final Interval ALL =
        new Interval(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);

    /**
     * The value clamped to these limits, which tells a proof of them and changes no value within.
     */
    public Formula clamp(Formula value) {
      Formula raised = Double.isFinite(low) ? call(Op.MAX, value, of(low)) : value;
      return Double.isFinite(high) ? call(Op.MIN, raised, of(high)) : raised;
    }
  }

  /**
   * A checked formula.
   *
   * @param formula the formula, with {@code re} around each root, logarithm, power and inverse
   *     function that provably stays real
   * @param domain the domain of its value
   */
  record Typed(Formula formula, Domain domain) {}

  /**
   * A number; real when {@code im} is zero.
   *
   * @param re the real part
   * @param im the imaginary part
   */
  record Constant(double re, double im) implements Formula {
    @Override
    public String toString() {
      return FormulaPrinter.print(this);
    }
  }

  /**
   * A named value.
   *
   * @param name the name
   */
  record Variable(String name) implements Formula {
    @Override
    public String toString() {
      return name;
    }
  }

  /** An operation and its arguments. */
  final class Call implements Formula {
    // Interning keeps equality shallow, which matters once derivatives share subexpressions.
    private static final Interner<Call> SHARED = Interners.newWeakInterner();

    private final Op op;
    private final List<Formula> arguments;
    private final int hash;
    private final int depth;

    private Call(Op op, List<Formula> arguments) {
      this.op = op;
      this.arguments = arguments;
      this.hash = Integer.rotateLeft(arguments.hashCode() * 0x9E3779B1, 13) + op.name().hashCode();
      int deepest = 0;
      for (Formula argument : arguments) {
        deepest = Math.max(deepest, argument instanceof Call call ? call.depth : 0);
      }
      this.depth = deepest + 1;
    }

    static Call of(Op op, List<Formula> arguments) {
      if (arguments.size() != op.arity()) {
        throw new ArgandException(
            op.spelling() + " takes " + op.arity() + " argument(s), not " + arguments.size());
      }
      for (int index = 0; index < arguments.size(); index++) {
        boolean wantsCondition = op == Op.AND || op == Op.OR || (op == Op.WHERE && index == 0);
        if (arguments.get(index).isCondition() != wantsCondition) {
          throw new ArgandException(
              "'"
                  + op.spelling()
                  + "' needs "
                  + (wantsCondition ? "a comparison" : "a number")
                  + " in place of "
                  + arguments.get(index));
        }
      }
      return SHARED.intern(new Call(op, arguments));
    }

    /** The operation. */
    public Op op() {
      return op;
    }

    @Override
    public List<Formula> arguments() {
      return arguments;
    }

    /** One argument. */
    public Formula argument(int index) {
      return arguments.get(index);
    }

    int depth() {
      return depth;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return this == other
          || (other instanceof Call call
              && hash == call.hash
              && op == call.op
              && arguments.equals(call.arguments));
    }

    @Override
    public int hashCode() {
      return hash;
    }

    @Override
    public String toString() {
      return FormulaPrinter.print(this);
    }
  }
}
