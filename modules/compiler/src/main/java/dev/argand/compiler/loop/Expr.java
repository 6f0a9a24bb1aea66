package dev.argand.compiler.loop;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A real expression at one point of a loop. Immutable. Equal expressions with arguments are one
 * object, which keeps comparisons shallow.
 *
 * <p>The arithmetic methods drop terms that are structurally zero, which is how a real value costs
 * nothing for its imaginary part, and they fuse multiply-adds. Later rewriting does neither, so
 * fusing loops never changes a value.
 */
public final class Expr {
  private static final Interner<Expr> SHARED = Interners.newWeakInterner();

  /** Zero. */
  public static final Expr ZERO = of(0);

  /** One. */
  public static final Expr ONE = of(1);

  private final Operator operator;
  private final List<Expr> arguments;
  private final double constant;
  private final @Nullable Access access;
  private final int hash;

  private Expr(Operator operator, List<Expr> arguments, double constant, @Nullable Access access) {
    this.operator = operator;
    this.arguments = arguments;
    this.constant = constant;
    this.access = access;
    this.hash =
        Integer.rotateLeft(arguments.hashCode() * 0x9E3779B1, 13)
            + operator.name().hashCode()
            + Double.hashCode(constant)
            + Objects.hashCode(access);
  }

  /** A fixed number. */
  public static Expr of(double value) {
    return new Expr(Operator.CONSTANT, List.of(), value, null);
  }

  /** An operation on its arguments; worked out now if they are all fixed. */
  public static Expr of(Operator operator, Expr... arguments) {
    List<Expr> list = List.of(arguments);
    boolean fixed = arguments.length > 0 && !operator.isCondition();
    for (Expr argument : arguments) {
      fixed &= argument.isConstant();
    }
    return fixed
        ? of(
            operator.apply(
                list.getFirst().constant,
                list.get(list.size() / 2).constant,
                list.getLast().constant))
        : SHARED.intern(new Expr(operator, list, 0, null));
  }

  /** A number from memory. */
  public static Expr load(Access access) {
    return new Expr(Operator.LOAD, List.of(), 0, access);
  }

  /** The operation. */
  public Operator operator() {
    return operator;
  }

  /** Its arguments. */
  public List<Expr> arguments() {
    return arguments;
  }

  /** The number of a constant. */
  public double constant() {
    return constant;
  }

  /** The memory that a load reads. */
  public Access access() {
    return Objects.requireNonNull(access, "not a load");
  }

  /** Roughly how many machine operations this one step takes. */
  public int cost() {
    return isLoad() ? access().cost() : operator.cost();
  }

  /** Whether this is a fixed number. */
  public boolean isConstant() {
    return operator == Operator.CONSTANT;
  }

  /** Whether this is a load. */
  public boolean isLoad() {
    return operator == Operator.LOAD;
  }

  /** Whether this is the fixed number zero. */
  public boolean isZero() {
    return isConstant() && constant == 0;
  }

  /** A function of this value alone. */
  public Expr apply(Operator function) {
    return of(function, this);
  }

  /** The sum. */
  public Expr plus(Expr other) {
    if (isZero() || other.isZero()) {
      return isZero() ? other : this;
    }
    if (other.operator == Operator.NEGATE) {
      return minus(other.negate());
    }
    Expr product = other.operator == Operator.MULTIPLY ? other : this;
    return product.operator == Operator.MULTIPLY
        ? of(
            Operator.MULTIPLY_ADD,
            product.arguments.get(0),
            product.arguments.get(1),
            product.equals(this) ? other : this)
        : of(Operator.ADD, this, other);
  }

  /** The sum with a number. */
  public Expr plus(double number) {
    return plus(of(number));
  }

  /** The difference. */
  public Expr minus(Expr other) {
    if (other.operator == Operator.NEGATE) {
      return plus(other.negate());
    }
    return other.isZero() ? this : of(Operator.SUBTRACT, this, other);
  }

