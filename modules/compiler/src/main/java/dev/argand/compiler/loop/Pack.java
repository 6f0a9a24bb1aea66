package dev.argand.compiler.loop;

import dev.argand.core.Shape;
import java.util.List;
import java.util.Optional;

/**
 * Lays out a product's left factor in the order that its kernel reads it: by batch, by block of
 * rows, by depth, by row within the block. The rows run over each result plane in turn and the
 * depth over each right plane, so a complex product becomes one real one. The last row repeats to
 * fill the last block.
 *
 * @param product a product in {@link Product.Gemm} form
 */
public record Pack(Product product) implements Statement {
  /** Gives a product its packed form, in a new buffer of the given region. */
  public static Pack of(Product product, CpuTarget.Simd target, Buffer.Region region) {
    int rows = product.count(Product.Role.M) * product.result().size();
    int block = target.block(rows, product.count(Product.Role.N));
    int panel = panel(product.right().size() * product.count(Product.Role.K), block);
    int size = Shape.of(product.count(Product.Role.BATCH), Math.ceilDiv(rows, block), panel).size();
    return new Pack(product.in(new Product.Gemm(Optional.of(new Buffer(region, size)), block)));
  }

  /** Marks a packed buffer as read or written; such a buffer has no other use. */
  static Access whole(Buffer packed, Shape space) {
    return new Access(packed, 0, new int[space.rank()]);
  }

  /** The distance between blocks, which leaves room for a vector that overhangs the last depth. */
  public static int panel(int depth, int block) {
    return Shape.of(depth + Math.ceilDiv(WorkerMemory.LINE, block), block).size();
  }

  /** The form of the product. */
  public Product.Gemm form() {
    return (Product.Gemm) product.form();
  }

  /** Where the packed factor goes. */
  public Buffer packed() {
    return form().packed().orElseThrow();
  }

  @Override
  public Shape space() {
    Shape space = product.space();
    for (int axis : product.axes(Product.Role.N)) {
      space = space.with(axis, 1);
    }
    return space;
  }

  @Override
  public List<Access> reads() {
    return product.left();
  }

  @Override
  public List<Access> writes() {
    return List.of(whole(packed(), product.space()));
  }

  @Override
  public int cost() {
    return 16 * product.terms().size();
  }

  @Override
  public boolean sumsSamples() {
    return product.sumsSamples();
  }

  @Override
  public Pack forSamples(int samples) {
    return new Pack(product.forSamples(samples));
  }
}
