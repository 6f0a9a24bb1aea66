package dev.argand.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.argand.compiler.FormulaEvaluator;
import dev.argand.compiler.Gradients;
import dev.argand.core.ArgandException;
import dev.argand.core.Complex;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Backend;
import dev.argand.core.formula.Formula;
import dev.argand.core.formula.Op;
import dev.argand.core.graph.Convolution;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive.Scan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** Each primitive of the graph on one backend. */
record PrimitiveChecks(Backend backend, Precision precision) {
  /** Two samples of shape [2, 3]. The expected values are the second's. */
  private static final Tensor SAMPLES =
      Tensor.real(Shape.of(2, 2, 3), 0, 0, 0, 1, 1, 1, 1, 2, 3, 6, 5, 4);

  Stream<DynamicTest> all() {
    Node row = Node.constant(Tensor.real(Shape.of(3), 1, 10, 100));
    Node taps = Node.constant(Tensor.real(Shape.of(1, 2, 2), 1, 10, 100, 0));
    Node picks = Node.constant(Tensor.real(Shape.of(1, 3), 2, 0, 2));
    Convolution wrapping = new Convolution(List.of(new Convolution.Axis(1, 1, 0, 1, true)), 1);
    return Stream.of(
        known("broadcasts", x -> x.times(row), 1, 20, 300, 6, 50, 400),
        known("views", x -> x.stride(1, 2, 2, -2).permute(1, 0), 3, 4, 1, 6),
        known("scatters", x -> x.slice(0, 0, 1).spread(1, 1, 2, 6), 0, 1, 0, 2, 0, 3),
        known("joins", x -> x.pad(1, 1, 0, false), 0, 1, 2, 3, 0, 6, 5, 4),
        known("reshapes", x -> x.permute(1, 0).reshape(Shape.of(6)).slice(0, 1, 4), 6, 2, 5),
        known("sums", x -> x.sum(1), 6, 15),
        known("takes maxima", x -> x.detach().max(1), 3, 6),
        known("averages the batch", x -> x.minus(x.meanOverBatch()), 0.5, 1, 1.5, 2.5, 2, 1.5),
        known("contracts", x -> Node.contract("ab,b->a", x, row), 321, 456),
        known("convolves", x -> x.convolve(taps, wrapping), 621, 532, 413),
        known(
            "correlates",
            x -> wrapping.weightGradient(x, x.slice(0, 0, 1), taps.shape()),
            14,
            11,
            28,
            31),
        known("transforms", x -> x.fft(1).map("re(z)"), 6, -1.5, -1.5, 15, 1.5, 1.5),
        known("inverts a transform", x -> x.fft(1).ifft(1).map("re(z)"), 1, 2, 3, 6, 5, 4),
        known("scans", x -> digits(x, Scan.Direction.FORWARD), 1, 6, 12, 65, 123, 654),
        known("scans backward", x -> digits(x, Scan.Direction.BACKWARD), 321, 456, 32, 45, 3, 4),
        known("scans within a scan", PrimitiveChecks::nested, 1884),
        known("differentiates a scan", PrimitiveChecks::slopeInBase, 168, 168),
        known("sorts", x -> x.sortOrder(1), 0, 1, 2, 2, 1, 0),
        known("gathers", x -> x.gather(1, picks), 3, 1, 3, 4, 6, 4),
        known("adds at indices", x -> x.scatterAdd(1, picks, 4), 2, 0, 4, 0, 5, 0, 10, 0),
        known(
            "rounds ties to even",
            x -> x.map("round(z / 2) + 10 * floor(-z / 2)"),
            -10,
            -9,
            -18,
            -27,
            -28,
            -18),
        dynamicTest("lets no bad index pass", this::badIndices),
        dynamicTest("evaluates every function", this::functions),
        dynamicTest("keeps edge values at every position", this::edges));
  }

  private DynamicTest known(String name, UnaryOperator<Node> operation, double... expected) {
    return dynamicTest(
        name,
        () -> {
          Node x = Node.input("x", SAMPLES.shape().from(1), Domain.REAL);
          Node y = operation.apply(x);
          Tensor actual = run(x, List.of(y), SAMPLES).getFirst();
          assertEquals(precision, actual.precision());
          Tensors.assertClose(
              Tensor.real(y.shape().prepend(1), expected),
              actual.slice(0, 1, 2),
              tolerance(),
              name);
        });
  }

  /** The entries of each row so far, read as the digits of a number. */
  private static Node digits(Node x, Scan.Direction direction) {
    return digits(x.permute(1, 0), direction, Node.constant(10)).outputs().getFirst();
  }

  private static Scan.Values digits(Node sequence, Scan.Direction direction, Node base) {
    Node zeros = Node.constant(0).broadcastTo(sequence.shape().from(1));
    return Node.scan(
        sequence.shape().get(0),
        direction,
        List.of(zeros),
        List.of(sequence),
        (carries, slices) -> {
          List<Node> next = List.of(carries.getFirst().times(base).plus(slices.getFirst()));
          return new Scan.Values(next, next);
        });
  }

