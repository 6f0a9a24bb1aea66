package dev.argand.testkit;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Backend;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Loss;
import dev.argand.core.plugin.Options;
import dev.argand.core.plugin.Registry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** Runs the scalars that a loss or a metric makes of a sample, on made-up signals. */
final class SampleChecks {
  private static final int CHANNELS = 3;
  private static final int POSITIONS = 9;

  /** One sample, as [1, channels, positions] each. */
  record Values(Tensor input, Tensor prediction, Tensor target) {
    Values slice(int from, int to) {
      return new Values(
          input.slice(2, from, to), prediction.slice(2, from, to), target.slice(2, from, to));
    }

    Values predicting(Tensor other) {
      return new Values(input, other, target);
    }
  }

  private final Registry registry;
  private final Options options;
  private final Function<Loss.Sample, List<Node>> scalars;
  final Values random;
  final Values perfect;

  SampleChecks(
      Registry registry,
      Options options,
      Loss.Target kind,
      Domain domain,
      Function<Loss.Sample, List<Node>> scalars) {
    this.registry = registry;
    this.options = options;
    this.scalars = scalars;
    SplittableRandom draws = new SplittableRandom(1);
    Shape shape = Shape.of(1, CHANNELS, POSITIONS);
    Tensor target =
        switch (kind) {
          case VALUES -> Tensors.random(shape, domain, draws);
          case CLASSES -> Tensor.generateReal(shape.with(1, 1), _ -> draws.nextInt(CHANNELS));
          case BINARY -> Tensor.generateReal(shape, _ -> draws.nextInt(2));
        };
    random =
        new Values(
            Tensors.random(shape, domain, draws), Tensors.random(shape, domain, draws), target);
    perfect =
        random.predicting(
            switch (kind) {
              case VALUES -> target;
              case CLASSES ->
                  Tensor.generateReal(
                      shape,
                      at ->
                          target.re(at % POSITIONS) == (double) Math.floorDiv(at, POSITIONS)
                              ? 3
                              : -3);
              case BINARY -> Tensor.generateReal(shape, at -> 6 * target.re(at) - 3);
            });
  }

  /** The checks on each domain that such targets can have and the plugin does not refuse. */
  static Stream<DynamicTest> forAcceptedDomains(
      Loss.Target kind,
      Function<Domain, SampleChecks> make,
      Function<SampleChecks, Stream<DynamicTest>> checks) {
    return Contract.forAcceptedDomains(
        kind == Loss.Target.VALUES ? List.of(Domain.values()) : List.of(Domain.REAL),
        domain -> make.apply(domain).of(make.apply(domain).random),
        domain -> checks.apply(make.apply(domain)));
  }

  /** The scalars, on the scalar backend in double precision. */
  double[] of(Values values) {
    return run(values, Optional.empty(), scalars, registry.backend("scalar"), Precision.DOUBLE);
  }

  /** Any other values of the sample, joined. */
  double[] of(Values values, Function<Loss.Sample, List<Node>> others) {
    return run(values, Optional.empty(), others, registry.backend("scalar"), Precision.DOUBLE);
  }

  private double[] run(
      Values values,
      Optional<Tensor> mask,
      Function<Loss.Sample, List<Node>> outputs,
      Backend backend,
      Precision precision) {
    List<Tensor> data =
        Stream.concat(Stream.of(values.input, values.prediction, values.target), mask.stream())
            .toList();
    List<Node> inputs = new ArrayList<>();
    data.forEach(each ->
        inputs.add(Node.input("value" + inputs.size(), each.shape().from(1), each.domain())));
    Loss.Sample sample =
        new Loss.Sample(
            options, inputs.get(0), inputs.get(1), inputs.get(2), mask.map(_ -> inputs.getLast()));
    return backend
        .compile(new Graph(inputs, outputs.apply(sample)), precision, 1)
        .run(data.toArray(Tensor[]::new))
        .stream()
        .flatMapToDouble(result -> Arrays.stream(result.toDoubles()))
        .toArray();
  }

  void givesRealScalars() {
    of(
        random,
        sample -> {
          List<Node> results = scalars.apply(sample);
          results.forEach(each ->
              assertTrue(
                  each.domain() == Domain.REAL && each.shape().size() == 1,
                  each
                      + " is not a real scalar; log and sqrt are complex unless their argument is abs(...)"));
          return results;
        });
  }

  void agreesOnEveryBackend() {
    for (Backend backend : Contract.backends(registry)) {
      assertClose(
          of(random),
          run(random, Optional.empty(), scalars, backend, Precision.SINGLE),
          1e-4,
          backend.name());
    }
  }

  /** A frame with neighbours that do not count gives what its own positions give alone. */
  void leavesOutNeighbours() {
    Tensor mask = Tensor.generateReal(Shape.of(1, 1, POSITIONS), at -> at >= 2 && at < 7 ? 1 : 0);
    assertClose(
        of(random.slice(2, 7)),
        run(random, Optional.of(mask), scalars, registry.backend("scalar"), Precision.DOUBLE),
        1e-9,
        "the sums in a frame; reduce with the sample's sum, mean and energy");
  }

  void addsOverPositions() {
    double[] pieces = of(random.slice(0, 4));
    double[] rest = of(random.slice(4, POSITIONS));
    Arrays.setAll(pieces, at -> pieces[at] + rest[at]);
    assertClose(of(random), pieces, 1e-9, "the sums of two pieces");
  }

  static void assertClose(double[] expected, double[] actual, double tolerance, String what) {
    Tensors.assertClose(
        Tensor.real(Shape.of(expected.length), expected),
        Tensor.real(Shape.of(actual.length), actual),
        tolerance,
        what);
  }
}
