package dev.argand.train.loop;

import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Batch;
import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.train.graph.Problem;
import java.util.ArrayList;
import java.util.List;

/** Sums the outer products of rows on the backend, in bands that cover the upper triangle. */
final class Gram {
  private static final int BAND = 192;

  private final int size;
  private final Executable executable;
  private List<Tensor.Builder> bands = List.of();
  private int room;

  Gram(int size, Problem problem) {
    this.size = size;
    Node row = Node.input("row", Shape.of(size), Domain.REAL);
    List<Node> products = new ArrayList<>();
    for (int first = 0; first < size; first += BAND) {
      Node left = row.slice(0, first, Math.min(size, first + BAND));
      products.add(Node.contract("i,j->ij", left, row.slice(0, first, size)).sumOverBatch());
    }
    executable =
        problem.run().compile(problem.network().registry(), new Graph(List.of(row), products));
  }

  void add(Tensor rows, double scale, double[][] sum) {
    Batch batch = Batch.of(List.of(rows));
    if (room < batch.size()) {
      room = batch.size();
      bands = executable.newOutputs(room);
    }
    executable.run(batch, bands);
    for (int row = 0; row < size; row++) {
      int first = row / BAND * BAND;
      Tensor.Builder band = bands.get(row / BAND);
      int start = (row - first) * (size - first) - first;
      for (int column = row; column < size; column++) {
        sum[row][column] += scale * band.get(0, start + column);
      }
    }
  }
}