  /** The rows' numbers, 123 and 654, as digits in their turn. */
  private static Node nested(Node x) {
    return Node.scan(
            2,
            Scan.Direction.FORWARD,
            List.of(Node.constant(0)),
            List.of(x),
            (carries, rows) -> {
              Node number =
                  digits(rows.getFirst(), Scan.Direction.FORWARD, Node.constant(10))
                      .carries()
                      .getFirst();
              return new Scan.Values(List.of(carries.getFirst().times(10).plus(number)), List.of());
            })
        .carries()
        .getFirst();
  }

  /**
   * How fast the sum of all samples' numbers grows with the base: 2 · 10 a + b for each row (a, b,
   * c).
   */
  private static Node slopeInBase(Node x) {
    Node base = Node.constant(Tensor.real(Shape.of(1), 10));
    Node sum = digits(x.permute(1, 0), Scan.Direction.FORWARD, base).carries().getFirst().sumAll();
    return Gradients.of(sum, List.of(base)).getFirst().plus(x.sum(1).times(0));
  }

  /** A backend refuses it or, by way of the decomposition, gives NaN. */
  private void badIndices() {
    Node index = Node.input("index", Shape.of(1), Domain.REAL);
    for (double bad : new double[] {-1, 3, 0.5, 1e10, Double.NaN}) {
      for (Node use :
          List.of(Node.range(3).gather(0, index), Node.range(1).scatterAdd(0, index, 3))) {
        try {
          Tensor result = run(index, List.of(use), Tensor.real(Shape.of(1, 1), bad)).getFirst();
          assertTrue(Double.isNaN(result.re(0)), use + " accepts the index " + bad);
        } catch (ArgandException refusal) {
          assertTrue(String.valueOf(refusal.getMessage()).contains("index"), refusal.toString());
        }
      }
    }
  }

  private void functions() {
    List<Formula> formulas = new ArrayList<>();
    for (Op op : Op.values()) {
      if (op.arity() == 1) {
        boolean real = Set.of(Op.ERF, Op.LOG1P, Op.EXPM1, Op.FLOOR, Op.ROUND).contains(op);
        formulas.add((real ? Formula.z().apply(Op.ABS) : Formula.z()).apply(op));
      }
    }
    formulas.add(Formula.parse("(z - i) / (2 + z * conj(z)) + z^3 + z^1.5"));
    formulas.add(Formula.parse("max(re(z), im(z)) + i * min(re(z), im(z))"));
    formulas.add(
        Formula.parse("where(re(z) < 0 and im(z) <= 1 or re(z) == 1 and im(z) != 0, z, 2)"));
    Tensor input =
        Tensors.random(Shape.of(2, 19), Domain.COMPLEX, new SplittableRandom(4)).to(precision);
    Node z = Node.input("z", input.shape().from(1), Domain.COMPLEX);
    List<Tensor> results =
        run(z, formulas.stream().map(each -> Node.map(each, Map.of("z", z))).toList(), input);
    for (int index = 0; index < formulas.size(); index++) {
      FormulaEvaluator exact = FormulaEvaluator.of(formulas.get(index), List.of("z"));
      Tensors.assertClose(
          Tensor.generateComplex(input.shape(), entry -> exact.at(input.get(entry))),
          results.get(index),
          tolerance(),
          formulas.get(index).toString());
    }
  }

  private void edges() {
    double huge = precision == Precision.SINGLE ? 1e20 : 1e200;
    edge("abs(z)", new Complex(3 * huge, 4 * huge), new Complex(5 * huge, 0));
    edge("phase(z)", new Complex(3 / huge, 4 / huge), new Complex(0.6, 0.8));
    edge("sqrt(z)", new Complex(-4, -0.0), new Complex(0, -2));
    edge("where(abs(z) > 0, 1 / z, 7)", new Complex(0, 0), new Complex(7, 0));
    Tensor results = onDiagonal("max(0, re(z))", new Complex(Double.NaN, 0));
    for (int index = 0; index < results.size(); index += results.shape().get(1) + 1) {
      assertTrue(Double.isNaN(results.re(index)), "max(0, NaN) is " + results.re(index));
    }
  }

  private void edge(String formula, Complex at, Complex expected) {
    Tensor results = onDiagonal(formula, at);
    for (int index = 0; index < results.size(); index += results.shape().get(1) + 1) {
      assertTrue(
          Tensors.isWithin(expected, results.get(index), tolerance() * expected.abs()),
          "%s at %s is %s, not %s".formatted(formula, at, results.get(index), expected));
    }
  }

  /** Sample k holds the value at position k, so it meets every lane of the widest vectors. */
  private Tensor onDiagonal(String formula, Complex value) {
    int size = 17;
    Node z = Node.input("z", Shape.of(size), Domain.COMPLEX);
    Tensor input =
        Tensor.generateComplex(
            Shape.of(size, size), index -> index % (size + 1) == 0 ? value : new Complex(1, 1));
    return run(z, List.of(z.map(formula)), input).getFirst();
  }

  private List<Tensor> run(Node input, List<Node> outputs, Tensor batch) {
    return backend.compile(new Graph(List.of(input), outputs), precision, 1).run(batch);
  }

  private double tolerance() {
    return precision == Precision.SINGLE ? 1e-5 : 1e-12;
  }
}
