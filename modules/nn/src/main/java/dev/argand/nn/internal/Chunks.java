package dev.argand.nn.internal;

import com.google.common.collect.Lists;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.Reach;
import java.io.Serializable;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.IntFunction;

/**
 * Cuts a recording into equally wide, overlapping chunks, and says where in each a model sees what
 * it would see in the whole.
 *
 * <p>An inner chunk is {@code size} valid instants between two margins. Both ends come from chunk
 * 0, which joins the recording's head to its tail. That makes a shorter recording with the same
 * ends, so it is right for any mix of zero and circular padding. With margins of 1 and a size of 4:
 *
 * <pre>
 * recording  a b c d e f g h i j k l
 * chunk 0    A B C d             k L     capitals are valid
 * chunk 1        c D E F G h
 * chunk 2                g H I J K l
 * </pre>
 *
 * @param before the margin before the valid instants
 * @param after the margin after them
 * @param size the valid instants of an inner chunk
 * @param period the model's stride, of which the other three are multiples
 * @param outputs the model's outputs in each period
 */
public record Chunks(long before, long after, long size, int period, int outputs)
    implements Serializable {
  private static final long ENDLESS = Long.MAX_VALUE / 4;

  /** The instants from {@code from} up to {@code to}. */
  public record Range(long from, long to) {
    /** How many they are. */
    public long length() {
      return to - from;
    }

    /** Consecutive ranges of this size, and a shorter last one, as a view. */
    public List<Range> split(long size) {
      return view(
          Math.ceilDiv(length(), size),
          at -> new Range(from + at * size, Math.min(to, from + (at + 1) * size)));
    }

    /** These instants, so many later. */
    public Range plus(long distance) {
      return new Range(from + distance, to + distance);
    }

    /** Those that are in the other range too; there may be none. */
    public Range within(Range other) {
      return new Range(
          Math.clamp(from, other.from, other.to), Math.clamp(to, other.from, other.to));
    }
  }

  /**
   * One chunk.
   *
   * @param number its place among the recording's chunks
   * @param reads the instants that it holds, joined in this order
   * @param valid those of them whose outputs it answers for
   */
  public record Chunk(long number, List<Range> reads, List<Range> valid) {
    /** How many of its instants come before this one of the recording. */
    public int offset(long instant) {
      long offset = 0;
      for (Range range : reads) {
        offset += Math.clamp(instant, range.from, range.to) - range.from;
      }
      return Math.toIntExact(offset);
    }

    /** How many instants it holds. */
    public int width() {
      return offset(Long.MAX_VALUE);
    }

    /** This chunk of a segment that starts so far into a recording. */
    public Chunk plus(long start) {
      return new Chunk(
          number,
          reads.stream().map(range -> range.plus(start)).toList(),
          valid.stream().map(range -> range.plus(start)).toList());
    }

    /** This chunk answering only for instants in a range. */
    public Chunk validWithin(Range wanted) {
      List<Range> kept = new ArrayList<>();
      for (Range range : valid) {
        if (range.within(wanted).length() > 0) {
          kept.add(range.within(wanted));
        }
      }
      return new Chunk(number, reads, kept);
    }
  }

  /**
   * Chunks with at least {@code size} valid instants. Where the reach has no limit, no margin would
   * do, so a recording is one chunk.
   */
  public static Chunks of(Reach reach, long size) {
    int period = reach.period();
    if (!reach.isBounded()) {
      return new Chunks(0, 0, ENDLESS, period, reach.outputs());
    }
    // At another length than the declared one, a stride may lose that many more instants.
    long before = roundUp(Math.max(0, reach.before()) + period - 1L, period);
    long after = roundUp(Math.max(0, reach.after()) + period - 1L, period);
    return new Chunks(
        before, after, Math.max(roundUp(size, period), before + after), period, reach.outputs());
  }

  private static long roundUp(long instants, int period) {
    return Math.ceilDiv(instants, period) * period;
  }

  /** These chunks, each also valid for so many instants past the end of its valid ranges. */
  public Chunks overhanging(long instants) {
    long longer = after + roundUp(instants, period);
    return new Chunks(before, longer, Math.max(size, before + longer), period, outputs);
  }

  /** How many outputs lie before an instant. */
  public long outputsBefore(long instant) {
    return Math.ceilDiv(instant * outputs, period);
  }

  /** The width of a recording's chunks. Modulo the stride it is the length, so both end alike. */
  public long width(long length) {
    return Math.min(length, before + size + after + length % period);
  }

  /** How many chunks a recording has. */
  public long count(long length) {
    return width(length) == length ? 1 : 1 + Math.ceilDiv(inner(length).length(), size);
  }

  /** The instants that chunk 0 leaves to the others. */
  private Range inner(long length) {
    return new Range(size - after, length - after - length % period);
  }

  /** The number of the chunk that is valid at an instant. */
  public long owner(long instant, long length) {
    Range inner = inner(length);
    boolean isInner = width(length) < length && instant >= inner.from && instant < inner.to;
    return isInner ? 1 + (instant - inner.from) / size : 0;
  }

  /** One of a recording's chunks. */
  public Chunk get(long number, long length) {
    long width = width(length);
    if (width == length) {
      List<Range> all = List.of(new Range(0, length));
      return new Chunk(0, all, all);
    }
    Range inner = inner(length);
    if (number == 0) {
      return new Chunk(
          0,
          List.of(new Range(0, size), new Range(length - (width - size), length)),
          List.of(new Range(0, inner.from), new Range(inner.to, length)));
    }
    long first = inner.from + (number - 1) * size;
    long start = Math.min(first - before, length - width);
    return new Chunk(
        number,
        List.of(new Range(start, start + width)),
        List.of(new Range(first, Math.min(inner.to, first + size))));
  }

  /** The chunks that answer for some instants, each valid for those alone, as a view. */
  public List<Chunk> covering(Range wanted, long length) {
    Range inner = width(length) == length ? new Range(0, 0) : wanted.within(inner(length));
    int ends = inner.length() < wanted.length() ? 1 : 0;
    long first = owner(inner.from, length);
    long others = inner.length() == 0 ? 0 : owner(inner.to - 1, length) - first + 1;
    return view(
        ends + others, at -> get(at < ends ? 0 : first + at - ends, length).validWithin(wanted));
  }

  /** The chunks that hold any of some instants, and perhaps a few more. */
  public List<Chunk> near(Range instants, long length) {
    long width = width(length);
    Range wider =
        new Range(instants.from - width, instants.to + width).within(new Range(0, length));
    return Lists.transform(covering(wider, length), chunk -> get(chunk.number, length));
  }

  /**
   * A recording's chunks for a model that carries a state, as a view. Each starts {@code size}
   * after the one before, so no ends are joined, and the last may be narrower.
   */
  public List<Chunk> inOrder(long length) {
    long width = before + size + after;
    long count = 1 + Math.ceilDiv(Math.max(0, length - width), size);
    return view(
        count,
        number -> {
          long start = number * size;
          Range valid =
              new Range(
                  number == 0 ? 0 : start + before,
                  number == count - 1 ? length : start + before + size);
          return new Chunk(
              number, List.of(new Range(start, Math.min(length, start + width))), List.of(valid));
        });
  }

  /** A list whose items are made when they are asked for. */
  public static <T> List<T> view(long count, IntFunction<T> items) {
    int size = Math.toIntExact(count);
    return new AbstractList<>() {
      @Override
      public T get(int index) {
        return items.apply(Objects.checkIndex(index, size));
      }

      @Override
      public int size() {
        return size;
      }
    };
  }

  /**
   * Reads chunks as [chunks · signals, channels, width]; a narrower one is filled up with repeated
   * data, since a logarithm or a quotient of zeros would not be finite.
   *
   * @param reader gives the instants between two as [signals, channels, instants]
   */
  public static Tensor read(List<Chunk> chunks, int width, BiFunction<Long, Long, Tensor> reader) {
    return read(
            chunks,
            width,
            reader,
            (shape, like) -> Tensor.builder(shape, like.domain(), like.precision()))
        .build();
  }

  /** The same, into the room that is given for that shape and for values like the reader's. */
  public static Tensor.Builder read(
      List<Chunk> chunks,
      int width,
      BiFunction<Long, Long, Tensor> reader,
      BiFunction<Shape, Tensor, Tensor.Builder> room) {
    List<Range> runs = new ArrayList<>();
    for (Chunk chunk : chunks) {
      chunk.reads.forEach(range -> addJoined(runs, range));
    }
    Iterator<Range> remaining = runs.iterator();
    Range run = remaining.next();
    Tensor held = reader.apply(run.from, run.to);
    int rows = held.shape().get(0) * held.shape().get(1);
    Shape shape = Shape.of(chunks.size() * held.shape().get(0), held.shape().get(1), width);
    Tensor.Builder result = room.apply(shape, held);
    int firstRow = 0;
    for (Chunk chunk : chunks) {
      for (Range range : chunk.reads) {
        while (range.from < run.from || range.to > run.to) {
          run = remaining.next();
          held = reader.apply(run.from, run.to);
        }
        int offset = chunk.offset(range.from);
        int end = range.equals(chunk.reads.getLast()) ? width : chunk.offset(range.to);
        for (int row = 0; row < rows && range.length() > 0; row++) {
          int from = (int) (row * run.length() + range.from - run.from);
          for (int at = offset; at < end; at += (int) range.length()) {
            result.write(
                (firstRow + row) * width + at,
                held,
                from,
                (int) Math.min(range.length(), end - at));
          }
        }
      }
      firstRow += rows;
    }
    return result;
  }

  /** Ranges that overlap are read at once. */
  private static void addJoined(List<Range> runs, Range next) {
    if (!runs.isEmpty() && next.from >= runs.getLast().from && next.from <= runs.getLast().to) {
      Range last = runs.removeLast();
      runs.add(new Range(last.from, Math.max(last.to, next.to)));
    } else {
      runs.add(next);
    }
  }
}
