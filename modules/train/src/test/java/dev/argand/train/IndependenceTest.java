package dev.argand.train;

import static dev.argand.train.Fixtures.EXACT;
import static dev.argand.train.Fixtures.complex;
import static dev.argand.train.Fixtures.evaluator;
import static dev.argand.train.Fixtures.network;
import static dev.argand.train.Fixtures.real;
import static dev.argand.train.Fixtures.trainer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.nn.Network;
import dev.argand.train.data.Dataset;
import dev.argand.train.data.Examples;
import dev.argand.train.graph.Problem;
import dev.argand.train.graph.WeightVector;
import dev.argand.train.optim.Objective;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Splits, losses, scores and checkpoints depend neither on the parts nor on the frames. */
class IndependenceTest {
  private static final String SIGNAL = "shape: [1, %d], type: real";
  private static final String RECURRENT =
      "conv: {channels: 2, kernel: 3}, gru: 2, conv: {channels: 1, kernel: 2}";

  /** The examples cut at random places along their first axis. */
  private static Dataset inParts(Tensor x, Tensor y, int most, long seed) {
    Random random = new Random(seed);
    List<Examples> parts = new ArrayList<>();
    int count = x.shape().get(0);
    for (int from = 0, to; from < count; from = to) {
      to = Math.min(count, from + 1 + random.nextInt(most));
      Examples part = Examples.of(x.slice(0, from, to), y.slice(0, from, to));
      parts.add(x.shape().rank() == 1 && to < count ? part.continued() : part);
    }
    return Dataset.of(parts);
  }

