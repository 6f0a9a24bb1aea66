package dev.argand.testkit;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Pooling;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.InputSpec;
import dev.argand.nn.Model;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/**
 * Checks a pooling on each domain that it accepts: all that {@link LayerContract} checks, that a
 * window is pooled as a whole input is, and each {@linkplain Pooling#properties property} that it
 * claims, by a search for a counterexample.
 */
public abstract class PoolingContract extends Contract {
  private final LayerSpec pooling;

  /** For the pooling of this name, with its default options. */
  protected PoolingContract(String name) {
    this(LayerSpec.of(name));
  }

  /** For a pooling with options. */
  protected PoolingContract(LayerSpec pooling) {
    super(Registry.Kind.POOLING, pooling.name());
    this.pooling = pooling;
  }

  @Override
  final Stream<DynamicTest> ownChecks(Registry registry) {
    return forAcceptedDomains(
        registry,
        domain -> global(domain, 2, 3, 5),
        domain -> {
          PoolingProperties properties =
              new PoolingProperties(
                  Specimen.of(global(domain, 1, PoolingProperties.VALUES), registry));
          return Stream.of(
                  NetworkChecks.of(global(domain, 2, 3, 5), registry, backends(registry)),
                  Stream.of(dynamicTest("pools windows alike", () -> windows(domain, registry))),
                  registry.pooling(pooling).plugin().properties().stream()
                      .sorted()
                      .map(claim -> dynamicTest("is " + claim, () -> properties.check(claim))))
              .flatMap(checks -> checks);
        });
  }

  private Model global(Domain domain, int... shape) {
    return Model.of(
        new InputSpec(Shape.of(shape), domain, List.of(true)),
        LayerSpec.of("pool").with("operator", pooling));
  }

  private void windows(Domain domain, Registry registry) {
    Model whole = global(domain, 2, 5, 7);
    LayerSpec sliding = whole.layers().getFirst().with("window", 3).with("stride", 2);
    Specimen windowed = Specimen.of(whole.withLayers(List.of(sliding)), registry);
    Specimen single = Specimen.of(global(domain, 2, 3, 3), registry);
    Tensor pooled = windowed.predict(windowed.input()).slice(2, 1, 2);
    Tensor lastRows = windowed.input().slice(2, 2, 5);
    for (int window = 0; window < 3; window++) {
      Tensor expected = single.predict(lastRows.slice(3, 2 * window, 2 * window + 3));
      Tensors.assertClose(
          expected,
          pooled.slice(3, window, window + 1).reshape(expected.shape()),
          NetworkChecks.DOUBLE,
          "window " + window);
    }
  }
}
