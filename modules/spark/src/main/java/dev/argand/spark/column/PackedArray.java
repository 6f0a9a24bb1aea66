package dev.argand.spark.column;

import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.train.data.Data;
import java.io.Serializable;
import java.lang.reflect.Array;
import java.util.List;

/**
 * An array of numbers or class names that Spark can move and store. Like all else that it may hand
 * to Kryo, this is no record, since Kryo cannot fill one in.
 */
public final class PackedArray implements Serializable {
  private static final long serialVersionUID = 1L;

  private final int[] sizes;
  private final int parts;
  private final Serializable entries;

  /**
   * The entries are a float[], double[] or String[], with the two parts of a complex one adjacent.
   */
  PackedArray(Shape shape, Domain domain, Serializable entries) {
    this(shape, domain.parts(), entries);
  }

  private PackedArray(Shape shape, int parts, Serializable entries) {
    this.sizes = shape.toArray();
    this.parts = parts;
    this.entries = entries;
  }

  /** A tensor's numbers. */
  public static PackedArray of(Tensor values) {
    return new PackedArray(
        values.shape(),
        values.domain(),
        values.precision() == Precision.SINGLE ? values.toFloats() : values.toDoubles());
  }

  /** Arrays of one shape, along a new first axis. */
  public static PackedArray stack(List<PackedArray> all) {
    PackedArray first = all.getFirst();
    PackedArray stacked = first.blank(first.shape().prepend(all.size()));
    int each = first.numbers();
    for (int at = 0; at < all.size(); at++) {
      System.arraycopy(all.get(at).entries, 0, stacked.entries, at * each, each);
    }
    return stacked;
  }

  /** Signals [channels, instants], one after another. */
  public static PackedArray join(List<PackedArray> signals) {
    PackedArray first = signals.getFirst();
    int length = signals.stream().mapToInt(PackedArray::length).sum();
    PackedArray joined = first.blank(first.shape().with(1, length));
    int filled = 0;
    for (PackedArray signal : signals) {
      signal.copy(0, signal.length(), joined, filled);
      filled += signal.length();
    }
    return joined;
  }

  /** The sizes of its axes. */
  public Shape shape() {
    return Shape.of(sizes);
  }

  int numbers() {
    return Array.getLength(entries);
  }

  /** The instants, if this is [channels, instants]. */
  public int length() {
    return sizes[1];
  }

  /** The same entries in another shape. */
  public PackedArray reshape(Shape shape) {
    return new PackedArray(shape, parts, entries);
  }

  private PackedArray blank(Shape shape) {
    Object room =
        Array.newInstance(entries.getClass().componentType(), shape.prepend(parts).size());
    return new PackedArray(shape, parts, (Serializable) room);
  }

  /** So many instants from one on. */
  public PackedArray slice(int from, int count) {
    if (count == length()) {
      return this;
    }
    PackedArray slice = blank(shape().with(1, count));
    copy(from, count, slice, 0);
    return slice;
  }

  private void copy(int from, int count, PackedArray target, int to) {
    for (int channel = 0; channel < sizes[0]; channel++) {
      System.arraycopy(
          entries,
          (channel * length() + from) * parts,
          target.entries,
          (channel * target.length() + to) * parts,
          count * parts);
    }
  }

  /** The numbers. */
  public Tensor tensor() {
    if (entries instanceof float[] floats) {
      return parts == 2 ? Tensor.interleaved(shape(), floats) : Tensor.real(shape(), floats);
    }
    double[] doubles = (double[]) entries;
    return parts == 2 ? Tensor.interleaved(shape(), doubles) : Tensor.real(shape(), doubles);
  }

  /** The numbers or names, for training. */
  public Data data() {
    if (entries instanceof String[] names) {
      Data flat = Data.names(List.of(names));
      return new Data(flat.values().reshape(shape()), flat.names());
    }
    return Data.array(tensor());
  }
}
