package dev.argand.testkit;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.argand.core.Complex;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Backend;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.InputSpec;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.nn.Trace.Mode;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/**
 * Checks an activation on each domain that it accepts: all that {@link LayerContract} checks, its
 * values against a closed form if one is given, and very small and very large inputs.
 */
public abstract class ActivationContract extends Contract {
  private static final Shape SHAPE = Shape.of(2, 9);

  private final LayerSpec activation;

  /** For the activation of this name, with its default options. */
  protected ActivationContract(String name) {
    this(LayerSpec.of(name));
  }

  /** For an activation with options. */
  protected ActivationContract(LayerSpec activation) {
    super(Registry.Kind.ACTIVATION, activation.name());
    this.activation = activation;
  }

  /** The same function written independently, with learned parameters at their first values. */
  protected Optional<UnaryOperator<Complex>> closedForm() {
    return Optional.empty();
  }

  /**
   * Inputs at which single precision must give what double does, wherever that is in its range. On
   * real input their real parts are used.
   */
  protected List<Complex> edgeValues() {
    return List.of(
        new Complex(0, 0),
        new Complex(-2e-23, 0),
        new Complex(3e-23, 4e-23),
        new Complex(500, 0),
        new Complex(-500, 1),
        new Complex(1, 500),
        new Complex(3e20, 4e20),
        new Complex(-3e20, 1));
  }

  @Override
  final Stream<DynamicTest> ownChecks(Registry registry) {
    return forAcceptedDomains(
        registry,
        this::model,
        domain -> {
          Network network = Network.of(model(domain), registry, 0, Precision.DOUBLE);
          return Stream.of(
                  NetworkChecks.of(network.model(), registry, backends(registry)),
                  Stream.of(dynamicTest("keeps its accuracy at edge values", () -> edges(network))),
                  closedForm().stream()
                      .map(form ->
                          dynamicTest("matches its closed form", () -> values(network, form))))
              .flatMap(checks -> checks);
        });
  }

  private Model model(Domain domain) {
    return Model.of(new InputSpec(SHAPE, domain, List.of(true)), activation);
  }

  private static void values(Network network, UnaryOperator<Complex> form) {
    Tensor input = Specimen.of(network.model(), network.registry()).input();
    Tensors.assertClose(
        Tensor.generateComplex(input.shape(), index -> form.apply(input.get(index))),
        network.predictor(Specimen.SETTINGS).predict(input),
        NetworkChecks.DOUBLE,
        "the output");
  }

  private void edges(Network network) {
    List<Complex> edges = edgeValues();
    Domain domain = network.model().input().domain();
    Shape shape = SHAPE.prepend(Math.ceilDiv(edges.size(), SHAPE.size()));
    Tensor input =
        Tensors.of(shape, domain, index -> edges.get(index % edges.size())).to(Precision.SINGLE);
    // Both parts of the output count in the gradient.
    Tensor cotangent = Tensors.of(shape, domain, _ -> new Complex(0.8, 0.6));
    Backend reference = network.registry().backend(Specimen.REFERENCE);
    Probe.Result exact =
        new Probe(network, Mode.TRAINING, reference, Precision.DOUBLE).run(input, cotangent);
    for (Backend backend : backends(network.registry())) {
      Probe.Result single =
          new Probe(network, Mode.TRAINING, backend, Precision.SINGLE).run(input, cotangent);
      for (int index = 0; index < edges.size(); index++) {
        Complex value = exact.output().get(index);
        double slope = exact.inputGradient().get(index).abs();
        if (value.abs() >= Float.MAX_VALUE || slope >= Float.MAX_VALUE) {
          continue;
        }
        String where = " at " + input.get(index) + " on the " + backend.name() + " backend is ";
        // Rounding the input alone moves the value by the last term.
        double allowed = NetworkChecks.SINGLE * (1 + value.abs() + slope * input.get(index).abs());
        assertTrue(
            Tensors.isWithin(value, single.output().get(index), allowed),
            "the value" + where + single.output().get(index) + ", and in double " + value);
        assertTrue(
            Double.isFinite(single.inputGradient().get(index).abs()),
            "the gradient" + where + single.inputGradient().get(index));
      }
    }
  }
}
