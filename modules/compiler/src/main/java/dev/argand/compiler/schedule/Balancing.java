package dev.argand.compiler.schedule;

import com.google.common.primitives.Doubles;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Gives threads equal parts of some independent statements, in pieces that are as large as can be.
 * A thread with a whole product reads only that product's operands, where a thread with a part of
 * each would read some of them all.
 */
public final class Balancing {
  /** Finer pieces are taken only if they end this much sooner. */
  private static final double WORTHWHILE = 0.88;

  /**
   * A statement.
   *
   * @param work its operations
   * @param mostPartitions into how many pieces it may be cut
   */
  public record Item(double work, int mostPartitions) {}

  /**
   * One partition of a statement.
   *
   * @param item the statement's index
   * @param partition the index of the partition
   * @param partitions how many the statement has
   */
  public record Piece(int item, int partition, int partitions) {}

  private final double[] loads;
  private final List<List<Piece>> pieces;

  /** Cuts each item into pieces of about {@code size}, and deals them out, the largest first. */
  private Balancing(List<Item> items, int threads, double size) {
    loads = new double[threads];
    pieces = Stream.<List<Piece>>generate(ArrayList::new).limit(threads).toList();
    Comparator<Integer> largestFirst = Comparator.comparingDouble(index -> -items.get(index).work);
    for (int index : IntStream.range(0, items.size()).boxed().sorted(largestFirst).toList()) {
      Item item = items.get(index);
      int partitions = Math.clamp(Math.round(item.work / size), 1, item.mostPartitions);
      for (int partition = 0; partition < partitions; partition++) {
        // A thread keeps its part of what all share, since it may still have that in its cache.
        int thread = partitions == threads ? partition : Doubles.indexOf(loads, Doubles.min(loads));
        loads[thread] += item.work / partitions;
        pieces.get(thread).add(new Piece(index, partition, partitions));
      }
    }
  }

  /** The pieces of each thread. */
  public static Piece[][] of(List<Item> items, int threads) {
    double fair = items.stream().mapToDouble(Item::work).sum() / threads;
    Balancing best = new Balancing(items, threads, fair);
    for (double size : new double[] {fair / 2, fair / 4, Double.MIN_NORMAL}) {
      Balancing finer = new Balancing(items, threads, size);
      best = Doubles.max(finer.loads) < WORTHWHILE * Doubles.max(best.loads) ? finer : best;
    }
    return best.pieces.stream().map(own -> own.toArray(Piece[]::new)).toArray(Piece[][]::new);
  }
}
