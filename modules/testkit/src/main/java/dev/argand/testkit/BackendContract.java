package dev.argand.testkit;

import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.argand.core.Precision;
import dev.argand.core.backend.Backend;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.Model;
import dev.argand.store.ModelFiles;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/**
 * Checks a backend in both precisions: every primitive against known values, edge values at every
 * position, the promises of {@link dev.argand.core.backend.Executable}, and a network's output and
 * gradients against the scalar backend. It is skipped where the backend has an obstacle.
 */
public abstract class BackendContract extends Contract {
  private static final String NETWORK =
      """
      input: {shape: [2, 6, 7], type: complex}
      layers:
        - conv: {channels: 4, kernel: [3, 2], stride: [2, 1], groups: 2, padding: [circular, zeros]}
        - modrelu
        - to-real
        - pool: {operator: max, window: 2, stride: 1}
        - flatten
        - dense: {units: 3}
      """;

  private final String name;

  /** For the backend of this name. */
  protected BackendContract(String name) {
    super(Registry.Kind.BACKEND, name);
    this.name = name;
  }

  @Override
  final Stream<DynamicTest> ownChecks(Registry registry) {
    Backend backend = (Backend) provider(registry);
    Optional<String> obstacle = backend.obstacle();
    if (obstacle.isPresent()) {
      return Stream.of(
          dynamicTest("runs here", () -> assumeTrue(false, name + ": " + obstacle.get())));
    }
    Model model = ModelFiles.parse(NETWORK);
    NetworkChecks network = new NetworkChecks(Specimen.of(model, registry));
    return Stream.of(Precision.values())
        .flatMap(precision ->
            labelled(
                precision,
                Stream.of(
                        new PrimitiveChecks(backend, precision).all(),
                        new ExecutableChecks(backend, precision).all(),
                        Stream.of(
                            dynamicTest(
                                "agrees with the reference on a network",
                                () -> network.agreement(backend, precision))))
                    .flatMap(checks -> checks)));
  }
}
