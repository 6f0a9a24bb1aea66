package dev.argand.compiler.schedule;

import dev.argand.compiler.rewrite.Demand;
import dev.argand.compiler.rewrite.FlatGraph;
import dev.argand.compiler.rewrite.RangeGuard;
import dev.argand.core.Shape;
import dev.argand.core.formula.Formula;
import dev.argand.core.formula.Op;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** What a graph asks of the machine, in the few figures that the {@link CostModel} needs. */
final class Workload {
  /** The operations of a node other than a contraction, for each number of its value. */
  private static final int OPERATIONS_PER_NUMBER = 8;

  private final Set<Node> copiedInBlocks = new HashSet<>();
  private static final int WEIGHT_OF_STEPS = 2;

  private double sampleWork;
  private double stepWork;
  private double denseWork;
  private double vectorWork;
  private double sharedWork;
  private double storedNumbers;
  private double largestValue = 1;
  private double largestWeights;
  private double summedNumbers;
  private Shape largestShape = Shape.SCALAR;
  private boolean breaksRows;
  private boolean onlySpacesRows = true;
  private final NavigableMap<Integer, Double> numbersByRowLength = new TreeMap<>();
  private boolean hasWindows;
  private boolean sumsOverBatch;

  /** How often the graph that is being counted runs, which for a scan's body is more than once. */
  private double runs = 1;

  Workload(FlatGraph graph) {
    count(graph);
  }

  private void count(FlatGraph graph) {
    graph
        .bodies()
        .forEach((scan, body) -> {
          double outside = runs;
          runs *= ((Primitive.Scan) scan.primitive()).steps();
          count(body.graph());
          runs = outside;
        });
    // The terms of a shared weight's gradient go straight into the sum over the batch.
    Demand demand = new Demand(graph, /* samplesFillLanes= */ false, /* isOutermost= */ true);
    Set<Node> summed = new HashSet<>();
    for (Node node : graph.nodes().reversed()) {
      boolean addsTerms =
          summed.contains(node)
              && node.primitive() instanceof Primitive.Elementwise(Formula.Call call, var _)
              && call.op() == Op.ADD;
      if (addsTerms || node.primitive() instanceof Primitive.BatchSum) {
        summed.addAll(node.inputs());
      }
      if (node.primitive() instanceof Primitive.BatchSum) {
        summedNumbers += node.domain().parts() * node.shape().entries();
      }
      if (RowLayout.transposesInBlocks(node) && !demand.feedsProduct(node)) {
        copiedInBlocks.add(node);
      }
      if (node.primitive() instanceof Primitive.Fourier) {
        copiedInBlocks.addAll(node.inputs());
      }
      if (!addsTerms && !graph.fallbacks().containsKey(node) && !RangeGuard.needsNoStore(node)) {
        count(node);
      }
    }
    sumsOverBatch |= !summed.isEmpty();
  }

  /** The operations of a whole batch. */
  double work(int batch) {
    return sampleWork * batch + sharedWork;
  }

  /** The numbers that one sample stores, were nothing fused or reused. */
  double storedNumbers() {
    return storedNumbers;
  }

  /** The numbers in one sample's largest value. */
  double largestValue() {
    return largestValue;
  }

  double largestWeights() {
    return largestWeights;
  }

  /** The numbers in all sums over the batch. */
  double summedNumbers() {
    return summedNumbers;
  }

  boolean sumsOverBatch() {
    return sumsOverBatch;
  }

  /** Whether some node strides or transposes the rows, which then cannot fill the lanes. */
  boolean breaksRows() {
    return breaksRows;
  }

  /** Whether loops can still take all rows in vectors, if more slowly. */
  boolean onlySpacesRows() {
    return onlySpacesRows;
  }

  /**
   * The part of the lanes that the stored rows fill; those shorter than a vector count as empty.
   */
  double lanesFilledByRows(int lanes) {
    double filled = 0;
    for (Map.Entry<Integer, Double> rows : numbersByRowLength.tailMap(lanes).entrySet()) {
      filled += rows.getValue() * rows.getKey() / lanes / Math.ceilDiv(rows.getKey(), lanes);
    }
    return filled / Math.max(1, storedNumbers);
  }

