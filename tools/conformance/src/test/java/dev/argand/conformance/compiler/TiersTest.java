package dev.argand.conformance.compiler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.argand.compiler.Gradients;
import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Every form of a kernel gives the same bits, so the moment of a swap cannot matter. Other tests
 * are too short to leave the plain forms, and it is this one that ties the generated code to them.
 */
class TiersTest {
  private static final String PROPERTY = "argand.kernels";

  /** A graph with the values of its variables, and of its input under {@code x}. */
  private record Case(Graph graph, Map<String, Tensor> values, Precision precision, int cacheKib) {
    Executable compile() {
      Executable executable =
          RandomGraphTest.compile(RandomGraphTest.backend("vector"), graph, precision, 2, cacheKib);
      executable.variables().forEach(name -> executable.set(name, values.get(name)));
      return executable;
    }

    /** The bits of all outputs, with one pattern for every NaN. */
    long[] bits(Executable executable) {
      return executable.run(values.get("x")).stream()
          .flatMapToDouble(output -> Arrays.stream(output.toDoubles()))
          .mapToLong(Double::doubleToLongBits)
          .toArray();
    }

    void assertSameInEveryTier() {
      long[] generated = inTier("generated", () -> bits(compile()));
      for (String tier : List.of("plain", "interpreted")) {
        assertThat(Arrays.mismatch(inTier(tier, () -> bits(compile())), generated))
            .as("the first number that differs in the tier %s", tier)
            .isEqualTo(-1);
      }
    }
  }

