package dev.argand.spark.column;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.argand.core.ArgandException;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import dev.argand.nn.Network;
import dev.argand.nn.Trace;
import dev.argand.nn.internal.Bundle;
import dev.argand.nn.internal.NamedArrays;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.Row;

/**
 * Reads a model's inputs from a row, each from its column, into the one array in which they travel.
 */
public final class InputColumns implements Serializable {
  private static final long serialVersionUID = 1L;

  private final LinkedHashMap<String, ColumnReader> readers;
  private final ColumnReader lead;

  InputColumns(Bundle inputs, Map<String, ColumnReader> readers) {
    this.readers = new LinkedHashMap<>(readers);
    this.lead = Objects.requireNonNull(readers.get(inputs.lead().name()));
  }

  private Bundle bundle() {
    return new Bundle(
        readers.entrySet().stream()
            .map(reader -> reader.getValue().slot(reader.getKey()))
            .toList());
  }

  /** The column whose form the outputs take. */
  ColumnReader lead() {
    return lead;
  }

  /** A row's sample, or its piece of a recording. */
  public PackedArray input(Row row) {
    if (readers.size() == 1) {
      return lead.input(row);
    }
    Map<String, Tensor> cells =
        ImmutableMap.copyOf(Maps.transformValues(readers, reader -> asBatch(reader.input(row))));
    Bundle bundle = bundle();
    return sample(NamedArrays.read(bundle, cells).packedAs(bundle));
  }

  private static Tensor asBatch(PackedArray sample) {
    return sample.reshape(sample.shape().prepend(1)).tensor();
  }

  private static PackedArray sample(Tensor batch) {
    return PackedArray.of(batch).reshape(batch.shape().from(1));
  }

  /** A batch of samples, input by input. */
  public Map<String, PackedArray> byName(PackedArray batch) {
    return readers.size() == 1
        ? Maps.toMap(readers.keySet(), _ -> batch)
        : Maps.transformValues(bundle().unpackBatch(batch.tensor()), PackedArray::of);
  }

  /** A stretch of a recording, input by input. */
  public Map<String, PackedArray> recordingByName(PackedArray signal) {
    return Maps.transformValues(
        byName(requireSteady(signal).reshape(signal.shape().prepend(1))),
        batch -> batch.reshape(batch.shape().from(1)));
  }

  /**
   * The same stretch of a recording, if its inputs without spatial axes stay the same all along.
   */
  public PackedArray requireSteady(PackedArray signal) {
    Bundle bundle = bundle();
    if (!bundle.isSingle()
        && !bundle.packBatches(bundle.unpackBatch(asBatch(signal))).equals(asBatch(signal))) {
      throw new ArgandException(
          "an input without spatial axes holds for a whole recording, but it changes between the rows of one; tell the recordings apart with recordingCol");
    }
    return signal;
  }

  /** The network's graph for samples of one shape. */
  public Trace trace(Network network, Shape sample) {
    try {
      return network.trace(
          Node.input("input", sample, network.model().input().domain()), Trace.Mode.PREDICTION);
    } catch (ArgandException fault) {
      throw blame(fault);
    }
  }

  /** Names the leading column in a fault that the data caused. */
  public ArgandException blame(ArgandException fault) {
    return lead.blame(fault);
  }
}
