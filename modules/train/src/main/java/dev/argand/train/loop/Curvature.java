package dev.argand.train.loop;

import dev.argand.compiler.Gradients;
import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Plane;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Batch;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.nn.Trace.Mode;
import dev.argand.nn.internal.Limits;
import dev.argand.train.graph.CompiledGraph;
import dev.argand.train.graph.LossGraph;
import dev.argand.train.graph.Problem;
import dev.argand.train.graph.Seeds;
import dev.argand.train.graph.WeightVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * JᵀJ, where J is the Jacobian of all real residuals. If there are more residuals than rows to
 * spend, each row is the sum of several with random signs (a count sketch): one backward pass gives
 * it, and the product stays unbiased. A recurrent frame's first state counts as fixed here; the
 * gradient that the matrix scales is exact all the same.
 */
final class Curvature {
  private static final int MOST_WEIGHTS = 10_000;

  private static final int ROWS_AT_ONCE = 1024;
  private static final String ROW = "@row";

  private final Problem problem;
  private final Passes passes;
  private final WeightVector vector;
  private final List<CompiledGraph> workers = new ArrayList<>();
  private final Gram gram;

  Curvature(Problem problem, Passes passes, WeightVector vector) {
    this.problem = problem;
    this.passes = passes;
    this.vector = vector;
    check(problem, vector);
    for (int worker = 0; worker < problem.run().threads(); worker++) {
      workers.add(problem.compile(Mode.PREDICTION, problem.run().withThreads(1), this::rowGraph));
    }
    gram = new Gram(vector.size(), problem);
  }

  static void check(Problem problem, WeightVector vector) {
    if (!problem.hasResidual()) {
      throw new ArgandException(
          "levenberg-marquardt needs a loss that is a sum of squares, such as mse or nmse");
    }
    if (vector.size() > MOST_WEIGHTS) {
      throw new ArgandException(
          "levenberg-marquardt takes at most %d real weights, not %d; use lbfgs or adam"
              .formatted(MOST_WEIGHTS, vector.size()));
    }
    Limits.checkMemory(4.0 * Double.BYTES * vector.size() * vector.size(), "the curvature");
  }

  /** Row r of n holds the residuals whose place in the sample is r modulo n. */
  private Graph rowGraph(LossGraph pass) {
    Node error = problem.loss().residual(pass.sample()).orElseThrow();
    Shape shape = error.shape();
    int size = shape.size();
    Node signs = signs(shape, 0);
    if (error.domain() == Domain.COMPLEX) {
      signs = Node.map("a + i * b", Map.of("a", signs, "b", signs(shape, size)));
    }
    Node projection = pass.sample().sum(error.times(signs.conj()).map("re(z)"));
    List<Node> variables = List.copyOf(problem.learned(pass.trace()).values());
    return new Graph(pass.inputs(), Gradients.of(projection, variables));
  }

  private static Node signs(Shape shape, int first) {
    Node chosen = Node.variable(ROW + first + shape, shape, Domain.REAL);
    return Node.map(
        "where(u < 0.5, -c, c)", Map.of("u", Node.noise(shape, -1L - first), "c", chosen));
  }

  /** The budget of rows is for {@code samples} in all, of which the loader may have only some. */
  double[][] at(double[] weights, long seed, long budget, double scale, long samples) {
    Map<String, Tensor> values = vector.unpack(weights);
    workers.forEach(worker -> worker.set(values));

    int together = (int) Math.min(Integer.MAX_VALUE, Math.ceilDiv(samples, budget));
    double[][] sum = new double[weights.length][weights.length];
    int[] pool = {0};
    passes.forEachPool(
        values,
        data -> {
          int residuals =
              data.get(1).shape().from(1).size()
                  * problem.network().trace().output().domain().parts();
          int each = Math.clamp(budget / samples, 1, residuals);
          Rows rows = new Rows(data, together, each, Seeds.of(seed, Seeds.NOISE, pool[0]++));
          for (long first = 0; first < rows.count(); first += ROWS_AT_ONCE) {
            gram.add(
                rows.compute(first, (int) Math.min(ROWS_AT_ONCE, rows.count() - first)),
                scale,
                sum);
          }
        });
    return sum;
  }

  /** A pool's rows: {@code each} for every group of {@code together} samples. */
  private final class Rows {
    private final List<Tensor> data;
    private final int together;
    private final int each;
    private final long seed;
    private final int samples;
    private final int groups;

    Rows(List<Tensor> data, int together, int each, long seed) {
      this.data = data;
      this.together = together;
      this.each = each;
      this.seed = seed;
      this.samples = data.getFirst().shape().get(0);
      this.groups = Math.ceilDiv(samples, together);
    }

    long count() {
      return (long) groups * each;
    }

    Tensor compute(long first, int count) {
      int size = vector.size();
      Tensor.Builder rows = Tensor.builder(Shape.of(count, size), Domain.REAL, vector.precision());
      IntStream.range(0, workers.size())
          .parallel()
          .forEach(worker -> {
            CompiledGraph program = workers.get(worker);
            double[] row = new double[size];
            long chosen = -1;
            int end = count * (worker + 1) / workers.size();
            for (int at = count * worker / workers.size(); at < end; at++) {
              long number = first + at;
              if (chosen != number / groups) {
                chosen = number / groups;
                choose(program, (int) chosen);
              }
              Arrays.fill(row, 0);
              vector.addTo(row, program.run(batch(number)));
              rows.write(0, at * size, size, Plane.wrap(row), 0, 1);
            }
          });
      return rows.build();
    }

    private void choose(CompiledGraph program, int remainder) {
      Shape shape = data.get(1).shape().from(1);
      for (int first : new int[] {0, shape.size()}) {
        program.select(data);
        program.set(
            Map.of(
                ROW + first + shape,
                Tensor.generateReal(shape, at -> (first + at) % each == remainder ? 1 : 0)));
      }
    }

    private Batch batch(long number) {
      int first = (int) (number % groups) * together;
      return new Batch(
          data, Math.min(together, samples - first), at -> first + at, Seeds.of(seed, 0, number));
    }
  }
}
