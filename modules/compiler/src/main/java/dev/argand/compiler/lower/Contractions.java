package dev.argand.compiler.lower;

import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.CpuTarget;
import dev.argand.compiler.loop.Expr;
import dev.argand.compiler.loop.Loop;
import dev.argand.compiler.loop.Operator;
import dev.argand.compiler.loop.Product;
import dev.argand.compiler.rewrite.RangeGuard;
import dev.argand.core.Shape;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Lowers a contraction: to a loop if one operand is tiny, to three real products if both are large
 * and complex, and otherwise to one product over all planes.
 */
final class Contractions {
  /** From this size on, a product saved outweighs the extra passes of the three-product form. */
  private static final int THREE_PRODUCT_SIZE = 16;

  private final LoweredValues values;
  private final BufferAssignment buffers;
  private final Schedule schedule;
  private final LoopWriter loops;
  private final CpuTarget target;
  private final double sharedCost;

  Contractions(
      LoweredValues values,
      BufferAssignment buffers,
      Schedule schedule,
      LoopWriter loops,
      CpuTarget target,
      double sharedCost) {
    this.sharedCost = sharedCost;
    this.values = values;
    this.buffers = buffers;
    this.schedule = schedule;
    this.loops = loops;
    this.target = target;
  }

  /** Where each label lies in the contraction's space. */
  private record Letters(String all) {
    static Letters of(Primitive.Contract notation) {
      String all = notation.result() + notation.left() + notation.right();
      return new Letters(
          all.chars().distinct().mapToObj(Character::toString).collect(Collectors.joining()));
    }

    Access spread(Access access, String own) {
      int[] sources = new int[all.length() + 1];
      Arrays.setAll(
          sources, axis -> axis < all.length() ? own.indexOf(all.charAt(axis)) : own.length());
      return Layouts.arrange(access, sources);
    }

    ComplexExpr spread(ComplexExpr value, String own) {
      return value.move(access -> spread(access, own));
    }

    List<Access> spread(List<Access> planes, String own) {
      return planes.stream().map(plane -> spread(plane, own)).toList();
    }

    /** The inverse of {@link #spread}. */
    List<Access> gather(List<Access> planes, String own) {
      int[] sources =
          IntStream.concat(own.chars().map(all::indexOf), IntStream.of(all.length())).toArray();
      return planes.stream().map(plane -> Layouts.arrange(plane, sources)).toList();
    }
  }

  /** Writes the contraction to the planes, or adds it to them, and gives its value. */
  ComplexExpr lower(
      Node node, Primitive.Contract notation, List<Access> planes, boolean accumulates) {
    Node a = node.inputs().get(0);
    Node b = node.inputs().get(1);
    Letters labels = Letters.of(notation);
    Shape space = space(node, notation, labels);
    int phase = schedule.phase(node);
    List<Access> result = labels.spread(planes, notation.result());
    ComplexExpr left = labels.spread(values.get(a), notation.left());
    ComplexExpr right = labels.spread(values.get(b), notation.right());

    Loop loop = LoopWriter.loop(space, result, left.times(right), Loop.Mode.ADD);
    Set<Integer> small = smallestOperandAxes(loop);
    if (!(target instanceof CpuTarget.Simd simd)) {
      write(phase, Unrolling.unroll(loop, Set.of()), accumulates);
      return ComplexExpr.load(planes);
    }
    if (Unrolling.copies(space, small) * loop.cost() <= 2 * simd.budget()
        && Unrolling.leavesVectors(space, small, simd)) {
      Loop unrolled = Unrolling.unroll(loop, small);
      if (unrolled.cost() <= simd.budget()
          && (unrolled.contiguousRun() >= simd.lanes() || Unrolling.copies(space, small) <= 4)) {
        write(phase, unrolled, accumulates);
        return ComplexExpr.load(planes);
      }
    }
    left = labels.spread(inMemory(a), notation.left());
    right = labels.spread(inMemory(b), notation.right());
    ProductWriter products = new ProductWriter(schedule, loops, simd, phase, sharedCost);
    boolean real = left.isReal() && right.isReal();
    if (real && result.size() > 1 && !accumulates) {
      Shape entries =
          buffers.sum(node).isPresent() ? Layouts.space(node.shape(), 1) : buffers.space(node);
      loops.set(phase, entries, planes.subList(1, 2), ComplexExpr.real(Expr.ZERO));
    }
    boolean summed = buffers.sum(node).isPresent();
    boolean isFree = !summed && buffers.feedsOnlyFormulas(node);
    Product whole = product(space, left, right, real ? result.subList(0, 1) : result, accumulates);
    if (whole.terms().size() < 4
        || Stream.of(Product.Role.M, Product.Role.N, Product.Role.K)
            .anyMatch(role -> whole.count(role) < THREE_PRODUCT_SIZE)) {
      Optional<List<Access>> elsewhere =
          isFree && whole.result().size() == planes.size()
              ? products.writeAcrossGaps(whole)
              : Optional.empty();
      if (elsewhere.isPresent()) {
        return ComplexExpr.load(labels.gather(elsewhere.get(), notation.result()));
      }
      if (!products.write(whole)) {
        write(phase, Unrolling.unroll(loop, Set.of()), accumulates);
      }
      return ComplexExpr.load(planes);
    }

    // (a + ib)(c + id) = ac − bd + i((a + b)(c + d) − ac − bd)
    Shape results = summed ? Layouts.space(node.shape(), 1) : buffers.space(node);
    List<Expr> lefts =
        List.of(left.re(), left.im(), labels.spread(values.partSum(a), notation.left()).re());
    List<Expr> rights =
        List.of(right.re(), right.im(), labels.spread(values.partSum(b), notation.right()).re());
    List<Expr> three = new ArrayList<>();
    for (int index = 0; index < 3; index++) {
      Access plane =
          Layouts.allocate(
              node.isBatched() ? Buffer.Region.TILE : Buffer.Region.SHARED,
              results,
              buffers.layout());
      // The sign of a conjugate comes after the product, whose factors can then stay in place.
      ComplexExpr x = ComplexExpr.real(unsigned(lefts.get(index)));
      ComplexExpr y = ComplexExpr.real(unsigned(rights.get(index)));
      boolean negated = isNegated(lefts.get(index)) != isNegated(rights.get(index));
      List<Access> into = List.of(labels.spread(plane, notation.result()));
      Product part = product(space, x, y, into, false);
      Optional<List<Access>> elsewhere = summed ? Optional.empty() : products.writeAcrossGaps(part);
      if (elsewhere.isPresent()) {
        plane = labels.gather(elsewhere.get(), notation.result()).getFirst();
      } else if (!products.write(part)) {
        write(
            phase,
            Unrolling.unroll(LoopWriter.loop(space, into, x.times(y), Loop.Mode.ADD), Set.of()),
            false);
      }
      three.add(negated ? Expr.load(plane).negate() : Expr.load(plane));
    }
    ComplexExpr combined =
        new ComplexExpr(
            three.get(0).minus(three.get(1)), three.get(2).minus(three.get(0)).minus(three.get(1)));
    if (isFree) {
      return combined;
    }
    loops.write(
        phase,
        LoopWriter.loop(results, planes, combined, accumulates ? Loop.Mode.ADD : Loop.Mode.SET));
    return ComplexExpr.load(planes);
  }