  /** A run that is resumed on other parts after each few steps ends with the same checkpoint. */
  private static void assertSameRun(Network network, Tensor x, Tensor y, int most) {
    Training whole = trainer(network).start(Examples.of(x, y));
    Training first = trainer(network).start(inParts(x, y, most, 1));
    for (int step = 0; step < 3; step++) {
      assertThat(first.step()).isEqualTo(whole.step());
    }
    Training second =
        trainer(network).resuming(first.checkpoint()).start(inParts(x, y, most / 2, 2));
    Network trained = whole.finish();
    second.finish();
    assertThat(second.checkpoint()).isEqualTo(whole.checkpoint());
    assertThat(second.description()).isEqualTo(whole.description());
    assertThat(evaluator(trained).evaluate(inParts(x, y, most, 3)).figures())
        .isEqualTo(evaluator(trained).evaluate(x, y).figures());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "conv: {channels: 1, kernel: 4, padding: circular} | batch: 4",
        "conv: {channels: 1, kernel: 4} | batch: 4, segment: 21",
        RECURRENT + " | batch: 4",
        RECURRENT + " | batch: 4, segment: 40",
        RECURRENT + " | optimizer: levenberg-marquardt"
      })
  void aRecordingInPieces(String layers, String train) {
    Network network =
        network(
            SIGNAL.formatted(6), layers, "epochs: 4, validation: 0.2, standardize: true, " + train);
    assertSameRun(network, real(1, 157), real(2, 157), 30);
  }

  @Test
  void labelledSamplesInParts() {
    Network network =
        network(
            "shape: [3], type: real",
            "dense: 3",
            "loss: cross-entropy, epochs: 2, batch: 8, validation: 0.2");
    Tensor x = real(1, 50, 3);
    Tensor y = Tensor.generateReal(Shape.of(50), at -> at < 30 ? 0 : at < 45 ? 1 : 2);
    assertSameRun(network, x, y, 6);
    Evaluation held =
        trainer(network).start(inParts(x, y, 6, 4)).evaluateValidation().orElseThrow();
    assertThat(held.confusion().orElseThrow().counts())
        .map(row -> row.stream().mapToLong(count -> count).sum())
        .containsExactly(6L, 3L, 1L);
  }

  @Test
  void samplesThatFillSeveralPoolsEachCountOnceInAnEpoch() {
    Network network =
        network(
            "shape: [1, 1024], type: real",
            "pool: mean, dense: 1",
            "epochs: 1, batch: 500, learning-rate: 0");
    Tensor x = Tensor.generateReal(Shape.of(2500, 1, 1024), at -> at >> 19);
    Tensor y = real(2, 2500, 1);
    Training whole = trainer(network).start(Examples.of(x, y));
    Training pieced = trainer(network).start(inParts(x, y, 300, 1));
    assertThat(whole.steps()).isEqualTo(5);
    while (!whole.isDone()) {
      assertThat(pieced.step()).isEqualTo(whole.step());
    }
    assertThat(whole.history().getFirst().loss())
        .isCloseTo(evaluator(network).evaluate(x, y).loss(), within(1e-11));
  }

  @Test
  void aCheckpointIsRefusedOnDataThatDifferInOrderAlone() {
    Network network = network("shape: [1], type: real", "dense: 1", "");
    Tensor x = Tensor.real(Shape.of(3), 1.0, 2, 3);
    Checkpoint checkpoint = trainer(network).start(Examples.of(x, x)).checkpoint();
    assertThatThrownBy(
            () -> trainer(network).resuming(checkpoint).fit(x, Tensor.real(Shape.of(3), 3.0, 2, 1)))
        .hasMessageContaining("other data");
  }

  /** Frames of one instant are more than a pool holds. */
  @ParameterizedTest
  @ValueSource(ints = {1, 7})
  void aRecurrenceThatHardlyForgetsHasOneLossForAnyFrame(int frame) {
    Network drawn = network(SIGNAL.formatted(frame), "gru: 1", "epochs: 1, learning-rate: 0");
    Network network =
        drawn.withSomeWeights(Map.of("0.bias_ih_l0", Tensor.real(Shape.of(3), 0.0, 7, 1)));
    Dataset two =
        Dataset.of(
            List.of(
                Examples.of(real(1, 4300), real(2, 4300)), Examples.of(real(3, 11), real(4, 11))));
    double loss = evaluator(network).evaluate(two).loss();
    Training run = trainer(network).validatingOn(two).start(two);
    run.finish();
    assertThat(run.history().getFirst().loss()).isCloseTo(loss, within(1e-11));
    assertThat(run.history().getFirst().validationLoss().orElseThrow())
        .isCloseTo(loss, within(1e-11));

    Objective objective = trainer(network).objective(two);
    double[] weights = WeightVector.of(Problem.of(network, EXACT)).pack(network.weights());
    double slope = Arrays.stream(objective.slope(weights).gradient()).sum();
    double up = objective.loss(Arrays.stream(weights).map(each -> each + 1e-6).toArray());
    double down = objective.loss(Arrays.stream(weights).map(each -> each - 1e-6).toArray());
    assertThat(slope).isCloseTo((up - down) / 2e-6, within(1e-7));
  }

  @Test
  void aRecurrentAmplifierCarriesItsStateBehindARecurrentPredistorter() {
    String input = "shape: [1, 5], type: complex";
    Network predistorter = network(input, "gru: 1, conv: {channels: 1, kernel: 3}", "");
    Predistortion chain =
        new Predistortion(network(input, "conv: {channels: 1, kernel: 2}, gru: 1", ""), 1, 9);
    Examples signal = Examples.of(complex(1, 33), complex(1, 33));
    Trainer trainer = trainer(predistorter).through(chain);
    WeightVector vector = WeightVector.of(Problem.of(predistorter, EXACT));
    Objective.Slope framed = trainer.objective(signal).slope(vector.pack(predistorter.weights()));
    Learner.Gradient whole = trainer.learner().gradient(signal);
    assertThat(framed.loss()).isCloseTo(whole.loss(), within(1e-12));
    assertThat(framed.gradient()).containsExactly(vector.pack(whole.weights()), within(1e-12));
  }
}
