package dev.argand.onnx;

import dev.argand.core.ArgandException;
import dev.argand.core.IfExists;
import dev.argand.core.Precision;
import dev.argand.core.internal.AtomicFile;
import dev.argand.core.internal.Json;
import dev.argand.nn.Network;
import dev.argand.onnx.file.OnnxGraph.Port;
import dev.argand.onnx.lower.OnnxFile;
import dev.argand.onnx.sizes.Lengths;
import dev.argand.onnx.sizes.Signature;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * Exports a network to ONNX, with its scales, limiter and class names. Immutable.
 *
 * <p>The inputs and outputs have the model's names, a first axis for a batch of any size, and for
 * complex values a last axis of 2. Spatial sizes are free where the model allows, and the file
 * refuses a size for which it might be wrong.
 *
 * <pre>{@code
 * OnnxExport.of(network).write(Path.of("model.onnx"));
 * }</pre>
 */
public final class OnnxExport {
  /** A protobuf message holds 2 GiB, and the graph needs some of it. */
  private static final long MOST_WEIGHT_BYTES = 2_000_000_000;

  private final Network network;
  private final Subject subject;
  private final Precision precision;
  private final boolean isFixed;

  private OnnxExport(Network network, Subject subject, Precision precision, boolean isFixed) {
    this.network = network;
    this.subject = subject;
    this.precision = precision;
    this.isFixed = isFixed;
  }

  /** The export of what a predictor computes, in single precision. */
  public static OnnxExport of(Network network) {
    network.requireScales();
    return new OnnxExport(network, new WholePrediction(network), Precision.SINGLE, false);
  }

  /**
   * The export of one step of a stream: it takes a block of the signal and the state, and gives a
   * block of the outputs and the next state. The inputs {@code state_0}, {@code state_1}, … start
   * as zeros, and are then fed from the outputs {@code next_state_0} and so on. The blocks that
   * come out, joined, are as many zeros as the metadata's {@code delay} and then the prediction.
   *
   * @throws ArgandException naming a layer that cannot stream
   */
  public OnnxExport streaming() {
    return new OnnxExport(
        network, new StreamStep(network, OptionalInt.empty()), precision, isFixed);
  }

  /** As {@link #streaming()}, for blocks of just this length. */
  public OnnxExport streaming(int block) {
    return new OnnxExport(network, new StreamStep(network, OptionalInt.of(block)), precision, true);
  }

  /** This export with inputs, outputs and arithmetic of another precision. */
  public OnnxExport withPrecision(Precision other) {
    return new OnnxExport(network, subject, other, isFixed);
  }

  /** This export for the declared spatial sizes alone, which some runtimes need. */
  public OnnxExport withFixedSize() {
    return new OnnxExport(network, subject, precision, true);
  }

  /** As {@code translate().bytes()}. */
  public byte[] bytes() {
    return translate().bytes();
  }

  /** Writes the file whole or not at all, and keeps an earlier one as {@code NAME.~N~}. */
  public Result write(Path file) {
    Result result = translate();
    var _ = result.write(file, IfExists.BACK_UP);
    return result;
  }

  /**
   * Makes the file in memory.
   *
   * @throws ArgandException naming a layer that cannot be exported
   */
  public Result translate() {
    long numbers = network.trace().weights().values().stream().mapToLong(w -> w.realCount()).sum();
    if (numbers * precision.bytes() > MOST_WEIGHT_BYTES) {
      throw new ArgandException("the weights take more than the 2 GB that an ONNX file holds");
    }
    List<Integer> declared = List.copyOf(subject.lengths().values());
    if (isFixed || declared.isEmpty()) {
      return translate(Lengths.fixed(declared, trace(declared), List.of()));
    }
    try {
      return translate(Lengths.survey(declared, subject.longest(), this::trace));
    } catch (Lengths.NotFree objection) {
      return translate(
          Lengths.fixed(
              declared, trace(declared), List.of(String.valueOf(objection.getMessage()))));
    }
  }

  /** ONNX has one set of names for inputs and outputs. */
  private Signature trace(List<Integer> lengths) {
    Signature trace = subject.at(lengths);
    for (String name : trace.outputs().keySet()) {
      if (trace.inputs().containsKey(name)) {
        throw new ArgandException(
            "'" + name + "' names both an input and an output, which ONNX does not allow");
      }
    }
    return trace;
  }

  private Result translate(Lengths lengths) {
    List<String> names = List.copyOf(subject.lengths().keySet());
    OnnxFile file = new OnnxFile(lengths, names, network.weights(), precision);
    Map<String, String> metadata = new LinkedHashMap<>();
    for (int axis = 0; axis < names.size(); axis++) {
      metadata.put(names.get(axis), lengths.spans().get(axis).toString());
    }
    metadata.putAll(subject.facts());
    List<String> outputs = network.model().outputNames();
    for (String output : outputs) {
      List<String> classes = network.classes(output);
      if (!classes.isEmpty()) {
        metadata.put(outputs.size() == 1 ? "classes" : output + ".classes", Json.print(classes));
      }
    }
    return new Result(file, metadata, lengths.objections());
  }

  /** An ONNX file in memory, and what it takes and gives. */
  public static final class Result {
    private final byte[] bytes;
    private final Map<String, List<String>> inputs;
    private final Map<String, List<String>> outputs;
    private final Map<String, String> metadata;
    private final List<String> whyFixed;

    private Result(OnnxFile file, Map<String, String> metadata, List<String> whyFixed) {
      this.bytes = file.bytes(metadata);
      this.inputs = shapes(file.inputs());
      this.outputs = shapes(file.outputs());
      this.metadata = Collections.unmodifiableMap(metadata);
      this.whyFixed = whyFixed;
    }

    private static Map<String, List<String>> shapes(List<Port> ports) {
      Map<String, List<String>> shapes = new LinkedHashMap<>();
      ports.forEach(
          port -> shapes.put(port.name(), port.sizes().stream().map(String::valueOf).toList()));
      return Collections.unmodifiableMap(shapes);
    }

    /** The file's contents. */
    public byte[] bytes() {
      return bytes.clone();
    }

    /** The shape of each input, with a number for each fixed size and a name for each free one. */
    public Map<String, List<String>> inputs() {
      return inputs;
    }

    /** The same for each output. */
    public Map<String, List<String>> outputs() {
      return outputs;
    }

    /** The file's metadata: the values that each size may have, class names, a stream's delay. */
    public Map<String, String> metadata() {
      return metadata;
    }

    /** Why spatial sizes are fixed that were not asked to be; empty if none is. */
    public List<String> whyFixed() {
      return whyFixed;
    }

    /** Writes the file whole or not at all, and says where an earlier one was kept. */
    public Optional<Path> write(Path file, IfExists policy) {
      return AtomicFile.write(file, policy, out -> out.write(bytes));
    }
  }
}
