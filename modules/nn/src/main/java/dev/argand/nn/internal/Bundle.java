package dev.argand.nn.internal;

import com.google.common.collect.Streams;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Several named values as one array, so that batches, frames, streams and shards handle a model's
 * inputs, or its outputs, as they handle one. A single value is its own bundle.
 *
 * <p>As a rule the values lie side by side along the channels, and one without spatial axes is
 * repeated at every position. Such an array can have any spatial size and be cut anywhere. Values
 * of unlike spatial sizes are instead joined into one {@linkplain #isFlat flat} vector, which fixes
 * their sizes. The array is complex if any value is.
 *
 * <pre>
 * signal [1, 4], level [2]     s s s s        signal [1, 4], pilots [1, 2]     s s s s p p
 *                              a a a a
 *                              b b b b
 * </pre>
 *
 * @param slots the values, in order
 */
public record Bundle(List<Slot> slots) {
  // Repeating more channels than these would cost too much room. Only a signal needs to be cut.
  private static final int MOST_REPEATED_ALONG_SIGNAL = 512;
  private static final int MOST_REPEATED = 16;

  /** One value, with its declared shape. */
  public record Slot(String name, Shape shape, Domain domain) {
    /** Whether it has spatial axes. */
    public boolean isSpatial() {
      return shape.rank() > 1;
    }

    /** Its channels. */
    public int channels() {
      return shape.get(0);
    }
  }

  /** The bundle of a graph's values. */
  public static Bundle of(Map<String, Node> values) {
    List<Slot> slots = new ArrayList<>();
    values.forEach((name, value) -> slots.add(new Slot(name, value.shape(), value.domain())));
    return new Bundle(List.copyOf(slots));
  }

  /** The values' names. */
  public List<String> names() {
    return slots.stream().map(Slot::name).toList();
  }

  /** Whether there is just one value. */
  public boolean isSingle() {
    return slots.size() == 1;
  }

  /** The value whose positions are the model's: the first with spatial axes, else the first. */
  public Slot lead() {
    return slots.stream().filter(Slot::isSpatial).findFirst().orElse(slots.getFirst());
  }

  /** Whether the values are joined into one vector, and so have only their declared sizes. */
  public boolean isFlat() {
    Shape space = lead().shape.from(1);
    long repeated =
        slots.stream().filter(slot -> !slot.isSpatial()).mapToLong(Slot::channels).sum();
    return space.rank() > 0
        && (repeated > (space.rank() == 1 ? MOST_REPEATED_ALONG_SIGNAL : MOST_REPEATED)
            || slots.stream()
                .anyMatch(slot -> slot.isSpatial() && !slot.shape.from(1).equals(space)));
  }

  /** Whether an array of this bundle is also one of the other, perhaps of another spatial size. */
  public boolean serves(Bundle other) {
    return equals(other) || !(isFlat() || other.isFlat());
  }

  /** The channels of all values together. */
  public int channels() {
    return slots.stream().mapToInt(Slot::channels).reduce(0, Math::addExact);
  }

  /** The shape of one packed sample at the declared sizes. */
  public Shape shape() {
    return isFlat()
        ? Shape.of(slots.stream().mapToInt(slot -> slot.shape.size()).reduce(0, Math::addExact))
        : lead().shape.with(0, channels());
  }

  /** The domain of the packed array. */
  public Domain domain() {
    return slots.stream().map(Slot::domain).reduce(Domain.REAL, Domain::join);
  }

  /** For each channel of each value, how many channels of the packed array hold it. */
  public List<Integer> runs() {
    boolean isFlat = isFlat();
    List<Integer> runs = new ArrayList<>();
    slots.forEach(slot ->
        runs.addAll(Collections.nCopies(slot.channels(), isFlat ? slot.shape.from(1).size() : 1)));
    return runs;
  }

  /** From a number for each channel of each value, or none, one for each packed channel. */
  public List<Double> spread(List<Double> byChannel) {
    if (byChannel.isEmpty() || !isFlat()) {
      return byChannel;
    }
    List<Double> spread = new ArrayList<>();
    Streams.forEachPair(
        runs().stream(),
        byChannel.stream(),
        (run, number) -> spread.addAll(Collections.nCopies(run, number)));
    return spread;
  }

  /** One value's part of a list that has an item for each channel of each value. */
  public <T> List<T> part(String name, List<T> byChannel) {
    int index = names().indexOf(name);
    int first = slots.stream().limit(index).mapToInt(Slot::channels).sum();
    return byChannel.subList(first, first + slots.get(index).channels());
  }

  /** The values of a graph as one. */
  public Node pack(Map<String, Node> values) {
    Node lead = Objects.requireNonNull(values.get(lead().name));
    if (isSingle()) {
      return lead;
    }
    boolean isFlat = isFlat();
    List<Node> pieces = new ArrayList<>();
    for (Slot slot : slots) {
      Node value = Objects.requireNonNull(values.get(slot.name));
      pieces.add(
          isFlat
              ? value.reshape(Shape.of(slot.shape.size()))
              : value
                  .withRank(lead.shape().rank())
                  .broadcastTo(lead.shape().with(0, slot.channels())));
    }
    return Node.concat(0, pieces);
  }

  /** The reverse of {@link #pack}. */
  public Map<String, Node> unpack(Node packed) {
    if (isSingle()) {
      return Map.of(lead().name, packed);
    }
    boolean isFlat = isFlat();
    Map<String, Node> values = new LinkedHashMap<>();
    int first = 0;
    for (Slot slot : slots) {
      int rows = isFlat ? slot.shape.size() : slot.channels();
      Node value = packed.slice(0, first, first + rows);
      for (int axis = 1; !slot.isSpatial() && axis < packed.shape().rank(); axis++) {
        value = value.slice(axis, 0, 1);
      }
      value = isFlat || !slot.isSpatial() ? value.reshape(slot.shape) : value;
      values.put(slot.name, value.domain() == slot.domain ? value : value.map("re(z)"));
      first += rows;
    }
    return values;
  }

  /** Batches [samples, channels, *space] as one. A batch of one sample serves all of the lead's. */
  public Tensor packBatches(Map<String, Tensor> batches) {
    Tensor lead = Objects.requireNonNull(batches.get(lead().name));
    return isSingle()
        ? lead
        : packBatches(
            batches,
            isFlat() ? shape().prepend(lead.shape().get(0)) : lead.shape().with(1, channels()));
  }

  /**
   * The same into a batch of this shape, with zeros for the values and channels that are not given.
   */
  public Tensor packBatches(Map<String, Tensor> batches, Shape shape) {
    boolean isFlat = isFlat();
    int samples = shape.get(0);
    Shape sample = shape.from(1);
    boolean isDouble =
        batches.values().stream().anyMatch(batch -> batch.precision() == Precision.DOUBLE);
    Precision precision = isDouble ? Precision.DOUBLE : Precision.SINGLE;
    Limits.checkMemory(
        samples * sample.entries() * domain().parts() * precision.bytes(),
        "the data of " + names());
    Tensor.Builder packed = Tensor.builder(sample.prepend(samples), domain(), precision);
    int positions = sample.from(1).size();
    int first = 0;
    for (Slot slot : slots) {
      Tensor batch = batches.get(slot.name);
      for (int row = 0; batch != null && row < samples; row++) {
        int size = batch.shape().from(1).size();
        int from = batch.shape().get(0) == 1 ? 0 : row * size;
        int to = row * sample.size() + first;
        if (slot.isSpatial() || positions == 1) {
          packed.write(to, batch, from, size);
        } else {
          for (int at = 0; at < size * positions; at++) {
            packed.set(to + at, batch.re(from + at / positions), batch.im(from + at / positions));
          }
        }
      }
      first += isFlat ? slot.shape.size() : slot.channels() * positions;
    }
    return packed.build();
  }

  /** The reverse of {@link #packBatches}. */
  public Map<String, Tensor> unpackBatch(Tensor packed) {
    if (isSingle()) {
      return Map.of(lead().name, packed);
    }
    boolean isFlat = isFlat();
    int samples = packed.shape().get(0);
    Map<String, Tensor> batches = new LinkedHashMap<>();
    int first = 0;
    for (Slot slot : slots) {
      int rows = isFlat ? slot.shape.size() : slot.channels();
      Tensor batch = packed.slice(1, first, first + rows);
      for (int axis = 2; !slot.isSpatial() && axis < packed.shape().rank(); axis++) {
        batch = batch.slice(axis, 0, 1);
      }
      batch = isFlat || !slot.isSpatial() ? batch.reshape(slot.shape.prepend(samples)) : batch;
      batches.put(slot.name, batch.domain() == slot.domain ? batch : batch.realPart());
      first += rows;
    }
    return Collections.unmodifiableMap(batches);
  }

  /** Another bundle's values by name, packed as this one with {@code signal} for its lead. */
  public Tensor drivenBy(Tensor signal, Bundle other, Tensor packed) {
    if (isSingle()) {
      return signal;
    }
    Map<String, Tensor> batches = new HashMap<>(other.unpackBatch(packed));
    batches.put(lead().name, signal);
    return packBatches(batches);
  }

  /** The same for the values of a graph. */
  public Node drivenBy(Node signal, Bundle other, Node packed) {
    Map<String, Node> values = new HashMap<>(other.unpack(packed));
    values.put(lead().name, signal);
    return pack(values);
  }

  /** The lead's part of a packed batch. */
  public Tensor leadOf(Tensor packed) {
    return Objects.requireNonNull(unpackBatch(packed).get(lead().name));
  }

  /** Whether a model from these inputs to those outputs turns a recording into recordings. */
  public boolean mapsSignalsTo(Bundle outputs) {
    return shape().rank() == 2
        && !outputs.isFlat()
        && outputs.slots.stream().allMatch(slot -> slot.shape.rank() == 2);
  }

  /** What follows a description of the lead's data: nothing, or ", for signal, with level". */
  public String describeOthers() {
    List<String> others = names().stream().filter(name -> !name.equals(lead().name)).toList();
    return isSingle() ? "" : ", for " + lead().name + ", with " + String.join(" and ", others);
  }
}
