package com.example;

import static dev.argand.nn.InputSpec.complex;
import static dev.argand.nn.Layers.conv;
import static dev.argand.nn.Layers.formula;
import static dev.argand.train.Train.adam;
import static dev.argand.train.Train.epochs;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.io.DataFiles;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.report.Report;
import dev.argand.store.SavedModels;
import dev.argand.train.Evaluation;
import dev.argand.train.Evaluator;
import dev.argand.train.Trainer;
import dev.argand.train.Training;
import dev.argand.train.data.Examples;
import java.nio.file.Path;

/** Learns what an amplifier does to a radio signal, from the recordings in the folder data. */
public final class Tutorial {
  void main() {
    Examples training = read("data/train.npz");
    Examples test = read("data/test.npz");

    Model model =
        Model.of(complex(1, 64), conv(8, 5), formula("z / (1 + abs(z))"), conv(1, 5))
            .withTrain(adam(0.02).cosine(), epochs(60).batch(8));
    Network untrained = Network.of(model);
    IO.println(untrained.summary());

    Training run = Trainer.of(untrained).start(training);
    Network trained = run.finish();

    Evaluation scores = Evaluator.of(trained).evaluate(test);
    IO.println("NMSE in dB: " + Math.round(scores.nmseDb()));
    Report.of("My first model", trained.predictor())
        .scores("On the test data", scores, test)
        .losses(run.history())
        .write(Path.of("report.html"));

    SavedModels.save(trained, Path.of("amplifier.safetensors"));

    Predictor predictor = SavedModels.load(Path.of("amplifier.safetensors")).predictor();
    float[] sent = {0.1f, 0, 0.2f, 0.1f, 0.3f, 0.2f, 0.2f, 0.3f}; // I, Q, I, Q, ...
    float[] amplified = predictor.predict(Tensor.interleaved(Shape.of(4), sent)).toFloats();
    IO.println("Predicted " + amplified.length / 2 + " complex values");
  }

  private static Examples read(String file) {
    Tensor input = DataFiles.read(file + ":x").values().read();
    Tensor output = DataFiles.read(file + ":y").values().read();
    return Examples.of(input, output);
  }
}
