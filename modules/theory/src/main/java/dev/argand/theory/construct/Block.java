package dev.argand.theory.construct;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.formula.Formula;
import dev.argand.core.graph.Convolution;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import dev.argand.core.plugin.Layer.Trait;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.nn.Layers;
import dev.argand.nn.Network;
import dev.argand.nn.TracedLayer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;

/**
 * A residual block x + Σ vᵢ relu(wᵢ ∗ x + bᵢ) on one real channel.
 *
 * @param weight w, as [channels, 1, *kernel]
 * @param bias b
 * @param sum v, with the block's scale
 * @param before by axis, the tap that reads a position's own value
 * @param anchor the same, as the option has it
 */
record Block(Tensor weight, Tensor bias, Tensor sum, List<Integer> before, Object anchor) {
  static Block of(TracedLayer residual, Network network, Predicate<Formula> isRelu) {
    List<TracedLayer> parts = TracedLayer.expanded(residual.inner().getFirst());
    if (parts.size() != 3
        || !parts.getFirst().is(Trait.CONVOLUTION)
        || !parts.getLast().is(Trait.CONVOLUTION)
        || residual.input().domain() != Domain.REAL
        || residual.input().shape().get(0) != 1) {
      throw new ArgandException(
          residual + " must hold one fcnn, or its three parts, on one real channel");
    }
    if (parts.get(1).activation().filter(function -> isRelu.test(function.formula())).isEmpty()) {
      throw new ArgandException(
          parts.get(1) + " must be relu: Lemma 2.1 rests on relu(x) = x for x > 0");
    }
    Tensor weight = weight(network, parts.getFirst(), "weight", 0);
    Tensor sum = weight(network, parts.getLast(), "weight", 0);
    int channels = weight.shape().get(0);
    Node convolved =
        parts.getFirst().weights().size() == 1
            ? parts.getFirst().output()
            : parts.getFirst().output().inputs().getFirst();
    List<Convolution.Axis> axes = ((Primitive.Convolve) convolved.primitive()).geometry().axes();
    if (sum.size() != channels
        || parts.getLast().weights().size() > 1
        || !axes.stream()
            .allMatch(axis ->
                axis.dilation() == 1 && (axis.circular() || axis.before() + axis.after() == 0))) {
      throw new ArgandException(
          residual
              + " must be an fcnn: a circular conv with no dilation, and a last conv with a kernel of 1 and no bias");
    }
    double scale = ((Number) residual.options().find("scale").orElseThrow()).doubleValue();
    return new Block(
        weight,
        weight(network, parts.getFirst(), "bias", channels),
        Tensor.generateReal(Shape.of(channels), channel -> scale * sum.re(channel)),
        axes.stream().map(Convolution.Axis::before).toList(),
        parts.getFirst().options().find("anchor").orElseThrow());
  }

  private static Tensor weight(Network network, TracedLayer layer, String name, int zeros) {
    return network
        .weights()
        .getOrDefault(layer.key() + "." + name, Tensor.generateReal(Shape.of(zeros), _ -> 0));
  }

  int channels() {
    return bias.size();
  }

  Shape kernel() {
    return weight.shape().from(2);
  }

  int taps() {
    return kernel().size();
  }

  /** The row-major tap that reads a position's own value. */
  int ownTap() {
    int tap = 0;
    for (int axis = 0; axis < before.size(); axis++) {
      tap = tap * kernel().get(axis) + before.get(axis);
    }
    return tap;
  }

  /** A channel v · relu(w · x + b) that reads a position's own value alone. */
  record Pointwise(double w, double b, double v) {}

  /**
   * Writes a plain layer: the given channels and, if wanted, this block's own, for an input that is
   * {@code shift} too large.
   */
  void writePlain(Rewriting rewriting, List<Pointwise> extra, boolean withOwn, double shift) {
    int own = withOwn ? channels() : 0;
    int all = own + extra.size();
    LayerSpec layer =
        Layers.fcnn(all, 1, "relu").with("kernel", kernel().toList()).with("anchor", anchor);
    String key = rewriting.add(layer);
    rewriting.put(
        key + ".0.weight",
        Tensor.generateReal(
            weight.shape().with(0, all),
            at ->
                at / taps() < own
                    ? weight.re(at)
                    : at % taps() == ownTap() ? extra.get(at / taps() - own).w : 0));
    rewriting.put(
        key + ".0.bias",
        Tensor.generateReal(
            Shape.of(all),
            channel ->
                channel < own
                    ? bias.re(channel) - shift * gain(channel)
                    : extra.get(channel - own).b));
    rewriting.put(
        key + ".2.weight",
        Tensor.generateReal(
            Shape.of(Collections.nCopies(before.size(), 1)).prepend(1, all),
            channel -> channel < own ? sum.re(channel) : extra.get(channel - own).v));
  }

  private double gain(int channel) {
    return Arrays.stream(weight.slice(0, channel, channel + 1).toDoubles()).sum();
  }
}
