package dev.argand.conformance.plugins;

import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Loss;
import dev.argand.core.plugin.Metric;
import dev.argand.core.plugin.Optimizer;
import dev.argand.core.plugin.Registry;
import dev.argand.testkit.Contract;
import dev.argand.testkit.LossContract;
import dev.argand.testkit.MetricContract;
import dev.argand.testkit.OptimizerContract;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Every built-in loss, optimiser and metric keeps its contract, and each contract can fail. */
class TrainingPluginsTest {
  private static Contract contract(Registry.Kind kind, String name, Registry plugins) {
    return switch (kind) {
      case LOSS ->
          new LossContract(name) {
            @Override
            protected Registry registry() {
              return plugins;
            }
          };
      case METRIC ->
          new MetricContract(name) {
            @Override
            protected Registry registry() {
              return plugins;
            }
          };
      default ->
          new OptimizerContract(name) {
            @Override
            protected Registry registry() {
              return plugins;
            }
          };
    };
  }

  @TestFactory
  Stream<DynamicNode> theBuiltIns() {
    Set<Registry.Kind> kinds =
        Set.of(Registry.Kind.LOSS, Registry.Kind.OPTIMIZER, Registry.Kind.METRIC);
    return Fixtures.REGISTRY.entries().stream()
        .filter(entry -> kinds.contains(entry.kind()))
        .map(entry ->
            DynamicContainer.dynamicContainer(
                entry.name(), contract(entry.kind(), entry.name(), Fixtures.REGISTRY).checks()));
  }

  private record Careless(String name, String summary) implements Loss {
    @Override
    public Terms terms(Sample sample) {
      return Terms.ofSample(sample.error().map("abs(z)").sumAll());
    }
  }

  private record Uphill(String name, String summary) implements Optimizer {
    @Override
    public Node update(Step step) {
      return step.weight().plus(step.gradient().times(step.rate()));
    }
  }

  private record LeavesTheReals(String name, String summary) implements Optimizer {
    @Override
    public Node update(Step step) {
      return step.weight().minus(step.gradient().times(step.rate().map("sqrt(z)")));
    }
  }

  private record MeanTooEarly(String name, String summary, Goal goal) implements Metric {
    @Override
    public List<Node> sums(Loss.Sample sample) {
      return List.of(sample.mean(sample.error().map("abs(z)")));
    }

    @Override
    public double value(double[] totals) {
      return totals[0];
    }
  }

  private static Set<String> failures(Registry.Kind kind, Object plugin) {
    Set<String> failed = new TreeSet<>();
    for (DynamicTest check :
        contract(kind, "broken", Fixtures.REGISTRY.with(plugin)).checks().toList()) {
      if (Assertions.catchThrowable(check.getExecutable()::execute) != null) {
        failed.add(check.getDisplayName().replaceFirst(".*: ", ""));
      }
    }
    return failed;
  }

  @Test
  void eachFaultFailsTheCheckThatIsMeantForIt() {
    assertThat(failures(Registry.Kind.LOSS, new Careless("broken", "?")))
        .containsExactly("leaves out the neighbours in a frame");
    assertThat(failures(Registry.Kind.OPTIMIZER, new Uphill("broken", "?")))
        .containsExactly("lowers the loss");
    assertThat(failures(Registry.Kind.OPTIMIZER, new LeavesTheReals("broken", "?")))
        .contains("lowers the loss");
    assertThat(failures(Registry.Kind.METRIC, new MeanTooEarly("broken", "?", Metric.Goal.HIGHER)))
        .containsExactly("adds over positions", "prefers the right answer");
  }
}
