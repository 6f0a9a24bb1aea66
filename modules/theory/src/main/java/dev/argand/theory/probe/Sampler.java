package dev.argand.theory.probe;

import com.google.common.primitives.Ints;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.nn.Network;
import dev.argand.nn.internal.Chunks.Range;
import dev.argand.theory.probe.Rows.Geometry;
import dev.argand.theory.probe.Window.Axis;
import dev.argand.train.data.internal.Block;
import dev.argand.train.data.internal.Corpus;
import dev.argand.train.data.internal.Series;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Draws {@link Rows} from evenly spread tiles of the data. Whole tiles are held out, since
 * neighbouring rows tell much about each other. Past the ends the input is zero, or wraps around.
 */
public final class Sampler {
  /** By the number of axes, the side of a tile without its margins. */
  private static final List<Integer> SIDES = List.of(1, 512, 24, 8);

  private static final int FEWEST_TILES = 10;
  private static final int NUMBERS_PER_ROW = 24;
  private static final int RUNS_OF_SAMPLES = 32;

  /** The positions of the target, along one axis, that are used and how they are tiled. */
  private record Tiling(int first, int count, int side) {
    int tiles() {
      return Math.ceilDiv(count, side);
    }
  }

  private final Network network;
  private final Window window;
  private final Effort effort;
  private final Block example;
  private final int rank;
  private final int inputs;
  private final int[] rates;
  private final List<Column> channels = new ArrayList<>();
  private final List<IntStream.Builder> centres = List.of(IntStream.builder(), IntStream.builder());
  private final List<IntStream.Builder> places = List.of(IntStream.builder(), IntStream.builder());
  private int filled;

  private Sampler(Network network, Window window, Effort effort, Block example) {
    this.network = network;
    this.window = window;
    this.effort = effort;
    this.example = example;
    this.rank = window.axes().size();
    this.inputs = example.input().shape().get(1);
    this.rates =
        network.reach().stream().mapToInt(each -> each.period() / each.outputs()).toArray();
  }

  /** Rows for a network that has one output for each input, or for every so many. */
  public static Rows draw(Network network, Window window, Corpus data, Effort effort) {
    Series largest = Collections.max(data.series(), Comparator.comparingLong(Series::count));
    Sampler sampler = new Sampler(network, window, effort, largest.read(new Range(0, 1)));
    return largest instanceof Series.Samples samples
        ? sampler.fromSamples(samples)
        : sampler.fromRecordings(data.series().stream().map(Series.Signal.class::cast).toList());
  }

  private Rows fromRecordings(List<Series.Signal> signals) {
    long total = signals.stream().mapToLong(signal -> signal.target().length()).sum();
    long longest = signals.stream().mapToLong(signal -> signal.input().length()).max().orElse(0);
    int side =
        Math.clamp(
            Math.min(total, effort.rows) / 20,
            1,
            Math.min(SIDES.get(1), (int) Math.min(longest, effort.rows)));
    // In a short recording, distant offsets would too often lie past an end.
    int size = Math.clamp(Math.max(longest / 5, Math.min(longest, 32)), 1, Window.ENDLESS);
    Geometry geometry = geometry(new int[] {size}, new int[] {side}, List.of(false));
    Axis area = geometry.area().axes().getFirst();
    long available = 0;
    for (Series.Signal signal : signals) {
      available += Math.ceilDiv(inner(signal.target().length(), area).length(), side);
    }
    int wanted = allocate(geometry, new int[] {side}, available, total);
    long passed = 0;
    for (Series.Signal signal : signals) {
      Range usable = inner(signal.target().length(), area);
      long tiles = Math.ceilDiv(usable.length(), side);
      while (filled < wanted && spread(filled, wanted, available) < passed + tiles) {
        long from = usable.from() + (spread(filled, wanted, available) - passed) * side;
        long to = Math.min(usable.to(), from + side);
        long start = Math.max(0, from * rates[0] + area.first());
        long end = Math.min(signal.input().length(), to * rates[0] + area.last());
        Block read =
            new Block(signal.input().read(start, end), signal.target().read(from, to), true);
        int[] corner = {(int) (from * rates[0] - start)};
        int[] counts = {(int) (to - from)};
        copyTile(geometry, read, 0, corner, new int[1], counts, new int[] {side}, filled);
      }
      passed += tiles;
    }
    return rows(geometry);
  }

