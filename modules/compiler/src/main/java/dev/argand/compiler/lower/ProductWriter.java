package dev.argand.compiler.lower;

import static dev.argand.compiler.loop.Product.Role.BATCH;
import static dev.argand.compiler.loop.Product.Role.K;
import static dev.argand.compiler.loop.Product.Role.M;
import static dev.argand.compiler.loop.Product.Role.N;
import static dev.argand.compiler.lower.Schedule.region;

import com.google.common.primitives.Doubles;
import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.CpuTarget;
import dev.argand.compiler.loop.Loop;
import dev.argand.compiler.loop.Pack;
import dev.argand.compiler.loop.Product;
import dev.argand.compiler.product.Panels;
import dev.argand.compiler.product.ProductCost;
import dev.argand.compiler.product.ShortRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Chooses a product's form by its estimated cycles, and writes it with the copies it needs. */
final class ProductWriter {
  /** What the loop that follows a product takes, such as an activation. */
  private static final double CYCLES_PER_RESULT_VECTOR = 12;

  private static final int SMALL_MATRIX = 1 << 16;

  private final Schedule schedule;
  private final LoopWriter loops;
  private final CpuTarget.Simd target;
  private final int phase;
  private final double sharedCost;
  private final ProductCost cost;

  /** {@code sharedCost} is the part of a copy for the whole batch that one tile has to pay for. */
  ProductWriter(
      Schedule schedule, LoopWriter loops, CpuTarget.Simd target, int phase, double sharedCost) {
    this.sharedCost = sharedCost;
    this.schedule = schedule;
    this.loops = loops;
    this.target = target;
    this.phase = phase;
    cost = new ProductCost(target, this::share);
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
    double inner = cost.dotCycles(product);
    if (Math.min(inner, gemmCycles(outer)) == Double.POSITIVE_INFINITY) {
      return false;
    }
    if (inner < gemmCycles(outer)) {
      schedule.add(phase, product);
    } else if (cost.hasContiguousResult(outer)) {
      writeWithSuitableRight(outer);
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
        writeWithSuitableRight(dense);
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
    double addedVectors = results(product) / rows.length() - results(product) / target.lanes();
    double otherwise =
        Doubles.min(gemmCycles(product), gemmCycles(mirrored(product)), cost.dotCycles(product));
    return gemmCycles(withDenseResult(rows.joined())) + CYCLES_PER_RESULT_VECTOR * addedVectors
        < otherwise;
  }

  /** Copies the right factor first, unless it suits the micro-kernel as it lies. */
  private void writeWithSuitableRight(Product product) {
    if (cost.hasContiguousColumns(product) && !ProductCost.crowdsCache(product)) {
      writeGemm(product);
      return;
    }
    boolean isShared = phaseOf(product.right()) != phase;
    Optional<Panels> panels = isShared ? Panels.of(product, target.lanes()) : Optional.empty();
    if (panels.isEmpty()) {
      writeGemm(withCopiedRight(product, new DenseOrder(product, BATCH, K, N), 0));
      return;
    }
    Product cut = panels.get().cut();
    writeGemm(withCopiedRight(cut, new DenseOrder(cut.space(), panels.get().order()), 0));
    panels.get().rest().ifPresent(this::writeWithSuitableRight);
  }

  /** Multiplies into a matrix whose columns fill the lanes, and copies that to the result. */
  private void writeThroughCopy(Product product) {
    DenseOrder order = new DenseOrder(product, BATCH, M, N);
    Product dense = withDenseResult(product);
    writeWithSuitableRight(dense);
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
        && product.run(K, List.of(product.left().getFirst())) > 1
        && product.run(N, List.of(product.result().getFirst())) >= target.lanes();
  }

  /** With the copy of the result, where that has no contiguous columns. */
  private double gemmCycles(Product product) {
    return cost.hasContiguousResult(product)
        ? cost.gemmCycles(product)
        : cost.gemmCycles(withDenseResult(product))
            + ProductCost.CYCLES_PER_COPY * results(product);
  }

  private static double results(Product product) {
    return product.space().entries() / product.count(K) * product.result().size();
  }

  private double share(List<Access> planes) {
    return phaseOf(planes) == phase ? 1 : sharedCost;
  }

  private int phaseOf(List<Access> planes) {
    return planes.getFirst().buffer().region() == Buffer.Region.TILE ? phase : phase - phase % 2;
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
    if (cost.readsLeftInPlace(product)) {
      int block = target.block(product.count(M), product.count(N));
      schedule.add(phase, product.in(new Product.Gemm(Optional.empty(), block)));
      return;
    }
    int at = phaseOf(product.left());
    schedule.add(phase, product.in(schedule.pack(at, Pack.of(product, target, region(at)))));
  }
}
