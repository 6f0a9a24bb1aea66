package dev.argand.train.data;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Plane;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.nn.InputSpec;
import dev.argand.nn.Network;
import java.util.Optional;

/**
 * Data as a model takes them.
 *
 * @param values [samples, channels, *space], or [1, channels, instants] for a recording
 * @param recording whether they are one recording
 */
public record Reading(Tensor values, boolean recording) {
  /**
   * Reads a network's input.
   *
   * @throws ArgandException if the shape or type does not fit; nothing is guessed
   */
  public static Reading of(Network network, Data data) {
    InputSpec spec = network.model().input();
    Tensor values = data.values();
    if (!data.names().isEmpty()) {
      throw new ArgandException("the input holds text, such as '" + data.names().getFirst() + "'");
    }
    if (values.size() == 0) {
      throw new ArgandException("the input is empty: its shape is " + values.shape());
    }
    if (values.domain() == Domain.COMPLEX && spec.domain() == Domain.REAL) {
      throw new ArgandException(
          "the input is complex, but the model takes real values; give its input 'type: complex'"
              + " and start it with the layer to-real, modulus or real");
    }
    Optional<Reading> reading =
        spec.spatialRank() == 1 ? recording(data, spec.channels()) : Optional.empty();
    return reading
        .or(() -> samples(data, spec.shape()))
        .orElseThrow(() -> refusal(data, spec.shape()));
  }

  /** The data as one recording of so many channels, if they are one. */
  public static Optional<Reading> recording(Data data, int channels) {
    Tensor values = data.values();
    Shape shape = values.shape();
    boolean fits =
        switch (data.form()) {
          case ARRAY ->
              channels == 1
                  && (shape.rank() == 1 || (shape.rank() == 2 && shape.toList().contains(1)));
          case TABLE -> shape.get(1) == channels;
          case RECORDING -> shape.get(0) == channels;
        };
    if (!fits) {
      return Optional.empty();
    }
    Tensor byChannel = data.form() == Data.Form.TABLE && channels > 1 ? transposed(values) : values;
    return Optional.of(
        new Reading(byChannel.reshape(Shape.of(1, channels, values.size() / channels)), true));
  }

  /** The data as samples with the channels and rank of {@code sample}, if they are such. */
  public static Optional<Reading> samples(Data data, Shape sample) {
    Shape shape = data.values().shape();
    if (data.form() != Data.Form.ARRAY && (data.form() != Data.Form.TABLE || sample.rank() > 1)) {
      return Optional.empty();
    }
    if (shape.rank() == sample.rank() + 1 && shape.get(1) == sample.get(0)) {
      return Optional.of(new Reading(data.values(), false));
    }
    if (shape.rank() == sample.rank() && shape.with(0, 1).equals(sample)) {
      return Optional.of(new Reading(data.values().reshape(sample.prepend(shape.get(0))), false));
    }
    return Optional.empty();
  }

  private static ArgandException refusal(Data data, Shape sample) {
    Shape shape = data.values().shape();
    boolean table = data.form() == Data.Form.TABLE;
    return new ArgandException(
        "the input %s, but the model takes [n, %s%s; %sif the axes are in another order, name them with --layout (such as tn or nhwc; q is a pair of I and Q, as in tq or nqt)"
            .formatted(
                table
                    ? "is a table of " + shape.get(0) + " rows and " + shape.get(1) + " column(s)"
                    : "has shape " + shape,
                sample.toString().substring(1),
                sample.rank() == 2 ? " or a recording of " + sample.get(0) + " channel(s)" : "",
                table ? "pick its columns with FILE:NAME,NAME or, " : ""));
  }

  private static Tensor transposed(Tensor table) {
    int rows = table.shape().get(0);
    int columns = table.shape().get(1);
    Tensor.Builder result = Tensor.builder(table.shape(), table.domain(), table.precision());
    Plane all = Plane.zeros(table.precision(), table.size());
    for (int part = 0; part < table.domain().parts(); part++) {
      table.read(part, 0, table.size(), all, 0, 1);
      for (int column = 0; column < columns; column++) {
        result.write(part, column * rows, rows, all, column, columns);
      }
    }
    return result.build();
  }

  /** The number of samples, or of instants in a recording. */
  public int count() {
    return values.shape().get(recording ? 2 : 0);
  }

  /** How the data were read, such as "800 real samples of shape [1, 16]". */
  public String description() {
    return description(count());
  }

  /** As {@link #description()}, for a whole of which this is a part. */
  public String description(long count) {
    return recording
        ? "a %s recording of %d instants and %d channel(s)"
            .formatted(values.domain(), count, values.shape().get(1))
        : "%d %s sample(s) of shape %s".formatted(count, values.domain(), values.shape().from(1));
  }
}
