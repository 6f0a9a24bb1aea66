package dev.argand.spark.column;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import dev.argand.core.Shape;
import dev.argand.nn.Network;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Reads rows in batches of a bounded size, each of consecutive samples with one shape. */
public final class Batches extends AbstractIterator<Batches.Batch> {
  private static final int MOST_NUMBERS = 1 << 18;
  private static final int MOST_ROWS = 4096;

  /** Rows with their inputs, [rows, channels, *space]. */
  public record Batch(List<Row> rows, PackedArray inputs) {}

  private record Sample(Row row, PackedArray input) {}

  private final PeekingIterator<Sample> samples;
  private final Predicate<Row> side;
  private final double growth;

  /**
   * Batches that suit the sizes of this network's input and output.
   *
   * @param side rows for which this differs do not share a batch
   */
  public Batches(Iterator<Row> rows, InputColumns input, Network network, Predicate<Row> side) {
    this.side = side;
    this.samples =
        Iterators.peekingIterator(
            Iterators.transform(rows, row -> new Sample(row, input.input(row))));
    this.growth =
        Math.max(
            1,
            (double) network.trace().output().shape().size()
                / network.trace().input().shape().size());
  }

  @Override
  protected @Nullable Batch computeNext() {
    if (!samples.hasNext()) {
      return endOfData();
    }
    Shape shape = samples.peek().input.shape();
    boolean firstSide = side.test(samples.peek().row);
    long most = Math.clamp((long) (MOST_NUMBERS / growth / shape.size()), 1, MOST_ROWS);
    List<Row> rows = new ArrayList<>();
    List<PackedArray> inputs = new ArrayList<>();
    while (rows.size() < most
        && samples.hasNext()
        && samples.peek().input.shape().equals(shape)
        && side.test(samples.peek().row) == firstSide) {
      Sample sample = samples.next();
      rows.add(sample.row);
      inputs.add(sample.input);
    }
    return new Batch(rows, PackedArray.stack(inputs));
  }
}
