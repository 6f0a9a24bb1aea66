package dev.argand.train;

import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.Initializer;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.Network;
import dev.argand.nn.RunSettings;
import dev.argand.store.ModelFiles;
import java.util.SplittableRandom;

final class Fixtures {
  static final Registry REGISTRY = Registry.load();
  static final RunSettings EXACT =
      RunSettings.defaults().withBackend("scalar").withPrecision(Precision.DOUBLE).withThreads(1);

  private Fixtures() {}

  static Network network(String input, String layers, String train) {
    String text = "input: {%s}\nlayers: [%s]\ntrain: {%s}".formatted(input, layers, train);
    return Network.of(ModelFiles.parse(text, "m.yaml"), REGISTRY, 1, Precision.DOUBLE);
  }

  static Trainer trainer(Network network) {
    return Trainer.of(network, EXACT);
  }

  static Evaluator evaluator(Network network) {
    return Evaluator.of(network.predictor(EXACT));
  }

  static Tensor complex(long seed, int... shape) {
    return Initializer.normal(1)
        .create(Shape.of(shape), Domain.COMPLEX, new SplittableRandom(seed));
  }

  static Tensor real(long seed, int... shape) {
    return Initializer.normal(1).create(Shape.of(shape), Domain.REAL, new SplittableRandom(seed));
  }
}
