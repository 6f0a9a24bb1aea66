package dev.argand.train;

import static dev.argand.train.Train.adam;
import static dev.argand.train.Train.adamw;
import static dev.argand.train.Train.binaryCrossEntropy;
import static dev.argand.train.Train.crossEntropy;
import static dev.argand.train.Train.epochs;
import static dev.argand.train.Train.evmDb;
import static dev.argand.train.Train.h1;
import static dev.argand.train.Train.huber;
import static dev.argand.train.Train.invariantAdam;
import static dev.argand.train.Train.l1;
import static dev.argand.train.Train.lbfgs;
import static dev.argand.train.Train.learningRate;
import static dev.argand.train.Train.levenbergMarquardt;
import static dev.argand.train.Train.loss;
import static dev.argand.train.Train.momentum;
import static dev.argand.train.Train.mse;
import static dev.argand.train.Train.nmse;
import static dev.argand.train.Train.nmseDb;
import static dev.argand.train.Train.relativeError;
import static dev.argand.train.Train.relativeL2;
import static dev.argand.train.Train.sgd;
import static dev.argand.train.Train.siSnr;
import static dev.argand.train.Train.spectral;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.argand.core.plugin.Initializer;
import dev.argand.core.plugin.Registry;
import dev.argand.core.spec.TrainSpec;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.train.settings.Keys;
import dev.argand.train.settings.Settings;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TypedSettingsTest {
  private static final List<TrainSpec<?>> EVERY_METHOD =
      List.of(
          mse(),
          l1(),
          huber(2),
          nmse(),
          relativeL2(),
          siSnr(),
          h1(0.5),
          spectral(16, 32),
          loss("abs(error)"),
          binaryCrossEntropy(),
          crossEntropy().classes("a", "b").classWeights(1, 2).ignoreLabel("c").labelSmoothing(0.1),
          sgd(0.1).momentum(0.5).weightDecay(0.1).constant(),
          momentum(0.1).oneCycle().warmup(3),
          adam(0.1).momentum(0.5).beta2(0.9).epsilon(1e-3).weightDecay(0.1).cosine().clip(1),
          adamw(0.1).plateau(2, 0.5),
          invariantAdam(0.1),
          learningRate(0.1),
          lbfgs().history(3).weightDecay(0.1),
          levenbergMarquardt().sketch(2).refine(1).weightDecay(0.1),
          epochs(2)
              .batch(3)
              .seed(4)
              .init(Initializer.Scheme.HE)
              .standardize()
              .bits(12)
              .weightBits(8)
              .activationBits(16)
              .scaleBits(4)
              .segment(5)
              .freeze("0")
              .validation(0.1)
              .metrics(nmseDb(), relativeError())
              .monitor(evmDb())
              .patience(2)
              .keepBest(false)
              .augmentShift()
              .augmentFlip()
              .augmentTranspose()
              .augmentCircularFlip()
              .augmentFrequencyOffset(0.1)
              .augmentNoise(0, 10)
              .augmentPhase());

  @Test
  void everyKeyLossAndOptimizerHasATypedFormThatActs() {
    Network start = Fixtures.network("shape: [2], type: real", "dense: 2", "");
    Set<Object> written = new HashSet<>();
    for (TrainSpec<?> spec : EVERY_METHOD) {
      assertThat(Settings.of(start.withTrain(spec)).idleKeys()).isEmpty();
      written.addAll(spec.keys().keySet());
      written.addAll(spec.keys().values());
    }
    assertThat(written)
        .containsAll(Settings.keys(Fixtures.REGISTRY).stream().map(Keys.Key::name).toList());
    assertThat(Fixtures.REGISTRY.entries())
        .filteredOn(
            entry -> Set.of(Registry.Kind.LOSS, Registry.Kind.OPTIMIZER).contains(entry.kind()))
        .hasSize(17)
        .allMatch(entry -> written.contains(entry.name()));
  }

  @Test
  void theyAreTheKeysOfAModelFile() {
    Model file =
        Fixtures.network(
                "shape: [2], type: real",
                "dense: 2",
                "optimizer: adam, learning-rate: 0.001, schedule: cosine, epochs: 3, augment: [flip, phase]")
            .model();
    assertThat(
            Model.of(file.input(), file.layers())
                .withTrain(adam(1e-3).cosine(), epochs(3).augmentFlip().augmentPhase()))
        .isEqualTo(file);
    assertThatThrownBy(() -> adam(1e-3).beta2(1)).hasMessageContaining("beta2");
  }
}
