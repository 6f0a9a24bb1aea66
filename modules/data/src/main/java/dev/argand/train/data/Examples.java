package dev.argand.train.data;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.argand.core.Tensor;
import dev.argand.nn.internal.NamedArrays;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Inputs with their targets, in memory. An array [n, *shape] is n samples. For a model with one
 * spatial axis, a vector or an array [channels, instants] is one recording.
 *
 * @param inputs the inputs by name; the only one may have an empty name
 * @param targets likewise, the values or class labels that each output is to predict
 * @param extent for a recording, how much of it they are
 */
public record Examples(Map<String, Data> inputs, Map<String, Data> targets, Extent extent)
    implements Dataset {
  /** Copies the maps. */
  public Examples {
    inputs = ImmutableMap.copyOf(inputs);
    targets = ImmutableMap.copyOf(targets);
  }

  /** For a model with one input and one output. */
  public Examples(Data input, Data target, Extent extent) {
    this(Map.of(NamedArrays.UNNAMED, input), Map.of(NamedArrays.UNNAMED, target), extent);
  }

  /** The only input. */
  public Data input() {
    return Iterables.getOnlyElement(inputs.values());
  }

  /** The only target. */
  public Data target() {
    return Iterables.getOnlyElement(targets.values());
  }

  /** How much of a recording some examples are. */
  public sealed interface Extent extends Serializable {}

  /** Consecutive instants, which follow on from the previous part if that one is continued. */
  public enum Piece implements Extent {
    /** The recording ends with them. */
    LAST,
    /** The next part of the data set goes on with the recording. */
    CONTINUED
  }

  /**
   * Instants of a recording whose rest is elsewhere, between the neighbours that the model reads.
   *
   * @param before the first instants, which are only neighbours
   * @param after likewise the last
   * @param start the place in the recording of the first instant that is no neighbour
   * @param length the length of the whole recording
   */
  public record Excerpt(int before, int after, long start, long length) implements Extent {
    /** Checks the margins. */
    public Excerpt {
      checkArgument(before >= 0 && after >= 0, "margins %s and %s", before, after);
    }
  }

  /** Two arrays whose shapes say what they are. */
  public static Examples of(Tensor input, Tensor target) {
    return of(Data.array(input), Data.array(target));
  }

  /**
   * An array for each input and for each output that has a loss, by name. An input without an axis
   * for samples serves them all, as the power level of a recording does.
   */
  public static Examples of(Map<String, Tensor> inputs, Map<String, Tensor> targets) {
    return named(
        Maps.transformValues(inputs, Data::array), Maps.transformValues(targets, Data::array));
  }

  /** The same for a model with one output. */
  public static Examples of(Map<String, Tensor> inputs, Tensor target) {
    return of(inputs, Map.of(NamedArrays.UNNAMED, target));
  }

  /** The same, where targets may be {@linkplain Data#names class names}. */
  public static Examples named(Map<String, Data> inputs, Map<String, Data> targets) {
    return new Examples(inputs, targets, Piece.LAST);
  }

  /** Samples with the name of each one's class. */
  public static Examples labelled(Tensor input, List<String> labels) {
    return of(Data.array(input), Data.names(labels));
  }

  /** Inputs with their targets. */
  public static Examples of(Data input, Data target) {
    return new Examples(input, target, Piece.LAST);
  }

  /** These instants as a piece of a recording that goes on in the next part of a data set. */
  public Examples continued() {
    return new Examples(inputs, targets, Piece.CONTINUED);
  }

  @Override
  public int parts() {
    return 1;
  }

  @Override
  public Examples load(int part) {
    Objects.checkIndex(part, 1);
    return this;
  }
}
