package dev.argand.compiler.loop;

import dev.argand.core.ArgandException;
import dev.argand.core.Shape;
import java.util.List;

/**
 * Moves numbers between a list and the rows of a table that indices name.
 *
 * @param space the table's rows, then the list's entries, then the samples
 * @param direction which way the numbers go
 * @param table the only access that moves along the first axis
 * @param indices the row for each entry of the list
 * @param list the entries
 */
public record Lookup(Shape space, Direction direction, Access table, Access indices, Access list)
    implements Statement {
  /** The table's place among the strides of the {@link #entries}. */
  public static final int TABLE = 0;

  /** That of the indices. */
  public static final int INDICES = 1;

  /** That of the list. */
  public static final int LIST = 2;

  /** Which way the numbers go. */
  public enum Direction {
    /** Each entry of the list is set from the table. */
    GATHER,
    /** Each entry of the list is added to the table. */
    SCATTER_ADD
  }

  /** The axes of the list's entries. */
  public Axes entries() {
    return Axes.of(space.with(0, 1), List.of(table, indices, list));
  }

  /** Where the row with an index starts in the table; an index that names no row is refused. */
  public int offsetOfRow(double index) {
    int row = (int) index;
    if (row != index || row < 0 || row >= space.get(0)) {
      throw new ArgandException(
          "the index "
              + (row == index ? Integer.toString(row) : Double.toString(index))
              + " is not a whole number from 0 to "
              + (space.get(0) - 1));
    }
    return row * table.stride(0);
  }

  /**
   * As {@link Task#start}. The first partition adds all entries, since they may meet in a row and
   * sums have a fixed order.
   */
  public int start(int count, int partition, int partitions) {
    return direction == Direction.GATHER
        ? Task.start(count, partition, partitions)
        : Math.min(partition, 1) * count;
  }

  /** As {@link Task#grains}. */
  public int grains(int count) {
    return direction == Direction.GATHER ? count : 1;
  }

  @Override
  public List<Access> reads() {
    return direction == Direction.GATHER ? List.of(table, indices) : List.of(table, indices, list);
  }

  @Override
  public List<Access> writes() {
    return List.of(direction == Direction.GATHER ? list : table);
  }

  @Override
  public int cost() {
    return 32;
  }

  @Override
  public double work() {
    return cost() * space.from(1).entries();
  }

  @Override
  public boolean sumsSamples() {
    return direction == Direction.SCATTER_ADD && table.stride(space.rank() - 1) == 0;
  }

  @Override
  public Lookup forSamples(int samples) {
    return new Lookup(space.with(space.rank() - 1, samples), direction, table, indices, list);
  }
}
