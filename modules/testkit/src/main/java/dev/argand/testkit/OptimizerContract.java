package dev.argand.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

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
import dev.argand.nn.RunSettings;
import dev.argand.train.Checkpoint;
import dev.argand.train.Evaluator;
import dev.argand.train.Trainer;
import dev.argand.train.Training;
import dev.argand.train.data.Examples;
import dev.argand.train.optim.Minimizer.FullBatchOptimizer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/**
 * Checks an optimiser by training a small real and a small complex network: that it lowers the
 * loss, that every backend agrees, that a run resumed from a checkpoint ends with the same bits,
 * and that a gradient of zero leaves the weights finite.
 */
public abstract class OptimizerContract extends Contract {
  private static final RunSettings EXACT =
      RunSettings.defaults().withBackend("scalar").withPrecision(Precision.DOUBLE).withThreads(1);
  private static final Shape SAMPLES = Shape.of(16, 3);

  private final String name;
  private final Map<String, ?> settings;

  /** For the optimiser of this name, at a learning rate of 0.05. */
  protected OptimizerContract(String name) {
    this(name, Map.of());
  }

  /** For an optimiser with options, or with other keys such as {@code learning-rate}. */
  protected OptimizerContract(String name, Map<String, ?> settings) {
    super(Registry.Kind.OPTIMIZER, name);
    this.name = name;
    this.settings = settings;
  }

  @Override
  final Stream<DynamicTest> ownChecks(Registry registry) {
    // A complex network has real weights too, so neither domain may be refused.
    return Stream.of(Domain.values())
        .flatMap(domain -> {
          Network network = network(registry, domain);
          Examples examples = examples(domain, 1);
          return labelled(
              domain,
              Stream.of(
                  dynamicTest("lowers the loss", () -> lowersTheLoss(network, examples)),
                  dynamicTest("agrees on every backend", () -> agrees(network, examples)),
                  dynamicTest("resumes with the same bits", () -> resumes(network, examples)),
                  dynamicTest(
                      "stays finite without a gradient",
                      () -> Trainer.of(network, EXACT).fit(examples(domain, 0)))));
        });
  }

  private Network network(Registry registry, Domain domain) {
    Map<String, Object> train = new TreeMap<>(Map.of("optimizer", name, "epochs", 30, "batch", 8));
    if (!(provider(registry) instanceof FullBatchOptimizer)) {
      train.put("learning-rate", 0.05);
    }
    train.putAll(settings);
    InputSpec input = new InputSpec(SAMPLES.from(1), domain, List.of(false));
    return Network.of(
        Model.of(input, LayerSpec.of("dense", Map.of("units", 3, "bias", false))).withTrain(train),
        registry);
  }

  /** The identity, on inputs of this amplitude. */
  private static Examples examples(Domain domain, double amplitude) {
    Tensor noise = Tensors.random(SAMPLES, domain, new SplittableRandom(1));
    Tensor values = Tensors.plus(noise, amplitude - 1, noise);
    return Examples.of(values, values);
  }

  private static double loss(Network network, Examples examples) {
    return Evaluator.of(network.predictor(EXACT)).evaluate(examples).loss();
  }

  private static void lowersTheLoss(Network network, Examples examples) {
    double before = loss(network, examples);
    double after = loss(Trainer.of(network, EXACT).fit(examples), examples);
    assertTrue(after < before / 2, "the loss went from " + before + " to " + after);
  }

  private static void agrees(Network network, Examples examples) {
    Network brief = network.withTrain(Map.of("epochs", 2));
    Map<String, Tensor> expected = Trainer.of(brief, EXACT).fit(examples).weights();
    for (Backend backend : backends(network.registry())) {
      RunSettings single = EXACT.withBackend(backend.name()).withPrecision(Precision.SINGLE);
      Trainer.of(brief, single)
          .fit(examples)
          .weights()
          .forEach((key, found) ->
              Tensors.assertClose(
                  Objects.requireNonNull(expected.get(key)), found, 1e-3, backend.name()));
    }
  }

  private static void resumes(Network network, Examples examples) {
    Trainer trainer = Trainer.of(network, EXACT);
    Training whole = trainer.start(examples);
    whole.step();
    Checkpoint checkpoint = whole.checkpoint();
    assertEquals(
        whole.finish().weights(),
        trainer.resuming(checkpoint).fit(examples).weights(),
        "the weights of a resumed run; keep all state through the step");
  }
}
