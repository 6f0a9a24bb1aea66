package dev.argand.theory.construct;

import dev.argand.core.ArgandException;
import dev.argand.core.Complex;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.Layer.Trait;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.InputSpec;
import dev.argand.nn.Layers;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.nn.TracedLayer;
import dev.argand.theory.algebra.Numbers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Complex affine maps with activations between them. Immutable. Sums, affine maps and compositions
 * of such networks are again such networks (Voigtlaender, Lemma 4.10).
 */
public final class DenseNetwork {
  /** An activation, with the values of any learned parameters by name. */
  private record Nonlinearity(LayerSpec spec, Map<String, Tensor> parameters) {}

  private final List<Affine> maps;
  private final List<Nonlinearity> activations;

  private DenseNetwork(List<Affine> maps, List<Nonlinearity> activations) {
    this.maps = maps;
    this.activations = activations;
  }

  /** z ↦ W z + b, for a weight [outputs, inputs] and a bias [outputs]. */
  public static DenseNetwork affine(Tensor weight, Tensor bias) {
    if (weight.shape().rank() != 2 || !bias.shape().equals(Shape.of(weight.shape().get(0)))) {
      throw new ArgandException(
          "a weight " + weight.shape() + " and a bias " + bias.shape() + " are no affine map");
    }
    return new DenseNetwork(List.of(new Affine(weight, bias)), List.of());
  }

  static DenseNetwork affine(List<Complex> weight, List<Complex> bias) {
    return affine(
        Tensor.generateComplex(Shape.of(bias.size(), weight.size() / bias.size()), weight::get),
        Tensor.generateComplex(Shape.of(bias.size()), bias::get));
  }

  private static DenseNetwork identity(int size) {
    return affine(
        Tensor.generateReal(Shape.of(size, size), index -> index / size == index % size ? 1 : 0),
        Tensor.generateReal(Shape.of(size), _ -> 0));
  }

  /**
   * A network of dense layers and activations on complex input, with its scales folded in.
   *
   * @throws ArgandException naming any other layer
   */
  public static DenseNetwork of(Network network) {
    network.trace().requireChain("a construction");
    InputSpec input = network.model().input();
    if (input.domain() != Domain.COMPLEX || input.spatialRank() > 0) {
      throw new ArgandException("the input must be complex, with no spatial axes");
    }
    if (network.outputLimit().isPresent()) {
      throw new ArgandException("the network's limiter is neither dense nor an activation");
    }
    network.requireScales();
    DenseNetwork read = scaling(network.inputScales().byChannel(), input.channels(), -1);
    for (TracedLayer layer : TracedLayer.expanded(network.trace().layers())) {
      Map<String, Tensor> own = new HashMap<>();
      layer
          .weights()
          .forEach(weight ->
              own.put(
                  weight.key().substring(layer.key().length() + 1),
                  network.weights().get(weight.key())));
      int width = layer.output().shape().get(0);
      if (layer.activation().isPresent()) {
        read = read.activated(new Nonlinearity(layer.spec(), own), identity(width));
      } else if (layer.is(Trait.DENSE)) {
        read =
            read.then(
                affine(
                    Objects.requireNonNull(own.get("weight")),
                    own.getOrDefault("bias", Tensor.generateReal(Shape.of(width), _ -> 0))));
      } else {
        throw new ArgandException(layer + " is neither dense nor an activation");
      }
    }
    return read.then(scaling(network.outputScales().byChannel(), read.outputs(), 1));
  }

  private static DenseNetwork scaling(List<Double> scales, int size, int power) {
    return scales.isEmpty()
        ? identity(size)
        : affine(
            Tensor.generateReal(
                Shape.of(size, size),
                index ->
                    index / size == index % size ? Math.pow(scales.get(index / size), power) : 0),
            Tensor.generateReal(Shape.of(size), _ -> 0));
  }

  /** The number of inputs. */
  public int inputs() {
    return maps.getFirst().columns();
  }

  /** The number of outputs. */
  public int outputs() {
    return maps.getLast().rows();
  }

  /** The width of each hidden layer. */
  public List<Integer> widths() {
    return maps.stream().skip(1).map(Affine::columns).toList();
  }

