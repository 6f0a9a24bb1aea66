package dev.argand.train;

import static dev.argand.train.Fixtures.EXACT;
import static dev.argand.train.Fixtures.complex;
import static dev.argand.train.Fixtures.evaluator;
import static dev.argand.train.Fixtures.network;
import static dev.argand.train.Fixtures.real;
import static dev.argand.train.Fixtures.trainer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Batch;
import dev.argand.nn.Network;
import dev.argand.train.data.Dataset;
import dev.argand.train.data.Examples;
import dev.argand.train.graph.Problem;
import dev.argand.train.graph.RunningLoss;
import dev.argand.train.graph.TrainingStep;
import dev.argand.train.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TrainingTest {
  private static final Examples DATA = Examples.of(complex(1, 20, 2), complex(2, 20, 1));

  private static Network small(String train) {
    return network("shape: [2], type: complex", "dense: 3, modrelu, dense: 1", train);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "batch: 6, learning-rate: 0.3, augment: phase, schedule: plateau, plateau-patience: 0",
        "optimizer: lbfgs, history: 2",
        "optimizer: levenberg-marquardt, refine: 2"
      })
  void aRunResumedAtAnyStepEndsWithTheSameBits(String train) {
    Trainer trainer = trainer(small(train + ", epochs: 4, validation: 0.25, keep-best: true"));
    Training whole = trainer.start(DATA);
    List<Checkpoint> checkpoints = new ArrayList<>();
    while (!whole.isDone()) {
      checkpoints.add(whole.checkpoint());
      whole.step();
    }
    assertThat(checkpoints).hasSizeGreaterThan(3);
    for (Checkpoint checkpoint : checkpoints) {
      Training resumed = trainer.resuming(checkpoint).start(DATA);
      assertThat(resumed.finish().weights()).isEqualTo(whole.network().weights());
      assertThat(resumed.checkpoint()).isEqualTo(whole.checkpoint());
    }
  }

  @Test
  void aCheckpointOfAnotherRunIsRefused() {
    Checkpoint checkpoint = trainer(small("")).start(DATA).checkpoint();
    assertThatThrownBy(() -> trainer(small("batch: 3")).resuming(checkpoint).start(DATA))
        .hasMessageContaining("settings");
    assertThatThrownBy(
            () -> trainer(small("")).resuming(checkpoint).fit(complex(3, 20, 2), complex(2, 20, 1)))
        .hasMessageContaining("other data");
  }

  @Test
  void theSeedFixesTheOrder() {
    Map<String, Tensor> first = trainer(small("batch: 4, seed: 1")).fit(DATA).weights();
    assertThat(trainer(small("batch: 4, seed: 1")).fit(DATA).weights()).isEqualTo(first);
    assertThat(trainer(small("batch: 4, seed: 2")).fit(DATA).weights()).isNotEqualTo(first);
  }

  @Test
  void anEpochVisitsEverySampleOfEveryPartOnce() {
    Network network =
        network(
            "shape: [1, 4], type: real",
            "conv: {channels: 1, kernel: 3}",
            "learning-rate: 0, batch: 2");
    Dataset parts =
        Dataset.of(
            List.of(
                Examples.of(real(1, 3, 1, 4), real(2, 3, 1, 4)),
                Examples.of(real(3, 5, 1, 7), real(4, 5, 1, 7)),
                Examples.of(real(5, 2, 1, 4), real(6, 2, 1, 4))));
    Training training = trainer(network).start(parts);
    training.finish();
    double loss = evaluator(network).evaluate(parts).loss();
    assertThat(training.history())
        .hasSize(10)
        .allSatisfy(epoch -> assertThat(epoch.loss()).isCloseTo(loss, within(1e-12)));
  }

  @Test
  void standardizingMakesTheUnitsIrrelevant() {
    Network start =
        network("shape: [2], type: real", "dense: 3, tanh, dense: 1", "standardize: true");
    Tensor x = real(1, 9, 2);
    Tensor y = real(2, 9, 1);
    Tensor wide = Tensor.generateReal(x.shape(), at -> x.re(at) * (at % 2 == 0 ? 1e4 : 1e-3));
    Tensor tall = Tensor.generateReal(y.shape(), at -> 50 * y.re(at));
    assertThat(trainer(start).fit(wide, tall).predictor(EXACT).predict(wide).re(0))
        .isCloseTo(50 * trainer(start).fit(x, y).predictor(EXACT).predict(x).re(0), within(1e-9));
  }

  @Test
  void earlyStoppingKeepsTheBestEpoch() {
    Examples held = Examples.of(complex(3, 8, 2), complex(4, 8, 1));
    List<Epoch> seen = new ArrayList<>();
    Callback watcher =
        new Callback() {
          @Override
          public void afterEpoch(Training training, Epoch epoch) {
            seen.add(epoch);
          }
        };
    Training training =
        trainer(small("learning-rate: 0.05, epochs: 500, patience: 3"))
            .validatingOn(held)
            .calling(watcher)
            .start(DATA);
    Network trained = training.finish();
    Epoch best = training.bestEpoch().orElseThrow();
    assertThat(seen).isEqualTo(training.history()).hasSize(best.number() + 3);
    assertThat(evaluator(trained).evaluate(held).loss())
        .isCloseTo(best.validationLoss().orElseThrow(), within(1e-12));
  }

  @Test
  void aCallbackStopsTheRunWhereItAsks() {
    Callback stopper =
        new Callback() {
          @Override
          public void afterEpoch(Training training, Epoch epoch) {
            if (epoch.number() == 2) {
              training.stop();
            }
          }
        };
    assertThat(trainer(small("epochs: 9")).calling(stopper).fit(DATA).weights())
        .isEqualTo(trainer(small("epochs: 2")).fit(DATA).weights());
  }

  @ParameterizedTest
  @ValueSource(strings = {"adamw", "lbfgs"})
  void frozenLayersStay(String optimizer) {
    Network start = small("freeze: [0, 2.bias], optimizer: " + optimizer);
    Map<String, Tensor> end = trainer(start).fit(DATA).weights();
    assertThat(end.keySet().stream().filter(key -> !end.get(key).equals(start.weights().get(key))))
        .containsExactlyInAnyOrder("1.bias", "2.weight");
  }

  @Test
  void divergenceNamesTheStepAndLayerAndKeepsTheLastGoodWeights() {
    Network start =
        network("shape: [1], type: real", "dense: 1, dense: 1", "optimizer: sgd, learning-rate: 3");
    Tensor x = Tensor.real(Shape.of(2), 1.0, 2);
    Tensor y = Tensor.real(Shape.of(2), 90.0, -40);
    DivergedException fault =
        catchThrowableOfType(
            DivergedException.class,
            () -> trainer(start.withTrain(Map.of("epochs", 999))).fit(x, y));
    assertThat(fault).hasMessageContainingAll("step " + fault.step(), "layer 1 (dense)");
    assertThat(fault.step()).isGreaterThan(1);
    assertThat(fault.lastGood().weights())
        .isEqualTo(
            trainer(start.withTrain(Map.of("epochs", fault.step() - 2))).fit(x, y).weights());
    assertThat(evaluator(fault.lastGood()).evaluate(x, y).loss()).isFinite();
  }

  @ParameterizedTest
  @ValueSource(strings = {"epochs: 1", "epochs: 5", "optimizer: lbfgs"})
  void aFaultInAnOutputOrAGradientIsTracedToItsLayer(String train) {
    for (String formula : List.of("1 / z", "arccos(cos(z))")) {
      Network start =
          network(
              "shape: [1], type: real",
              "dense: {units: 1, bias: false}, activation: " + formula + ", dense: 1",
              train);
      DivergedException fault =
          catchThrowableOfType(
              DivergedException.class,
              () -> trainer(start).fit(Tensor.real(Shape.of(2), 0.0, 1), real(1, 2)));
      assertThat(fault)
          .hasMessageContainingAll(
              "step 1:", "layer 1 (activation)", formula.startsWith("1") ? "output" : "gradient");
      assertThat(fault.lastGood().weights()).isEqualTo(start.weights());
    }
  }

  @Test
  void decayingMomentsNeverGoSubnormal() {
    Network start =
        network(
            "shape: [1], type: complex",
            "dense: {units: 1, bias: false}",
            "momentum: 0.5, beta2: 0.5");
    Problem problem = Problem.of(start, EXACT.withPrecision(Precision.SINGLE));
    TrainingStep stepper = new TrainingStep(problem);
    Tensor zero = Tensor.real(Shape.of(1, 1), 0.0);
    for (int step = 0; step < 160; step++) {
      Tensor x = step == 0 ? complex(1, 1, 1) : zero;
      stepper.take(Batch.of(List.of(x, zero)), step, 0.01, new RunningLoss());
      for (Tensor value : stepper.compiled().variables().values()) {
        for (double part : value.toDoubles()) {
          assertThat(part == 0 || Math.abs(part) >= Float.MIN_NORMAL).isTrue();
        }
      }
    }
  }

  @Test
  void runningStatisticsFollowTheDataUnlessFrozen() {
    Network start =
        network("shape: [2], type: real", "batch-norm, batch-norm, dense: 1", "freeze: 0");
    Map<String, Tensor> end = trainer(start).fit(real(1, 9, 2), real(2, 9, 1)).weights();
    assertThat(start.trace().weights().values())
        .filteredOn(weight -> !weight.learned())
        .hasSizeGreaterThan(3)
        .allMatch(state ->
            end.get(state.key()).equals(start.weights().get(state.key()))
                == state.key().startsWith("0."));
  }

  @Test
  void badSettingsNameTheirPlace() {
    assertThatThrownBy(() -> trainer(small("learning_rat: 1")))
        .hasMessageContainingAll("m.yaml:3", "did you mean 'learning-rate'");
    assertThatThrownBy(() -> trainer(small("loss: crossentropy")))
        .hasMessageContaining("did you mean 'cross-entropy'");
    assertThatThrownBy(() -> trainer(small("loss: error^2")).fit(DATA))
        .hasMessageContaining("can be complex");
    assertThatThrownBy(() -> trainer(small("freeze: 7")).fit(DATA)).hasMessageContaining("'7'");
    assertThatThrownBy(() -> trainer(small("patience: 2")).fit(DATA))
        .hasMessageContaining("validation");
    assertThatThrownBy(() -> trainer(small("optimizer: lbfgs, augment: phase")).fit(DATA))
        .hasMessageContaining("use adam");
    assertThat(Settings.of(small("optimizer: lbfgs, clip: 1")).idleKeys()).containsExactly("clip");
  }
}
