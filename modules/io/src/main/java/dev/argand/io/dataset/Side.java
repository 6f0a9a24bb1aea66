package dev.argand.io.dataset;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import dev.argand.io.Contents;
import dev.argand.io.Contents.Kind;
import dev.argand.io.DataArray;
import dev.argand.io.internal.Spool;
import dev.argand.nn.Network;
import dev.argand.train.data.Reading;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A model's input or output, and the views that put data for it into one form, with samples or
 * instants along the first axis. What fits no form is left for the trainer to refuse.
 */
record Side(Shape shape, Domain domain) {
  static Side of(Node node) {
    return new Side(node.shape(), node.domain());
  }

  int axes() {
    return shape.rank() - 1;
  }

  boolean isRecording(Contents data) {
    return axes() == 1 && data.kind() != Kind.ARRAY;
  }

  /** A vector, either way round, as a recording [instants, 1]. */
  Contents vectorAsRecording(Contents data) {
    DataArray values = data.values();
    Shape found = values.shape();
    if (axes() != 1 || data.kind() != Kind.ARRAY) {
      return data;
    }
    if (found.rank() == 1 || (found.rank() == 2 && found.toList().contains(1))) {
      int along = found.rank() == 2 && found.get(0) == 1 ? 1 : 0;
      return data.as(Kind.SIGNAL, values.permute(along, -1));
    }
    return data;
  }

  /** Stereo, or two columns without names, as I and Q where one complex channel is wanted. */
  Contents paired(Contents data) {
    DataArray values = data.values();
    boolean isPair =
        data.kind() != Kind.ARRAY
            && data.columns().isEmpty()
            && values.domain() == Domain.REAL
            && values.shape().get(1) == 2;
    return isPair && domain == Domain.COMPLEX && shape.get(0) == 1
        ? data.with(values.pairs(1).permute(0, -1))
        : data;
  }

  /** A file that holds one sample with no axis for samples, or one recording, as a batch of one. */
  Contents asBatch(Contents data) {
    DataArray values = data.values();
    if (isRecording(data)) {
      return data.as(Kind.ARRAY, values.permute(-1, 1, 0));
    }
    boolean isOne =
        values.shape().equals(shape) || (shape.get(0) == 1 && values.shape().equals(shape.from(1)));
    return isOne && data.kind() == Kind.ARRAY ? data.with(raised(values, shape.rank() + 1)) : data;
  }

  /**
   * Samples with their channel axis, so that no part of them can pass for a recording. Refuses what
   * the network cannot take, as a rule after reading two rows.
   */
  Contents checked(Contents data, Network network, long memory) {
    DataArray values = data.values();
    if (values.shape().rank() == 0) {
      throw new ArgandException("the input is a single number, not an array of samples");
    }
    try {
      Reading.of(
          network,
          Piece.read(List.of(data.with(values.slice(0, 0, Math.min(2, Piece.count(data)))))));
    } catch (ArgandException fault) {
      if (values.bytes() <= memory) {
        Reading.of(network, Piece.read(List.of(data)));
      }
      throw fault.at("the first rows of " + values.shape());
    }
    return data.with(withChannels(data));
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
