package dev.argand.train;

import static dev.argand.train.Fixtures.evaluator;
import static dev.argand.train.Fixtures.network;
import static dev.argand.train.Fixtures.real;
import static dev.argand.train.Fixtures.trainer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.nn.Network;
import dev.argand.train.Evaluation.Confusion;
import dev.argand.train.data.Examples;
import org.junit.jupiter.api.Test;

class MetricsTest {
  @Test
  void theRelativeErrorIsAMeanOverSamplesAndTheNmseIsOverAll() {
    Evaluation score =
        evaluator(network("shape: [1], type: real", "activation: z", ""))
            .evaluate(Tensor.real(Shape.of(2, 1), 1.1, 10.1), Tensor.real(Shape.of(2, 1), 1.0, 10));
    assertThat(score.metric("relative-l2")).isCloseTo(0.055, within(1e-12));
    assertThat(score.nmseDb()).isCloseTo(10 * Math.log10(0.02 / 101), within(1e-9));
  }

  @Test
  void theEvmLeavesOutAComplexGain() {
    Tensor wanted = Tensor.interleaved(Shape.of(2), 1.0, 0, 1, 0);
    Tensor turned = Tensor.interleaved(Shape.of(2), 0.0, 2.2, 0, 1.8);
    Evaluation score =
        evaluator(network("shape: [1, 2], type: complex", "activation: z", ""))
            .evaluate(turned, wanted);
    assertThat(score.metric("evm-db")).isCloseTo(-20, within(1e-9));
  }

  @Test
  void accuracyCountsWhatTheConfusionMatrixDoes() {
    Tensor logits = Tensor.real(Shape.of(4, 3), 1.0, 1, 0, 0, 2, 2, 0, 0, 3, 5, 0, 0);
    Network network =
        network("shape: [3], type: real", "activation: z", "loss: cross-entropy, ignore-label: 9");
    Evaluation score =
        evaluator(network).evaluate(logits, Tensor.integers(Shape.of(4), 0, 2, 2, 9));
    assertThat(score.accuracy()).isCloseTo(2 / 3.0, within(1e-12));
    assertThat(score.confusion().orElseThrow().cells())
        .containsExactly(
            new Confusion.Cell(0, 0, 1), new Confusion.Cell(2, 1, 1), new Confusion.Cell(2, 2, 1));
  }

  @Test
  void aMetricDrivesPatienceAndKeepBest() {
    Tensor x = real(1, 40, 2);
    Examples data =
        Examples.of(x, Tensor.generateReal(Shape.of(40), at -> x.re(2 * at) > 0 ? 1 : 0));
    Network start =
        network("shape: [2], type: real", "dense: 2", "")
            .withTrain(
                Train.crossEntropy(),
                Train.adam(0.3),
                Train.epochs(200).patience(8).monitor(Train.accuracy()));
    Trainer trainer = trainer(start).validatingOn(data);
    Training run = trainer.start(data);
    run.step();
    Checkpoint early = run.checkpoint();
    Network trained = run.finish();
    Epoch best = run.bestEpoch().orElseThrow();
    // The loss goes on falling, but the accuracy cannot.
    assertThat(run.history()).hasSize(best.number() + 8);
    assertThat(run.history().getLast().validationLoss().orElseThrow())
        .isLessThan(best.validationLoss().orElseThrow());
    assertThat(best.metrics())
        .containsEntry("accuracy", evaluator(trained).evaluate(data).accuracy());
    assertThat(run.history())
        .allMatch(epoch -> epoch.metrics().get("accuracy") <= best.metrics().get("accuracy"));
    Training resumed = trainer.resuming(early).start(data);
    resumed.finish();
    assertThat(resumed.history()).isEqualTo(run.history());
  }

  @Test
  void validationFiguresAreThoseOfTheHeldOutDataInTheUsersUnits() {
    Network start =
        network(
            "shape: [2], type: real",
            "dense: 2",
            "standardize: true, validation: 0.25, metrics: [nmse-db, relative-l2]");
    Tensor noise = real(2, 40, 2);
    Training run =
        trainer(start)
            .start(
                Examples.of(
                    real(1, 40, 2),
                    Tensor.generateReal(noise.shape(), at -> noise.re(at) * (1 + at % 2 * 99))));
    run.finish();
    Evaluation held = run.evaluateValidation().orElseThrow();
    assertThat(held.description()).startsWith("10 ");
    assertThat(run.evaluateTraining().orElseThrow().description()).startsWith("30 ");
    assertThat(run.history().getLast().metrics())
        .hasSize(2)
        .allSatisfy(
            (name, figure) -> assertThat(figure).isCloseTo(held.metric(name), within(1e-10)));
  }

  @Test
  void aLossFormulaSeesTheInput() {
    Network twice =
        network("shape: [1], type: real", "activation: 2 * z", "loss: abs(input * error)");
    assertThat(
            evaluator(twice)
                .evaluate(Tensor.real(Shape.of(2, 1), 3.0, 1), Tensor.real(Shape.of(2, 1), 1.0, 1))
                .loss())
        .isEqualTo((15 + 1) / 2.0);
  }

  @Test
  void scoringNeedsNoOptimizer() {
    Network trained =
        network(
            "shape: [1], type: real", "activation: z", "loss: l1, optimizer: absent, alpha: 0.9");
    assertThat(
            evaluator(trained)
                .evaluate(Tensor.real(Shape.of(1, 1), 3.0), Tensor.real(Shape.of(1, 1), 1.0))
                .loss())
        .isEqualTo(2);
  }
}
