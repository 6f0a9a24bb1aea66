package dev.argand.testkit;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.argand.core.plugin.Loss;
import dev.argand.core.plugin.Metric;
import dev.argand.core.plugin.Options;
import dev.argand.core.plugin.Options.PlainData;
import dev.argand.core.plugin.Origin;
import dev.argand.core.plugin.Registry;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/**
 * Checks a metric on each kind of target that it suits: that its sums add up over positions and
 * leave out the neighbours in a frame, that every backend agrees, and that its goal points the
 * right way.
 */
public abstract class MetricContract extends Contract {
  private final Map<String, ?> options;

  /** For the metric of this name, with its default options. */
  protected MetricContract(String name) {
    this(name, Map.of());
  }

  /** For a metric with options. */
  protected MetricContract(String name, Map<String, ?> options) {
    super(Registry.Kind.METRIC, name);
    this.options = options;
  }

  @Override
  final Stream<DynamicTest> ownChecks(Registry registry) {
    Metric metric = (Metric) provider(registry);
    Options chosen = Options.of(metric.options(), PlainData.ofMap(options), Origin.NONE);
    List<Loss.Target> kinds = Stream.of(Loss.Target.values()).filter(metric::suits).toList();
    return Stream.concat(
        Stream.of(dynamicTest("suits some targets", () -> assertFalse(kinds.isEmpty()))),
        kinds.stream()
            .flatMap(kind ->
                labelled(
                    kind,
                    SampleChecks.forAcceptedDomains(
                        kind,
                        domain -> new SampleChecks(registry, chosen, kind, domain, metric::sums),
                        checks -> checks(metric, checks)))));
  }

  private static Stream<DynamicTest> checks(Metric metric, SampleChecks checks) {
    return Stream.of(
        dynamicTest("gives real scalars", checks::givesRealScalars),
        dynamicTest("agrees on every backend", checks::agreesOnEveryBackend),
        dynamicTest("adds over positions", checks::addsOverPositions),
        dynamicTest("leaves out the neighbours in a frame", checks::leavesOutNeighbours),
        dynamicTest("prefers the right answer", () -> prefersTheRightAnswer(metric, checks)));
  }

  private static void prefersTheRightAnswer(Metric metric, SampleChecks checks) {
    double right = metric.value(checks.of(checks.perfect));
    double wrong = metric.value(checks.of(checks.random));
    assertTrue(
        metric.goal() == Metric.Goal.LOWER ? right < wrong : right > wrong,
        "the goal is %s, but the target scores %s and noise %s"
            .formatted(metric.goal(), right, wrong));
  }
}
