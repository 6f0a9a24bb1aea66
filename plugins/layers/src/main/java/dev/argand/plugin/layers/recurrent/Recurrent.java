package dev.argand.plugin.layers.recurrent;

import static dev.argand.core.spec.LayerSpecs.RecurrentSpec.ACTIVATION;
import static dev.argand.core.spec.LayerSpecs.RecurrentSpec.BIDIRECTIONAL;
import static dev.argand.core.spec.LayerSpecs.RecurrentSpec.OUTPUT;
import static dev.argand.core.spec.LayerSpecs.RecurrentSpec.UNITS;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive.Scan;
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
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** A gated cell that scans the only spatial axis, under the keys that PyTorch uses. */
abstract class Recurrent extends AbstractPlugin implements Layer {

  /**
   * Up to this length, one large product serves all steps. Beyond it, its result would take too
   * much memory.
   */
  private static final int PROJECTED_AT_ONCE = 8192;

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

  static void checkOneAxis(Node x) {
    if (x.shape().rank() != 2) {
      throw new ArgandException("it needs one spatial axis, but the input is " + x.shape());
    }
  }

  @Override
  public final Set<Trait> traits() {
    return Set.of(Trait.GATED_RECURRENCE);
  }

  @Override
  public final Node apply(LayerContext context, Node x) {
    checkOneAxis(x);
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
    Optional<Node> inputBias = Bias.of(context, "bias_ih" + suffix, gates * units, hiddenWeight);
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

    boolean atOnce = length <= PROJECTED_AT_ONCE || Node.isForAnySize();
    Node sequence =
        atOnce ? plus(Node.contract("oi,it->to", inputWeight, x), inputBias) : x.permute(1, 0);
    Scan.Values run =
        Node.scan(
            length,
            reverse ? Scan.Direction.BACKWARD : Scan.Direction.FORWARD,
            state,
            List.of(sequence),
            (before, entries) -> {
              Node input =
                  atOnce
                      ? entries.getFirst()
                      : plus(Node.contract("oi,i->o", inputWeight, entries.getFirst()), inputBias);
              Node hidden =
                  plus(Node.contract("oi,i->o", hiddenWeight, before.getFirst()), hiddenBias);
              List<Node> after =
                  step(
                      input,
                      hidden,
                      before,
                      value -> activation.apply(context, "activation.", value));
              return new Scan.Values(after, after.subList(0, 1));
            });
    for (int index = 0; carries && index < states.size(); index++) {
      context.carry(states.get(index), run.carries().get(index));
    }
    return context.get(OUTPUT) == RecurrentOutput.LAST
        ? run.carries().getFirst()
        : run.outputs().getFirst().permute(1, 0);
  }

  private static Node plus(Node product, Optional<Node> bias) {
    return bias.map(product::plus).orElse(product);
  }
}
