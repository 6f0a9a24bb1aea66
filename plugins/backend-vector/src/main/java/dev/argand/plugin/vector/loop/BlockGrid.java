package dev.argand.plugin.vector.loop;

import dev.argand.compiler.loop.Task;
import dev.argand.compiler.loop.WorkerMemory;

/**
 * A task's work as blocks in two dimensions, such as those that a product's kernel computes at
 * once. Partitions differ by at most one block. Each is a run of blocks, line by line: the end of
 * one line, some whole lines and the start of another.
 *
 * @param batches the separate grids, such as the products of a batch
 * @param rows the blocks down each
 * @param columns the blocks across each
 * @param lines what the lines are; a thread reads all the data that lie along a line
 */
public record BlockGrid(int batches, int rows, int columns, Lines lines) {
  /** The direction in which partitions run. */
  public enum Lines {
    ROWS,
    COLUMNS
  }

  /** Computes a rectangle of one grid's blocks. */
  public interface Rectangles {
    void compute(
        WorkerMemory memory, int batch, int rowFrom, int rowTo, int columnFrom, int columnTo);
  }

  public int blocks() {
    return batches * rows * columns;
  }

  /** Has the blocks of one partition computed. */
  public void run(Rectangles task, WorkerMemory memory, int partition, int partitions) {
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
