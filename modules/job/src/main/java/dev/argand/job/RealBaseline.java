package dev.argand.job;

import com.google.common.math.IntMath;
import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Layer.Trait;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.nn.Trace;
import dev.argand.nn.TracedLayer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The real network to compare a complex one with: the same layers on real and imaginary parts as
 * channels, widened until it has as many real parameters as it can come near.
 */
final class RealBaseline {
  private static final Set<Trait> CONVERSIONS =
      Set.of(Trait.SPLITS_PARTS, Trait.JOINS_PARTS, Trait.LINEAR_PROJECTION);
  private static final int BISECTIONS = 12;

  private final Network original;
  private final double factor;
  private final Optional<String> lastKey;

  private RealBaseline(Network original, double factor) {
    this.original = original;
    this.factor = factor;
    this.lastKey =
        TracedLayer.expanded(original.trace().layers()).reversed().stream()
            .filter(layer -> widthOption(layer).isPresent() || !layer.inner().isEmpty())
            .findFirst()
            .map(TracedLayer::key);
  }

  /**
   * A model with the same input, output and training settings, and only real weights.
   *
   * @throws ArgandException if the network is real already, or has a layer with no real form
   */
  static Model of(Network network) {
    network.trace().requireChain("deriving a real baseline");
    if (network.trace().parameters().stream().allMatch(w -> w.node().domain() == Domain.REAL)) {
      throw new ArgandException("the model has no complex weights, so it is its own real baseline");
    }
    long wanted = network.parameterCount();
    Model nearest = network.model();
    long gap = Long.MAX_VALUE;
    double low = 0.25;
    double high = 4;
    for (int tried = 0; tried < BISECTIONS; tried++) {
      double factor = Math.sqrt(low * high);
      Model model = new RealBaseline(network, factor).model();
      long count = count(model, network);
      if (Math.abs(count - wanted) < gap) {
        gap = Math.abs(count - wanted);
        nearest = model;
      }
      low = count < wanted ? factor : low;
      high = count < wanted ? high : factor;
    }
    return nearest;
  }

  private static long count(Model model, Network network) {
    try {
      Trace trace = Trace.of(model, network.registry());
      for (TracedLayer layer : trace.layers()) {
        if (layer.output().domain() == Domain.COMPLEX && !layer.is(Trait.JOINS_PARTS)) {
          throw new ArgandException("'" + layer.name() + "' gives complex values on real input");
        }
      }
      if (!trace.output().shape().equals(network.trace().output().shape())) {
        throw new ArgandException("its output would have shape " + trace.output().shape());
      }
      return trace.parameterCount();
    } catch (ArgandException fault) {
      throw fault.at("no real baseline follows from this model; write one as a model file");
    }
  }

  private Model model() {
    List<LayerSpec> layers = new ArrayList<>(rewrite(original.trace().layers()));
    if (original.trace().input().domain() == Domain.COMPLEX) {
      layers.addFirst(LayerSpec.of("to-real"));
    }
    if (original.trace().output().domain() == Domain.COMPLEX) {
      layers.add(LayerSpec.of("to-complex"));
    }
    Model model = original.model().withGuarantees().withLayers(layers);
    // Keys have moved, and the new layers have nothing worth keeping.
    return model.train().containsKey("freeze")
        ? model.withTrain(Map.of("freeze", List.of()))
        : model;
  }

  private List<LayerSpec> rewrite(List<TracedLayer> layers) {
    return TracedLayer.expanded(layers).stream()
        .filter(layer -> CONVERSIONS.stream().noneMatch(layer::is))
        .map(this::rewrite)
        .toList();
  }

  private LayerSpec rewrite(TracedLayer layer) {
    if (layer.is(Trait.MODULUS)) {
      return LayerSpec.activation("abs(z)");
    }
    if (layer.activation().isPresent()) {
      return layer.input().domain() == Domain.REAL ? layer.spec() : activation(layer);
    }
    if (layer.options().find("branches").isPresent()) {
      return with(layer, "branches", layer.inner().stream().map(this::rewrite).toList());
    }
    if (layer.options().find("layers").isPresent() && layer.inner().size() == 1) {
      return with(layer, "layers", rewrite(layer.inner().getFirst()));
    }
    return widthOption(layer).map(name -> with(layer, name, width(layer))).orElse(layer.spec());
  }

  private LayerSpec activation(TracedLayer layer) {
    if (layer.is(Trait.RECTIFIER)) {
      return LayerSpec.of("relu");
    }
    try {
      original.registry().activation(layer.spec(), Domain.REAL);
      return layer.spec();
    } catch (ArgandException _) {
      return LayerSpec.of("tanh");
    }
  }

  private static LayerSpec with(TracedLayer layer, String option, Object value) {
    boolean shorthand =
        layer.spec().options().containsKey(LayerSpec.SHORTHAND)
            && layer.plugin().options().getFirst().name().equals(option);
    return layer.spec().with(shorthand ? LayerSpec.SHORTHAND : option, value);
  }

  private static Optional<String> widthOption(TracedLayer layer) {
    return Stream.of("channels", "units")
        .filter(name -> wholeOption(layer, name).isPresent())
        .findFirst();
  }

  /** Widths that may be joined with the input or make up the output keep their real size. */
  private int width(TracedLayer layer) {
    int outputs = reals(original.trace().output());
    int own = reals(layer.output());
    if (lastKey.equals(Optional.of(layer.key()))) {
      return outputs;
    }
    if (own == outputs || own == reals(original.trace().input())) {
      return own;
    }
    // Any later layer may share these channels out, so whatever divided them still does.
    int unit =
        divisors(original.trace().layers())
            .filter(divisor -> layer.output().shape().get(0) % divisor == 0)
            .reduce(1, (a, b) -> a / IntMath.gcd(a, b) * b);
    return unit * (int) Math.max(1, Math.round(factor * own / unit));
  }

  /** The numbers of groups and heads in these layers and those inside them. */
  private static Stream<Integer> divisors(List<TracedLayer> layers) {
    return layers.stream()
        .flatMap(layer ->
            Stream.concat(
                Stream.of("groups", "heads").flatMap(name -> wholeOption(layer, name).stream()),
                layer.inner().stream().flatMap(RealBaseline::divisors)));
  }

  private static Optional<Integer> wholeOption(TracedLayer layer, String name) {
    return layer.options().find(name).filter(Integer.class::isInstance).map(Integer.class::cast);
  }

  private static int reals(Node value) {
    return value.shape().get(0) * value.domain().parts();
  }
}
