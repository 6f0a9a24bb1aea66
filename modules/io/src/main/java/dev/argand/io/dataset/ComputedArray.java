package dev.argand.io.dataset;

import dev.argand.core.Domain;
import dev.argand.core.Plane;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.io.DataArray;
import dev.argand.nn.internal.Chunks.Range;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** A recording as an array [instants, channels] whose blocks are computed when they are read. */
final class ComputedArray {
  private final List<Range> ranges;
  private final Function<Range, Tensor> source;
  private final int channels;
  private final Precision precision;
  // A reader takes the real parts and then the imaginary ones, so it may step back by one block.
  private final Tensor[] held = new Tensor[2];
  private final int[] numbers = {0, -1};
  private int latest;

  private ComputedArray(List<Range> ranges, Tensor first, Function<Range, Tensor> source) {
    this.ranges = ranges;
    this.source = source;
    held[0] = first;
    channels = held[0].shape().get(1);
    precision = held[0].precision();
  }

  /**
   * The source gives each of the ranges, which are equal but for the last, as [1, channels, n]. It
   * has given the first already.
   */
  static DataArray of(List<Range> ranges, Tensor first, Function<Range, Tensor> source) {
    ComputedArray array = new ComputedArray(ranges, first, source);
    Shape shape = DataArray.shapeOf(ranges.getLast().to(), array.channels);
    DataArray re = DataArray.of(shape, array.new Part(0), 1);
    return array.held[0].domain() == Domain.REAL
        ? re
        : re.withImaginary(DataArray.of(shape, array.new Part(1), 1));
  }

  /** The source may use a block's memory again once it has given two more, or any out of order. */
  private Tensor block(int number) {
    int slot = number % held.length;
    if (numbers[slot] != number) {
      if (number != latest + 1) {
        Arrays.fill(numbers, -1);
      }
      latest = number;
      held[slot] = source.apply(ranges.get(number));
      numbers[slot] = number;
    }
    return held[slot];
  }

  private final class Part implements DataArray.Numbers {
    private final int part;

    Part(int part) {
      this.part = part;
    }

    @Override
    public Precision precision() {
      return precision;
    }

    @Override
    public void copy(long from, long step, int count, Plane target) {
      synchronized (ComputedArray.this) {
        copyBlocks(from, step, count, target);
      }
    }

    private void copyBlocks(long from, long step, int count, Plane target) {
      long blockLength = ranges.getFirst().length();
      for (int done = 0, run; done < count; done += run) {
        long entry = from + done * step;
        Tensor block = block((int) (entry / channels / blockLength));
        int instants = block.shape().get(2);
        int start = (int) (entry % (blockLength * channels));
        run = step == 1 ? Math.min(count - done, instants * channels - start) : 1;
        // The channels take turns in the array, and lie one after the other in a block.
        for (int first = 0; first < Math.min(channels, run); first++) {
          int at = start + first;
          block.read(
              part,
              at % channels * instants + at / channels,
              Math.ceilDiv(run - first, channels),
              target,
              done + first,
              channels);
        }
      }
    }
  }
}
