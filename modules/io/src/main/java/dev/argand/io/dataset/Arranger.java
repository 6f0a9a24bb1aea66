package dev.argand.io.dataset;

import dev.argand.core.ArgandException;
import dev.argand.core.ArgandException.Remedy;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import dev.argand.io.Contents;
import dev.argand.io.Contents.Kind;
import dev.argand.io.DataArray;
import dev.argand.io.internal.Spool;
import dev.argand.nn.internal.Interpretation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Puts a file's data for a model's input or output into one of two forms, without copying: a
 * recording [instants, channels], or samples [n, channels, *space].
 */
record Arranger(Node node) {
  Shape shape() {
    return node.shape();
  }

  int axes() {
    return shape().rank() - 1;
  }

  boolean isRecording(Contents data) {
    return axes() == 1 && data.kind() != Kind.ARRAY;
  }

  /** A vector, either way round, as a recording [instants, 1]. */
  Contents vectorAsRecording(Contents data) {
    Shape found = data.values().shape();
    boolean isVector =
        data.kind() == Kind.ARRAY
            && Interpretation.of(found, shape().with(0, 1))
                .filter(reading -> reading.kind() == Interpretation.Kind.RECORDING)
                .isPresent();
    int along = found.rank() == 2 && found.get(0) == 1 ? 1 : 0;
    return isVector ? data.as(Kind.SIGNAL, data.values().permute(along, -1)) : data;
  }

  /** Stereo, or two columns without names, as I and Q where one complex channel is wanted. */
  Contents paired(Contents data) {
    DataArray values = data.values();
    boolean isPair =
        data.kind() != Kind.ARRAY
            && data.columns().isEmpty()
            && values.domain() == Domain.REAL
            && values.shape().get(1) == 2;
    return isPair && node.domain() == Domain.COMPLEX && shape().get(0) == 1
        ? data.with(values.pairs(1).permute(0, -1))
        : data;
  }

  /** An input recording, if the model can take it. */
  Contents recording(Contents data) {
    requireNumbers(data);
    Shape found = data.values().shape();
    if (found.get(1) != shape().get(0)) {
      throw misfit(data);
    }
    Interpretation.ofInput(Shape.of(found.get(1), found.get(0)), data.values().domain(), node);
    return data;
  }

  /**
   * An input as samples with all their axes. A recording is one sample.
   *
   * @param ofPattern whether the file is one of many, which may then have no axis for samples
   */
  Contents samples(Contents data, boolean ofPattern) {
    if (isRecording(data)) {
      return data.as(Kind.ARRAY, recording(data.requireContinuous()).values().permute(-1, 1, 0));
    }
    requireNumbers(data);
    DataArray values = ofPattern ? asOneSample(data).values() : data.values();
    Shape found = values.shape();
    boolean lacksChannels = found.rank() == shape().rank() && found.with(0, 1).equals(shape());
    Optional<Interpretation.Kind> kind =
        Interpretation.of(found, shape()).map(Interpretation::kind);
    boolean hasRows = lacksChannels || kind.equals(Optional.of(Interpretation.Kind.SAMPLES));
    if ((data.kind() != Kind.ARRAY && axes() > 0) || kind.isEmpty() || !(hasRows || ofPattern)) {
      throw misfit(data);
    }
    Interpretation.ofInput(found, values.domain(), node);
    return data.as(
        Kind.ARRAY, lacksChannels ? withChannelAxis(values) : raised(values, shape().rank() + 1));
  }

  /** An array of just the declared shape, less perhaps a channel axis of 1, as a batch of one. */
  Contents asOneSample(Contents data) {
    Shape found = data.values().shape();
    boolean isOne = found.equals(shape()) || found.prepend(1).equals(shape());
    return isOne && data.kind() == Kind.ARRAY
        ? data.with(raised(data.values(), shape().rank() + 1))
        : data;
  }

  private static void requireNumbers(Contents data) {
    Shape found = data.values().shape();
    if (!data.classes().isEmpty()) {
      throw new ArgandException(
          "the input holds text, such as '" + data.classes().getFirst() + "'");
    }
    if (found.entries() == 0) {
      throw new ArgandException("the input is empty: its shape is " + found);
    }
  }

  private ArgandException misfit(Contents data) {
    Shape found = data.values().shape();
    return data.kind() == Kind.ARRAY
        ? Interpretation.misfit("has shape " + found, shape(), Remedy.NAME_AXES)
        : Interpretation.misfit(
            "is a table of %d rows and %d column(s)".formatted(found.get(0), found.get(1)),
            shape(),
            data.columns().isEmpty() ? Remedy.NAME_AXES : Remedy.PICK_COLUMNS);
  }

  private DataArray withChannels(Contents data) {
    return data.kind() == Kind.ARRAY && data.values().shape().rank() == axes() + 1
        ? withChannelAxis(data.values())
        : data.values();
  }

  static DataArray withChannelAxis(DataArray values) {
    return values.permute(
        IntStream.concat(IntStream.of(0, -1), IntStream.range(1, values.shape().rank())).toArray());
  }

  /** The array behind new axes of size 1, up to this rank. */
  static DataArray raised(DataArray values, int rank) {
    int own = values.shape().rank();
    return values.permute(IntStream.range(own - rank, own).toArray());
  }

  /** Several inputs as the channels of one. */
  Contents joined(List<Contents> inputs, long blockBytes) {
    if (inputs.size() == 1) {
      return inputs.getFirst();
    }
    List<DataArray> arrays = new ArrayList<>();
    for (Contents input : inputs) {
      DataArray array = withChannels(input);
      DataArray first = arrays.isEmpty() ? array : arrays.getFirst();
      if (!input.classes().isEmpty()
          || array.shape().rank() < 2
          || !array.shape().with(1, 1).equals(first.shape().with(1, 1))) {
        throw new ArgandException(
            "inputs are joined as channels, so they must be numbers with equal other sizes; these have shapes "
                + inputs.stream().map(each -> each.values().shape()).toList());
      }
      arrays.add(array);
    }
    Spool joined = new Spool();
    int from = 0;
    for (DataArray block : arrays.getFirst().blocks(blockBytes / arrays.size())) {
      int start = from;
      int end = from + block.shape().get(0);
      joined.add(
          Tensor.concat(1, arrays.stream().map(each -> each.slice(0, start, end).read()).toList()));
      from = end;
    }
    Contents first = inputs.getFirst();
    return first.as(first.kind(), from == 0 ? first.values() : joined.finish());
  }
}
