package dev.argand.conformance.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.compiler.Gradients;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Batch;
import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.nn.Network;
import dev.argand.nn.RunSettings;
import dev.argand.store.ModelFiles;
import dev.argand.train.loop.BenchmarkStep;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the vector backend makes of whole models, read from the plans that it prints. */
class PlanStructureTest {
  private static final RunSettings VECTOR =
      RunSettings.defaults().withBackend("vector").withThreads(1);

  private static final String DENSE =
      """
      input: {shape: [32], type: complex}
      layers: [dense: 32, modrelu, dense: 32]
      """;

  @Test
  void aNarrowResidualBlockIsOneLoop() {
    String plan =
        prediction(
                """
                input: {shape: [2, 32, 32], type: real}
                layers: [residual: {layers: [conv: {channels: 2, kernel: 2, padding: circular}, relu]}]
                """)
            .explain(1);
    assertThat(lines(plan, "relu"))
        .singleElement()
        .asString()
        .startsWith("loop")
        .contains("conv", "residual");
    assertThat(lines(plan, "gemm")).isEmpty();
  }

  @Test
  void noZerosComeBetweenTheBackwardLoopsOfNarrowLayers() {
    Network narrow =
        network(
            """
            input: {shape: [1, 32, 32], type: real, periodic: true}
            layers: [fcnn: {channels: 2, kernel: 2}, fcnn: {channels: 2, kernel: 2}]
            """);
    String plan = BenchmarkStep.of(narrow, VECTOR, 32).executable().explain(32);
    assertThat(lines(plan, "conv (backward)"))
        .isNotEmpty()
        .noneMatch(line -> line.startsWith("loop [1]: 0 in"));
  }

  @Test
  void theWeightGradientOfALongSignalReadsItsWindowsWhereTheyLie() {
    Network filter =
        network(
            """
            input: {shape: [1, 16384], type: complex}
            layers: [conv: {channels: 12, kernel: 31}, modrelu, conv: {channels: 1, kernel: 31}]
            """);
    String plan = BenchmarkStep.of(filter, VECTOR, 1).executable().explain(1);
    assertThat(lines(plan, "conv (backward)")).anyMatch(line -> line.startsWith("dot M=1 "));
  }

  @Test
  void theManualShowsTheStatementsOfItsExample() throws IOException {
    String[] blocks =
        Files.readString(Path.of("../../docs/compiler.md")).split("```(yaml|text)?", -1);
    assertThat(statements(prediction(blocks[1]).explain(64)))
        .hasSize(9)
        .isEqualTo(statements(blocks[3]));
  }

  /** Each statement and its layers, without the kernels' names, which depend on the processor. */
  private static List<String> statements(String plan) {
    return lines(plan, "0 dense").stream()
        .map(line -> line.replaceAll(" +\\w+_\\w+", "").replaceAll(" +", " "))
        .toList();
  }

  @Test
  void aDenseNetworkHasThreeProductsForEachLayerAndFewKernels() {
    String plan = prediction(DENSE).explain(64);
    assertThat(lines(plan, "gemm M=32 N=32 K=32")).hasSize(6);
    assertThat(Integer.parseInt(lines(plan, "kernels").getFirst().replaceAll("\\D", "")))
        .isBetween(3, 8);
  }

  @Test
  void adamIsAtMostOneLoopForEachWeightArray() {
    String plan = BenchmarkStep.of(network(DENSE), VECTOR, 16).executable().explain(16);
    assertThat(lines(plan, "optimizer"))
        .filteredOn(line -> line.startsWith("loop [32, 32, 1]"))
        .hasSizeBetween(1, 2);
  }

  @Test
  void aProfileGivesBackwardWorkToItsLayer() {
    BenchmarkStep step = BenchmarkStep.of(network(DENSE), VECTOR, 16);
    List<Executable.Timing> timings = step.executable().profile(step::getAsDouble, 1);
    assertThat(timings)
        .flatMap(Executable.Timing::labels)
        .contains("0 dense", "0 dense (backward)", "1 modrelu (backward)", "loss", "optimizer");
    assertThat(timings)
        .anyMatch(timing -> timing.kernel().startsWith("gemm_") && timing.nanos() > 0);
  }

  /** Vectors are objects in a kernel that HotSpot has not optimised, or has optimised badly. */
  @Test
  void aWarmStepAllocatesNothing() {
    Node x = Node.input("x", Shape.of(16), Domain.REAL);
    Node weights = Node.variable("w", Shape.of(16, 16), Domain.REAL);
    Node loss = Node.contract("oi,i->o", weights, x).map("sin(z)").sumAll();
    Graph.Update descent =
        new Graph.Update(
            weights, weights.minus(Gradients.of(loss, List.of(weights)).getFirst().times(1e-3)));
    Executable executable =
        RandomGraphTest.backend("vector")
            .compile(new Graph(List.of(x), List.of(loss), List.of(descent)), Precision.SINGLE, 1);
    Batch batch = Batch.of(List.of(new RandomGraph(0).gaussian(Shape.of(32, 16), Domain.REAL, 1)));
    List<Tensor.Builder> outputs = executable.newOutputs(batch.size());
    var thread = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    executable.run(batch, outputs);
    executable.warmUp();
    long before = thread.getCurrentThreadAllocatedBytes();
    for (int step = 0; step < 20; step++) {
      executable.run(batch, outputs);
    }
    long allocated = thread.getCurrentThreadAllocatedBytes() - before;
    assertThat(allocated).isZero();
  }

  private static Network network(String model) {
    return Network.of(ModelFiles.parse(model));
  }

  private static Executable prediction(String model) {
    return network(model).predictor(VECTOR).executable();
  }

  private static List<String> lines(String plan, String word) {
    return plan.lines().map(String::strip).filter(line -> line.contains(word)).toList();
  }
}
