package dev.argand.train.loader;

import dev.argand.train.graph.Seeds;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Holds out a fraction of each part: the end of a recording, or random samples, class by class.
 *
 * @param manyParts whether to round counts at random, so that small parts still add up
 */
record Split(double fraction, long seed, int period, boolean manyParts) {
  /** The part's training or validation side; it may be empty. */
  Block side(Block block, int part, boolean classes, boolean held) {
    if (fraction == 0) {
      return block;
    }
    if (block.recording()) {
      int cut = Math.max(block.from(), (block.to() - count(block.count(), 0.5)) / period * period);
      int length = block.input().shape().get(2);
      if (block.continues()) {
        return held ? block.scoring(cut, block.to()) : block.scoring(block.from(), cut);
      }
      // Two recordings, so that training also sees a padded end.
      return held ? block.cut(cut, length) : block.cut(0, cut);
    }
    boolean stratified = classes && block.target().size() == block.count();
    Map<Long, List<Integer>> strata = new TreeMap<>();
    for (int row = 0; row < block.count(); row++) {
      long label = stratified ? Math.round(block.target().re(row)) : 0;
      strata.computeIfAbsent(label, _ -> new ArrayList<>()).add(row);
    }
    SplittableRandom random = new SplittableRandom(Seeds.of(seed, Seeds.SPLIT, part));
    BitSet chosen = new BitSet();
    for (List<Integer> rows : strata.values()) {
      Collections.shuffle(rows, random);
      rows.subList(0, count(rows.size(), manyParts ? random.nextDouble() : 0.5))
          .forEach(chosen::set);
    }
    return block.pick(
        IntStream.range(0, block.count()).filter(row -> chosen.get(row) == held).toArray());
  }

  private int count(int all, double rounding) {
    return (int) (fraction * all + rounding);
  }
}