  /** This network, then an activation with its parameters at their first values, then another. */
  public DenseNetwork then(LayerSpec activation, DenseNetwork next) {
    return activated(new Nonlinearity(activation, Map.of()), next);
  }

  private DenseNetwork activated(Nonlinearity activation, DenseNetwork next) {
    checkFeeds(next);
    return new DenseNetwork(
        Stream.concat(maps.stream(), next.maps.stream()).toList(),
        Stream.of(activations, List.of(activation), next.activations)
            .flatMap(List::stream)
            .toList());
  }

  /** z ↦ next(this(z)). The hidden layers add up; an affine map on either side adds none. */
  public DenseNetwork then(DenseNetwork next) {
    checkFeeds(next);
    List<Affine> joined = new ArrayList<>(maps);
    joined.add(joined.removeLast().then(next.maps.getFirst()));
    joined.addAll(next.maps.subList(1, next.maps.size()));
    return new DenseNetwork(
        List.copyOf(joined),
        Stream.concat(activations.stream(), next.activations.stream()).toList());
  }

  private void checkFeeds(DenseNetwork next) {
    if (outputs() != next.inputs()) {
      throw new ArgandException(outputs() + " outputs cannot feed " + next.inputs() + " inputs");
    }
  }

  /** The ridge lift of a function on ℂ to ℂᵈ: z ↦ this(offset + directionᵀ z) (Lemma 4.5). */
  public DenseNetwork ridge(List<Complex> direction, Complex offset) {
    return affine(direction, List.of(offset)).then(this);
  }

  /** z ↦ factor · this(z). */
  public DenseNetwork times(Complex factor) {
    int size = outputs();
    return then(
        affine(
            Tensor.generateComplex(
                Shape.of(size, size),
                index -> index / size == index % size ? factor : Numbers.ZERO),
            Tensor.generateReal(Shape.of(size), _ -> 0)));
  }

  /** z ↦ this(z) + other(z), for networks with the same activations. The widths add up. */
  public DenseNetwork plus(DenseNetwork other) {
    if (inputs() != other.inputs()
        || outputs() != other.outputs()
        || maps.size() != other.maps.size()) {
      throw new ArgandException(
          "only networks with the same inputs, outputs and depth can be added");
    }
    List<Affine> joined = new ArrayList<>();
    List<Nonlinearity> shared = new ArrayList<>();
    for (int index = 0; index < maps.size(); index++) {
      joined.add(
          maps.get(index).beside(other.maps.get(index), index == 0, index == activations.size()));
      if (index < activations.size()) {
        shared.add(shared(activations.get(index), other.activations.get(index)));
      }
    }
    return new DenseNetwork(List.copyOf(joined), List.copyOf(shared));
  }

  private static Nonlinearity shared(Nonlinearity first, Nonlinearity second) {
    if (!first.spec.toData().equals(second.spec.toData())
        || !first.parameters.keySet().equals(second.parameters.keySet())) {
      throw new ArgandException(
          "only networks with the same activations can be added, not "
              + first.spec
              + " and "
              + second.spec
              + "; if they differ in learned values alone, read both from networks");
    }
    Map<String, Tensor> both = new HashMap<>(first.parameters);
    second.parameters.forEach(
        (name, value) -> both.merge(name, value, (a, b) -> Tensor.concat(0, List.of(a, b))));
    return new Nonlinearity(first.spec, both);
  }

  /** The ordinary network, with weights in the given precision. */
  public Network toNetwork(Registry registry, Precision precision) {
    List<LayerSpec> layers = new ArrayList<>();
    Map<String, Tensor> weights = new HashMap<>();
    for (int index = 0; index < maps.size(); index++) {
      weights.put(layers.size() + ".weight", maps.get(index).weight());
      weights.put(layers.size() + ".bias", maps.get(index).bias());
      layers.add(Layers.dense(maps.get(index).rows()));
      if (index < activations.size()) {
        activations
            .get(index)
            .parameters
            .forEach((name, value) -> weights.put(layers.size() + "." + name, value));
        layers.add(activations.get(index).spec);
      }
    }
    weights.replaceAll((_, value) -> value.to(precision));
    return Network.of(Model.of(InputSpec.complex(inputs()), layers), registry, 0, precision)
        .withSomeWeights(weights);
  }
}