  /** The same few places are taken from many samples, so that positions can be compared. */
  private Rows fromSamples(Series.Samples samples) {
    int[] sizes = Ints.toArray(example.input().shape().from(2).toList());
    List<Boolean> periodic = network.model().input().periodic();
    Shape space = example.target().shape().from(2);
    long total = samples.count() * space.size();
    // Tiles shrink until there are enough of them to hold some out.
    double evenSide = Math.pow(Math.min(total, effort.rows) / (double) FEWEST_TILES, 1.0 / rank);
    int[] sides = new int[rank];
    Arrays.setAll(
        sides, axis -> Math.clamp((long) evenSide, 1, Math.min(SIDES.get(rank), space.get(axis))));
    Geometry geometry = geometry(sizes, sides, periodic);
    List<Tiling> tilings = new ArrayList<>();
    long perSample = 1;
    for (int axis = 0; axis < rank; axis++) {
      Range usable =
          periodic.get(axis)
              ? new Range(0, space.get(axis))
              : inner(axis, space.get(axis), geometry.area().axes().get(axis));
      tilings.add(new Tiling((int) usable.from(), (int) usable.length(), sides[axis]));
      perSample *= tilings.getLast().tiles();
    }
    int wanted = allocate(geometry, sides, perSample * samples.count(), total);
    long placeCount =
        Math.clamp(Math.max(Math.ceilDiv(wanted, samples.count()), wanted / 5), 1, perSample);
    long sampleCount = Math.min(samples.count(), wanted / placeCount);
    long runs = Math.min(RUNS_OF_SAMPLES, sampleCount);
    for (long run = 0, taken = 0; run < runs; run++) {
      long first = taken * samples.count() / sampleCount;
      long length = (run + 1) * sampleCount / runs - taken;
      Block read = samples.read(new Range(first, first + length));
      for (int sample = 0; sample < length; sample++, taken++) {
        for (long place = 0; place < placeCount; place++) {
          long tile = spread(place, placeCount, perSample);
          copyTile(geometry, read, sample, tilings, tile, taken + place);
        }
      }
    }
    return rows(geometry);
  }

  /** Item {@code index} of {@code count} out of {@code total}, at uneven steps against aliasing. */
  private static long spread(long index, long count, long total) {
    long from = index * total / count;
    long room = (index + 1) * total / count - from;
    return from + (long) (room * (index * 0.6180339887 % 1));
  }

  /**
   * The outputs of a recording that are used. Few are near its ends, where the input jumps to zero,
   * so a fit that had not met them could run wild there.
   */
  private Range inner(long outputs, Axis area) {
    Range inside = inner(0, outputs, area);
    long margin = Math.min(outputs / 8, area.last() / rates[0]);
    return new Range(Math.max(inside.from(), margin), Math.min(inside.to(), outputs - margin));
  }

  /** The outputs whose window lies inside the data, or at least the middle half. */
  private Range inner(int axis, long outputs, Axis area) {
    Axis own = window.axes().get(axis);
    long before = Math.ceilDiv(-Math.max(own.first(), area.first()), rates[axis]);
    long after = Math.ceilDiv(Math.min(own.last(), area.last()), rates[axis]);
    return new Range(
        Math.clamp(before, 0, outputs / 4), outputs - Math.clamp(after, 0, outputs / 4));
  }

  private Geometry geometry(int[] sizes, int[] sides, List<Boolean> periodic) {
    double width = Math.pow((double) effort.taps / inputs, 1.0 / rank);
    int radius = Math.clamp((long) (width - 1) / 2, 1, rank == 1 ? effort.radius : 16);
    Axis[] area = new Axis[rank];
    Integer[] steps = new Integer[rank];
    Integer[] periods = new Integer[rank];
    for (int axis = rank - 1, step = 1; axis >= 0; axis--) {
      int size = sizes[axis];
      Axis own = window.axes().get(axis);
      if (periodic.get(axis)) {
        // One period around the window, so that no input has two offsets.
        int middle = (Math.max(own.first(), -size / 2) + Math.min(own.last(), size - 1)) / 2;
        int first = Math.clamp(middle - size / 2, -radius, 0);
        area[axis] = Axis.of(first, Math.min(radius, first + size - 1));
      } else {
        area[axis] = Axis.of(-Math.min(radius, size - 1), Math.min(radius, size - 1));
      }
      periods[axis] = periodic.get(axis) ? size : 0;
      steps[axis] = step;
      step *= padded(axis, sides, area[axis]);
    }
    return new Geometry(new Window(List.of(area)), List.of(steps), List.of(periods));
  }

  private int padded(int axis, int[] sides, Axis area) {
    return (sides[axis] - 1) * rates[axis] + area.length();
  }

  private int tileSize(Geometry geometry, int[] sides) {
    return rank == 0
        ? 1
        : geometry.steps().getFirst() * padded(0, sides, geometry.area().axes().getFirst());
  }

  /** Makes room for as many of the available tiles as the effort allows, and says how many. */
  private int allocate(Geometry geometry, int[] sides, long available, long positions) {
    int count = inputs + example.target().shape().get(1);
    int size = tileSize(geometry, sides);
    long forRows = Math.ceilDiv(effort.rows * available, positions);
    long forMemory = (long) NUMBERS_PER_ROW * effort.rows / count / size;
    int wanted = (int) Math.min(available, Math.max(5, Math.min(forRows, forMemory)));
    for (int channel = 0; channel < count; channel++) {
      channels.add(new Column(wanted * size));
    }
    return wanted;
  }

