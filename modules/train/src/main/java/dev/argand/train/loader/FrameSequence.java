package dev.argand.train.loader;

import dev.argand.core.Domain;
import dev.argand.core.Plane;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.train.loader.Framing.Frame;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * A pool of frames in the order of their recordings, each of which starts from the state that the
 * one before it ends with. All are equally wide, except perhaps the last of each recording.
 */
public final class FrameSequence {
  private final int stateSize;
  private final BitSet continuing = new BitSet();
  private final int[] widths;
  private final int[] rows;
  private final Map<Integer, List<Tensor>> byWidth = new HashMap<>();

  FrameSequence(List<Frame> frames, Framing framing, int stateSize) {
    this.stateSize = stateSize;
    widths = new int[frames.size()];
    rows = new int[frames.size()];
    Map<Integer, List<Frame>> alike = new HashMap<>();
    for (int at = 0; at < widths.length; at++) {
      Frame frame = frames.get(at);
      List<Frame> others = alike.computeIfAbsent(frame.width(), _ -> new ArrayList<>());
      continuing.set(at, frame.continues());
      widths[at] = frame.width();
      rows[at] = others.size();
      others.add(frame);
    }
    alike.forEach((width, some) -> byWidth.put(width, framing.read(some)));
  }

  List<Tensor> tensors() {
    return byWidth.values().stream().flatMap(List::stream).toList();
  }

  public int size() {
    return widths.length;
  }

  /** The real numbers in a state. */
  public int stateSize() {
    return stateSize;
  }

  /** Whether a frame goes on from the one before, which may be in the previous pool. */
  public boolean continues(int frame) {
    return continuing.get(frame);
  }

  /** Some frames in groups that can share a batch, the widest first. */
  public Collection<int[]> byWidth(IntStream frames) {
    Map<Integer, IntStream.Builder> groups = new TreeMap<>(Comparator.reverseOrder());
    frames.forEach(
        frame -> groups.computeIfAbsent(widths[frame], _ -> IntStream.builder()).add(frame));
    return groups.values().stream().map(group -> group.build().toArray()).toList();
  }

  /**
   * The batches of an epoch. Each place in a batch walks through consecutive frames, so that one
   * step leaves the states that the next one starts from.
   */
  public List<int[]> schedule(int batch) {
    List<int[]> batches = new ArrayList<>();
    for (int[] alike : byWidth(IntStream.range(0, size()))) {
      int steps = Math.ceilDiv(alike.length, batch);
      for (int step = 0; step < steps; step++) {
        batches.add(
            IntStream.iterate(step, at -> at < alike.length, at -> at + steps)
                .map(at -> alike[at])
                .toArray());
      }
    }
    return batches;
  }

  /** Input, target and mask of equally wide frames, and then each table's rows for them. */
  public List<Tensor> read(int[] frames, double[][]... tables) {
    List<Tensor> data = new ArrayList<>();
    for (Tensor all : Objects.requireNonNull(byWidth.get(widths[frames[0]]))) {
      int each = all.shape().from(1).size();
      Tensor.Builder picked =
          Tensor.builder(all.shape().with(0, frames.length), all.domain(), all.precision());
      for (int at = 0; at < frames.length; at++) {
        picked.write(at * each, all, rows[frames[at]] * each, each);
      }
      data.add(picked.build());
    }
    for (double[][] table : tables) {
      Tensor.Builder picked =
          Tensor.builder(Shape.of(frames.length, stateSize), Domain.REAL, Precision.DOUBLE);
      for (int at = 0; at < frames.length; at++) {
        picked.write(0, at * stateSize, stateSize, Plane.wrap(table[frames[at]]), 0, 1);
      }
      data.add(picked.build());
    }
    return data;
  }
}
