package dev.argand.plugin.vector.gemm;

import dev.argand.compiler.loop.Axes;
import dev.argand.compiler.loop.Axes.Axis;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The depth of an inner product, cut into the runs that {@link DotKernelSpec} reads, and those
 * gathered into blocks that stay in cache.
 */
final class DepthRuns {
  final int[] table;
  final int[] blockEnds;
  final int leftStep;
  final int rightStep;

  /** Takes the axes outermost first, and an offset into both factors. */
  DepthRuns(List<Axis> axes, int shift, DotBlock kernel) {
    int mostVectors = kernel.depthInCache();
    Axis inner = axes.getLast();
    leftStep = inner.stride(0);
    rightStep = inner.stride(1);
    Axes outer = new Axes(axes.subList(0, axes.size() - 1));
    int[] lefts = outer.offsets(0);
    int[] rights = outer.offsets(1);
    int length = Math.ceilDiv(inner.size(), Math.ceilDiv(inner.size(), mostVectors));
    IntStream.Builder triples = IntStream.builder();
    for (int line = 0; line < lefts.length; line++) {
      for (int start = 0; start < inner.size(); start += length) {
        triples
            .add(shift + lefts[line] + start * leftStep)
            .add(shift + rights[line] + start * rightStep)
            .add(Math.min(length, inner.size() - start));
      }
    }
    table = triples.build().toArray();
    int count = table.length / 3;
    int blocks = Math.ceilDiv(count, mostVectors / length);
    blockEnds =
        IntStream.rangeClosed(1, blocks)
            .map(block -> 3 * (int) ((long) count * block / blocks))
            .toArray();
  }
}
