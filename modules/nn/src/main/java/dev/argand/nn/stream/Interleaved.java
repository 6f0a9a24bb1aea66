package dev.argand.nn.stream;

import dev.argand.core.ArgandException;
import dev.argand.core.Plane;
import dev.argand.core.Tensor;
import dev.argand.core.internal.FullScale;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.FloatBuffer;
import java.nio.ShortBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A caller's memory, with its numbers in the order of some {@link Lanes}. It is pointed at other
 * memory for each push, and moves the numbers through arrays of its own, so it allocates nothing.
 * Shorts are fractions of full scale.
 */
public final class Interleaved implements BlockRunner.Source, BlockRunner.Sink {
  /** The numbers that move at once, unless an instant has more. */
  private static final int TURN = 512;

  private static final float SHORT_STEP = 0x1p-15f;

  private final Lanes lanes;
  private final int width;
  private final int instantsPerTurn;
  private final short[] shorts;
  private final float[] floats;
  private final double[] doubles;
  private final Plane floatPlane;
  private final Plane doublePlane;
  private final FullScale fullScale = new FullScale(Short.SIZE);

  private @Nullable Object memory;
  private ValueLayout number = ValueLayout.JAVA_FLOAT;
  private long offset;
  private @Nullable Tensor conditions;

  /** Points at nothing yet. */
  public Interleaved(Lanes lanes) {
    this.lanes = lanes;
    width = lanes.width();
    instantsPerTurn = Math.max(1, TURN / width);
    shorts = new short[instantsPerTurn * width];
    floats = new float[shorts.length];
    doubles = new double[shorts.length];
    floatPlane = Plane.wrap(floats);
    doublePlane = Plane.wrap(doubles);
  }

  /**
   * Points at an array, a buffer or a segment.
   *
   * @param number the type of its numbers
   * @param offset how many of them come before the first instant
   */
  public void pointAt(Object memory, ValueLayout number, long offset) {
    if (!(number instanceof ValueLayout.OfFloat
        || number instanceof ValueLayout.OfShort
        || number instanceof ValueLayout.OfDouble)) {
      throw new ArgandException(
          "a stream's numbers are float, short or double, not " + number.carrier());
    }
    this.memory = memory;
    this.number = number;
    this.offset = offset;
  }

  /** Lets go of the caller's memory. */
  public void release() {
    memory = null;
  }

  /** Whether so many instants here lie in the same array or segment as so many of another's. */
  @SuppressWarnings("ReferenceEquality") // Buffers are equal by their contents.
  public boolean overlaps(int instants, Interleaved other, int others) {
    if (memory instanceof MemorySegment own && other.memory instanceof MemorySegment theirs) {
      long distance = theirs.address() - own.address();
      return distance < bytes(instants)
          && -distance < other.bytes(others)
          && own.asOverlappingSlice(theirs).isPresent();
    }
    return memory == other.memory
        && other.offset - offset < (long) instants * width
        && offset - other.offset < (long) others * other.width;
  }

  /** Whether it starts no later in the same memory than another, and has no wider instants. */
  public boolean staysBehind(Interleaved other) {
    return start() <= other.start() && bytes(1) <= other.bytes(1);
  }

  private long start() {
    return memory instanceof MemorySegment segment ? segment.address() : offset;
  }

  private long bytes(int instants) {
    return (long) instants * width * number.byteSize();
  }

  /** The numbers of one instant. */
  public int width() {
    return width;
  }

  /** What counts the shorts that saturated. */
  public FullScale fullScale() {
    return fullScale;
  }

  /** Whether the channels that the memory lacks have yet to be {@linkplain #fix fixed}. */
  public boolean lacksConditions() {
    return conditions == null && !lanes.fixed().isEmpty();
  }

  /** Takes those channels from one packed instant. */
  public void fix(Tensor instant) {
    conditions = instant;
  }

  /** The first of so many instants that has a number that is not finite, or −1. */
  public int firstNotFinite(int count) {
    for (int at = 0;
        at < count && !(number instanceof ValueLayout.OfShort);
        at += instantsPerTurn) {
      int numbers = Math.min(instantsPerTurn, count - at) * width;
      Plane turn = load(at, numbers);
      for (int index = 0; index < numbers; index++) {
        if (!Double.isFinite(turn.get(index))) {
          return at + index / width;
        }
      }
    }
    return -1;
  }

  @Override
  public void read(int from, int count, Block target, int to) {
    for (int done = 0; done < count; done += instantsPerTurn) {
      int instants = Math.min(instantsPerTurn, count - done);
      Plane turn = load(from + done, instants * width);
      for (int index = 0; index < width; index++) {
        Lanes.Lane lane = lanes.all().get(index);
        int start = lane.channel() * target.length() + to + done;
        turn.copy(index, width, target.part(lane.part()), start, 1, instants);
      }
    }
    for (int index = 0; conditions != null && index < lanes.fixed().size(); index++) {
      int channel = lanes.fixed().get(index);
      for (int at = channel * target.length() + to, end = at + count; at < end; at++) {
        target.room().set(at, conditions.re(channel), conditions.im(channel));
      }
    }
  }

  @Override
  public void write(Block source, int from, int count, int to) {
    Plane turn = number instanceof ValueLayout.OfDouble ? doublePlane : floatPlane;
    for (int done = 0; done < count; done += instantsPerTurn) {
      int instants = Math.min(instantsPerTurn, count - done);
      for (int index = 0; index < width; index++) {
        Lanes.Lane lane = lanes.all().get(index);
        int start = lane.channel() * source.length() + from + done;
        source.part(lane.part()).copy(start, 1, turn, index, width, instants);
      }
      store(to + done, instants * width);
    }
  }

  private Plane load(int instant, int count) {
    long first = offset + (long) instant * width;
    Object numbers = Objects.requireNonNull(memory);
    switch (numbers) {
      case FloatBuffer buffer -> buffer.get((int) first, floats, 0, count);
      case ShortBuffer buffer -> buffer.get((int) first, shorts, 0, count);
      case MemorySegment segment ->
          MemorySegment.copy(segment, number, first * number.byteSize(), array(), 0, count);
      default -> System.arraycopy(numbers, (int) first, array(), 0, count);
    }
    for (int index = 0; number instanceof ValueLayout.OfShort && index < count; index++) {
      floats[index] = shorts[index] * SHORT_STEP;
    }
    return number instanceof ValueLayout.OfDouble ? doublePlane : floatPlane;
  }

  private void store(int instant, int count) {
    for (int index = 0; number instanceof ValueLayout.OfShort && index < count; index++) {
      shorts[index] = (short) fullScale.integer(floats[index]);
    }
    long first = offset + (long) instant * width;
    Object numbers = Objects.requireNonNull(memory);
    switch (numbers) {
      case FloatBuffer buffer -> buffer.put((int) first, floats, 0, count);
      case ShortBuffer buffer -> buffer.put((int) first, shorts, 0, count);
      case MemorySegment segment ->
          MemorySegment.copy(array(), 0, segment, number, first * number.byteSize(), count);
      default -> System.arraycopy(array(), 0, numbers, (int) first, count);
    }
  }

  private Object array() {
    if (number instanceof ValueLayout.OfFloat) {
      return floats;
    }
    return number instanceof ValueLayout.OfShort ? shorts : doubles;
  }
}
