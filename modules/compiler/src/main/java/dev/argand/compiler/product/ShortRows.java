package dev.argand.compiler.product;

import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Product;
import dev.argand.core.Shape;
import java.util.Optional;

/**
 * A product whose columns lie in rows with gaps between them, as the positions of a padded image
 * do. Where the rows are too short to fill a vector, it can take the gaps for columns too. Those
 * give results that nothing reads, but the factor needs no copy.
 *
 * @param product the product
 * @param down the axis that counts the rows
 * @param along the axis within a row
 */
public record ShortRows(Product product, int down, int along) {
  /** So many times the columns cost more than any copy. */
  private static final int MOST_WASTE = 4;

  /** The rows of a product's right factor, if it has such. */
  public static Optional<ShortRows> of(Product product) {
    int[] axes = product.axes(Product.Role.N);
    if (axes.length < 2) {
      return Optional.empty();
    }
    ShortRows rows = new ShortRows(product, axes[axes.length - 2], axes[axes.length - 1]);
    boolean isPosition = rows.along < product.space().rank() - 1;
    boolean isContiguous = product.right().getFirst().stride(rows.along) == 1;
    boolean hasNarrowGaps =
        rows.pitch() > rows.length() && rows.pitch() <= (long) MOST_WASTE * rows.length();
    return Optional.of(rows).filter(_ -> isPosition && isContiguous && hasNarrowGaps);
  }

  /** The columns in a row. */
  public int length() {
    return product.space().get(along);
  }

  private int pitch() {
    return product.right().getFirst().stride(down);
  }

  /**
   * The product over one long row, which ends where the last does. It needs room for its result.
   */
  public Product joined() {
    Shape space = product.space();
    int columns = (space.get(down) - 1) * pitch() + length();
    return product.over(space.with(down, 1).with(along, columns), plane -> rowsApart(plane, 0));
  }

  /** A plane of the {@link #joined} product's result, without the gaps. */
  public Access withoutGaps(Access plane) {
    return rowsApart(plane, pitch());
  }

  private Access rowsApart(Access plane, int distance) {
    int[] strides = plane.strides();
    strides[down] = distance;
    return new Access(plane.buffer(), plane.offset(), strides);
  }
}