  /** Whether most work is on values that have no positions. */
  boolean mostlyVectors() {
    return 2 * vectorWork > sampleWork;
  }

  /** Whether matrices on vectors would take much of the time, at their speed on one sample. */
  boolean hasDenseLayers() {
    return 16 * denseWork > sampleWork;
  }

  /** Whether most work is in the steps of a loop. */
  boolean mostlySteps() {
    return 2 * WEIGHT_OF_STEPS * stepWork > sampleWork;
  }

  /** How many positions of the largest value are contiguous: a row under windows, else all. */
  int rowLength() {
    // Only samples can fill the lanes of a recurrence, however long the rows around it are.
    if (mostlyVectors() || largestShape.rank() < 2) {
      return 1;
    }
    return hasWindows ? largestShape.get(largestShape.rank() - 1) : largestShape.from(1).size();
  }

  /** Whether rows are at least so long, in the largest value or in most of what is stored. */
  boolean hasRowsOf(int length) {
    double numbers = 0;
    for (double each : numbersByRowLength.tailMap(length).values()) {
      numbers += each;
    }
    return rowLength() >= length || (!mostlyVectors() && 2 * numbers > storedNumbers);
  }

  private void count(Node node) {
    // What is transposed in blocks keeps its rows whole, at less cost than interleaving samples.
    if (RowLayout.areBrokenBy(node) && !copiedInBlocks.contains(node)) {
      breaksRows = true;
      onlySpacesRows &= RowLayout.areOnlySpacedBy(node);
    }
    if (node.primitive() instanceof Primitive.View) {
      hasWindows |=
          node.isBatched() && node.shape().rank() > node.inputs().getFirst().shape().rank();
    } else if (!(node.primitive() instanceof Primitive.Reshape
        || node.primitive() instanceof Primitive.Scan
        || isConjugate(node))) {
      int parts = node.domain().parts();
      double size = parts * node.shape().entries();
      double operations =
          node.primitive() instanceof Primitive.Contract labels
              ? products(node, labels) * parts * parts
              : OPERATIONS_PER_NUMBER * size;
      if (node.isBatched()) {
        countPerSample(node, size, operations);
      } else {
        sharedWork += operations;
        largestWeights =
            Math.max(largestWeights, node.primitive() instanceof Primitive.Variable ? size : 0);
      }
    }
  }

  private void countPerSample(Node node, double size, double operations) {
    sampleWork += runs * operations;
    stepWork += runs == 1 ? 0 : runs * operations;
    if (node.inputs().stream().allMatch(input -> !input.isBatched() || input.shape().rank() < 2)) {
      // A step's vectors weigh more, since the large products around a loop do not mind the tile.
      vectorWork += runs == 1 ? operations : WEIGHT_OF_STEPS * runs * operations;
      denseWork += node.primitive() instanceof Primitive.Contract ? runs * operations : 0;
    }
    if (node.primitive() instanceof Primitive.ScanResult) {
      storedNumbers += size;
    }
    // A contraction is stored only through what uses it: a weight's gradient never is.
    if (node.primitive() instanceof Primitive.Elementwise
        || node.primitive() instanceof Primitive.Gather
        || node.primitive() instanceof Primitive.Input) {
      storedNumbers += size;
      if (node.shape().rank() > 1) {
        numbersByRowLength.merge(node.shape().get(node.shape().rank() - 1), size, Double::sum);
      }
      if (size >= largestValue) {
        largestValue = size;
        largestShape = node.shape();
      }
    }
  }

  private static boolean isConjugate(Node node) {
    return node.primitive() instanceof Primitive.Elementwise
        && node.inputs().size() == 1
        && node.inputs().getFirst().primitive() instanceof Primitive.View;
  }

  private static double products(Node node, Primitive.Contract labels) {
    double products = node.inputs().getFirst().shape().entries();
    for (int axis = 0; axis < labels.right().length(); axis++) {
      products *=
          labels.left().indexOf(labels.right().charAt(axis)) < 0
              ? node.inputs().getLast().shape().get(axis)
              : 1;
    }
    return products;
  }
}
