package dev.argand.compiler.loop;

import com.google.common.collect.Range;
import dev.argand.core.Shape;
import java.util.List;

/**
 * Writes the indices that sort each line along an axis.
 *
 * @param space the entries of one sample, then the samples
 * @param axis the axis of the lines
 * @param keys the values to sort by
 * @param order where the indices go
 * @param ranks those that are wanted; the other places of the order are left as they are
 */
public record Sort(Shape space, int axis, Access keys, Access order, Range<Integer> ranks)
    implements Statement {
  @Override
  public List<Access> reads() {
    return List.of(keys);
  }

  @Override
  public List<Access> writes() {
    return List.of(order);
  }

  @Override
  public int cost() {
    return 256;
  }

  @Override
  public boolean sumsSamples() {
    return false;
  }

  @Override
  public Sort forSamples(int samples) {
    return new Sort(space.with(space.rank() - 1, samples), axis, keys, order, ranks);
  }
}
