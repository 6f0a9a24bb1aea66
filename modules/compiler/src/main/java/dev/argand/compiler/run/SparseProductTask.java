package dev.argand.compiler.run;

import static dev.argand.compiler.loop.Product.Role.BATCH;
import static dev.argand.compiler.loop.Product.Role.K;
import static dev.argand.compiler.loop.Product.Role.M;
import static dev.argand.compiler.loop.Product.Role.N;

import com.google.common.base.Suppliers;
import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Axes;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.CpuTarget;
import dev.argand.compiler.loop.Pack;
import dev.argand.compiler.loop.Product;
import dev.argand.compiler.loop.Task;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.compiler.optimize.Arena;
import dev.argand.core.Plane;
import dev.argand.core.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/**
 * Runs a {@linkplain Product.Sparse sparse product}. It reads the verdicts, and that is usually
 * all. The points that count are collected in chunks. The operands of each chunk are gathered into
 * small dense matrices, which the backend multiplies, and the result is scattered back. So the cost
 * follows the number of such points, wherever they lie.
 */
final class SparseProductTask implements Task {
  private static final int CHUNK = 64;

  private final Product product;
  private final Access verdict;

  /** The role of the axes whose points have verdicts. */
  private final Product.Role judged;

  private final int[] batches;
  private final int[] runStarts;
  private final Axes.Axis run;

  // Most runs never need the dense product, so neither its tables nor its kernels are made ahead.
  private final Supplier<Dense> dense;

  SparseProductTask(Product product, Access verdict, CpuTarget.Simd target) {
    this.product = product;
    this.verdict = verdict;
    judged = product.accumulates() ? K : N;
    batches = product.offsets(BATCH, verdict);
    Axes points = Axes.of(product.space(), product.axes(judged), List.of(verdict));
    run = points.list().isEmpty() ? new Axes.Axis(1, 0) : points.list().getLast();
    runStarts = points.without(run).offsets(0);
    dense = Suppliers.memoize(() -> new Dense(target));
  }

  @Override
  public int grains() {
    return 1;
  }

  @Override
  public void run(WorkerMemory memory, int partition, int partitions) {
    for (int batch = 0; partition == 0 && batch < batches.length; batch++) {
      runBatch(memory, batch);
    }
  }

  private void runBatch(WorkerMemory memory, int batch) {
    Plane verdicts = memory.plane(verdict.buffer().region());
    int origin = memory.address(verdict) + batches[batch];
    // The second half lists the points, and the first is room for their offsets in an operand.
    int[] chunk = memory.integers(2 * CHUNK);
    int count = 0;
    boolean isFirst = true;
    for (int line = 0; line < runStarts.length; line++) {
      int start = origin + runStarts[line];
      for (int at = next(verdicts, start, 0); at < run.size(); at = next(verdicts, start, at + 1)) {
        int point = line * run.size() + at;
        if (verdicts.get(start + at * run.stride(0)) > 0) {
          chunk[CHUNK + count++] = point;
        } else if (judged == N) {
          dense.get().result.clearColumn(memory, batch, point);
        }
        if (count == CHUNK) {
          dense.get().multiply(memory, batch, chunk, count, isFirst);
          count = 0;
          isFirst = false;
        }
      }
    }
    if (count > 0) {
      dense.get().multiply(memory, batch, chunk, count, isFirst);
    }
  }

  /** The first place in a run, from {@code from} on, whose verdict is not 0; else the run's end. */
  private int next(Plane verdicts, int start, int from) {
    int at = from;
    if (run.stride(0) == 1) {
      at += zeros(verdicts.array(), start + from, run.size() - from);
    }
    while (at < run.size() && verdicts.get(start + at * run.stride(0)) == 0) {
      at++;
    }
    return at;
  }

  /** How many of some numbers are known to be zeros, by a comparison that the JDK vectorises. */
  private static int zeros(Object array, int start, int count) {
    if (count < 2) {
      return 0;
    }
    // Each number is compared with the next: those before a mismatch all equal the first.
    int end = start + count;
    int mismatch =
        switch (array) {
          case float[] all when all[start] == 0 ->
              Arrays.mismatch(all, start, end - 1, all, start + 1, end);
          case double[] all when all[start] == 0 ->
              Arrays.mismatch(all, start, end - 1, all, start + 1, end);
          default -> 0;
        };
    return mismatch < 0 ? count : mismatch;
  }

  /** The product of one chunk, in a worker's spare memory. */
  private final class Dense {
    private final Arena arena;
    private final Matrix left;
    private final Matrix right;
    private final Matrix result;
    private final Task pack;
    private final Task gemm;

