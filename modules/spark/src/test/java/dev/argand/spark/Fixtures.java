package dev.argand.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.Initializer;
import dev.argand.nn.Network;
import dev.argand.nn.RunSettings;
import dev.argand.store.ModelFiles;
import java.nio.file.Path;
import java.util.SplittableRandom;

final class Fixtures {
  static final Path ROOT = Path.of(System.getProperty("argand.root"));
  static final RunSettings EXACT =
      RunSettings.defaults().withBackend("scalar").withPrecision(Precision.DOUBLE).withThreads(1);

  private Fixtures() {}

  static String model(String input, String layers, String train) {
    return "input: {%s}\nlayers: [%s]\ntrain: {%s}".formatted(input, layers, train);
  }

  static Network network(String input, String layers, String train) {
    return Network.of(ModelFiles.parse(model(input, layers, train)));
  }

  static Tensor complex(long seed, int... shape) {
    return Initializer.normal(1)
        .create(Shape.of(shape), Domain.COMPLEX, new SplittableRandom(seed));
  }

  static void assertClose(Tensor found, Tensor wanted, double tolerance) {
    assertThat(found.toDoubles()).containsExactly(wanted.toDoubles(), within(tolerance));
  }
}
