package dev.argand.compiler.rewrite;

import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.formula.Formula;
import dev.argand.core.graph.Convolution;
import dev.argand.core.graph.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * A wide convolution in about half the multiplications. One axis is cut into tiles of four or five
 * outputs, and the convolution becomes a few with shorter kernels between two cheap transforms. A
 * long kernel is cut into chunks of one tile, which all use the same transformed input.
 */
final class Winograd {
  private static final int SHORT_TILE = 4;

  /** More points round worse, so a longer tile is used only up to this many. */
  private static final int MOST_POINTS = 7;

  /** What a transform costs for each real channel, in products, with a margin. */
  private static final double TRANSFORM_COST = 36;

  /** Below this many positions, transforming the weights costs more than is saved. */
  private static final int MIN_POSITIONS = 32;

  private final Convolution geometry;
  private final int axis;
  private final int length;
  private final int tile;
  private final int tiles;
  private final int kernel;
  private final int chunks;
  private final ToomCook maps;

  private Winograd(Convolution geometry, int axis, Shape input, Shape weights) {
    this.geometry = geometry;
    this.axis = axis + 1;
    kernel = weights.get(axis + 2);
    length = geometry.axes().get(axis).outputs(input.get(axis + 1), kernel);
    int taps = kernel <= 5 ? kernel : SHORT_TILE;
    int longer = SHORT_TILE + 1;
    boolean wastesLess =
        longer + taps - 1 <= MOST_POINTS
            && 10 * products(longer, taps) < 9 * products(SHORT_TILE, taps);
    tile = wastesLess ? longer : SHORT_TILE;
    tiles = Math.ceilDiv(length, tile);
    maps = new ToomCook(tile, taps);
    chunks = Math.ceilDiv(kernel, maps.taps());
  }

  private long products(int outputs, int taps) {
    return (long) Math.ceilDiv(length, outputs) * (outputs + taps - 1);
  }

  /** The form along the outermost axis where it saves time, if there is one. */
  static Optional<Winograd> of(Convolution geometry, Node input, Node weights) {
    return IntStream.range(0, geometry.axes().size())
        .filter(axis ->
            geometry.axes().get(axis).stride() == 1 && geometry.axes().get(axis).dilation() == 1)
        .mapToObj(axis -> new Winograd(geometry, axis, input.shape(), weights.shape()))
        .filter(form ->
            !weights.isBatched()
                && input.shape().from(1).size() >= MIN_POSITIONS
                && form.pays(input, weights))
        .findFirst();
  }

  private boolean pays(Node input, Node weights) {
    double saved = 1 - (double) maps.points() * chunks * tiles / kernel / length;
    double products = weights.shape().size() * (weights.domain() == Domain.COMPLEX ? 1.5 : 1);
    return saved * products > TRANSFORM_COST * (input.shape().get(0) + weights.shape().get(0));
  }

  /** The convolution, with the outputs that the {@link RangeGuard} rejects computed directly. */
  Node convolve(Node input, Node weights) {
    Node verdict = verdict(input, weights);
    // Nodes run in the order of their making, and the direct form overwrites the fast one.
    Node fast = geometry.byGroup(unguarded(input, weights));
    Node direct = inner().expand(read(input), weights);
    return RangeGuard.choose(verdict, fast, geometry.byGroup(direct)).reshape(direct.shape());
  }

  private Node unguarded(Node input, Node weights) {
    List<Node> inputs = transformed(input);
    List<Node> filters =
        atPoints(
            comb(
                weights.pad(axis + 1, 0, chunks * maps.taps() - kernel, false),
                axis + 1,
                maps.taps(),
                chunks,
                maps.taps()),
            maps::filter);
    List<Node> products =
        IntStream.range(0, maps.points())
            .mapToObj(point -> innerConvolution(inputs.get(point), filters.get(point)))
            .toList();
    return interleave(fromPoints(products, maps::output), axis, length);
  }

  private Node innerConvolution(Node input, Node filter) {
    return of(inner(), input, filter)
        .map(form -> form.unguarded(input, filter))
        .orElseGet(() -> inner().expand(input, filter));
  }

  /**
   * The gradient at the weights, summed over the batch, given the one at the result. The terms of
   * the outputs that the {@link RangeGuard} rejects are summed directly.
   */
  Node weightGradient(Node input, Node weights, Node gradient) {
    Node verdict = verdict(input, weights);
    Node grouped = geometry.byGroup(gradient);
    List<Node> accepted = new ArrayList<>();
    // Masking each phase, rather than the whole gradient, fuses with the transform.
    List<Node> verdicts = phases(verdict, axis + 1);
    for (Node phase : phases(gradient, axis)) {
      Node masked = RangeGuard.accepted(verdicts.get(accepted.size()), geometry.byGroup(phase));
      accepted.add(masked.reshape(phase.shape()));
    }
    Node fast = unguardedGradient(input, weights, accepted);
    Node rejected = RangeGuard.rejected(verdict, grouped).reshape(gradient.shape());
    return fast.plus(inner().correlate(read(input), rejected, weights.shape()).sumOverBatch());
  }

