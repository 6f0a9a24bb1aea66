package dev.argand.nn.internal;

import dev.argand.core.ArgandException;
import dev.argand.core.ArgandException.Remedy;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import java.util.Optional;

/**
 * What an array's shape means to a model. Prediction, training and files all ask here.
 *
 * @param kind what the array holds
 * @param batch its shape with all axes, [samples, channels, *space]
 */
public record Interpretation(Kind kind, Shape batch) {
  /** What an array holds. */
  public enum Kind {
    /** Samples along its first axis. */
    SAMPLES,
    /** One sample, with no axis for samples. */
    ONE_SAMPLE,
    /** One signal for a model with one spatial axis: a vector, or [channels, instants]. */
    RECORDING
  }

  /**
   * What an array of this shape is where samples such as {@code declared} are wanted; empty if it
   * fits no form. Spatial sizes are free, unless a channel axis of 1 is left out.
   */
  public static Optional<Interpretation> of(Shape given, Shape declared) {
    int channels = declared.get(0);
    boolean takesSignals = declared.rank() == 2;
    boolean isVector = given.rank() == 1 || (given.rank() == 2 && given.toList().contains(1));
    if (takesSignals && channels == 1 && isVector) {
      return of(Kind.RECORDING, Shape.of(1, 1, Math.toIntExact((long) given.entries())));
    }
    if (given.rank() == declared.rank() + 1 && given.get(1) == channels) {
      return of(Kind.SAMPLES, given);
    }
    if (given.rank() != declared.rank()) {
      return Optional.empty();
    }
    if (given.get(0) == channels) {
      return of(takesSignals ? Kind.RECORDING : Kind.ONE_SAMPLE, given.prepend(1));
    }
    return given.with(0, 1).equals(declared)
        ? of(Kind.SAMPLES, declared.prepend(given.get(0)))
        : Optional.empty();
  }

  private static Optional<Interpretation> of(Kind kind, Shape batch) {
    return Optional.of(new Interpretation(kind, batch));
  }

  /**
   * What an array is as the input of a graph.
   *
   * @throws ArgandException if its shape or type does not fit; nothing is guessed
   */
  public static Interpretation ofInput(Shape given, Domain domain, Node input) {
    if (domain == Domain.COMPLEX && input.domain() == Domain.REAL) {
      throw new ArgandException(
          "the input is complex, but the model takes real values; give its input 'type: complex'"
              + " and start it with the layer to-real, modulus or real");
    }
    return of(given, input.shape())
        .orElseThrow(() -> misfit("has shape " + given, input.shape(), Remedy.NAME_AXES));
  }

  /** The refusal of an input, of which {@code found} says, for example, "has shape [3]". */
  public static ArgandException misfit(String found, Shape declared, Remedy remedy) {
    return new ArgandException(
        "the input %s, but the model takes [n, %s%s"
            .formatted(
                found,
                declared.toString().substring(1),
                declared.rank() == 2
                    ? " or a recording of " + declared.get(0) + " channel(s)"
                    : ""),
        remedy);
  }

  /** The array with all axes. */
  public Tensor apply(Tensor array) {
    return array.shape().rank() == batch.rank() ? array : array.reshape(batch);
  }

  /** Outputs [samples, …] as they are given back: with an axis for samples if the array had one. */
  public Tensor likeInput(Tensor outputs) {
    return kind == Kind.SAMPLES ? outputs : outputs.reshape(likeInput(outputs.shape()));
  }

  /** The shape in which outputs of this shape are given back. */
  public Shape likeInput(Shape outputs) {
    return kind == Kind.SAMPLES ? outputs : outputs.from(1);
  }

  /** In words, such as "800 real sample(s) of shape [1, 16]", for so many samples or instants. */
  public String describe(Domain domain, long count) {
    return kind == Kind.RECORDING
        ? "a %s recording of %s instants and %s channel(s)".formatted(domain, count, batch.get(1))
        : "%s %s sample(s) of shape %s".formatted(count, domain, batch.from(1));
  }
}
