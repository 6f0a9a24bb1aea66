package dev.argand.train.data;

import java.util.List;

/**
 * Examples in parts that are loaded on demand, so the whole may be larger than the heap. Training
 * holds about 32 MB of randomly chosen parts at a time and shuffles across them, so parts of a few
 * MB mix well. {@link Examples} are a data set of one part.
 */
public interface Dataset {
  /** The number of parts. */
  int parts();

  /** One part; the same each time. */
  Examples load(int part);

  /** Parts that are already in memory, such as several recordings. */
  static Dataset of(List<Examples> parts) {
    List<Examples> kept = List.copyOf(parts);
    return new Dataset() {
      @Override
      public int parts() {
        return kept.size();
      }

      @Override
      public Examples load(int part) {
        return kept.get(part);
      }
    };
  }
}
