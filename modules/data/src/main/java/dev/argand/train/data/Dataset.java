package dev.argand.train.data;

import java.util.List;

/**
 * Examples in parts that are loaded on demand, so the whole may be larger than the heap. The parts
 * are joined in order, and no result depends on where they are cut. What does not fit the heap is
 * loaded again and again, for which parts of a few hundred KB are best. {@link Examples} are a data
 * set of one part.
 */
public interface Dataset {
  /** The number of parts. */
  int parts();

  /** One part; the same each time. */
  Examples load(int part);

  /**
   * Where a part comes from, such as a file's name, for messages; empty if there is no more to say.
   */
  default String origin(int part) {
    return "";
  }

  /** What is done about a target recording that is offset against its input. */
  default Align align() {
    return Align.CHECK;
  }

  /** These data, with another choice of what to do about such an offset. */
  default Dataset aligning(Align choice) {
    Dataset data = this;
    return new Dataset() {
      @Override
      public int parts() {
        return data.parts();
      }

      @Override
      public Examples load(int part) {
        return data.load(part);
      }

      @Override
      public String origin(int part) {
        return data.origin(part);
      }

      @Override
      public Align align() {
        return choice;
      }
    };
  }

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