  /** Writes a direct form that replaces entries of the planes, or adds its terms to them. */
  void lowerSparse(RangeGuard.Fallback fallback, List<Access> planes) {
    Node node = fallback.contraction();
    Primitive.Contract notation = (Primitive.Contract) node.primitive();
    Letters labels = Letters.of(notation);
    ComplexExpr left = labels.spread(inMemory(node.inputs().get(0)), notation.left());
    ComplexExpr right = labels.spread(inMemory(node.inputs().get(1)), notation.right());
    List<Access> result =
        labels.spread(
            left.isReal() && right.isReal() ? planes.subList(0, 1) : planes, notation.result());
    Access verdict =
        labels.spread(
            inMemory(fallback.verdict()).re().access(),
            fallback.replaces() ? notation.result() : notation.left());
    schedule.add(
        schedule.phase(node),
        product(space(node, notation, labels), left, right, result, !fallback.replaces())
            .in(new Product.Sparse(verdict)));
  }

  private Shape space(Node node, Primitive.Contract notation, Letters labels) {
    String ofFactors = notation.left() + notation.right();
    Shape sizes = node.inputs().get(1).shape().prepend(node.inputs().get(0).shape().toArray());
    return Layouts.space(
        Shape.of(labels.all.chars().map(label -> sizes.get(ofFactors.indexOf(label))).toArray()),
        buffers.space(node).get(node.shape().rank()));
  }

  /** A node's value in planes that a product can read, which may take a copy. */
  private ComplexExpr inMemory(Node node) {
    return isUniform(values.get(node)) ? values.get(node) : ComplexExpr.load(values.copy(node));
  }

  private void write(int phase, Loop loop, boolean accumulates) {
    if (accumulates) {
      loops.append(phase, loop);
    } else {
      loops.reduce(phase, loop);
    }
  }

  /** The axes along which the smallest of the factors and the result varies. */
  private static Set<Integer> smallestOperandAxes(Loop loop) {
    int sample = loop.space().rank() - 1;
    return loop.accesses().stream()
        .filter(access -> access.stride(sample) == 0)
        .map(access ->
            IntStream.range(0, sample)
                .filter(axis -> access.stride(axis) != 0)
                .boxed()
                .collect(Collectors.toSet()))
        .min(Comparator.comparingDouble(axes -> Unrolling.copies(loop.space(), axes)))
        .orElseGet(() -> IntStream.range(0, sample).boxed().collect(Collectors.toSet()));
  }

  /** Whether the parts that are not zero lie in memory, in one region and with the same strides. */
  private static boolean isUniform(ComplexExpr value) {
    List<Access> planes = value.accesses();
    return !value.re().isConstant()
        && (value.isReal() || !value.im().isConstant())
        && planes.getFirst().buffer().region() == planes.getLast().buffer().region()
        && Arrays.equals(planes.getFirst().strides(), planes.getLast().strides());
  }

  private static Product product(
      Shape space, ComplexExpr left, ComplexExpr right, List<Access> result, boolean accumulates) {
    List<Expr> lefts = left.list().subList(0, left.isReal() ? 1 : 2);
    List<Expr> rights = right.list().subList(0, right.isReal() ? 1 : 2);
    List<Product.Term> terms = new ArrayList<>();
    for (int i = 0; i < lefts.size(); i++) {
      for (int j = 0; j < rights.size(); j++) {
        terms.add(
            new Product.Term(
                i,
                j,
                (i + j) % 2,
                (i + j == 2) ^ isNegated(lefts.get(i)) ^ isNegated(rights.get(j))));
      }
    }
    return new Product(
        space, planes(lefts), planes(rights), result, terms, accumulates, new Product.Dot());
  }

  private static boolean isNegated(Expr part) {
    return part.operator() == Operator.NEGATE;
  }

  private static List<Access> planes(List<Expr> parts) {
    return parts.stream().map(part -> unsigned(part).access()).toList();
  }

  private static Expr unsigned(Expr part) {
    return isNegated(part) ? part.negate() : part;
  }
}
