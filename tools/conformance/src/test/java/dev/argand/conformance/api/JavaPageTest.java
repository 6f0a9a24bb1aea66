package dev.argand.conformance.api;

import static dev.argand.nn.InputSpec.complex;
import static dev.argand.nn.InputSpec.real;
import static dev.argand.nn.Layers.conv;
import static dev.argand.nn.Layers.dense;
import static dev.argand.nn.Layers.fcnn;
import static dev.argand.nn.Layers.formula;
import static dev.argand.nn.Layers.mean;
import static dev.argand.nn.Layers.modulus;
import static dev.argand.nn.Layers.pool;
import static dev.argand.nn.Layers.softsign;
import static dev.argand.nn.Layers.tanh;
import static dev.argand.train.Train.adam;
import static dev.argand.train.Train.crossEntropy;
import static dev.argand.train.Train.epochs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.argand.conformance.docs.Pages;
import dev.argand.core.ArgandException;
import dev.argand.core.Complex;
import dev.argand.core.Plane;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.Symmetry;
import dev.argand.nn.Families;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.nn.RunSettings;
import dev.argand.nn.Shifts;
import dev.argand.nn.SignalStream;
import dev.argand.store.SavedModels;
import dev.argand.train.Evaluator;
import dev.argand.train.Trainer;
import dev.argand.train.data.Examples;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the examples of docs/java.md. */
class JavaPageTest {
  @Test
  void eachExampleIsInThisFile() {
    assertThat(Pages.blocks("java.md", "java"))
        .isNotEmpty()
        .allSatisfy(
            block -> assertThat(Pages.source(getClass())).containsIgnoringWhitespaces(block));
  }

  @Test
  void trainsSavesLoadsAndPredicts(@TempDir Path folder) {
    Path file = folder.resolve("m.safetensors");
    Random random = new Random(1);
    float[] sent = new float[4096];
    float[] received = new float[sent.length];
    for (int at = 0; at < sent.length; at++) {
      sent[at] = (float) random.nextGaussian() / 4;
      received[at] = sent[at] + (at < 2 ? 0 : sent[at - 2] / 2);
    }

    Tensor x = Tensor.interleaved(Shape.of(sent.length / 2), sent);
    Tensor y = Tensor.interleaved(Shape.of(received.length / 2), received);

    Model model =
        Model.of(complex(1, 64), conv(4, 3), formula("z / (1 + abs(z))"), conv(1, 1))
            .withTrain(adam(0.03), epochs(20).batch(4));
    Network trained = Trainer.of(Network.of(model)).fit(x, y);
    SavedModels.save(trained, file);

    Predictor predictor = SavedModels.load(file).predictor();
    float[] predicted = predictor.predict(x).toFloats();

    double error =
        IntStream.range(0, sent.length)
            .mapToDouble(at -> Math.pow(predicted[at] - received[at], 2))
            .sum();
    double power =
        IntStream.range(0, sent.length).mapToDouble(at -> Math.pow(received[at], 2)).sum();
    assertThat(error / power).isLessThan(0.02);
  }

  @Test
  void givesANetworkANewHead() {
    Tensor x = Tensor.generateComplex(Shape.of(3, 1, 16), at -> Complex.polar(500, at));
    Examples labelled = Examples.labelled(x, List.of("a", "b", "c"));
    Model model = Model.of(complex(1, 16), conv(4, 3), softsign(), conv(1, 1));
    Network trained = Trainer.of(Network.of(model.withTrain(epochs(1).standardize()))).fit(x, x);

    Network tuned = trained.cutAfter(1).freeze("0").then(modulus(), pool(mean()), dense(3));
    Network classifier = Trainer.of(tuned.withTrain(crossEntropy(), epochs(2))).fit(labelled);
    String table = classifier.summary().toString();

    assertThat(classifier.weights().get("0.weight")).isEqualTo(trained.weights().get("0.weight"));
    assertThat(classifier.inputScales().byChannel().getFirst()).isCloseTo(500, within(1e-3));
    assertThat(classifier.classes()).containsExactly("a", "b", "c");
    assertThat(Pages.text("java.md")).contains(table);
  }

