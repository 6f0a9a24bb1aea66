package dev.argand.train.data.internal;

import com.google.common.cache.CacheBuilder;
import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Loss;
import dev.argand.nn.Network;
import dev.argand.nn.Trace;
import dev.argand.nn.internal.Interpretation;
import dev.argand.train.data.Data;
import dev.argand.train.data.Examples;
import java.util.List;
import java.util.Map;

/** Reads examples so that the targets match what a network predicts from the inputs. */
public final class BlockReader {
  private static final String SUGGEST_CLASSES = "for class labels set 'loss: cross-entropy'";

  private final Network network;
  private final Loss.Target kind;
  private final Map<Shape, Shape> outputs =
      CacheBuilder.newBuilder().maximumSize(4096).<Shape, Shape>build().asMap();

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
    Tensor values = examples.input().values();
    if (!examples.input().names().isEmpty()) {
      throw new ArgandException(
          "the input holds text, such as '" + examples.input().names().getFirst() + "'");
    }
    if (values.size() == 0) {
      throw new ArgandException("the input is empty: its shape is " + values.shape());
    }
    Interpretation input =
        Interpretation.ofInput(values.shape(), values.domain(), network.trace().input());
    checkType(examples.target());
    Tensor target = examples.target().values();
    if (input.kind() == Interpretation.Kind.RECORDING
        && network.trace().output().shape().rank() == 2) {
      return new Block(input.apply(values), recording(target), true);
    }
    if (examples.extent() != Examples.Piece.LAST) {
      throw new ArgandException("only a recording with a target recording can come in pieces");
    }
    return new Block(input.apply(values), samples(target, input.batch()), false);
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