  static IntStream seeds() {
    return RandomGraphTest.seeds();
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void randomGraphsAndTheirGradients(int seed) {
    RandomGraph random = new RandomGraph(seed, seed % 5 == 4);
    List<Node> outputs = new ArrayList<>(Gradients.of(random.loss, random.variables));
    outputs.addAll(List.of(random.output, random.loss));
    new Case(
            new Graph(List.of(random.input), outputs, List.of()),
            random.values,
            seed % 3 == 0 ? Precision.DOUBLE : Precision.SINGLE,
            seed % 2 == 0 ? 512 : 1)
        .assertSameInEveryTier();
  }

  @ParameterizedTest
  @EnumSource
  void everyFamilyOfKernels(Precision precision) {
    RandomGraph random = new RandomGraph(1);
    Node x = Node.input("x", Shape.of(19, 240), Domain.COMPLEX);
    Node weights = Node.variable("w", Shape.of(17, 19), Domain.COMPLEX);
    Node spectrum = Node.contract("oi,it->ot", weights, x).fft(1);
    Node loss = spectrum.map("abs(z)").max(1).sumAll().plus(spectrum.map("re(z)^2").sumAll());
    Node gradient = Gradients.of(loss.meanOverBatch(), List.of(weights)).getFirst();
    Node overlaps = Node.contract("at,bt->ab", x.slice(0, 0, 7), spectrum.slice(0, 0, 5));
    Case families =
        new Case(
            new Graph(
                List.of(x), List.of(spectrum.permute(1, 0), loss, gradient, overlaps), List.of()),
            Map.of(
                "x", random.gaussian(x.shape().prepend(1), Domain.COMPLEX, 1),
                "w", random.gaussian(weights.shape(), Domain.COMPLEX, 1)),
            precision,
            512);
    assertThat(families.compile().explain(1))
        .contains("loop_", "gemm_", "pack_", "dot_", "epilogue_", "fft_", "transpose");
    families.assertSameInEveryTier();
  }

  @ParameterizedTest
  @CsvSource({"REAL, 21", "COMPLEX, 21", "REAL, 700"})
  void aRowTimesASmallMatrix(Domain domain, int columns) {
    RandomGraph random = new RandomGraph(1);
    Node x = Node.input("x", Shape.of(23), domain);
    Node weights = Node.variable("w", Shape.of(columns, 23), domain);
    Case step =
        new Case(
            new Graph(
                List.of(x),
                List.of(Node.contract("oi,i->o", weights, x).map("z * sigmoid(re(z))"))),
            Map.of(
                "x", random.gaussian(x.shape().prepend(1), domain, 1),
                "w", random.gaussian(weights.shape(), domain, 1)),
            Precision.SINGLE,
            512);
    assertThat(step.compile().explain(1)).contains("gemv_");
    step.assertSameInEveryTier();
  }

  /** More indices than one call takes, many of them equal, and rows with a tail. */
  @ParameterizedTest
  @EnumSource
  void rowsOfATableAreReadAndAddedTo(Precision precision) {
    Node x = Node.input("x", Shape.of(300, 1), Domain.REAL);
    Node table = Node.variable("w", Shape.of(7, 37), Domain.REAL);
    Node rows = table.gather(0, x);
    Node gradient =
        Gradients.of(rows.map("z^2").sumAll().meanOverBatch(), List.of(table)).getFirst();
    Case lookups =
        new Case(
            new Graph(List.of(x), List.of(rows, gradient)),
            Map.of(
                "x", Tensor.generateReal(x.shape().prepend(1), at -> at % 3 * 2),
                "w", Tensor.generateReal(table.shape(), at -> at)),
            precision,
            512);
    Executable executable = lookups.compile();
    assertThat(executable.explain(1)).contains("gather_", "scatter_");
    // Rows 0, 2 and 4 are each read 100 times.
    assertThat(executable.run(lookups.values.get("x")))
        .containsExactly(
            Tensor.generateReal(rows.shape().prepend(1), at -> at / 37 % 3 * 74 + at % 37)
                .to(precision),
            Tensor.generateReal(table.shape(), at -> at / 37 % 2 == 0 && at < 5 * 37 ? 200 * at : 0)
                .to(precision));
    for (double index : new double[] {7, -1, 2.5, Double.NaN}) {
      Tensor indices = Tensor.generateReal(x.shape().prepend(1), at -> at == 299 ? index : 0);
      assertThatThrownBy(() -> executable.run(indices))
          .hasMessageEndingWith("is not a whole number from 0 to 6");
    }
    lookups.assertSameInEveryTier();
  }

  @ParameterizedTest
  @EnumSource
  void elementaryFunctionsOfAwkwardNumbers(Precision precision) {
    double[] sizes = {
      0, 1e-310, 1e-40, 1e-9, 0.3, 1, 2.5, 9, 88, 700, 3e5, 1e13, 1e38, 1e308, 1 / 0.0, Double.NaN
    };
    Node x = Node.input("x", Shape.of(2 * sizes.length + 3), Domain.REAL);
    Tensor numbers =
        Tensor.generateReal(
            x.shape().prepend(1), at -> sizes[at / 2 % sizes.length] * (at % 2 == 0 ? 1 : -1));
    List<Node> outputs =
        List.of(
                "exp(z)",
                "expm1(z)",
                "log(abs(z))",
                "log1p(abs(z))",
                "sin(z)",
                "cos(z)",
                "tanh(z)",
                "erf(z)",
                "arg(z + 2 * i)",
                "max(z, 0)",
                "sqrt(abs(z)) / z")
            .stream()
            .map(x::map)
            .toList();
    new Case(new Graph(List.of(x), outputs, List.of()), Map.of("x", numbers), precision, 512)
        .assertSameInEveryTier();
  }

  @Test
  void kernelsAreSwappedInWhileAGraphRuns() {
    RandomGraph random = new RandomGraph(2);
    Node x = Node.input("x", Shape.of(19), Domain.REAL);
    Node weights = Node.variable("w", Shape.of(3, 19), Domain.REAL);
    Node loss = Node.contract("oi,i->o", weights, x).map("z^3").sumAll().meanOverBatch();
    Case step =
        new Case(
            new Graph(List.of(x), Gradients.of(loss, List.of(weights)), List.of()),
            Map.of(
                "x", random.gaussian(Shape.of(37, 19), Domain.REAL, 1),
                "w", random.gaussian(weights.shape(), Domain.REAL, 1)),
            Precision.DOUBLE,
            512);
    Executable executable = step.compile();
    long[] first = step.bits(executable);
    CompletableFuture<Void> warming = CompletableFuture.runAsync(executable::warmUp);
    while (!warming.isDone()) {
      assertThat(step.bits(executable)).isEqualTo(first);
    }
    warming.join();
    assertThat(step.bits(executable)).isEqualTo(first);
  }

  @Test
  void anUnknownTierIsRefused() {
    Node x = Node.input("x", Shape.of(4), Domain.REAL);
    Case square =
        new Case(
            new Graph(List.of(x), List.of(x.map("z^2")), List.of()),
            Map.of(),
            Precision.SINGLE,
            512);
    assertThatThrownBy(() -> inTier("fast", () -> square.compile().explain(1)))
        .isInstanceOf(ArgandException.class)
        .hasMessageContainingAll(PROPERTY, "'fast'");
  }

  private static <T> T inTier(String tier, Supplier<T> work) {
    System.setProperty(PROPERTY, tier);
    try {
      return work.get();
    } finally {
      System.clearProperty(PROPERTY);
    }
  }
}
