package dev.argand.compiler.lower;

import static dev.argand.compiler.loop.Product.Role.BATCH;
import static dev.argand.compiler.loop.Product.Role.K;
import static dev.argand.compiler.loop.Product.Role.M;
import static dev.argand.compiler.loop.Product.Role.N;
import static dev.argand.compiler.lower.Schedule.region;

import com.google.common.primitives.Doubles;
import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Axes;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.CpuTarget;
import dev.argand.compiler.loop.Loop;
import dev.argand.compiler.loop.Pack;
import dev.argand.compiler.loop.Product;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.compiler.optimize.ShortRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Chooses a product's form by its estimated cycles, and writes it with the copies it needs. */
final class ProductWriter {
  private static final double CYCLES_PER_COPY = 1.8;
  private static final double CYCLES_PER_TRANSPOSED_VECTOR = 8;
  private static final double CYCLES_PER_LANE_SUM = 16;

  /** What the loop that follows a product takes, such as an activation. */
  private static final double CYCLES_PER_RESULT_VECTOR = 12;

  private static final int SMALL_MATRIX = 1 << 16;
  private static final int MANY = 48;

  /** Up to this many vectors of columns do not repay packing the left factor. */
  private static final int FEW_VECTORS = 48;

  /** The part of a first-level cache that the left factor may take. */
  private static final int FIRST_LEVEL_NUMBERS = 6 << 10;

  /** Rows that are a multiple of this apart share a few sets of that cache. */
  private static final int SAME_SETS = 16 * WorkerMemory.LINE;

  /** With a multiple of this, they all share one. */
  private static final int SAME_SET = 4 * SAME_SETS;

  private final Schedule schedule;
  private final LoopWriter loops;
  private final CpuTarget.Simd target;
  private final int phase;
  private final double sharedCost;

  /** {@code sharedCost} is the part of a copy for the whole batch that one tile has to pay for. */
  ProductWriter(
      Schedule schedule, LoopWriter loops, CpuTarget.Simd target, int phase, double sharedCost) {
    this.sharedCost = sharedCost;
    this.schedule = schedule;
    this.loops = loops;
    this.target = target;
    this.phase = phase;
  }

  /** Writes the product, unless its strides suit no vector kernel. */
  boolean write(Product product) {
    Product mirrored = mirrored(product);
    for (Product each : List.of(product, mirrored)) {
      if (isRowTimesSmallMatrix(each)) {
        int pitch = Math.ceilDiv(each.count(N), target.lanes()) * target.lanes();
        Product aligned = withCopiedRight(each, new DenseOrder(each, K, N), pitch);
        schedule.add(phase, aligned.in(new Product.Gemv(pitch)));
        return true;
      }
    }
    Product outer = gemmCycles(product) <= gemmCycles(mirrored) ? product : mirrored;
    double inner = dotCycles(product);
    if (Math.min(inner, gemmCycles(outer)) == Double.POSITIVE_INFINITY) {
      return writeDotOnCopy(product) || writeDotOnCopy(mirrored);
    }
    if (inner < gemmCycles(outer)) {
      schedule.add(phase, product);
    } else if (hasContiguousResult(outer)) {
      writeGemm(withSuitableRight(outer));
    } else {
      writeThroughCopy(outer);
    }
    return true;
  }

  private static Product mirrored(Product product) {
    return new Product(
        product.space(),
        /* left= */ product.right(),
        /* right= */ product.left(),
        product.result(),
        product.terms().stream()
            .map(term ->
                new Product.Term(
                    /* left= */ term.right(),
                    /* right= */ term.left(),
                    term.result(),
                    term.negated()))
            .toList(),
        product.accumulates(),
        product.form());
  }

