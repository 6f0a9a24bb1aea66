package dev.argand.train.data;

import dev.argand.core.ArgandException;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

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

  /**
   * Examples that are made anew for each step of training, so that none is seen twice.
   *
   * @param samples how many make an epoch
   */
  static Dataset generated(int samples, Generator generator) {
    return new Generated(samples, generator);
  }

  /** Simulates examples. */
  @FunctionalInterface
  interface Generator {
    /** So many samples, which depend on nothing but {@code random}. */
    Examples generate(RandomGenerator random, int count);
  }

  /**
   * A generator as a data set. Its parts are one fixed draw of an epoch's size, which gives the
   * scales, the classes, any validation split and the scores. Training draws others, from its seed
   * and the step.
   *
   * @param samples how many make an epoch
   * @param generator what makes them
   */
  record Generated(int samples, Generator generator) implements Dataset {
    private static final int SAMPLES_PER_PART = 256;

    /** Checks the count. */
    public Generated {
      if (samples < 1) {
        throw new ArgandException("an epoch has at least 1 sample, not " + samples);
      }
    }

    @Override
    public int parts() {
      return Math.ceilDiv(samples, SAMPLES_PER_PART);
    }

    @Override
    public Examples load(int part) {
      int count =
          Math.min(
              SAMPLES_PER_PART, samples - Objects.checkIndex(part, parts()) * SAMPLES_PER_PART);
      return generator.generate(new SplittableRandom(part).split(), count);
    }

    @Override
    public Dataset aligning(Align choice) {
      return this;
    }
  }

  /** What to do about a target recording that is offset against its input, in time or frequency. */
  enum Align {
    /**
     * Do as the network's training did, if that removed the offset. Otherwise refuse to train on
     * one that is clearly more than the model can absorb.
     */
    CHECK,
    /** Remove it from the target. */
    CORRECT,
    /** Take the data as they are, as for forecasting. */
    IGNORE
  }
}
