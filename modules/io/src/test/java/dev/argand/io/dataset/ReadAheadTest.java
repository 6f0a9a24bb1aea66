package dev.argand.io.dataset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.argand.core.ArgandException;
import dev.argand.nn.internal.Chunks.Range;
import java.util.ArrayList;
import java.util.List;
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
