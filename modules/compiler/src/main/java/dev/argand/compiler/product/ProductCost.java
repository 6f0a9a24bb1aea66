package dev.argand.compiler.product;

import static dev.argand.compiler.loop.Product.Role.BATCH;
import static dev.argand.compiler.loop.Product.Role.K;
import static dev.argand.compiler.loop.Product.Role.M;
import static dev.argand.compiler.loop.Product.Role.N;

import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.CpuTarget;
import dev.argand.compiler.loop.Product;
import dev.argand.compiler.loop.WorkerMemory;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Estimates the cycles of a product in each of its forms. They are infinite where its strides do
 * not suit the form.
 *
 * @param target the machine
 * @param share for a factor, the part of a copy of it that one tile has to pay for
 */
public record ProductCost(CpuTarget.Simd target, ToDoubleFunction<List<Access>> share) {
  /** For one number that is copied alone. */
  public static final double CYCLES_PER_COPY = 1.8;

  private static final double CYCLES_PER_TRANSPOSED_VECTOR = 8;
  private static final double CYCLES_PER_LANE_SUM = 16;
  private static final int MANY = 48;

  /** Up to this many vectors of columns do not repay packing the left factor. */
  private static final int FEW_VECTORS = 48;

  /** The part of a first-level cache that the left factor may take. */
  private static final int FIRST_LEVEL_NUMBERS = 6 << 10;

  /** Rows that are a multiple of this apart share a few sets of that cache. */
  private static final int SAME_SETS = 16 * WorkerMemory.LINE;

  /** With a multiple of this, they all share one. */
  private static final int SAME_SET = 4 * SAME_SETS;

  /** As a GEMM whose result has contiguous columns, with the copies that its factors need. */
  public double gemmCycles(Product product) {
    if (product.count(N) < target.lanes()) {
      return Double.POSITIVE_INFINITY;
    }
    boolean contiguous = hasContiguousColumns(product);
    int run =
        product.run(
            N,
            contiguous
                ? List.of(product.result().getFirst(), product.right().getFirst())
                : List.of(product.result().getFirst()));
    int rows = product.count(M) * product.left().size();
    int block = target.block(rows, product.count(N));
    boolean transposes = product.run(K, List.of(product.right().getFirst())) >= target.lanes();
    double copies =
        (readsLeftInPlace(product)
                ? 0
                : product.count(M) * product.terms().size() * share.applyAsDouble(product.left()))
            + (contiguous
                ? 0
                : product.count(N)
                    * product.right().size()
                    * share.applyAsDouble(product.right())
                    * (transposes
                        ? Math.min(
                            1, CYCLES_PER_TRANSPOSED_VECTOR / CYCLES_PER_COPY / target.lanes())
                        : 1));
    return multiplyCycles(product, run)
            * Math.ceilDiv(rows, block)
            * block
            / rows
            * Math.max(1, 3.0 / block)
        + CYCLES_PER_COPY * copies * product.count(K) * product.count(BATCH);
  }

  /** With the sum, or the separate products, in the lanes. */
  public double dotCycles(Product product) {
    List<Access> factors = List.of(product.left().getFirst(), product.right().getFirst());
    int deep = product.run(K, factors);
    int wide =
        product.run(BATCH, List.of(factors.get(0), factors.get(1), product.result().getFirst()));
    if (Math.max(deep, wide) < 2) {
      return Double.POSITIVE_INFINITY;
    }
    double sums =
        (double) product.count(M)
            * product.count(N)
            * product.count(BATCH)
            * product.terms().size();
    return multiplyCycles(product, wide > 1 ? wide : deep) * 1.25
        + sums * (wide > 1 ? 1.5 : CYCLES_PER_LANE_SUM);
  }

  private double multiplyCycles(Product product, int run) {
    return product.work() / run * Math.ceilDiv(run, target.lanes()) / 2;
  }

  /**
   * Whether to do without packing. That takes a kernel for the factor's own strides, so it is done
   * only where too few columns would share the cost of the copy.
   */
  public boolean readsLeftInPlace(Product product) {
    int rows = product.count(M);
    return product.terms().size() == 1
        && !product.terms().getFirst().negated()
        && rows >= target.block(rows, product.count(N))
        && product.count(N) <= share.applyAsDouble(product.left()) * FEW_VECTORS * target.lanes()
        && product.leftMatrix().filter(strides -> staysInCache(strides, product)).isPresent();
  }

  /** Whether a block of rows stays in the first-level cache while it meets all the columns. */
  private static boolean staysInCache(Product.Strides left, Product product) {
    return left.depth() == 1
        ? left.row() > 0 && left.row() % SAME_SET != 0
        : left.row() == 1
            && left.depth() > 0
            && (long) left.depth() * product.count(K) <= FIRST_LEVEL_NUMBERS;
  }

  /** Whether the right factor's rows, which each block reads again, all share a few cache sets. */
  public static boolean crowdsCache(Product product) {
    return product.count(M) * product.result().size() >= MANY
        && IntStream.of(product.axes(K))
            .anyMatch(axis ->
                product.space().get(axis) >= MANY
                    && product.right().getFirst().stride(axis) % SAME_SETS == 0);
  }

  /** Whether columns fill a vector in both the right factor and the result. */
  public boolean hasContiguousColumns(Product product) {
    return product.run(N, List.of(product.result().getFirst(), product.right().getFirst()))
        >= target.lanes();
  }

  /** Whether they do in the result. */
  public boolean hasContiguousResult(Product product) {
    return product.run(N, List.of(product.result().getFirst())) >= target.lanes();
  }
}
