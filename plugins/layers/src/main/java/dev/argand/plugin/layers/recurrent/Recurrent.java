package dev.argand.plugin.layers.recurrent;

import static dev.argand.core.spec.LayerSpecs.RecurrentSpec.ACTIVATION;
import static dev.argand.core.spec.LayerSpecs.RecurrentSpec.BIDIRECTIONAL;
import static dev.argand.core.spec.LayerSpecs.RecurrentSpec.OUTPUT;
import static dev.argand.core.spec.LayerSpecs.RecurrentSpec.UNITS;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Activation;
import dev.argand.core.plugin.Initializer;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Reach;
import dev.argand.core.plugin.Symmetry;
import dev.argand.core.spec.LayerSpecs.RecurrentOutput;
import dev.argand.core.spec.LayerSpecs.WeightedSpec;
import dev.argand.plugin.layers.linear.Bias;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** A gated cell unrolled along the only spatial axis, under the keys that PyTorch uses. */
abstract class Recurrent extends AbstractPlugin implements Layer {

  /** The graph holds every time step, so its length is limited. A stream is not. */
  private static final int MAX_TIME_STEPS = 8192;

  private final int gates;
  private final List<String> states;

  Recurrent(String name, String summary, int gates, List<String> states) {
    super(
        name,
        summary,
        UNITS,
        ACTIVATION,
        BIDIRECTIONAL,
        OUTPUT,
        WeightedSpec.BIAS,
        Initializer.Scheme.OPTION);
    this.gates = gates;
    this.states = states;
  }

  /**
   * The states after one time step; the first is the output.
   *
   * @param input W x + b for each gate, from this time step's input
   * @param hidden the same from the previous output
   */
  abstract List<Node> step(
      Node input, Node hidden, List<Node> states, UnaryOperator<Node> activation);

  /** A gate is real, so that it scales a complex state and leaves its phase. */
  static Node gate(Node sum) {
    return sum.map("sigmoid(re(z))");
  }

  /** One gate's equal share of the values for all. */
  final Node share(Node values, int gate) {
    int units = values.shape().get(0) / gates;
    return values.slice(0, gate * units, (gate + 1) * units);
  }

  @Override
  public final Node apply(LayerContext context, Node x) {
    if (x.shape().rank() != 2) {
      throw new ArgandException("it needs one spatial axis, but the input is " + x.shape());
    }
    if (x.shape().get(1) > MAX_TIME_STEPS) {
      throw new ArgandException(
          "%s time steps at once are too many; the limit is %s. A model that can stream takes a"
                  .formatted(x.shape().get(1), MAX_TIME_STEPS)
              + " recording of any length, in frames of the length that its input declares");
    }
    boolean both = context.get(BIDIRECTIONAL);
    boolean carries = !both && context.get(OUTPUT) == RecurrentOutput.SEQUENCE;
    context.declare(Symmetry.NONE);
    context.declare(List.of(carries ? Reach.CAUSAL : Reach.ALL));
    Node forward = run(context, x, false, carries);
    return both ? Node.concat(0, List.of(forward, run(context, x, true, false))) : forward;
  }

  private Node run(LayerContext context, Node x, boolean reverse, boolean carries) {
    String suffix = reverse ? "_l0_reverse" : "_l0";
    int units = context.get(UNITS);
    int length = x.shape().get(1);
    Node inputWeight =
        context.weight("weight_ih" + suffix, Shape.of(gates * units, x.shape().get(0)));
    Node hiddenWeight = context.weight("weight_hh" + suffix, Shape.of(gates * units, units));
    Node projected = Node.contract("oi,it->to", inputWeight, x);
    Node inputs =
        Bias.of(context, "bias_ih" + suffix, gates * units, hiddenWeight)
            .map(projected::plus)
            .orElse(projected);
    Optional<Node> hiddenBias = Bias.of(context, "bias_hh" + suffix, gates * units, hiddenWeight);
    Node zero = Node.constant(0).broadcastTo(Shape.of(units));
    Node start = x.domain() == Domain.REAL ? zero : zero.toComplex();
    List<Node> state =
        states.stream()
            .map(name -> carries ? context.carried(name, start.shape(), x.domain()) : start)
            .toList();
    LayerSpec standard = LayerSpec.of(x.domain() == Domain.REAL ? "tanh" : "polar-tanh");
    Activation.Resolved activation =
        context
            .registry()
            .activation(context.options().find(ACTIVATION).orElse(standard), x.domain());

    List<Node> outputs = new ArrayList<>();
    for (int count = 0; count < length; count++) {
      Node product = Node.contract("oi,i->o", hiddenWeight, state.getFirst());
      int time = reverse ? length - 1 - count : count;
      state =
          step(
              inputs.slice(0, time, time + 1).reshape(product.shape()),
              hiddenBias.map(product::plus).orElse(product),
              state,
              value -> activation.apply(context, "activation.", value));
      outputs.add(state.getFirst().reshape(Shape.of(1, units)));
    }
    for (int index = 0; carries && index < states.size(); index++) {
      context.carry(states.get(index), state.get(index));
    }
    return context.get(OUTPUT) == RecurrentOutput.LAST
        ? state.getFirst()
        : Node.concat(0, reverse ? outputs.reversed() : outputs).permute(1, 0);
  }
}
