package dev.argand.compiler.loop;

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
  /** Which way the numbers go. */
  public enum Direction {
    /** Each entry of the list is set from the table. */
    GATHER,
    /** Each entry of the list is added to the table. */
    SCATTER_ADD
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
