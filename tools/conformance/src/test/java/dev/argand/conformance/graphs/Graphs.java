package dev.argand.conformance.graphs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.Initializer;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.Network;
import dev.argand.nn.RunSettings;
import dev.argand.store.ModelFiles;
import java.util.Objects;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** What the tests of named values share. */
final class Graphs {
  static final Registry REGISTRY = Registry.load();
  static final RunSettings EXACT =
      RunSettings.defaults().withBackend("scalar").withPrecision(Precision.DOUBLE).withThreads(1);

  private Graphs() {}

  static Network network(String text) {
    return Network.of(ModelFiles.parse(text), REGISTRY, 1, Precision.DOUBLE);
  }

  static Tensor complex(long seed, int... shape) {
    return Initializer.normal(1)
        .create(Shape.of(shape), Domain.COMPLEX, new SplittableRandom(seed));
  }

  static Tensor real(long seed, int... shape) {
    return Initializer.normal(1).create(Shape.of(shape), Domain.REAL, new SplittableRandom(seed));
  }

  static void assertClose(@Nullable Tensor actual, @Nullable Tensor expected, double tolerance) {
    Tensor found = Objects.requireNonNull(actual);
    Tensor wanted = Objects.requireNonNull(expected);
    assertThat(found.shape()).isEqualTo(wanted.shape());
    assertThat(found.domain()).isEqualTo(wanted.domain());
    assertThat(found.toDoubles()).containsExactly(wanted.toDoubles(), within(tolerance));
  }
}
