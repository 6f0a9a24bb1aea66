package dev.argand.conformance.standardlayers;

import static dev.argand.conformance.standardlayers.Harness.assertClose;
import static dev.argand.conformance.standardlayers.Harness.predict;
import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.core.Complex;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.store.ModelFiles;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

final class ExamplesTest {
  private static final String CENTRED = "fft: {centered: true, orthonormal: true}";

  @Test
  void measuredSamplesSurviveWhateverTheNetworkPredicts() {
    Path file = Path.of(System.getProperty("argand.root"), "tools/examples/mri.yaml");
    Network fresh = Network.of(ModelFiles.read(file), Harness.REGISTRY);
    Map<String, Tensor> weights = new HashMap<>();
    fresh
        .weights()
        .forEach(
            (key, old) -> weights.put(key, Harness.random(Domain.COMPLEX, old.shape().toArray())));
    Predictor predictor = fresh.withWeights(weights).predictor(Harness.EXACT);

    // Four equal coils of sensitivity i / 2, and every other column of k-space.
    Tensor image = Harness.random(Domain.COMPLEX, 1, 1, 10, 4);
    Tensor full = predict(CENTRED, image);
    Complex sensitivity = new Complex(0, 0.5);
    Shape coils = Shape.of(1, 4, 10, 4);
    Map<String, Tensor> scan =
        Map.of(
            "kspace",
                Tensor.generateComplex(
                    coils, at -> full.get(at % 40).times(sensitivity).times(at % 2)),
            "coils", Tensor.generateComplex(coils, _ -> sensitivity),
            "mask", Tensor.generateReal(image.shape(), at -> at % 2));
    Tensor found = predict(CENTRED, predictor.predict(scan).get("y"));
    Tensor truth = predict("crop: {margin: [4, 0]}, " + CENTRED, image);
    Tensor measured =
        Tensor.generateComplex(truth.shape(), at -> (at % 2 == 1 ? truth : found).get(at));
    assertThat(found.get(0).minus(truth.get(0)).abs()).isGreaterThan(1);
    assertClose("measured columns", found, measured, 1e-12 * found.get(0).abs());
  }
}
