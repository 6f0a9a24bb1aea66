package dev.argand.compiler.schedule;

import com.google.common.primitives.Doubles;
import dev.argand.compiler.loop.Task;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Gives threads equal parts of some independent statements, in pieces that are as large as can be.
 * A thread with a whole product reads only that product's operands, where a thread with a part of
 * each would read some of them all.
 *
 * <p>Operations say little about how long statements of different kinds take. So the statements of
 * equal work are spread evenly by themselves, the largest first, and each thread gets a part of
 * each such batch. Only what is too small to cut fills the gaps.
 */
public final class Balancing {
  /** The part by which a stage may end later, for the sake of larger pieces. */
  private static final double TOLERANCE = 0.02;

  /** The same for statements of one kind, taken by themselves. */
  private static final double UNEVEN = 0.6;

  /** What starting on a piece takes, in operations. */
  private static final double START = 15_000;

  /**
   * A statement.
   *
   * @param work its operations
   * @param grains the equal parts of that work, of which a piece has a whole number
   * @param mostPartitions into how many pieces it may be cut
   */
  public record Item(double work, int grains, int mostPartitions) {
    private double load(int partition, int partitions) {
      int own =
          Task.start(grains, partition + 1, partitions) - Task.start(grains, partition, partitions);
      return START + work * own / grains;
    }
  }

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

  private Balancing(int threads) {
    loads = new double[threads];
    pieces = Stream.<List<Piece>>generate(ArrayList::new).limit(threads).toList();
  }

  /** The pieces of each thread. */
  public static Piece[][] of(List<Item> items, int threads) {
    Map<Item, List<Integer>> alike = new LinkedHashMap<>();
    IntStream.range(0, items.size())
        .boxed()
        .sorted(Comparator.comparingDouble(index -> -items.get(index).work))
        .forEach(
            index -> alike.computeIfAbsent(items.get(index), _ -> new ArrayList<>()).add(index));
    Balancing balancing = new Balancing(threads);
    alike.forEach(balancing::spread);
    return balancing.pieces.stream().map(own -> own.toArray(Piece[]::new)).toArray(Piece[][]::new);
  }

  /** Where there are several statements for each thread, only those left over are cut. */
  private void spread(Item item, List<Integer> indices) {
    int whole =
        indices.size() < 2 * loads.length ? 0 : indices.size() / loads.length * loads.length;
    deal(item, indices.subList(0, whole), 1);
    deal(item, indices.subList(whole, indices.size()), partitions(item, indices.size() - whole));
  }

  /**
   * The fewest pieces for each of so many statements with which they end about as soon as with any.
   * Of those, none is taken that relies on earlier statements to make up for much unevenness.
   */
  private int partitions(Item item, int count) {
    List<Integer> choices = IntStream.rangeClosed(1, item.mostPartitions).boxed().toList();
    choices =
        nearlyBest(choices, partitions -> end(loads.clone(), item, count, partitions), TOLERANCE);
    return nearlyBest(
            choices, partitions -> end(new double[loads.length], item, count, partitions), UNEVEN)
        .getFirst();
  }

  private static List<Integer> nearlyBest(
      List<Integer> choices, ToDoubleFunction<Integer> time, double tolerance) {
    double[] times = choices.stream().mapToDouble(time).toArray();
    double enough = Doubles.min(times) * (1 + tolerance);
    return IntStream.range(0, times.length)
        .filter(at -> times[at] <= enough)
        .mapToObj(choices::get)
        .toList();
  }

  /** When the last thread ends, once the pieces of some statements are added to the loads. */
  private static double end(double[] loads, Item item, int count, int partitions) {
    for (int piece = 0; piece < count * partitions; piece++) {
      int partition = piece % partitions;
      loads[thread(loads, partition, partitions)] += item.load(partition, partitions);
    }
    return Doubles.max(loads);
  }

  private void deal(Item item, List<Integer> indices, int partitions) {
    for (int index : indices) {
      for (int partition = 0; partition < partitions; partition++) {
        int thread = thread(loads, partition, partitions);
        loads[thread] += item.load(partition, partitions);
        pieces.get(thread).add(new Piece(index, partition, partitions));
      }
    }
  }

  /** A thread keeps its part of what all share, since it may still have that in its cache. */
  private static int thread(double[] loads, int partition, int partitions) {
    return partitions == loads.length ? partition : Doubles.indexOf(loads, Doubles.min(loads));
  }
}
