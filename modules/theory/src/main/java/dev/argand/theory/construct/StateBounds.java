package dev.argand.theory.construct;

import dev.argand.core.Shape;
import dev.argand.theory.algebra.Torus;
import dev.argand.theory.construct.Conversions.Box;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Bounds the states of a chain of residual blocks over a whole box of inputs.
 *
 * <p>Interval arithmetic would grow exponentially with the depth. Instead a linear function of a
 * state is carried back to the input, with each ReLU between two lines. The box and the blocks
 * commute with shifts, so bounds at one position serve for all.
 */
final class StateBounds {
  private static final double WORK = 4e8;

  private record Limits(double low, double high) {}

  private final List<Block> blocks;
  private final Shape space;
  private final int lookBack;
  private final List<Limits> states = new ArrayList<>();
  private final List<List<Limits>> arguments = new ArrayList<>();
  private final Map<List<Object>, int[][]> neighbours = new HashMap<>();

  private StateBounds(List<Block> blocks, Shape space, Box box) {
    this.blocks = blocks;
    this.space = space;
    double pass =
        blocks.stream()
                .mapToDouble(block -> (2.0 * block.channels() + 2) * block.weight().size())
                .sum()
            * space.size();
    this.lookBack = (int) Math.max(1, WORK / pass);
    states.add(new Limits(box.low(), box.high()));
  }

  /** A lower bound on the input of each block. */
  static double[] lower(List<Block> blocks, Shape space, Box box) {
    StateBounds bounds = new StateBounds(blocks, space, box);
    blocks.subList(0, blocks.size() - 1).forEach(bounds::pass);
    return bounds.states.stream().mapToDouble(Limits::low).toArray();
  }

  private void pass(Block block) {
    int depth = arguments.size();
    List<Limits> own = new ArrayList<>();
    for (int channel = 0; channel < block.channels(); channel++) {
      double[] form = new double[space.size()];
      spread(block, channel, 0, 1, form);
      Limits limits = limits(form, depth);
      own.add(
          new Limits(
              limits.low + block.bias().re(channel), limits.high + block.bias().re(channel)));
    }
    arguments.add(own);
    double[] first = new double[space.size()];
    first[0] = 1;
    states.add(limits(first, depth + 1));
  }

  private Limits limits(double[] form, int depth) {
    return new Limits(
        -highest(Arrays.stream(form).map(value -> -value).toArray(), depth), highest(form, depth));
  }

  /**
   * An upper bound on Σ form · state after so many blocks: the least that any earlier state gives.
   */
  private double highest(double[] start, int depth) {
    double[] form = start;
    double constant = 0;
    double least = Double.POSITIVE_INFINITY;
    for (int at = depth; ; at--) {
      if (at < states.size()) {
        Limits state = states.get(at);
        least =
            Math.min(
                least,
                constant
                    + Arrays.stream(form)
                        .map(value -> value * (value > 0 ? state.high : state.low))
                        .sum());
      }
      if (at == 0 || depth - at == lookBack) {
        return least;
      }
      double[] earlier = form.clone();
      constant += relax(blocks.get(at - 1), arguments.get(at - 1), form, earlier);
      form = earlier;
    }
  }

  /** Adds lines above the block's terms to {@code earlier}, and gives their constant part. */
  private double relax(Block block, List<Limits> limits, double[] form, double[] earlier) {
    double constant = 0;
    for (int channel = 0; channel < block.channels(); channel++) {
      double low = Math.min(0, limits.get(channel).low);
      double high = Math.max(0, limits.get(channel).high);
      double slope = high == 0 ? 0 : high / (high - low);
      for (int position = 0; position < form.length; position++) {
        double factor = form[position] * block.sum().re(channel) * slope;
        if (factor != 0) {
          constant += factor * (block.bias().re(channel) - (factor > 0 ? low : 0));
          spread(block, channel, position, factor, earlier);
        }
      }
    }
    return constant;
  }

  private void spread(Block block, int channel, int position, double factor, double[] form) {
    int[] read = neighbours(block)[position];
    for (int tap = 0; tap < read.length; tap++) {
      form[read[tap]] += factor * block.weight().re(channel * read.length + tap);
    }
  }

  private int[][] neighbours(Block block) {
    return neighbours.computeIfAbsent(
        List.of(block.kernel(), block.before()),
        _ -> Torus.neighbours(space, block.kernel(), block.before()));
  }
}
