package dev.argand.compiler.loop;

import static com.google.common.base.Preconditions.checkArgument;

import dev.argand.core.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Matrix products between real planes. The planes of one operand share their strides and region.
 *
 * @param space the sizes of the axes
 * @param left the planes of one factor
 * @param right the planes of the other
 * @param result the planes of the result, which have stride 0 along the axes that are summed
 * @param terms which planes multiply into which
 * @param accumulates whether the result is added to rather than replaced
 * @param form which axis lies in the vector lanes
 */
public record Product(
    Shape space,
    List<Access> left,
    List<Access> right,
    List<Access> result,
    List<Term> terms,
    boolean accumulates,
    Form form)
    implements Statement {
  /** Checks that the planes of each operand are alike, and that each of the result's has a term. */
  public Product {
    for (List<Access> planes : List.of(left, right, result)) {
      checkArgument(
          planes.getFirst().buffer().region() == planes.getLast().buffer().region()
              && Arrays.equals(planes.getFirst().strides(), planes.getLast().strides()),
          "planes %s differ",
          planes);
    }
    checkArgument(
        terms.stream().map(Term::result).distinct().count() == result.size(),
        "a plane has no term");
  }

  /**
   * One real product, by the indices of its planes.
   *
   * @param left the plane of the left factor
   * @param right the plane of the right factor
   * @param result the plane that it is added to
   * @param negated whether it is subtracted instead
   */
  public record Term(int left, int right, int result, boolean negated) {}

  /** What an axis does in a product. */
  public enum Role {
    /** Counts separate products. */
    BATCH,
    /** The rows, which run along the left factor and the result. */
    M,
    /** The columns, which run along the right factor and the result. */
    N,
    /** The depth, which is summed over. */
    K
  }

  /** The arrangement that the operands' strides allow. */
  public sealed interface Form {}

  /**
   * Columns are contiguous in the right factor and the result, and fill at least one vector.
   *
   * @param packed the left factor as {@link Pack} lays it out; if there is none, the factor is read
   *     where it lies, as a {@linkplain #leftMatrix matrix} of at least one block
   * @param block the number of rows that are multiplied together
   */
  public record Gemm(Optional<Buffer> packed, int block) implements Form {}

  /**
   * How the entries of a matrix lie in memory.
   *
   * @param row the distance between its rows
   * @param depth the distance between the entries of a row
   */
  public record Strides(int row, int depth) {}

  /**
   * One contiguous row times a small matrix, whose columns are contiguous in it and in the result
   * and fill at least one vector. Nothing is packed, and the result is replaced.
   *
   * @param pitch the distance between the matrix's rows
   */
  public record Gemv(int pitch) implements Form {}

  /** One axis is contiguous in both factors: it is summed, or contiguous in the result too. */
  public record Dot() implements Form {}

  /**
   * Only the points whose verdict is positive count. If the product accumulates they are the depths
   * that are summed. If not they are the columns that are replaced, and a negative verdict clears
   * its column.
   *
   * @param verdict a number for each point, and for each separate product
   */
  public record Sparse(Access verdict) implements Form {}

  /** The axes with a role, leaving out those of size 1. */
  public int[] axes(Role role) {
    int[] axes = new int[space.rank()];
    int found = 0;
    for (int axis = 0; axis < axes.length; axis++) {
      if (space.get(axis) > 1 && role(axis) == role) {
        axes[found++] = axis;
      }
    }
    return Arrays.copyOf(axes, found);
  }

  /** The number of points along the axes with a role. */
  public int count(Role role) {
    int count = 1;
    for (int axis : axes(role)) {
      count = Math.multiplyExact(count, space.get(axis));
    }
    return count;
  }

  /** The offset of each point along the axes with a role, in row-major order. */
  public int[] offsets(Role role, Access access) {
    return Axes.of(space, axes(role), List.of(access)).offsets(0);
  }

  /** The length of the innermost run of a role's axes that is contiguous in all accesses. */
  public int run(Role role, List<Access> accesses) {
    List<Axes.Axis> axes = Axes.of(space, axes(role), accesses).list();
    return !axes.isEmpty()
            && IntStream.range(0, accesses.size())
                .allMatch(index -> axes.getLast().stride(index) == 1)
        ? axes.getLast().size()
        : 1;
  }

  /** The axes with a role, as the left factor has them. */
  public Axes leftAxes(Role role) {
    return Axes.of(space, axes(role), left);
  }

  /** The left factor's strides, if its rows are evenly spaced and so are its depths. */
  public Optional<Strides> leftMatrix() {
    List<Axes.Axis> rows = leftAxes(Role.M).list();
    List<Axes.Axis> depths = leftAxes(Role.K).list();
    return rows.size() == 1 && depths.size() == 1
        ? Optional.of(new Strides(rows.getFirst().stride(0), depths.getFirst().stride(0)))
        : Optional.empty();
  }

  /** What an axis does. */
  public Role role(int axis) {
    if (result.getFirst().stride(axis) == 0) {
      return Role.K;
    }
    if (left.getFirst().stride(axis) == 0) {
      return Role.N;
    }
    return right.getFirst().stride(axis) == 0 ? Role.M : Role.BATCH;
  }

  /** One term as a product of its own. */
  public Product only(Term term) {
    return new Product(
        space,
        List.of(left.get(term.left)),
        List.of(right.get(term.right)),
        List.of(result.get(term.result)),
        List.of(new Term(0, 0, 0, term.negated)),
        accumulates,
        form);
  }

  /** The same product in another form. */
  public Product in(Form other) {
    return new Product(space, left, right, result, terms, accumulates, other);
  }

  /** The same product over another space, with the right factor and the result changed to suit. */
  public Product over(Shape other, UnaryOperator<Access> change) {
    return new Product(
        other,
        left,
        right.stream().map(change).toList(),
        result.stream().map(change).toList(),
        terms,
        accumulates,
        form instanceof Sparse(Access verdict) ? new Sparse(change.apply(verdict)) : form);
  }

  @Override
  public List<Access> reads() {
    List<Access> all =
        new ArrayList<>(
            form instanceof Gemm(Optional<Buffer> packed, _) && packed.isPresent()
                ? List.of(Pack.whole(packed.get(), space))
                : left);
    all.addAll(right);
    if (form instanceof Sparse(Access verdict)) {
      all.add(verdict);
    }
    return all;
  }

  @Override
  public double work() {
    // A sparse product seldom does more than read its verdicts.
    return form instanceof Sparse ? count(accumulates ? Role.K : Role.N) : Statement.super.work();
  }

  @Override
  public List<Access> writes() {
    return result;
  }

  @Override
  public int cost() {
    return terms.size();
  }

  @Override
  public boolean sumsSamples() {
    return space.get(space.rank() - 1) > 1 && role(space.rank() - 1) == Role.K;
  }

  @Override
  public Product forSamples(int samples) {
    return new Product(
        space.with(space.rank() - 1, samples), left, right, result, terms, accumulates, form);
  }
}
