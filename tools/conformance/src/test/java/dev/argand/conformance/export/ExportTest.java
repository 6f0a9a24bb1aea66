package dev.argand.conformance.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ai.onnxruntime.OrtException;
import dev.argand.core.ArgandException;
import dev.argand.core.Complex;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.Network;
import dev.argand.nn.RunSettings;
import dev.argand.nn.Scales;
import dev.argand.onnx.OnnxExport;
import dev.argand.store.ModelFiles;
import dev.argand.train.Trainer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What goes with an export, and where it must refuse. The slow tests run every model. */
class ExportTest {
  private static final String SIGNAL = "input: {shape: [1, 12], type: complex}\n";

  private static final class Outside extends AbstractPlugin implements Layer {
    private final UnaryOperator<Node> function;

    Outside(UnaryOperator<Node> function) {
      super("outside", "A third party's layer");
      this.function = function;
    }

    @Override
    public Node apply(LayerContext context, Node x) {
      return function.apply(x);
    }
  }

  private static Network network(String text) {
    return Network.of(ModelFiles.parse(text));
  }

  private static Network outside(UnaryOperator<Node> function) {
    return Network.of(
        ModelFiles.parse(SIGNAL + "layers: [modrelu, outside]"),
        Registry.load().with(new Outside(function)));
  }

  private static int length(Node x) {
    return x.shape().get(1);
  }

  @Test
  void theManualsExampleWritesAFile(@TempDir Path folder) {
    Network network = network(SIGNAL + "layers: [modrelu]");
    Path file = folder.resolve("model.onnx");
    OnnxExport.Result exported = OnnxExport.of(network).write(file);
    List<String> shape = exported.inputs().get("x");
    assertThat(shape).containsExactly("batch", "1", "length", "2");
    assertThat(file).hasBinaryContent(OnnxExport.of(network).bytes());
  }

  @Test
  void scalesAndLimiterGoWithIt() throws OrtException {
    Network network =
        network(SIGNAL + "layers: [conv: {channels: 2, kernel: 3}]")
            .withScales(new Scales(List.of(0.5)), new Scales(List.of(2.0, 3.0)))
            .withOutputLimit(2);
    try (Exported exported = new Exported(network, Precision.SINGLE)) {
      exported.assertAgrees(exported.inputs(2, _ -> 31));
    }
  }

  @Test
  void eachNamedValueKeepsItsScalesAndClasses() throws OrtException {
    Network network =
        network(
                """
                inputs: {a: {shape: [1, 8], type: complex}, b: {shape: [1, 8], type: real}, c: {shape: [1], type: real}}
                layers: [{compute: a * b + c, as: wave}, modulus, pool: mean, {dense: 2, as: kind}]
                outputs: [wave, kind]
                train: {loss: {wave: mse, kind: cross-entropy}}
                """)
            .withScales(new Scales(List.of(2.0, 3.0, 4.0)), new Scales(List.of(5.0, 1.0, 1.0)))
            .withClasses(Map.of("kind", List.of("on", "\"off\"")));
    try (Exported exported = new Exported(network, Precision.SINGLE)) {
      assertThat(exported.file.metadata())
          .containsEntry("kind.classes", "[\"on\",\"\\\"off\\\"\"]");
      Map<String, Tensor> inputs = exported.inputs(2, _ -> 5);
      exported.assertAgrees(inputs);
      inputs.put("b", inputs.get("b").slice(2, 0, 1));
      assertThatThrownBy(() -> exported.run(inputs)).hasMessageContaining("length must be");
    }
  }

  @Test
  void aPluginsNumbersFollowTheLength() throws OrtException {
    Network network =
        outside(x ->
            x.roll(1, length(x) / 3)
                .times(Node.range(length(x)).map("cos(z / " + (2 * length(x) + 1) + ")"))
                .times(1 / Math.sqrt(length(x))));
    try (Exported exported = new Exported(network, Precision.SINGLE)) {
      for (int length : List.of(1, 2, 12, 101, 3001)) {
        exported.assertAgrees(exported.inputs(1, _ -> length));
      }
    }
  }

  @Test
  void aLengthPastAPluginsThresholdIsRefused() throws OrtException {
    Network network = outside(x -> x.times(length(x) > 5000 || length(x) < 7 ? 3 : 2));
    try (Exported exported = new Exported(network, Precision.SINGLE)) {
      assertThat(exported.file.metadata()).containsEntry("length", "7 to 5000");
      for (int length : List.of(6, 5001)) {
        assertThatThrownBy(() -> exported.run(exported.inputs(1, _ -> length)))
            .hasMessageContaining("length must be 7 to 5000");
      }
    }
  }