  /**
   * Writes a product on {@link ShortRows} across their gaps, if that is its fastest form. The
   * result is then not where the product says, but in the planes that this gives.
   */
  Optional<List<Access>> writeAcrossGaps(Product product) {
    for (Product each : List.of(product, mirrored(product))) {
      Optional<ShortRows> found = ShortRows.of(each).filter(this::paysToJoin);
      if (found.isPresent()) {
        Product dense = withDenseResult(found.get().joined());
        writeGemm(withSuitableRight(dense));
        return Optional.of(dense.result().stream().map(found.get()::withoutGaps).toList());
      }
    }
    return Optional.empty();
  }

  private boolean paysToJoin(ShortRows rows) {
    Product product = rows.product();
    if (rows.length() >= target.lanes()) {
      return false;
    }
    double results = product.space().entries() / product.count(K) * product.result().size();
    double addedVectors = results / rows.length() - results / target.lanes();
    double otherwise =
        Doubles.min(gemmCycles(product), gemmCycles(mirrored(product)), dotCycles(product));
    return gemmCycles(withDenseResult(rows.joined())) + CYCLES_PER_RESULT_VECTOR * addedVectors
        < otherwise;
  }

  /** Makes the right factor contiguous along the depth, if the left one is. */
  private boolean writeDotOnCopy(Product product) {
    boolean suits =
        product.count(M) > 1
            && run(product, K, List.of(product.left().getFirst())) >= target.lanes();
    if (suits) {
      schedule.add(phase, withCopiedRight(product, new DenseOrder(product, BATCH, N, K), 0));
    }
    return suits;
  }

  private Product withSuitableRight(Product product) {
    return hasContiguousColumns(product) && !crowdsCache(product)
        ? product
        : withCopiedRight(product, new DenseOrder(product, BATCH, K, N), 0);
  }

  /** Multiplies into a matrix whose columns fill the lanes, and copies that to the result. */
  private void writeThroughCopy(Product product) {
    DenseOrder order = new DenseOrder(product, BATCH, M, N);
    Product dense = withDenseResult(product);
    writeGemm(withSuitableRight(dense));
    Loop.Mode mode = product.accumulates() ? Loop.Mode.ADD : Loop.Mode.SET;
    for (int plane = 0; plane < product.result().size(); plane++) {
      loops.append(phase, order.copy(dense.result().get(plane), product.result().get(plane), mode));
    }
  }

  private Product withDenseResult(Product product) {
    DenseOrder order = new DenseOrder(product, BATCH, M, N);
    List<Access> planes =
        product.result().stream()
            .map(_ -> order.inProduct(Layouts.allocate(region(phase), order.space())))
            .toList();
    return new Product(
        product.space(),
        product.left(),
        product.right(),
        planes,
        product.terms(),
        false,
        product.form());
  }

  private boolean hasContiguousResult(Product product) {
    return run(product, N, List.of(product.result().getFirst())) >= target.lanes();
  }

  /**
   * Such a product is over sooner than its row could be packed. The matrix is copied beforehand.
   */
  private boolean isRowTimesSmallMatrix(Product product) {
    return product.count(M) * product.count(BATCH) == 1
        && product.work() <= SMALL_MATRIX
        && !product.accumulates()
        && phaseOf(product.right()) != phase
        && product.result().getFirst().buffer().region() == Buffer.Region.TILE
        && product.axes(K).length == 1
        && product.axes(N).length == 1
        && run(product, K, List.of(product.left().getFirst())) > 1
        && run(product, N, List.of(product.result().getFirst())) >= target.lanes();
  }

