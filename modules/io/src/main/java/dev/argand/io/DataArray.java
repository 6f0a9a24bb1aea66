package dev.argand.io;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Plane;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.io.DataArray.Numbers;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * A view of an array that may lie on disk and be larger than the heap. Slicing and rearranging cost
 * nothing; only {@link #read} touches the numbers. Immutable.
 */
public final class DataArray {
  /** The most axes that an array has. */
  public static final int MAX_RANK = 32;

  /** Real numbers by address, wherever they are kept: what a data array is a view of. */
  public interface Numbers {
    /** The precision that holds them best. */
    Precision precision();

    /**
     * Copies {@code count} numbers, {@code step} addresses apart, to the start of {@code target}.
     * Called from any thread.
     */
    void copy(long from, long step, int count, Plane target);

    /** Whether they are read from the file each time, so that a change to it would show. */
    default boolean followsFile() {
      return false;
    }
  }

  /** The real or the imaginary parts, the address of the first, and the files that they lie in. */
  record Part(Numbers numbers, long origin, FileWatch watch) {
    Part moved(long distance) {
      return new Part(numbers, origin + distance, watch);
    }
  }

  private final Shape shape;
  private final long[] strides;
  private final List<Part> parts;

  private DataArray(Shape shape, long[] strides, List<Part> parts) {
    this.shape = shape;
    this.strides = strides;
    this.parts = parts;
  }

  /** A real array in row-major order, whose entries are {@code step} addresses apart. */
  public static DataArray of(Shape shape, Numbers numbers, long step) {
    long[] strides = new long[shape.rank()];
    for (int axis = shape.rank() - 1; axis >= 0; axis--) {
      strides[axis] = step;
      step *= shape.get(axis);
    }
    return new DataArray(shape, strides, List.of(new Part(numbers, 0, FileWatch.NONE)));
  }

  /** The array packed in row-major order at the start of {@code data}; I before Q if complex. */
  public static DataArray packed(
      Shape shape, Domain domain, Encoding encoding, MemorySegment data) {
    double needed = shape.entries() * domain.parts() * encoding.bytes();
    if (needed > (double) data.byteSize()) {
      throw new ArgandException(
          "cut short: an array of shape %s takes %.0f bytes, but only %d are there"
              .formatted(shape, needed, data.byteSize()));
    }
    Numbers numbers = encoding.numbers(data.asSlice(0, (long) needed));
    if (domain == Domain.REAL) {
      return of(shape, numbers, encoding.bytes());
    }
    return of(Shape.of(Ints.concat(shape.toArray(), new int[] {2})), numbers, encoding.bytes())
        .pairs(shape.rank());
  }

  /** A view of a tensor. */
  public static DataArray of(Tensor tensor) {
    DataArray re = of(tensor.shape(), new TensorPart(tensor.realPart()), 1);
    return tensor.domain() == Domain.REAL
        ? re
        : re.withImaginary(of(tensor.shape(), new TensorPart(tensor.imaginaryPart()), 1));
  }

  private record TensorPart(Tensor real) implements Numbers {
    @Override
    public Precision precision() {
      return real.precision();
    }

    @Override
    public void copy(long from, long step, int count, Plane target) {
      if (step == 1) {
        real.read(0, (int) from, count, target, 0, 1);
        return;
      }
      for (int i = 0; i < count; i++) {
        target.set(i, real.re((int) (from + i * step)));
      }
    }
  }

  /** The same view, which refuses to be read once the files under it have changed. */
  DataArray watchedBy(FileWatch watch) {
    return new DataArray(
        shape,
        strides,
        parts.stream()
            .map(part ->
                part.numbers.followsFile() ? new Part(part.numbers, part.origin, watch) : part)
            .toList());
  }

  /** The shape with these sizes from a file, if it is within the limits. */
  public static Shape shapeOf(long... sizes) {
    if (sizes.length > MAX_RANK) {
      throw new ArgandException("an array has " + sizes.length + " axes; the limit is " + MAX_RANK);
    }
    if (Arrays.stream(sizes).anyMatch(size -> size < 0 || size > Shape.MAX_SIZE)) {
      throw new ArgandException(
          "shape " + Arrays.toString(sizes) + " has a size outside 0 to " + Shape.MAX_SIZE);
    }
    return Shape.of(Arrays.stream(sizes).mapToInt(size -> (int) size).toArray());
  }

  /** The sizes of the axes. Their product may exceed what one tensor holds. */
  public Shape shape() {
    return shape;
  }

  /** Real or complex. */
  public Domain domain() {
    return parts.size() == 1 ? Domain.REAL : Domain.COMPLEX;
  }

  /** The precision that holds the numbers best. */
  public Precision precision() {
    Precision real = parts.getFirst().numbers().precision();
    return real == Precision.DOUBLE ? real : parts.getLast().numbers().precision();
  }

  /** The bytes that {@link #read()} takes. */
  public long bytes() {
    return bytes(precision());
  }

  /** The bytes that {@link #read(Precision)} takes. */
  public long bytes(Precision precision) {
    return (long) (shape.entries() * parts.size() * precision.bytes());
  }

  /** The complex array of this real one and another that is laid out alike. */
  public DataArray withImaginary(DataArray other) {
    checkArgument(parts.size() == 1 && other.parts.size() == 1, "both must be real");
    checkArgument(shape.equals(other.shape) && Arrays.equals(strides, other.strides));
    return new DataArray(shape, strides, List.of(parts.getFirst(), other.parts.getFirst()));
  }

  /** The entries from {@code from} up to {@code to} along an axis. */
  public DataArray slice(int axis, int from, int to) {
    Objects.checkFromToIndex(from, to, shape.get(axis));
    List<Part> moved = parts.stream().map(part -> part.moved(from * strides[axis])).toList();
    return new DataArray(shape.with(axis, to - from), strides, moved);
  }

  /** The entries at one index of an axis, without that axis. */
  public DataArray at(int axis, int index) {
    int[] others = IntStream.range(0, shape.rank()).filter(each -> each != axis).toArray();
    return slice(axis, index, index + 1).permute(others);
  }

  /** The given axes in the given order. −1 makes a new axis of size 1, and such may be left out. */
  public DataArray permute(int... axes) {
    Shape permuted = Shape.of(IntStream.of(axes).map(a -> a < 0 ? 1 : shape.get(a)).toArray());
    for (int axis = 0; axis < shape.rank(); axis++) {
      checkArgument(shape.get(axis) == 1 || Ints.contains(axes, axis), "axis %s is lost", axis);
    }
    long[] steps = IntStream.of(axes).mapToLong(a -> a < 0 ? 0 : strides[a]).toArray();
    return new DataArray(permuted, steps, parts);
  }

  /** The axes in reverse order: what turns column-major storage into row-major. */
  public DataArray reversed() {
    return permute(IntStream.range(0, shape.rank()).map(a -> shape.rank() - 1 - a).toArray());
  }

  /** The complex array whose I and Q lie along an axis of size 2 of this real one. */
  public DataArray pairs(int axis) {
    checkArgument(shape.get(axis) == 2, "a pair has two numbers");
    return at(axis, 0).withImaginary(at(axis, 1));
  }

  /**
   * Cuts an axis into whole windows of {@code size}, {@code stride} apart. The axis then counts the
   * windows, and a new last axis runs through each.
   */
  public DataArray windows(int axis, int size, int stride) {
    checkArgument(size > 0 && stride > 0, "windows have a positive size and stride");
    int count = shape.get(axis) < size ? 0 : (shape.get(axis) - size) / stride + 1;
    long[] steps = Longs.concat(strides, new long[] {strides[axis]});
    steps[axis] *= stride;
    int[] sizes = Ints.concat(shape.with(axis, count).toArray(), new int[] {size});
    return new DataArray(Shape.of(sizes), steps, parts);
  }

  /** Slices along the first axis, in order, each of about {@code bytes} or else one row. */
  public List<DataArray> blocks(long bytes) {
    int rows = shape.get(0);
    long rowBytes = Math.max(1, bytes() / Math.max(1, rows));
    long step = Math.max(1, bytes / rowBytes);
    List<DataArray> blocks = new ArrayList<>();
    for (long from = 0; from < rows; from += step) {
      blocks.add(slice(0, (int) from, (int) Math.min(rows, from + step)));
    }
    return blocks;
  }

  /** Hands over all entries in row-major order, in pieces of at most about {@code bytes}. */
  public <E extends Exception> void forEachBlock(long bytes, Visitor<E> visitor) throws E {
    if (bytes() <= bytes || shape.rank() == 0) {
      visitor.visit(this);
    } else if (shape.get(0) == 1) {
      at(0, 0).forEachBlock(bytes, visitor);
    } else {
      for (DataArray block : blocks(bytes)) {
        block.forEachBlock(bytes, visitor);
      }
    }
  }

  /**
   * Takes the pieces of an array.
   *
   * @param <E> what it may throw
   */
  @FunctionalInterface
  public interface Visitor<E extends Exception> {
    /** Takes one piece. */
    void visit(DataArray block) throws E;
  }

  /** All entries, in the precision that holds them best. */
  public Tensor read() {
    return read(precision());
  }

  /** All entries; refused if they cannot fit the heap, or if their file has been changed. */
  public Tensor read(Precision precision) {
    long heap = Runtime.getRuntime().maxMemory();
    if (bytes(precision) > heap / 2) {
      throw new ArgandException(
          "an array of shape %s takes %d MB, too much to hold at once in a heap of %d MB"
              .formatted(shape, bytes(precision) >> 20, heap >> 20));
    }
    Tensor.Builder room = Tensor.builder(shape, domain(), precision);
    read(room);
    return room.build();
  }

  /** Copies all entries to room of their shape and domain, unless their file has been changed. */
  public void read(Tensor.Builder room) {
    checkArgument(room.shape().equals(shape) && room.domain() == domain(), "no room for %s", this);
    new StridedCopy(
            shape,
            strides,
            parts,
            precision(),
            (part, to, count, run) -> room.write(part, to, count, run, 0, 1))
        .run();
  }

  /**
   * Copies all entries to the start of a plane, in row-major order with I before Q. It is refused
   * if their file has been changed.
   */
  public void readInterleaved(Plane target) {
    int step = parts.size();
    new StridedCopy(
            shape,
            strides,
            parts,
            target.precision(),
            (part, to, count, run) -> run.copy(0, 1, target, to * step + part, step, count))
        .run();
  }

  @Override
  public String toString() {
    return domain() + " " + shape;
  }

  /**
   * How one real number is laid out in bytes.
   *
   * @param family the family of types
   * @param bytes the width
   * @param order the order of the bytes
   */
  public record Encoding(Family family, int bytes, ByteOrder order) {
    /** A family of number types. */
    public enum Family {
      /** IEEE 754 floating point. */
      FLOAT,
      /** Two's complement integers. */
      INT,
      /** Integers without a sign. */
      UINT
    }

    /** Refuses a width that the family does not come in. */
    public Encoding {
      boolean exists =
          family == Family.FLOAT
              ? bytes == 2 || bytes == 4 || bytes == 8 || bytes == 16
              : bytes >= 1 && bytes <= 8;
      if (!exists) {
        throw new ArgandException("numbers of type " + name(family, bytes) + " cannot be read");
      }
    }

    /** Little-endian floating point of the given precision. */
    public static Encoding of(Precision precision) {
      return new Encoding(Family.FLOAT, precision.bytes(), ByteOrder.LITTLE_ENDIAN);
    }

    /** The numbers in {@code data}, addressed by byte. */
    public Numbers numbers(MemorySegment data) {
      return bytes == 16 ? new LongDoubles(data, order) : new BinaryNumbers(data, this, 0, 1);
    }

    /** The same, with integers as fractions of full scale, from −1 up to 1. */
    public Numbers fractions(MemorySegment data) {
      if (family == Family.FLOAT) {
        return numbers(data);
      }
      double half = Math.scalb(1.0, 8 * bytes - 1);
      return new BinaryNumbers(data, this, family == Family.UINT ? half : 0, 1 / half);
    }

    @Override
    public String toString() {
      return name(family, bytes);
    }

    private static String name(Family family, int bytes) {
      return family.name().toLowerCase(Locale.ROOT) + 8L * bytes;
    }
  }
}