  /** The product. */
  public Expr times(Expr other) {
    if (isConstant() && !other.isConstant()) {
      return other.times(this);
    }
    if (isZero() || other.isZero()) {
      return ZERO;
    }
    if (other.isConstant() && Math.abs(other.constant) == 1) {
      return other.constant > 0 ? this : negate();
    }
    if (operator == Operator.NEGATE || other.operator == Operator.NEGATE) {
      return operator == Operator.NEGATE
          ? negate().times(other).negate()
          : times(other.negate()).negate();
    }
    return of(Operator.MULTIPLY, this, other);
  }

  /** The product with a number. */
  public Expr times(double number) {
    return times(of(number));
  }

  /** The quotient. */
  public Expr over(Expr other) {
    return isZero() || other.equals(ONE) ? this : of(Operator.DIVIDE, this, other);
  }

  /** The negative. */
  public Expr negate() {
    if (isZero()) {
      return this;
    }
    return operator == Operator.NEGATE ? arguments.getFirst() : apply(Operator.NEGATE);
  }

  /** The absolute value. */
  public Expr abs() {
    return operator == Operator.ABS ? this : apply(Operator.ABS);
  }

  /** This value with the sign of another. */
  public Expr withSignOf(Expr other) {
    return of(Operator.COPY_SIGN, this, other);
  }

  /** The condition that this is less than another. */
  public Expr below(Expr other) {
    return of(Operator.LESS, this, other);
  }

  /** The condition that this is less than a number. */
  public Expr below(double number) {
    return below(of(number));
  }

  /** The condition that this is more than a number. */
  public Expr above(double number) {
    return of(number).below(this);
  }

  /** The condition that this equals a number. */
  public Expr is(double number) {
    return of(Operator.EQUAL, this, of(number));
  }

  /** {@code then} where this condition holds, else {@code otherwise}. */
  public Expr select(Expr then, Expr otherwise) {
    return then.equals(otherwise) ? then : of(Operator.SELECT, this, then, otherwise);
  }

  /** Each distinct subexpression of the roots once, arguments before their users. */
  public static List<Expr> terms(Collection<Expr> roots) {
    Set<Expr> done = new HashSet<>();
    List<Expr> terms = new ArrayList<>();
    Deque<Expr> open = new ArrayDeque<>(roots);
    while (!open.isEmpty()) {
      Expr top = open.getFirst();
      int waiting = open.size();
      for (int index = top.arguments.size() - 1; index >= 0; index--) {
        if (!done.contains(top.arguments.get(index))) {
          open.push(top.arguments.get(index));
        }
      }
      if (open.size() == waiting && done.add(open.pop())) {
        terms.add(top);
      }
    }
    return terms;
  }

  /** The roots with {@code rule} applied to each subexpression, arguments first. */
  public static List<Expr> rewrite(List<Expr> roots, UnaryOperator<Expr> rule) {
    Map<Expr, Expr> done = new HashMap<>();
    for (Expr term : terms(roots)) {
      done.put(term, rule.apply(term.with(done)));
    }
    List<Expr> rewritten = new ArrayList<>(roots);
    rewritten.replaceAll(root -> done.getOrDefault(root, root));
    return rewritten;
  }

  /** The roots, with the access of every load changed. */
  public static List<Expr> moved(List<Expr> roots, UnaryOperator<Access> change) {
    return rewrite(roots, term -> term.isLoad() ? load(change.apply(term.access())) : term);
  }

  /** This operation with any of its direct arguments replaced. */
  public Expr with(Map<Expr, Expr> replacements) {
    if (arguments.isEmpty()) {
      return this;
    }
    Expr[] replaced = new Expr[arguments.size()];
    boolean changed = false;
    for (int index = 0; index < replaced.length; index++) {
      replaced[index] = replacements.getOrDefault(arguments.get(index), arguments.get(index));
      changed |= !replaced[index].equals(arguments.get(index));
    }
    return changed ? of(operator, replaced) : this;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Expr expr
            && hash == expr.hash
            && operator == expr.operator
            && Double.compare(constant, expr.constant) == 0
            && Objects.equals(access, expr.access)
            && arguments.equals(expr.arguments));
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
