package dev.argand.nn.internal;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * What a prediction in one piece needs for inputs of one shape, kept so that the next such call
 * allocates nothing. One thread uses it at a time.
 */
public final class PreparedCall {
  private final Shape inputShape;
  private final Domain inputDomain;
  private final Interpretation read;
  private final Shape outputShape;
  private final BiConsumer<Batch, List<Tensor.Builder>> runner;
  private final List<Tensor> inputs = new ArrayList<>(1);
  private final List<Tensor.Builder> outputs = new ArrayList<>(1);
  private final Batch batch;

  /** For inputs like this one, of which {@code runner} gives outputs of one sample's shape. */
  public PreparedCall(
      Tensor input,
      Interpretation read,
      Shape sampleOutput,
      BiConsumer<Batch, List<Tensor.Builder>> runner) {
    this.read = read;
    this.runner = runner;
    inputShape = input.shape();
    inputDomain = input.domain();
    batch = new Batch(inputs, read.batch().get(0), place -> place, 0);
    outputShape = read.likeInput(sampleOutput.prepend(batch.size()));
  }

  /** Whether the input is like the one that it was prepared for. */
  public boolean takes(Tensor input) {
    return input.domain() == inputDomain && input.shape().equals(inputShape);
  }

  /** The shape of all outputs, as they are given back. */
  public Shape outputShape() {
    return outputShape;
  }

  /** Predicts; it holds neither array afterwards. */
  public void run(Tensor input, Tensor.Builder output) {
    requireApart(input, output);
    inputs.add(read.apply(input));
    outputs.add(output);
    runner.accept(batch, outputs);
    inputs.clear();
    outputs.clear();
  }

  private static void requireApart(Tensor input, Tensor.Builder output) {
    for (int part = 0; part < output.domain().parts(); part++) {
      Object array = output.plane(part).array();
      if (array.equals(input.plane(0).array())
          || array.equals(input.plane(input.domain().parts() - 1).array())
          || (part > 0 && array.equals(output.plane(0).array()))) {
        throw new ArgandException("each part of the outputs needs an array of its own");
      }
    }
  }

  /** Refuses room that is not for outputs of this shape and domain. */
  public static void requireRoom(Tensor.Builder room, Shape shape, Domain domain) {
    if (room.domain() != domain || !room.shape().equals(shape)) {
      throw new ArgandException(
          "the outputs are %s %s, but the room for them is %s %s"
              .formatted(domain, shape, room.domain(), room.shape()));
    }
  }
}
