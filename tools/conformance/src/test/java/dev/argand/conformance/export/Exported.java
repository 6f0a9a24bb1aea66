package dev.argand.conformance.export;

import static org.assertj.core.api.Assertions.assertThat;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtLoggingLevel;
import ai.onnxruntime.OrtSession;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.nn.InputSpec;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.nn.RunSettings;
import dev.argand.onnx.OnnxExport;
import dev.argand.testkit.Tensors;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.function.IntUnaryOperator;

/** A network's export, loaded into ONNX Runtime. */
public final class Exported implements AutoCloseable {
  private static final OrtEnvironment RUNTIME =
      OrtEnvironment.getEnvironment(OrtLoggingLevel.ORT_LOGGING_LEVEL_FATAL);

  final OnnxExport.Result file;
  private final Network network;
  private final Precision precision;
  private final Predictor predictor;
  private final OrtSession session;
  private final Random random = new Random(1);

  public Exported(Network network, Precision precision) throws OrtException {
    this(network, OnnxExport.of(network), precision);
  }

  Exported(Network network, OnnxExport export, Precision precision) throws OrtException {
    this.network = network;
    this.precision = precision;
    this.file = export.withPrecision(precision).translate();
    boolean isSmall = network.trace().input().shape().size() * network.parameterCount() < 2_000_000;
    this.predictor =
        network.predictor(
            RunSettings.defaults()
                .withBackend(isSmall ? "scalar" : "vector")
                .withPrecision(Precision.DOUBLE)
                .withThreads(1));
    try (OrtSession.SessionOptions options = new OrtSession.SessionOptions()) {
      options.setIntraOpNumThreads(1);
      options.setSessionLogLevel(OrtLoggingLevel.ORT_LOGGING_LEVEL_FATAL);
      this.session = RUNTIME.createSession(file.bytes(), options);
    }
  }

  /** Random inputs, with each declared spatial size changed. */
  public Map<String, Tensor> inputs(int batch, IntUnaryOperator size) {
    Map<String, Tensor> inputs = new LinkedHashMap<>();
    for (Map.Entry<String, InputSpec> input : network.model().inputs().entrySet()) {
      InputSpec spec = input.getValue();
      int[] space = Arrays.stream(spec.shape().from(1).toArray()).map(size).toArray();
      Shape shape = Shape.of(space).prepend(batch, spec.channels());
      inputs.put(input.getKey(), Tensors.random(shape, spec.domain(), random).to(precision));
    }
    return inputs;
  }

  Map<String, Tensor> zeros() {
    Map<String, Tensor> inputs = inputs(1, size -> size);
    inputs.replaceAll((_, like) -> Tensor.builder(like.shape(), like.domain(), precision).build());
    return inputs;
  }

  Map<String, Tensor> predict(Map<String, Tensor> inputs) {
    return predictor.predict(inputs);
  }

  /** The outputs as the file gives them: a complex one has a last axis of 2. */
  Map<String, Tensor> run(Map<String, Tensor> inputs) throws OrtException {
    Map<String, OnnxTensor> feeds = new HashMap<>();
    for (Map.Entry<String, Tensor> input : inputs.entrySet()) {
      Tensor array = asPairs(input.getValue());
      long[] shape = Arrays.stream(array.shape().toArray()).asLongStream().toArray();
      feeds.put(
          input.getKey(),
          precision == Precision.SINGLE
              ? OnnxTensor.createTensor(RUNTIME, FloatBuffer.wrap(array.toFloats()), shape)
              : OnnxTensor.createTensor(RUNTIME, DoubleBuffer.wrap(array.toDoubles()), shape));
    }
    try (OrtSession.Result results = session.run(feeds)) {
      Map<String, Tensor> outputs = new LinkedHashMap<>();
      results.forEach(each -> outputs.put(each.getKey(), tensor((OnnxTensor) each.getValue())));
      return outputs;
    } finally {
      feeds.values().forEach(OnnxTensor::close);
    }
  }

  private Tensor tensor(OnnxTensor array) {
    Shape shape =
        Shape.of(Arrays.stream(array.getInfo().getShape()).mapToInt(Math::toIntExact).toArray());
    return precision == Precision.SINGLE
        ? Tensor.generateReal(shape, array.getFloatBuffer()::get)
        : Tensor.generateReal(shape, array.getDoubleBuffer()::get);
  }

  static Tensor asPairs(Tensor array) {
    return array.domain() == Domain.REAL
        ? array
        : Tensor.real(Shape.of(2).prepend(array.shape().toArray()), array.toDoubles());
  }

  /** Holds the file's outputs to the predictor's. */
  public void assertAgrees(Map<String, Tensor> inputs) throws OrtException {
    Map<String, Tensor> found = run(inputs);
    Map<String, Tensor> expected = predict(inputs);
    assertThat(found.keySet()).containsExactlyElementsOf(expected.keySet());
    expected.forEach((name, value) -> assertClose(value, found.get(name), name));
  }

  /** The error is measured against the largest entry; what is not finite must be so in both. */
  void assertClose(Tensor expected, Tensor found, String name) {
    assertThat(found.shape()).as(name).isEqualTo(asPairs(expected).shape());
    double[] wanted = expected.toDoubles();
    double[] got = found.toDoubles();
    double largest =
        Arrays.stream(wanted).map(Math::abs).filter(Double::isFinite).reduce(0.01, Math::max);
    double error = 0;
    for (int at = 0; at < wanted.length; at++) {
      if (Double.isFinite(wanted[at]) || Double.isFinite(got[at])) {
        error = Math.max(error, Math.abs(wanted[at] - got[at]) / largest);
      }
    }
    assertThat(error)
        .as("the error of %s %s", name, found.shape())
        .isLessThanOrEqualTo(precision == Precision.SINGLE ? 1e-4 : 1e-10);
  }

  @Override
  public void close() throws OrtException {
    session.close();
  }
}
