package com.example;

import static dev.argand.nn.InputSpec.complex;
import static dev.argand.nn.Layers.conv;
import static dev.argand.nn.Layers.dense;
import static dev.argand.nn.Layers.layer;
import static dev.argand.nn.Layers.pool;

import dev.argand.core.Complex;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.store.SavedModels;
import dev.argand.train.Evaluator;
import dev.argand.train.Trainer;
import dev.argand.train.data.Examples;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** Tells noisy tones above a carrier from tones below it, which only their phases show. */
public final class Classifier {
  private static final int LENGTH = 32;
  private static final Random RANDOM = new Random(1);

  void main() {
    Model model =
        Model.of(complex(1, LENGTH), conv(4, 5), layer("modulus"), pool("mean"), dense(2))
            .withTrain(Map.of("loss", "cross-entropy", "learning-rate", 0.03, "epochs", 10));
    Network trained = Trainer.of(Network.of(model)).fit(examples(256));
    SavedModels.save(trained, Path.of("tones.safetensors"));

    IO.println("accuracy " + Evaluator.of(trained).evaluate(examples(200)).accuracy());
    IO.println("class " + trained.predictor().classify(tone("lower")));
  }

  private static Examples examples(int count) {
    List<String> labels =
        Stream.generate(() -> RANDOM.nextBoolean() ? "upper" : "lower").limit(count).toList();
    Tensor tones = Tensor.concat(0, labels.stream().map(Classifier::tone).toList());
    return Examples.labelled(tones, labels);
  }

  private static Tensor tone(String side) {
    double step = (side.equals("upper") ? 1 : -1) * RANDOM.nextDouble(0.4, 1.2);
    double start = RANDOM.nextDouble(2 * Math.PI);
    return Tensor.generateComplex(
        Shape.of(1, 1, LENGTH), at -> Complex.polar(1, start + step * at).plus(noise()));
  }

  private static Complex noise() {
    return new Complex(RANDOM.nextGaussian(0, 0.5), RANDOM.nextGaussian(0, 0.5));
  }
}