  @Test
  void aTableForEachLengthFixesIt() throws OrtException {
    Network network =
        outside(x -> x.times(Node.constant(Tensor.generateReal(Shape.of(length(x)), Math::sin))));
    try (Exported exported = new Exported(network, Precision.SINGLE)) {
      assertThat(exported.file.whyFixed()).singleElement().asString().contains("layer 1 (outside)");
      exported.assertAgrees(exported.inputs(2, size -> size));
      assertThatThrownBy(() -> exported.run(exported.inputs(1, _ -> 13)))
          .isInstanceOf(OrtException.class);
    }
  }

  @Test
  void anEncoderAndDecoderTakeLengthsThatTheirStrideDoesNotDivide() throws OrtException {
    String block =
        "layers: [residual: [conv: {channels: 2, kernel: 4, stride: 4}, upsample: {factor: 4}, conv: {channels: 1, kernel: 3}]]";
    try (Exported exported = new Exported(network(SIGNAL + block), Precision.SINGLE)) {
      for (int length = 13; length <= 16; length++) {
        int size = length;
        exported.assertAgrees(exported.inputs(1, _ -> size));
      }
    }
  }

  @Test
  void aFixedPointModelRoundsAsItDoesInArgand() throws OrtException {
    Network floating =
        network(
                SIGNAL
                    + "layers: [conv: {channels: 2, kernel: 3}, modrelu, conv: {channels: 1, kernel: 1}]")
            .withTrain(Map.of("bits", 6, "epochs", 0));
    assertThatThrownBy(() -> OnnxExport.of(floating).bytes()).isInstanceOf(ArgandException.class);
    // Sixteenths, so that many values lie exactly between two steps.
    Tensor x =
        Tensor.generateComplex(Shape.of(4, 1, 12), at -> new Complex(at / 16.0, -at % 7 / 16.0));
    Network rounded = Trainer.of(floating, RunSettings.defaults().withBackend("scalar")).fit(x, x);
    try (Exported exported = new Exported(rounded, Precision.SINGLE)) {
      exported.assertAgrees(Map.of("x", x));
      exported.assertAgrees(exported.inputs(2, _ -> 40));
    }
  }

  @Test
  void aSignalLongerThanASegmentIsRefused() {
    Network network = network(SIGNAL + "layers: [fft]").withSegment(40);
    assertThat(OnnxExport.of(network).translate().metadata()).containsEntry("length", "1 to 40");
  }

  @Test
  void aLayerThatMixesSamplesIsRefusedByName() {
    assertThatThrownBy(() -> OnnxExport.of(outside(x -> x.minus(x.meanOverBatch()))).bytes())
        .isInstanceOf(ArgandException.class)
        .hasMessageContaining("layer 1 (outside) cannot be exported");
  }

  /** Zero, halves, both sides of the cuts, and a pole in the branch that is not taken. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "phase(z) + abs(z) + i * arg(z) + sqrt(z) + arcsin(z) + arcsinh(z) + arccos(z)",
        "round(re(z)) + i * floor(im(z)) + erf(re(z)) + log1p(abs(z)) + expm1(im(z)) + cos(z)",
        "where(abs(z) > 0, log(z) / z, 7) + min(re(z), 0.25) + max(im(z), -1)"
      })
  void formulasAgreeAtTheirEdges(String formula) throws OrtException {
    double[] parts = {0, 0.5, -0.5, 1.5, -2.5, 1, -1, 3};
    double[] pairs = new double[2 * parts.length * parts.length];
    for (int at = 0; at < pairs.length / 2; at++) {
      pairs[2 * at] = parts[at / parts.length];
      pairs[2 * at + 1] = parts[at % parts.length];
    }
    Network network =
        network("{input: {shape: [64], type: complex}, layers: [activation: '" + formula + "']}");
    for (Precision precision : Precision.values()) {
      try (Exported exported = new Exported(network, precision)) {
        exported.assertAgrees(Map.of("x", Tensor.interleaved(Shape.of(1, 64), pairs)));
      }
    }
  }

  @Test
  void aModulusNeitherOverflowsNorVanishes() throws OrtException {
    Network network =
        network(
            "{input: {shape: [4096], type: complex}, layers: [activation: phase(z) * log(abs(z))]}");
    try (Exported exported = new Exported(network, Precision.SINGLE)) {
      Tensor ordinary = exported.inputs(1, size -> size).get("x");
      for (double scale : List.of(1e-30, 1.0, 1e30)) {
        Tensor x = Tensor.generateComplex(ordinary.shape(), at -> ordinary.get(at).times(scale));
        exported.assertAgrees(Map.of("x", x));
      }
    }
  }
}