  @Test
  void trainingMeasuresTheScalesThatGivenWeightsLack() {
    Tensor x = Tensor.generateReal(Shape.of(4, 1), at -> at % 2 == 0 ? 30 : -30);
    Network fresh = Network.of(Model.of(real(1), dense(1)).withTrain(epochs(1).standardize()));
    Network given = fresh.withWeights(fresh.weights());
    assertThatThrownBy(() -> Evaluator.of(given)).hasMessageContaining("without their scales");
    Network trained = Trainer.of(given).fit(x, x);
    assertThat(trained.lacksScales()).isFalse();
    assertThat(trained.outputScales().byChannel().getFirst()).isCloseTo(30, within(1e-6));
  }

  @Test
  void warmsUpForAService() {
    Network network = Network.of(Model.of(complex(1), formula("i * z")));
    Predictor predictor = network.predictor().warmUp(12);
    assertThat(predictor.predict(Tensor.real(Shape.of(1, 1), 2)).im(0)).isEqualTo(2);
    assertThatThrownBy(() -> predictor.warmUp(0)).isInstanceOf(ArgandException.class);
  }

  @Test
  void predictsIntoTheCallersArrays() {
    Predictor predictor = Network.of(Model.of(complex(1), formula("i * z"))).predictor();
    float[] in = {1, 2};
    float[] out = new float[2];
    predictor.predict(in, out); // Both are float[], or both double[].
    assertThat(out).containsExactly(-2, 1);

    Shape shape = Shape.of(1, 1);
    float[] inRe = {1};
    float[] inIm = {2};
    float[] outRe = new float[1];
    float[] outIm = new float[1];
    Tensor input = Tensor.wrap(shape, Plane.wrap(inRe), Plane.wrap(inIm));
    Tensor.Builder output = Tensor.builder(shape, Plane.wrap(outRe), Plane.wrap(outIm));
    predictor.predict(input, output);
    assertThat(new float[] {outRe[0], outIm[0]}).containsExactly(out);
  }

  @Test
  void streams() {
    Network network = Network.of(Model.of(real(1, 8), conv(1, 5)));
    Tensor signal = Tensor.generateReal(Shape.of(30), Math::sin);
    List<Tensor> blocks = List.of(signal.slice(0, 0, 11), signal.slice(0, 11, 30));
    List<Tensor> outputs = new ArrayList<>();

    RunSettings settings = RunSettings.defaults().withPrecision(Precision.DOUBLE).withThreads(1);
    Predictor predictor = network.predictor(settings);
    String backend = predictor.backend().name();

    SignalStream stream = predictor.stream();
    int latency = stream.latency();
    for (Tensor block : blocks) {
      outputs.add(stream.push(block));
    }
    outputs.add(stream.finish());

    assertThat(backend).isEqualTo(settings.backend(network.registry()).name());
    assertThat(latency).isEqualTo(2);
    assertThat(Tensor.concat(1, outputs).toDoubles())
        .containsExactly(predictor.predict(signal).toDoubles(), within(1e-12));
  }

  @Test
  void showsSymmetryAndInverts() {
    Tensor fields = Tensor.generateReal(Shape.of(2, 1, 16), Math::sin);

    Network network = Network.of(Families.eqCode(real(1, 16), 2, fcnn(4, 3, tanh())));
    Predictor predictor = network.predictor();

    Symmetry derived = network.symmetry();
    double measured = Shifts.equivarianceError(predictor, fields, 5);
    Tensor recovered = predictor.invert(predictor.predict(fields));

    assertThat(derived).isEqualTo(Symmetry.EQUIVARIANT);
    assertThat(measured).isLessThan(1e-6);
    assertThat(recovered.toDoubles()).containsExactly(fields.toDoubles(), within(1e-5));
  }
}