  private void copyTile(
      Geometry geometry, Block read, int sample, List<Tiling> tilings, long tile, long turn) {
    int[] corner = new int[rank];
    int[] targetCorner = new int[rank];
    int[] counts = new int[rank];
    int[] sides = new int[rank];
    long rest = tile;
    for (int axis = rank - 1; axis >= 0; axis--) {
      Tiling tiling = tilings.get(axis);
      int skipped = (int) (rest % tiling.tiles()) * tiling.side;
      rest /= tiling.tiles();
      targetCorner[axis] = tiling.first + skipped;
      corner[axis] = targetCorner[axis] * rates[axis];
      counts[axis] = Math.min(tiling.side, tiling.count - skipped);
      sides[axis] = tiling.side;
    }
    copyTile(geometry, read, sample, corner, targetCorner, counts, sides, turn);
  }

  /**
   * Copies {@code counts} outputs from {@code targetCorner} on, and the inputs around them, where
   * the first lies at {@code corner}. Two tiles of every five turns are held out.
   */
  private void copyTile(
      Geometry geometry,
      Block read,
      int sample,
      int[] corner,
      int[] targetCorner,
      int[] counts,
      int[] sides,
      long turn) {
    int size = tileSize(geometry, sides);
    int base = filled++ * size;
    int[] from = {0};
    int[] to = {base};
    int[] outputs = {0};
    int[] rows = {base};
    for (int axis = 0; axis < rank; axis++) {
      Axis area = geometry.area().axes().get(axis);
      int length = read.input().shape().get(axis + 2);
      int step = geometry.steps().get(axis);
      int start = corner[axis] + area.first();
      int end = start + padded(axis, counts, area);
      boolean wraps = geometry.periods().get(axis) > 0;
      int low = wraps ? start : Math.max(0, start);
      int count = (wraps ? end : Math.min(length, end)) - low;
      from = nested(from, length, count, at -> Math.floorMod(low + at, length));
      to = nested(to, 1, count, at -> (low + at - start) * step);
      int firstOutput = targetCorner[axis];
      int rate = rates[axis];
      outputs =
          nested(
              outputs, read.target().shape().get(axis + 2), counts[axis], at -> firstOutput + at);
      rows = nested(rows, 1, counts[axis], at -> (at * rate - area.first()) * step);
    }
    copy(read.input(), sample, from, channels.subList(0, inputs), to);
    copy(read.target(), sample, outputs, channels.subList(inputs, channels.size()), rows);
    int part = (int) (turn % 5 % 2);
    Arrays.stream(rows).forEach(centres.get(part));
    Arrays.stream(outputs).forEach(places.get(part));
  }

  /** Flat indices with one more axis: each of the outer ones, scaled, plus each of the inner. */
  private static int[] nested(int[] outer, int scale, int count, IntUnaryOperator inner) {
    int[] indices = new int[outer.length * count];
    for (int at = 0; at < indices.length; at++) {
      indices[at] = outer[at / count] * scale + inner.applyAsInt(at % count);
    }
    return indices;
  }

  private static void copy(Tensor source, int sample, int[] from, List<Column> into, int[] to) {
    int positions = source.shape().from(2).size();
    for (int channel = 0; channel < into.size(); channel++) {
      int base = (sample * into.size() + channel) * positions;
      Column column = into.get(channel);
      for (int at = 0; at < from.length; at++) {
        column.re[to[at]] = source.re(base + from[at]);
        column.im[to[at]] = source.im(base + from[at]);
      }
    }
  }

  private Rows rows(Geometry geometry) {
    int[] fitted = centres.getFirst().build().toArray();
    for (Column channel : channels.subList(0, inputs)) {
      normalize(List.of(channel), fitted);
    }
    normalize(channels.subList(inputs, channels.size()), fitted);
    return new Rows(
        geometry,
        example.input(),
        example.target(),
        channels,
        new Rows.Part(fitted, places.getFirst().build().toArray()),
        new Rows.Part(centres.getLast().build().toArray(), places.getLast().build().toArray()));
  }

  /** Divides by the peak first, so that no square overflows. */
  private static void normalize(List<Column> columns, int[] rows) {
    double peak = columns.stream().mapToDouble(Column::peak).max().orElse(0);
    double energy = 0;
    for (Column column : columns) {
      column.divide(peak > 0 ? peak : 1);
      for (int row : rows) {
        energy += column.power(row);
      }
    }
    for (Column column : columns) {
      column.divide(energy > 0 ? Math.sqrt(energy / rows.length) : 1);
    }
  }
}
