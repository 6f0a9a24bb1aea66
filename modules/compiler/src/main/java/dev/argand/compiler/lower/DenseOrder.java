package dev.argand.compiler.lower;

import com.google.common.primitives.Ints;
import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Expr;
import dev.argand.compiler.loop.Loop;
import dev.argand.compiler.loop.Product;
import dev.argand.core.Shape;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The axes of one of a product's operands, in the order that a dense copy of it has them. */
final class DenseOrder {
  private final Shape whole;
  private final int[] axes;

  DenseOrder(Product product, Product.Role... outermostFirst) {
    this(
        product.space(),
        Stream.of(outermostFirst).flatMapToInt(role -> IntStream.of(product.axes(role))).toArray());
  }

  DenseOrder(Shape whole, int[] axes) {
    this.whole = whole;
    this.axes = axes;
  }

  Shape space() {
    return Layouts.space(Shape.of(IntStream.of(axes).map(whole::get).toArray()), 1);
  }

  /** An access over {@link #space}, as the product sees it. */
  Access inProduct(Access dense) {
    return Layouts.arrange(
        dense, IntStream.range(0, whole.rank()).map(axis -> Ints.indexOf(axes, axis)).toArray());
  }

  /** A loop that moves one plane of the operand to another, both as the product sees them. */
  Loop copy(Access from, Access to, Loop.Mode mode) {
    int[] sources = Ints.concat(axes, new int[] {-1});
    Expr value = Expr.load(Layouts.arrange(from, sources));
    return new Loop(space(), List.of(new Loop.Store(Layouts.arrange(to, sources), value, mode)));
  }
}