    Dense(CpuTarget.Simd target) {
      arena = new Arena(target.precision(), 0);
      int m = product.count(M);
      int n = judged == N ? CHUNK : Math.max(product.count(N), target.lanes());
      int k = judged == K ? CHUNK : product.count(K);
      // The axes are the rows, the depths and the columns.
      left = new Matrix(product.left(), M, K, planes(product.left(), m * k, k, 1, 0), k);
      right = new Matrix(product.right(), K, N, planes(product.right(), k * n, 0, n, 1), n);
      result = new Matrix(product.result(), M, N, planes(product.result(), m * n, n, 0, 1), n);
      Product whole =
          new Product(
              Shape.of(m, k, n),
              left.copies,
              right.copies,
              result.copies,
              product.terms(),
              false,
              new Product.Dot());
      Pack packing = Pack.of(whole, target, Buffer.Region.TILE);
      arena.place(packing.packed());
      pack = target.bind(packing);
      gemm = target.bind(packing.product());
    }

    private List<Access> planes(List<Access> originals, int size, int... strides) {
      List<Access> planes = new ArrayList<>();
      for (int plane = 0; plane < originals.size(); plane++) {
        planes.add(new Access(new Buffer(Buffer.Region.TILE, size), 0, strides));
        arena.place(planes.getLast().buffer());
      }
      return planes;
    }

    void multiply(WorkerMemory memory, int batch, int[] chunk, int count, boolean isFirst) {
      WorkerMemory spare = memory.spare(arena.size());
      Plane room = spare.plane(Buffer.Region.TILE);
      if (isFirst || judged == K) {
        left.gather(memory, batch, chunk, count, room);
        pack.run(spare, 0, 1);
      }
      right.gather(memory, batch, chunk, count, room);
      gemm.run(spare, 0, 1);
      result.scatter(memory, batch, chunk, count, room);
    }
  }

  /** An operand, and its dense copy in row-major order. */
  private final class Matrix {
    private final List<Access> planes;
    private final List<Access> copies;
    private final int pitch;
    private final int[] batchOffsets;
    private final Side rows;
    private final Side columns;

    Matrix(
        List<Access> planes,
        Product.Role down,
        Product.Role across,
        List<Access> copies,
        int pitch) {
      this.planes = planes;
      this.copies = copies;
      this.pitch = pitch;
      batchOffsets = product.offsets(BATCH, planes.getFirst());
      rows = new Side(down, planes.getFirst());
      columns = new Side(across, planes.getFirst());
    }

    void gather(WorkerMemory memory, int batch, int[] chunk, int count, Plane room) {
      int[] across = columns.offsets(chunk, count);
      for (int part = 0; part < planes.size(); part++) {
        Plane source = memory.plane(planes.get(part).buffer().region());
        int origin = memory.address(planes.get(part)) + batchOffsets[batch];
        Access copy = copies.get(part);
        if (count < CHUNK) {
          room.clear(copy.address(), copy.buffer().size());
        }
        for (int row = 0; row < rows.size(count); row++) {
          source.gather(
              across,
              origin + rows.offset(chunk, row),
              room,
              copy.address() + row * pitch,
              columns.size(count));
        }
      }
    }

    void scatter(WorkerMemory memory, int batch, int[] chunk, int count, Plane room) {
      int[] across = columns.offsets(chunk, count);
      for (int part = 0; part < planes.size(); part++) {
        Plane target = memory.plane(planes.get(part).buffer().region());
        int origin = memory.address(planes.get(part)) + batchOffsets[batch];
        for (int row = 0; row < rows.size(count); row++) {
          int from = copies.get(part).address() + row * pitch;
          int to = origin + rows.offset(chunk, row);
          for (int column = 0, end = columns.size(count); column < end; column++) {
            double old = product.accumulates() ? target.get(to + across[column]) : 0;
            target.set(to + across[column], old + room.get(from + column));
          }
        }
      }
    }

    void clearColumn(WorkerMemory memory, int batch, int point) {
      for (int part = 0; part < planes.size(); part++) {
        Plane target = memory.plane(planes.get(part).buffer().region());
        int origin =
            memory.address(planes.get(part)) + batchOffsets[batch] + columns.axes.offset(0, point);
        for (int offset : rows.table) {
          target.set(origin + offset, 0);
        }
      }
    }
  }

  /** The rows or the columns of a matrix: all points of a role, or the judged ones of a chunk. */
  private final class Side {
    private final boolean isJudged;
    private final Axes axes;
    private final int[] table;

    Side(Product.Role role, Access access) {
      isJudged = role == judged;
      axes = Axes.of(product.space(), product.axes(role), List.of(access));
      table = isJudged ? new int[0] : axes.offsets(0);
    }

    int size(int count) {
      return isJudged ? count : table.length;
    }

    int offset(int[] chunk, int index) {
      return isJudged ? axes.offset(0, chunk[CHUNK + index]) : table[index];
    }

    /** All offsets. Those of a chunk go into its first half. */
    int[] offsets(int[] chunk, int count) {
      for (int index = 0; isJudged && index < count; index++) {
        chunk[index] = offset(chunk, index);
      }
      return isJudged ? chunk : table;
    }
  }
}
