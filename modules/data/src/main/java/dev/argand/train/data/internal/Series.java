package dev.argand.train.data.internal;

import com.google.common.collect.Iterables;
import dev.argand.nn.Recording;
import dev.argand.nn.internal.Chunks.Range;
import dev.argand.train.data.Examples;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Examples that lie along one axis, whatever parts they came in. */
public sealed interface Series {
  /** The samples, or the instants that are scored. */
  long count();

  /** Some samples, or some of the input's instants with the same span of the target. */
  Block read(Range range);

  /** All examples in order, in blocks whose sizes depend on the shapes alone. */
  Iterable<Block> blocks();

  /**
   * Samples of one shape.
   *
   * @param numbers the real numbers in a sample and its target
   * @param reader gives the samples in some ranges, one range after another
   */
  record Samples(long count, long numbers, Function<List<Range>, Block> reader) implements Series {
    private static final int NUMBERS_PER_BLOCK = 1 << 20;

    @Override
    public Block read(Range range) {
      return reader.apply(List.of(range));
    }

    @Override
    public Iterable<Block> blocks() {
      long size = Math.ceilDiv(NUMBERS_PER_BLOCK, numbers());
      return Iterables.transform(new Range(0, count()).split(size), this::read);
    }
  }

  /**
   * One recording.
   *
   * @param excerpt if it is only an excerpt, which of its instants are scored and where they lie
   */
  record Signal(Recording input, Recording target, Optional<Examples.Excerpt> excerpt)
      implements Series {
    private static final int BLOCK = 1 << 16;

    /** The input's instants that are scored. */
    public Range scored() {
      return excerpt
          .map(own -> new Range(own.before(), input.length() - own.after()))
          .orElse(new Range(0, input.length()));
    }

    @Override
    public long count() {
      return scored().length();
    }

    /** The target's instants for some of the input's; the two need not be equally many. */
    public Range targetOf(Range instants) {
      double rate = (double) target.length() / (double) input.length();
      return new Range(
          Math.round(rate * (double) instants.from()), Math.round(rate * (double) instants.to()));
    }

    /** The scored instants in nearly equal ranges. */
    public List<Range> pieces() {
      return scored().split(Math.ceilDiv(count(), Math.ceilDiv(count(), BLOCK)));
    }

    @Override
    public Block read(Range instants) {
      Range outputs = targetOf(instants);
      return new Block(
          input.read(instants.from(), instants.to()),
          target.read(outputs.from(), outputs.to()),
          true);
    }

    @Override
    public Iterable<Block> blocks() {
      return Iterables.transform(pieces(), this::read);
    }
  }
}
