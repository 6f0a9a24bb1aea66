package com.example;

import static dev.argand.nn.InputSpec.complex;
import static dev.argand.nn.Layers.activation;
import static dev.argand.nn.Layers.dense;

import dev.argand.core.Complex;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.train.Evaluator;
import dev.argand.train.Learner;
import dev.argand.train.Trainer;
import dev.argand.train.data.Examples;
import java.util.Random;

/** Fits z |z|² on the unit disc, with a new batch at each step and a schedule of its own. */
public final class TrainingLoop {
  private static final int STEPS = 1000;
  private static final Random RANDOM = new Random(1);

  void main() {
    LayerSpec soft = activation("z / (1 + abs(z))");
    Model model = Model.of(complex(1), dense(16), soft, dense(16), soft, dense(1));
    Learner learner = Trainer.of(Network.of(model)).learner();
    for (int step = 0; step < STEPS; step++) {
      learner.step(batch(32), 0.05 * (STEPS - step) / STEPS);
    }
    IO.println("nmse " + Evaluator.of(learner.network()).evaluate(batch(1000)).nmseDb());
  }

  private static Examples batch(int size) {
    Tensor z =
        Tensor.generateComplex(
            Shape.of(size, 1),
            _ -> Complex.polar(Math.sqrt(RANDOM.nextDouble()), RANDOM.nextDouble(2 * Math.PI)));
    return Examples.of(
        z, Tensor.generateComplex(z.shape(), at -> z.get(at).times(Math.pow(z.get(at).abs(), 2))));
  }
}
