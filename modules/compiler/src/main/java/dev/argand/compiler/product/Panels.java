package dev.argand.compiler.product;

import static dev.argand.compiler.loop.Product.Role.BATCH;
import static dev.argand.compiler.loop.Product.Role.K;
import static dev.argand.compiler.loop.Product.Role.N;

import com.google.common.primitives.Ints;
import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Product;
import java.util.List;
import java.util.Optional;

/**
 * A product whose columns are cut into panels, each as wide as the widest micro-kernel. A copy of
 * the right factor that has one panel after the other is read in order. With long rows, a kernel
 * would take a few cache lines from each page, and the processor would fetch nothing ahead.
 *
 * @param cut the product over whole panels, which its first axis counts
 * @param rest the product for the other columns, if there are any
 */
public record Panels(Product cut, Optional<Product> rest) {
  private static final int VECTORS = 4;

  /** A smaller matrix would not repay a second product for the rest. */
  private static final int WORTH_A_REST = 1 << 17;

  /** The panels, if there would be several. */
  public static Optional<Panels> of(Product product, int lanes) {
    int[] axes = product.axes(N);
    int columns = product.count(N);
    int width = VECTORS * lanes;
    // The rest too has to fill a vector.
    int count = (columns % width == 0 ? columns : columns - lanes) / width;
    int rest = columns - count * width;
    if (axes.length != 1
        || axes[0] == product.space().rank() - 1
        || count < 2
        || (rest > 0 && (long) columns * product.count(K) < WORTH_A_REST)) {
      return Optional.empty();
    }
    int axis = axes[0];
    Product cut =
        new Product(
            product.space().with(axis, width).prepend(count),
            inPanels(product.left(), axis, width),
            inPanels(product.right(), axis, width),
            inPanels(product.result(), axis, width),
            product.terms(),
            product.accumulates(),
            product.form());
    return Optional.of(
        new Panels(cut, rest == 0 ? Optional.empty() : Optional.of(last(product, axis, rest))));
  }

  private static List<Access> inPanels(List<Access> planes, int axis, int width) {
    return planes.stream()
        .map(plane ->
            new Access(
                plane.buffer(),
                plane.offset(),
                Ints.concat(new int[] {width * plane.stride(axis)}, plane.strides())))
        .toList();
  }

  private static Product last(Product product, int axis, int columns) {
    int first = product.count(N) - columns;
    return product.over(
        product.space().with(axis, columns), plane -> plane.shift(first * plane.stride(axis)));
  }

  /** The axes of {@link #cut}, outermost first, as that copy should have them. */
  public int[] order() {
    int[] columns = cut.axes(N);
    return Ints.concat(
        cut.axes(BATCH), new int[] {columns[0]}, cut.axes(K), new int[] {columns[1]});
  }
}
