package dev.argand.plugin.vector.gemm;

import dev.argand.compiler.loop.Task;
import dev.argand.compiler.loop.WorkerMemory;

/**
 * The results of some products, in the blocks that their kernel computes at once. Partitions differ
 * by at most one block. Each is a run of blocks, line by line: the end of one line, some whole
 * lines and the start of another.
 *
 * @param batches the separate products
 * @param rows the blocks down each
 * @param columns the blocks across each
 * @param lines what the lines are; a thread reads all of the other factor, so that should be small
 */
record BlockGrid(int batches, int rows, int columns, Lines lines) {
  enum Lines {
    ROWS,
    COLUMNS
  }

  /** Computes a rectangle of one product's blocks. */
  interface Rectangles {
    void compute(
        WorkerMemory memory, int batch, int rowFrom, int rowTo, int columnFrom, int columnTo);
  }

  int blocks() {
    return batches * rows * columns;
  }

  /** Has the blocks of one partition computed. */
  void run(Rectangles task, WorkerMemory memory, int partition, int partitions) {
    int length = lines == Lines.ROWS ? columns : rows;
    int ofBatch = rows * columns;
    int end = Task.start(blocks(), partition + 1, partitions);
    for (int at = Task.start(blocks(), partition, partitions); at < end; ) {
      int batch = at / ofBatch;
      int left = Math.min(end, (batch + 1) * ofBatch) - at;
      int line = at % ofBatch / length;
      int from = at % length;
      int to = Math.min(length, from + left);
      int count = from == 0 ? Math.max(1, left / length) : 1;
      if (lines == Lines.ROWS) {
        task.compute(memory, batch, line, line + count, from, to);
      } else {
        task.compute(memory, batch, from, to, line, line + count);
      }
      at += count * (to - from);
    }
  }
}
