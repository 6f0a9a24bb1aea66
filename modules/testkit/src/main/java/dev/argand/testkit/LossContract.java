package dev.argand.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.argand.compiler.Gradients;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Loss;
import dev.argand.core.plugin.Options;
import dev.argand.core.plugin.Options.PlainData;
import dev.argand.core.plugin.Origin;
import dev.argand.core.plugin.Reach;
import dev.argand.core.plugin.Registry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/**
 * Checks a loss on real and on complex values, where it accepts them: its gradient against finite
 * differences, every backend against the scalar one, that it prefers the right answer, that it
 * leaves out the neighbours in a frame, and each claim that it makes.
 */
public abstract class LossContract extends Contract {
  private static final double STEP = 1e-6;

  private final Map<String, ?> options;

  /** For the loss of this name, with its default options. */
  protected LossContract(String name) {
    this(name, Map.of());
  }

  /** For a loss with options. */
  protected LossContract(String name, Map<String, ?> options) {
    super(Registry.Kind.LOSS, name);
    this.options = options;
  }

  @Override
  final Stream<DynamicTest> ownChecks(Registry registry) {
    Loss loss = (Loss) provider(registry);
    Options chosen = Options.of(loss.options(), PlainData.ofMap(options), Origin.NONE);
    return SampleChecks.forAcceptedDomains(
        loss.target(),
        domain ->
            new SampleChecks(
                registry, chosen, loss.target(), domain, sample -> terms(loss, sample)),
        checks -> {
          List<DynamicTest> all = new ArrayList<>();
          all.add(dynamicTest("gives real scalars", checks::givesRealScalars));
          all.add(dynamicTest("agrees on every backend", checks::agreesOnEveryBackend));
          all.add(dynamicTest("prefers the right answer", () -> prefersTheRightAnswer(checks)));
          all.add(dynamicTest("has the gradient of its differences", () -> gradient(loss, checks)));
          all.add(
              dynamicTest("is finite at zero and at the target", () -> staysFinite(loss, checks)));
          all.add(
              dynamicTest("is the sum of squares of any residual", () -> residual(loss, checks)));
          if (loss.reach(chosen).equals(Reach.POINT)) {
            all.add(
                dynamicTest("leaves out the neighbours in a frame", checks::leavesOutNeighbours));
          }
          if (loss.addsOverPositions()) {
            all.add(dynamicTest("adds over positions", checks::addsOverPositions));
          }
          return all.stream();
        });
  }

  private static List<Node> terms(Loss loss, Loss.Sample sample) {
    Loss.Terms terms = loss.terms(sample.withPrediction(loss.compared(sample)));
    return List.of(terms.sum(), terms.weight());
  }

  private static void prefersTheRightAnswer(SampleChecks checks) {
    double[] right = checks.of(checks.perfect);
    double[] wrong = checks.of(checks.random);
    assertEquals(right[1], wrong[1], "the weight must not depend on the prediction");
    assertTrue(right[1] > 0 && right[0] < wrong[0], "the target scores no better than noise");
  }

  private static double[] gradientAt(Loss loss, SampleChecks checks, SampleChecks.Values values) {
    return checks.of(
        values,
        sample -> Gradients.of(terms(loss, sample).getFirst(), List.of(sample.prediction())));
  }

  private static void gradient(Loss loss, SampleChecks checks) {
    Tensor at = checks.random.prediction();
    Tensor direction = Tensors.random(at.shape(), at.domain(), new SplittableRandom(2));
    double above = checks.of(checks.random.predicting(Tensors.plus(at, STEP, direction)))[0];
    double below = checks.of(checks.random.predicting(Tensors.plus(at, -STEP, direction)))[0];
    double[] gradient = gradientAt(loss, checks, checks.random);
    double[] along = direction.toDoubles();
    double slope =
        IntStream.range(0, along.length).mapToDouble(index -> gradient[index] * along[index]).sum();
    SampleChecks.assertClose(
        new double[] {(above - below) / (2 * STEP)}, new double[] {slope}, 1e-5, "the slope");
  }

  private static void staysFinite(Loss loss, SampleChecks checks) {
    Tensor at = checks.random.prediction();
    for (SampleChecks.Values values :
        List.of(checks.perfect, checks.random.predicting(Tensors.plus(at, -1, at)))) {
      assertTrue(Double.isFinite(checks.of(values)[0]), "the loss is not finite");
      assertTrue(
          Arrays.stream(gradientAt(loss, checks, values)).allMatch(Double::isFinite),
          "the gradient is not finite");
    }
  }

  private static void residual(Loss loss, SampleChecks checks) {
    double[] energy =
        checks.of(
            checks.random,
            sample ->
                List.of(
                    loss.residual(sample.withPrediction(loss.compared(sample)))
                        .map(sample::energy)
                        .orElseGet(() -> terms(loss, sample).getFirst())));
    SampleChecks.assertClose(
        new double[] {checks.of(checks.random)[0]}, energy, 1e-9, "the residual's energy");
  }
}
