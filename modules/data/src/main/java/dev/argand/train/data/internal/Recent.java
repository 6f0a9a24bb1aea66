package dev.argand.train.data.internal;

import dev.argand.core.Tensor;
import java.lang.ref.SoftReference;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Keeps the most recently used values, as many as fit an eighth of the heap. Unlike a cache that
 * evicts by weight alone, it keeps the latest one however large that is, since it is in use. All
 * give way if the heap runs short.
 *
 * @param <K> what a value is made from
 * @param <V> the values
 */
public final class Recent<K, V> {
  private record Kept<V>(SoftReference<V> value, long bytes) {}

  private final Map<K, Kept<V>> values = new LinkedHashMap<>(16, 0.75f, true);
  private final Function<K, V> maker;
  private final Function<V, List<Tensor>> contents;
  private long room = Runtime.getRuntime().maxMemory() / 8;

  /** {@code contents} gives the tensors that a value holds. */
  public Recent(Function<K, V> maker, Function<V, List<Tensor>> contents) {
    this.maker = maker;
    this.contents = contents;
  }

  /** The value for a key, made again if need be. */
  public V get(K key) {
    Kept<V> kept = values.get(key);
    V value = kept == null ? null : kept.value.get();
    if (value != null) {
      return value;
    }
    if (kept != null) {
      values.remove(key);
      room += kept.bytes;
    }
    for (Iterator<Kept<V>> oldest = values.values().iterator(); room < 0; oldest.remove()) {
      room += oldest.next().bytes;
    }
    V made = maker.apply(key);
    values.put(key, new Kept<>(new SoftReference<>(made), bytes(made)));
    room -= bytes(made);
    return made;
  }

  private long bytes(V value) {
    return contents.apply(value).stream()
        .mapToLong(each -> (long) each.size() * each.domain().parts() * each.precision().bytes())
        .sum();
  }
}
