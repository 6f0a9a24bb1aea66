package dev.argand.train.loader;

import com.google.common.cache.CacheBuilder;
import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Loss;
import dev.argand.nn.Network;
import dev.argand.nn.Trace.Mode;
import dev.argand.train.data.Data;
import dev.argand.train.data.Examples;
import dev.argand.train.data.Reading;
import java.util.Map;
import java.util.Optional;

/** Reads targets so that they match what a network predicts from the inputs. */
final class Targets {
  private final Network network;
  private final Loss.Target kind;
  private final Map<Shape, Shape> outputs =
      CacheBuilder.newBuilder().maximumSize(64).<Shape, Shape>build().asMap();

  Targets(Network network, Loss.Target kind) {
    this.network = network;
    this.kind = kind;
    outputs.put(network.trace().input().shape(), network.trace().output().shape());
  }

  /** Labels stay as the user wrote them; one-hot rows keep their channels. */
  Block read(Examples examples) {
    Reading input = Reading.of(network, examples.input());
    Data target = examples.target();
    if (!target.names().isEmpty() && !takesLabels()) {
      throw new ArgandException(
          "the target holds names, such as '%s'; for classes set 'loss: cross-entropy'"
              .formatted(target.names().getFirst()));
    }
    if (target.values().domain() == Domain.COMPLEX
        && (takesLabels() || network.trace().output().domain() == Domain.REAL)) {
      throw new ArgandException(
          takesLabels()
              ? "the target is complex, so it holds no class labels"
              : "the target is complex, but the model's output is real; end it with to-complex");
    }
    boolean framed = input.recording() && network.trace().output().shape().rank() == 2;
    return framed ? recording(input, examples) : samples(input.values(), target);
  }

  private Block recording(Reading input, Examples examples) {
    int length = input.count();
    int period = network.reach().getFirst().period();
    Shape declared = network.trace().output().shape();
    if (declared.get(1) != network.model().input().shape().get(1) || length % period != 0) {
      throw new ArgandException(
          length % period != 0
              ? "the recording's %d instants are not a multiple of the model's stride, %d"
                  .formatted(length, period)
              : "a recording needs an output for each instant, but the model turns %s into %s"
                  .formatted(network.model().input().shape(), declared));
    }
    Data data = examples.target();
    Reading target =
        Reading.recording(data, declared.get(0))
            .or(() -> kind == Loss.Target.CLASSES ? Reading.recording(data, 1) : Optional.empty())
            .orElseThrow(() ->
                new ArgandException(
                    "the input is a recording, but the target, of shape %s, is not one with the model's %d channel(s)"
                        .formatted(data.values().shape(), declared.get(0))));
    if (target.count() != length) {
      throw new ArgandException(
          "the input has " + length + " instants, but the target has " + target.count());
    }
    if (examples.before() >= length - examples.after()) {
      throw new ArgandException("the margins leave nothing of " + length + " instants");
    }
    return new Block(
        input.values(), target.values(), true, examples.before(), length - examples.after());
  }

  private Block samples(Tensor input, Data data) {
    Shape output = outputs.computeIfAbsent(input.shape().from(1), this::outputFor);
    Tensor target =
        exactly(data, output)
            .or(() ->
                kind == Loss.Target.CLASSES ? exactly(data, output.with(0, 1)) : Optional.empty())
            .orElseThrow(() ->
                new ArgandException(
                    "the target has shape %s, but the predictions have shape %s%s"
                        .formatted(
                            data.values().shape(),
                            output.prepend(input.shape().get(0)),
                            takesLabels() || data.values().shape().rank() >= output.rank() + 1
                                ? ""
                                : "; for class labels set 'loss: cross-entropy'")));
    if (target.shape().get(0) != input.shape().get(0)) {
      throw new ArgandException(
          "the input has %d samples, but the target has %d"
              .formatted(input.shape().get(0), target.shape().get(0)));
    }
    return Block.samples(input, target);
  }

  private static Optional<Tensor> exactly(Data data, Shape sample) {
    return Reading.samples(data, sample)
        .map(Reading::values)
        .filter(values -> values.shape().from(1).equals(sample));
  }

  private Shape outputFor(Shape input) {
    Node node = Node.input("input", input, network.model().input().domain());
    return network.trace(node, Mode.PREDICTION).output().shape();
  }

  private boolean takesLabels() {
    return kind != Loss.Target.VALUES;
  }
}
