package dev.argand.io.dataset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Tensor;
import dev.argand.io.DataArray;
import dev.argand.nn.internal.Chunks.Range;
import dev.argand.nn.internal.ReusedTensor;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ReadAheadTest {
  @Test
  void readsEachRangeOnceAndInOrderOnAnotherThread() {
    List<Range> asked = new ArrayList<>();
    ReadAhead<Thread> stage =
        new ReadAhead<>(
            range -> {
              asked.add(range);
              return Thread.currentThread();
            },
            95,
            3);
    List<Range> ranges = new Range(0, 95).split(10);
    List<Thread> threads = ranges.stream().map(stage::read).toList();
    assertThat(asked).isEqualTo(ranges);
    assertThat(threads.subList(2, 10)).doesNotContain(Thread.currentThread());
  }

  @Test
  void aComputedArrayMayBeReadInAnyOrder() {
    List<Range> ranges = new Range(0, 12).split(1);
    ReadAhead<Tensor> blocks =
        ReadAhead.reusing(
            (from, _, room) -> room.set(0, (double) from, 0),
            ranges.size(),
            1,
            1,
            () -> new ReusedTensor(Domain.REAL, Precision.SINGLE));
    DataArray array = ComputedArray.of(ranges, blocks.read(ranges.getFirst()), blocks::read);
    Random random = new Random(1);
    for (int read = 0, at = 0; read < 3000; read++) {
      assertThat(array.slice(0, at, at + 1).read().re(0)).isEqualTo(at);
      at = Math.floorMod(at + random.nextInt(-1, 3), ranges.size());
    }
  }

  @Test
  void aFaultWaitsUntilItsRangeIsAskedFor() {
    ReadAhead<Long> stage =
        new ReadAhead<>(
            range -> {
              if (range.from() == 3) {
                throw new ArgandException("damaged");
              }
              return range.from();
            },
            10,
            4);
    for (long at : new long[] {0, 1, 2, 8, 0, 1, 2}) {
      assertThat(stage.read(new Range(at, at + 1))).isEqualTo(at);
    }
    assertThatThrownBy(() -> stage.read(new Range(3, 4)))
        .isInstanceOf(ArgandException.class)
        .hasMessage("damaged");
  }
}