  private double gemmCycles(Product product) {
    if (product.count(N) < target.lanes()) {
      return Double.POSITIVE_INFINITY;
    }
    if (!hasContiguousResult(product)) {
      double results = product.space().entries() / product.count(K) * product.result().size();
      return gemmCycles(withDenseResult(product)) + CYCLES_PER_COPY * results;
    }
    boolean contiguous = hasContiguousColumns(product);
    int run =
        run(
            product,
            N,
            contiguous
                ? List.of(product.result().getFirst(), product.right().getFirst())
                : List.of(product.result().getFirst()));
    int rows = product.count(M) * product.left().size();
    int block = target.block(rows, product.count(N));
    boolean transposes = run(product, K, List.of(product.right().getFirst())) >= target.lanes();
    double copies =
        (readsLeftInPlace(product)
                ? 0
                : product.count(M) * product.terms().size() * share(product.left()))
            + (contiguous
                ? 0
                : product.count(N)
                    * product.right().size()
                    * share(product.right())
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

  private double dotCycles(Product product) {
    List<Access> factors = List.of(product.left().getFirst(), product.right().getFirst());
    int deep = run(product, K, factors);
    int wide =
        run(product, BATCH, List.of(factors.get(0), factors.get(1), product.result().getFirst()));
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

  private double share(List<Access> planes) {
    return phaseOf(planes) == phase ? 1 : sharedCost;
  }

  private int phaseOf(List<Access> planes) {
    return planes.getFirst().buffer().region() == Buffer.Region.TILE ? phase : phase - phase % 2;
  }

  /** Whether the right factor's rows, which each block reads again, all share a few cache sets. */
  private static boolean crowdsCache(Product product) {
    return product.count(M) * product.result().size() >= MANY
        && IntStream.of(product.axes(K))
            .anyMatch(axis ->
                product.space().get(axis) >= MANY
                    && product.right().getFirst().stride(axis) % SAME_SETS == 0);
  }

  private boolean hasContiguousColumns(Product product) {
    return run(product, N, List.of(product.result().getFirst(), product.right().getFirst()))
        >= target.lanes();
  }

  /** The length of the innermost run of a role's axes that is contiguous in all accesses. */
  private static int run(Product product, Product.Role role, List<Access> accesses) {
    List<Axes.Axis> axes = Axes.of(product.space(), product.axes(role), accesses).list();
    return !axes.isEmpty()
            && IntStream.range(0, accesses.size())
                .allMatch(index -> axes.getLast().stride(index) == 1)
        ? axes.getLast().size()
        : 1;
  }

  /** With a {@code pitch} other than 0, the factor is a matrix whose rows start so far apart. */
  private Product withCopiedRight(Product product, DenseOrder order, int pitch) {
    int at = phaseOf(product.right());
    List<Access> copies = new ArrayList<>();
    for (Access plane : product.right()) {
      Access room =
          pitch == 0
              ? Layouts.allocate(region(at), order.space())
              : new Access(
                  Buffer.ofRows(region(at), product.count(K) * pitch, pitch), 0, pitch, 1, 0);
      copies.add(order.inProduct(room));
      loops.append(at, order.copy(plane, copies.getLast(), Loop.Mode.SET));
    }
    return new Product(
        product.space(),
        product.left(),
        copies,
        product.result(),
        product.terms(),
        product.accumulates(),
        product.form());
  }

  private void writeGemm(Product product) {
    if (product.left().size() < product.right().size()) {
      // Stacked, a real matrix on complex columns would be half zeros.
      product.terms().forEach(term -> writeGemm(product.only(term)));
      return;
    }
    if (readsLeftInPlace(product)) {
      int block = target.block(product.count(M), product.count(N));
      schedule.add(phase, product.in(new Product.Gemm(Optional.empty(), block)));
      return;
    }
    int at = phaseOf(product.left());
    schedule.add(phase, product.in(schedule.pack(at, Pack.of(product, target, region(at)))));
  }

  /**
   * Whether to do without packing. That takes a kernel for the factor's own strides, so it is done
   * only where too few columns would share the cost of the copy.
   */
  private boolean readsLeftInPlace(Product product) {
    int rows = product.count(M);
    return product.terms().size() == 1
        && !product.terms().getFirst().negated()
        && rows >= target.block(rows, product.count(N))
        && product.count(N) <= share(product.left()) * FEW_VECTORS * target.lanes()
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
}
