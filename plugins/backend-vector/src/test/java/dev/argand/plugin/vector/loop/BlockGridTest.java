package dev.argand.plugin.vector.loop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.core.Plane;
import dev.argand.core.Precision;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BlockGridTest {
  private static final Plane EMPTY = Plane.zeros(Precision.SINGLE, 0);

  @ParameterizedTest(name = "{0} of {1} by {2}, in {3}")
  @CsvSource({"1, 11, 4, ROWS", "1, 4, 7, COLUMNS", "3, 2, 5, ROWS", "2, 3, 1, COLUMNS"})
  void partitionsCoverEachBlockOnceAndDifferByAtMostOne(
      int batches, int rows, int columns, BlockGrid.Lines lines) {
    BlockGrid grid = new BlockGrid(batches, rows, columns, lines);
    int blocks = batches * rows * columns;
    for (int partitions = 1; partitions <= blocks + 1; partitions++) {
      List<Integer> done = new ArrayList<>();
      for (int partition = 0; partition < partitions; partition++) {
        int before = done.size();
        grid.run(
            (_, batch, rowFrom, rowTo, columnFrom, columnTo) -> {
              for (int row = rowFrom; row < rowTo; row++) {
                for (int column = columnFrom; column < columnTo; column++) {
                  done.add((batch * rows + row) * columns + column);
                }
              }
            },
            new WorkerMemory(EMPTY, EMPTY, 0),
            partition,
            partitions);
        assertThat(done.size() - before)
            .isBetween(blocks / partitions, Math.ceilDiv(blocks, partitions));
      }
      assertThat(done).hasSize(blocks).doesNotHaveDuplicates().allMatch(block -> block < blocks);
    }
  }
}
