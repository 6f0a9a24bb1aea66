package dev.argand.train.data.internal;

import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Iterables;
import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Loss;
import dev.argand.nn.Network;
import dev.argand.nn.Trace;
import dev.argand.nn.internal.Bundle;
import dev.argand.nn.internal.Interpretation;
import dev.argand.nn.internal.NamedArrays;
import dev.argand.train.data.Data;
import dev.argand.train.data.Examples;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads examples so that the targets match what a network predicts from the inputs. */
public final class BlockReader {
  private static final String SUGGEST_CLASSES = "for class labels set 'loss: cross-entropy'";

  private final Network network;
  private final Loss.Target kind;
  private final Map<Shape, Shape> outputs =
      CacheBuilder.newBuilder().maximumSize(4096).<Shape, Shape>build().asMap();

  /**
   * A model's inputs as one batch.
   *
   * @param isRecording whether they are a recording that the model turns into recordings
   */
  public record Input(Tensor batch, boolean isRecording) {}

  /** For a loss that takes this kind of target. */
  public BlockReader(Network network, Loss.Target kind) {
    this.network = network;
    this.kind = kind;
    outputs.put(network.trace().input().shape(), network.trace().output().shape());
  }

  /**
   * The examples with all their axes. Labels stay as the user wrote them, and one-hot rows keep
   * their channels.
   *
   * @throws ArgandException if a shape or type does not fit; nothing is guessed
   */
  public Block read(Examples examples) {
    Input input = input(examples);
    List<String> output = network.model().outputNames();
    return read(
        input,
        Iterables.getOnlyElement(NamedArrays.match("target", output, examples.targets()).values()));
  }

  /** The inputs alone. */
  public Input input(Examples examples) {
    Map<String, Tensor> arrays = new HashMap<>();
    examples
        .inputs()
        .forEach((name, data) ->
            arrays.put(
                name, numbers(name.isEmpty() ? "the input" : "the input '" + name + "'", data)));
    Bundle inputs = network.inputBundle();
    NamedArrays read = NamedArrays.read(inputs, arrays);
    boolean isRecording =
        inputs.mapsSignalsTo(network.outputBundle())
            && read.lead().kind() == Interpretation.Kind.RECORDING;
    if (!isRecording && examples.extent() != Examples.Piece.LAST) {
      throw new ArgandException("only a recording with a target recording can come in pieces");
    }
    return new Input(read.packedAs(inputs), isRecording);
  }

  private static Tensor numbers(String subject, Data data) {
    if (!data.names().isEmpty()) {
      throw new ArgandException(subject + " holds text, such as '" + data.names().getFirst() + "'");
    }
    if (data.values().size() == 0) {
      throw new ArgandException(subject + " is empty: its shape is " + data.values().shape());
    }
    return data.values();
  }

  /** The target of the network's only output, for inputs that have been read. */
  public Block read(Input input, Data target) {
    checkType(target);
    Tensor values =
        input.isRecording
            ? recording(target.values())
            : samples(target.values(), input.batch.shape());
    return new Block(input.batch, values, input.isRecording);
  }

  /** The shape of the network's predictions for these inputs. */
  public Shape predicted(Input input) {
    Shape batch = input.batch.shape();
    Shape sample =
        input.isRecording
            ? network
                .trace()
                .output()
                .shape()
                .with(1, Math.toIntExact(network.outputLength(batch.get(2))))
            : outputs.computeIfAbsent(batch.from(1), this::outputFor);
    return sample.prepend(batch.get(0));
  }

  private void checkType(Data target) {
    boolean labels = kind != Loss.Target.VALUES;
    if (!target.names().isEmpty() && !labels) {
      throw new ArgandException(
          "the target holds names, such as '%s'; %s"
              .formatted(target.names().getFirst(), SUGGEST_CLASSES));
    }
    if (target.values().domain() == Domain.COMPLEX
        && (labels || network.trace().output().domain() == Domain.REAL)) {
      throw new ArgandException(
          labels
              ? "the target is complex, so it holds no class labels"
              : "the target is complex, but the model's output is real; end it with to-complex");
    }
  }

  /** What a target can be for an output: like it or, for classes, with one channel of labels. */
  private List<Interpretation> readings(Tensor target, Shape output) {
    List<Shape> forms =
        kind == Loss.Target.CLASSES ? List.of(output, output.with(0, 1)) : List.of(output);
    return forms.stream()
        .flatMap(form -> Interpretation.of(target.shape(), form).stream())
        .toList();
  }

  private Tensor recording(Tensor target) {
    Shape output = network.trace().output().shape();
    for (Interpretation reading : readings(target, output)) {
      if (reading.kind() == Interpretation.Kind.RECORDING) {
        return reading.apply(target);
      }
    }
    throw new ArgandException(
        "the input is a recording, but the target, of shape %s, is not one with the model's %d channel(s)"
            .formatted(target.shape(), output.get(0)));
  }

  private Tensor samples(Tensor target, Shape input) {
    Shape output = outputs.computeIfAbsent(input.from(1), this::outputFor);
    List<Interpretation> fitting =
        readings(target, output).stream()
            .filter(reading -> reading.batch().from(2).equals(output.from(1)))
            .toList();
    for (Interpretation reading : fitting) {
      if (reading.batch().get(0) == input.get(0)) {
        return reading.apply(target);
      }
    }
    if (!fitting.isEmpty() && fitting.getLast().kind() == Interpretation.Kind.SAMPLES) {
      throw new ArgandException(
          "the input has %d samples, but the target has %d"
              .formatted(input.get(0), fitting.getLast().batch().get(0)));
    }
    boolean mayBeLabels = kind == Loss.Target.VALUES && target.shape().rank() <= output.rank();
    throw new ArgandException(
        "the target has shape %s, but the predictions have shape %s%s"
            .formatted(
                target.shape(),
                output.prepend(input.get(0)),
                mayBeLabels ? "; " + SUGGEST_CLASSES : ""));
  }

  private Shape outputFor(Shape input) {
    Node node = Node.input("input", input, network.model().input().domain());
    return network.trace(node, Trace.Mode.PREDICTION).output().shape();
  }
}