  /** For each place within a tile, the outputs of all tiles. */
  private List<Node> phases(Node outputs, int along) {
    return comb(outputs.pad(along, 0, tiles * tile - length, false), along, tile, tiles, tile);
  }

  private Node unguardedGradient(Node input, Node weights, List<Node> phases) {
    List<Node> inputs = transformed(input);
    List<Node> gradients = atPoints(phases, maps::output);
    Node filter = weights.stride(axis + 1, 0, chunks, 1);
    List<Node> sums = new ArrayList<>();
    for (int point = 0; point < maps.points(); point++) {
      Node x = inputs.get(point);
      Node g = gradients.get(point);
      sums.add(
          of(inner(), x, filter)
              .map(form -> form.unguardedGradient(x, filter, form.phases(g, form.axis)))
              .orElseGet(() -> inner().correlate(x, g, filter.shape()).sumOverBatch()));
    }
    return interleave(fromPoints(sums, maps::filter), axis + 1, kernel);
  }

  private Node verdict(Node input, Node weights) {
    return RangeGuard.verdict(input, weights.shape(), geometry, blocks(input, weights));
  }

  /** By spatial axis, what this form and those within it mix. */
  private List<RangeGuard.Block> blocks(Node input, Node weights) {
    Node x = comb(padded(input), axis, 1, tiles + chunks - 1, tile).getFirst();
    Node filter = weights.stride(axis + 1, 0, chunks, 1);
    List<RangeGuard.Block> blocks =
        new ArrayList<>(
            of(inner(), x, filter)
                .map(form -> form.blocks(x, filter))
                .orElseGet(() ->
                    filter.shape().from(2).toList().stream()
                        .map(taps -> new RangeGuard.Block(1, taps))
                        .toList()));
    RangeGuard.Block ofTiles = blocks.get(axis - 1);
    blocks.set(
        axis - 1,
        new RangeGuard.Block(
            ofTiles.outputs() * tile, (ofTiles.inputs() - 1) * tile + maps.points()));
    return blocks;
  }

  /** The part of the padded input that the outputs read. */
  private Node read(Node input) {
    return padded(input).slice(axis, 0, length + kernel - 1);
  }

  private List<Node> transformed(Node input) {
    return atPoints(
        comb(padded(input), axis, maps.points(), tiles + chunks - 1, tile), maps::input);
  }

  /** The input with its own padding, and with more up to whole tiles. */
  private Node padded(Node input) {
    int count = tiles + chunks - 1;
    Node padded = input;
    for (int index = geometry.axes().size(); index > 0; index--) {
      Convolution.Axis along = geometry.axes().get(index - 1);
      int needed = (count - 1) * tile + maps.points() - along.before() - input.shape().get(index);
      padded =
          padded.pad(
              index, along.before(), index == axis ? needed : along.after(), along.circular());
    }
    return padded;
  }

  /** The geometry between the transforms, where all padding is done already. */
  private Convolution inner() {
    return new Convolution(
        geometry.axes().stream()
            .map(along -> new Convolution.Axis(along.stride(), along.dilation(), 0, 0, false))
            .toList(),
        geometry.groups());
  }

  /** For each start, {@code count} entries that lie {@code step} apart. */
  private static List<Node> comb(Node value, int axis, int starts, int count, int step) {
    return IntStream.range(0, starts)
        .mapToObj(start -> value.stride(axis, start, count, step))
        .toList();
  }

  /** The reverse of {@link #comb}, cut to a length. */
  private static Node interleave(List<Node> combs, int axis, int length) {
    Shape shape = combs.getFirst().shape();
    List<Integer> split = new ArrayList<>(shape.toList());
    split.add(axis + 1, 1);
    Node joined =
        Node.concat(axis + 1, combs.stream().map(comb -> comb.reshape(Shape.of(split))).toList());
    return joined.reshape(shape.with(axis, shape.get(axis) * combs.size())).slice(axis, 0, length);
  }

  private List<Node> atPoints(List<Node> values, IntFunction<double[]> weights) {
    return IntStream.range(0, maps.points())
        .mapToObj(point -> combine(values, weights.apply(point)))
        .toList();
  }

  private List<Node> fromPoints(List<Node> values, IntFunction<double[]> weights) {
    return IntStream.range(0, weights.apply(0).length)
        .mapToObj(index ->
            combine(
                values,
                IntStream.range(0, maps.points())
                    .mapToDouble(point -> weights.apply(point)[index])
                    .toArray()))
        .toList();
  }

  private static Node combine(List<Node> values, double[] weights) {
    Map<String, Node> named = new HashMap<>();
    Formula sum = Formula.of(0);
    for (int index = 0; index < weights.length; index++) {
      if (weights[index] != 0) {
        named.put("v" + index, values.get(index));
        sum = sum.plus(new Formula.Variable("v" + index).times(Formula.of(weights[index])));
      }
    }
    return Node.map(sum, named);
  }
}
