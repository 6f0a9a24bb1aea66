package dev.argand.train.loader;

import com.google.common.collect.Lists;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Examples read for a model: [samples, channels, *space] each, with labels as class indices. A
 * recording has one sample, of whose instants [from, to) are scored.
 */
public record Block(Tensor input, Tensor target, boolean recording, int from, int to) {
  public static Block samples(Tensor input, Tensor target) {
    return new Block(input, target, false, 0, input.shape().get(0));
  }

  /** The samples, or the scored instants. */
  public int count() {
    return to - from;
  }

  /** Whether this is a piece of a recording that goes on. */
  boolean continues() {
    return recording && to < input.shape().get(2);
  }

  /** These instants as a recording of their own. */
  Block cut(int first, int end) {
    return new Block(
        input.slice(2, first, end),
        target.slice(2, first, end),
        true,
        Math.max(from, first) - first,
        Math.min(to, end) - first);
  }

  Block scoring(int first, int end) {
    return new Block(input, target, true, first, end);
  }

  Block pick(int[] rows) {
    return samples(pick(input, rows), pick(target, rows));
  }

  private static Tensor pick(Tensor all, int[] rows) {
    Shape shape = all.shape();
    int each = shape.from(1).size();
    Tensor.Builder picked =
        Tensor.builder(shape.with(0, rows.length), all.domain(), all.precision());
    for (int at = 0; at < rows.length; at++) {
      picked.write(at * each, all, rows[at] * each, each);
    }
    return picked.build();
  }

  /** A list whose blocks are made each time that they are asked for. */
  static List<Block> onDemand(int count, IntFunction<Block> make) {
    return Lists.transform(IntStream.range(0, count).boxed().toList(), make::apply);
  }
}
