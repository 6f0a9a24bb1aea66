package com.example;

import static dev.argand.nn.InputSpec.*;
import static dev.argand.nn.Layers.*;

import dev.argand.core.*;
import dev.argand.core.plugin.*;
import dev.argand.nn.*;
import dev.argand.store.*;
import dev.argand.train.*;
import dev.argand.train.data.*;
import java.nio.file.*;
import java.util.*;

/** The fragments of the first release's manual, each as a method's body, and a main that runs all. */
public final class Pages {
  static float[] trainSaveLoad(float[] sent, float[] received, Path file) {
    Tensor x = Tensor.interleaved(Shape.of(sent.length / 2), sent);
    Tensor y = Tensor.interleaved(Shape.of(received.length / 2), received);

    Model model =
        Model.of(complex(1, 64), conv(4, 3), activation("z / (1 + abs(z))"), conv(1, 1))
            .withTrain(Map.of("learning-rate", 0.03, "batch", 4, "epochs", 20));
    Network trained = Trainer.of(Network.of(model)).fit(x, y);
    SavedModels.save(trained, file);

    Predictor predictor = SavedModels.load(file).predictor();
    float[] predicted = predictor.predict(x).toFloats();
    return predicted;
  }

  static Predictor chooseSettings(Network network) {
    RunSettings settings = RunSettings.defaults().withPrecision(Precision.DOUBLE).withThreads(1);
    Predictor predictor = network.predictor(settings);
    String backend = predictor.backend().name();
    return predictor;
  }

  static int stream(Predictor predictor, List<Tensor> blocks, List<Tensor> outputs) {
    SignalStream stream = predictor.stream();
    int latency = stream.latency();
    for (Tensor block : blocks) {
      outputs.add(stream.push(block));
    }
    outputs.add(stream.finish());
    return latency;
  }

  static Tensor invert(Tensor fields) {
    Network network = Network.of(Families.eqCode(real(1, 16), 2, fcnn(4, 3, "tanh")));
    Predictor predictor = network.predictor();

    Symmetry derived = network.symmetry();
    double measured = Shifts.equivarianceError(predictor, fields, 5);
    Tensor recovered = predictor.invert(predictor.predict(fields));
    return recovered;
  }

  static Network importWeights(Model model) {
    Map<String, String> keys = Map.of("conv", "0", "threshold", "1.bias", "head", "4", "steps", "-");
    Network network = SavedModels.loadWeights(Network.of(model), Path.of("w.safetensors"), keys);
    return network;
  }

  static Network resume(Network network, RunSettings settings, Examples examples, Examples heldOut) {
    Trainer trainer = Trainer.of(network, settings).validatingOn(heldOut);
    Training training = trainer.start(examples);
    training.step();
    Checkpoint checkpoint = training.checkpoint();
    Network trained = trainer.resuming(checkpoint).fit(examples);
    return trained;
  }

  static Tensor learn(Network network, RunSettings settings, Examples examples) {
    Learner learner = Trainer.of(network, settings).learner();
    for (int step = 0; step < 20; step++) {
      learner.step(examples, 0.02 * (1 - step / 20.0));
    }
    Tensor sensitivity = learner.gradient(examples).input();
    return sensitivity;
  }

  void main() throws Exception {
    new Classifier().main();
    new StreamingFilter().main();
    new TrainingLoop().main();

    float[] signal = new float[512];
    Arrays.fill(signal, 0.25f);
    IO.println("predicted " + trainSaveLoad(signal, signal, Path.of("m.safetensors"))[256]);

    Tensor x = Tensor.generateReal(Shape.of(2, 1, 16), Math::sin);
    IO.println("inverted " + (invert(x).re(5) - x.re(5)));
    Network filter = Network.of(Model.of(real(1, 16), conv(1, 5)));
    List<Tensor> blocks = List.of(Tensor.generateReal(Shape.of(9), Math::sin));
    IO.println("latency " + stream(chooseSettings(filter), blocks, new ArrayList<>()));
    RunSettings scalar = RunSettings.defaults().withBackend("scalar");
    Examples examples = Examples.of(x, x);
    IO.println("resumed " + resume(filter, scalar, examples, examples).parameterCount());
    IO.println("sensitivity " + learn(filter, scalar, examples).shape());

    Model head = Model.of(complex(1, 6), conv(2, 3), layer("modrelu"), pool("mean"), layer("modulus"), dense(2));
    IO.println("imported " + importWeights(head).weights().get("1.bias").re(1));

    Registry registry =
        Registry.load().with(new Swish(), new Echo(), new Midrange(), new OneThread(), new Saturate());
    Model plugged = Model.of(real(1, 2), layer("echo"), layer("swish"), pool("midrange"));
    Predictor predictor =
        Network.of(plugged, registry).predictor(RunSettings.defaults().withBackend("one-thread"));
    IO.println("plugins " + predictor.predict(Tensor.real(Shape.of(1, 1, 2), 0.0, 1.0)).re(0));
  }
}
