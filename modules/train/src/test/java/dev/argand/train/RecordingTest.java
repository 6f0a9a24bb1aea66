package dev.argand.train;

import static dev.argand.train.Fixtures.EXACT;
import static dev.argand.train.Fixtures.complex;
import static dev.argand.train.Fixtures.evaluator;
import static dev.argand.train.Fixtures.network;
import static dev.argand.train.Fixtures.trainer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Complex;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.nn.Network;
import dev.argand.train.data.Data;
import dev.argand.train.data.Dataset;
import dev.argand.train.data.Dataset.Align;
import dev.argand.train.data.Examples;
import dev.argand.train.graph.Problem;
import dev.argand.train.graph.WeightVector;
import dev.argand.train.optim.Objective;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecordingTest {
  private static final String INPUT = "shape: [1, 8], type: complex";
  private static final String TWO_CONVS =
      "conv: {channels: 2, kernel: 4}, softsign, conv: {channels: 1, kernel: 3}";

  @ParameterizedTest
  @ValueSource(
      strings = {
        TWO_CONVS,
        "conv: {channels: 2, kernel: 6, anchor: last}, conv: {channels: 1, kernel: 7, anchor: last}",
        "conv: {channels: 2, kernel: 3, anchor: first}, conv: {channels: 1, kernel: 5, padding: circular}",
        "conv: {channels: 1, kernel: 1}",
        "conv: {channels: 1, kernel: 3, stride: 2}, upsample: 2, conv: {channels: 1, kernel: 3}",
        "conv: {channels: 1, kernel: 3, stride: 2}",
        "conv: {channels: 1, kernel: 3, padding: none}, conv: {channels: 1, kernel: 3, padding: circular}",
        "conv: {channels: 1, kernel: 3, padding: 3}",
        "conv-transpose: {channels: 1, kernel: 5, stride: 2, padding: 0}",
        "conv-transpose: {channels: 1, kernel: 3, stride: 2, padding: 2}",
        "residual: {layers: [conv: {channels: 2, kernel: 3, stride: 2}, conv-transpose: {channels: 1, kernel: 3, stride: 2}]}",
        "gru: 2, conv: {channels: 1, kernel: 1}",
        "pad: {after: 2}, gru: 1",
        "conv: {channels: 3, kernel: 1}, gru: 3, istft: {size: 3, hop: 2, center: false, window: hamming, type: complex}",
        "conv: {channels: 2, kernel: 4}, gru: 1, conv: {channels: 1, kernel: 3, anchor: last}, gru: 1",
        "conv: {channels: 1, kernel: 3, stride: 2}, gru: 1, upsample: 2"
      })
  void framesGiveTheLossAndGradientOfTheWhole(String layers) {
    Network network = network(INPUT, layers, "");
    WeightVector vector = new WeightVector(Problem.of(network, EXACT).learned(), EXACT.precision());
    for (int length : new int[] {6, 27}) {
      Examples recording =
          Examples.of(complex(1, length), complex(2, (int) network.outputLength(length)));
      Learner.Gradient whole = trainer(network).learner().gradient(recording);
      Objective.Slope framed =
          trainer(network).objective(recording).slope(vector.pack(network.weights()));
      assertThat(framed.loss()).isCloseTo(whole.loss(), within(1e-12));
      assertThat(framed.gradient()).containsExactly(vector.pack(whole.weights()), within(1e-12));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "stft: {size: 8, hop: 4}, conv: {channels: 8, kernel: 1}, istft: {size: 8, hop: 4, type: complex}",
        "pool: {operator: mean, window: 4}, conv: {channels: 1, kernel: 3}, upsample: 4"
      })
  void aTargetPastTheLastWholeStrideIsNotScored(String layers) {
    Network network = network("shape: [1, 16], type: complex", layers, "");
    Tensor input = complex(1, 43);
    Tensor target = complex(2, 43);
    double ofOutputs =
        trainer(network).learner().gradient(Examples.of(input, target.slice(0, 0, 40))).loss();
    assertThat(evaluator(network).evaluate(Examples.of(input, target)).loss())
        .isCloseTo(ofOutputs, within(1e-12));
  }

  @Test
  void aTargetIsNotCutToFitOutputsThatStartLate() {
    String unpadded =
        "pool: {operator: mean, window: 4}, upsample: 4, conv: {channels: 1, kernel: 3, padding: none}";
    Examples recording = Examples.of(complex(1, 40), complex(2, 40));
    assertThatThrownBy(() -> evaluator(network(INPUT, unpadded, "")).evaluate(recording))
        .hasMessageContaining("the model turns into 38, but the target has 40");
  }

  @Test
  void excerptsAreSplitAndTrainedOnAsTheWholeRecording() {
    Network network =
        network(
            INPUT, TWO_CONVS, "optimizer: lbfgs, epochs: 2, standardize: true, validation: 0.34");
    Tensor x = complex(1, 70);
    Tensor y = complex(2, 70);
    Dataset pieces =
        Dataset.of(List.of(excerpt(x, y, 0, 25), excerpt(x, y, 25, 47), excerpt(x, y, 47, 70)));
    assertThat(trainer(network).fit(pieces).weights().get("0.weight").toDoubles())
        .containsExactly(
            trainer(network).fit(x, y).weights().get("0.weight").toDoubles(), within(1e-10));
    assertThat(evaluator(network).evaluate(pieces).nmseDb())
        .isCloseTo(evaluator(network).evaluate(x, y).nmseDb(), within(1e-10));
  }

  private static Examples excerpt(Tensor x, Tensor y, int from, int to) {
    int first = Math.max(0, from - 3);
    int end = Math.min(x.size(), to + 3);
    return new Examples(
        Data.array(x.slice(0, first, end)),
        Data.array(y.slice(0, first, end)),
        new Examples.Excerpt(from - first, end - to, from, x.size()));
  }

  @Test
  void segmentsRunAloneAndAverageTheirDecibels() {
    Network network = network(INPUT, TWO_CONVS, "");
    Tensor x = complex(1, 1, 40);
    Tensor y = complex(2, 1, 40);
    double mean = 0;
    for (int first = 0; first < 40; first += 20) {
      mean +=
          evaluator(network)
                  .evaluate(x.slice(1, first, first + 20), y.slice(1, first, first + 20))
                  .nmseDb()
              / 2;
    }
    assertThat((double) evaluator(network).inSegmentsOf(20).evaluate(x, y).figures().get("nmse_db"))
        .isCloseTo(mean, within(1e-12));
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 10, 20, 60})
  void trainingOnSegmentsPadsEachAsEvaluationDoes(int segment) {
    Network network = network(INPUT, TWO_CONVS, "epochs: 1, learning-rate: 0, segment: " + segment);
    Examples recording = Examples.of(complex(1, 60), complex(2, 60));
    assertThat(trainer(network).start(recording).step())
        .isCloseTo(
            evaluator(network).inSegmentsOf(segment).evaluate(recording).loss(), within(1e-12));
  }

  @Test
  void aShortLastSegmentCountsEachInstantOnce() {
    Network pointwise = network(INPUT, "conv: {channels: 1, kernel: 1}", "segment: 25");
    Examples recording = Examples.of(complex(1, 60), complex(2, 60));
    assertThat(trainer(pointwise).start(recording).step())
        .isCloseTo(evaluator(pointwise).evaluate(recording).loss(), within(1e-12));
  }

  @Test
  void aSplitHoldsOutTheEndAsARecordingOfItsOwn() {
    Tensor x = complex(1, 80);
    Tensor y = complex(2, 80);
    Training training =
        trainer(network(INPUT, TWO_CONVS, "validation: 0.25, epochs: 1")).start(Examples.of(x, y));
    Evaluation end = evaluator(training.finish()).evaluate(x.slice(0, 60, 80), y.slice(0, 60, 80));
    assertThat(training.description()).contains("60 instants");
    assertThat(training.history().getFirst().validationLoss().orElseThrow())
        .isCloseTo(end.loss(), within(1e-12));
  }

  @Test
  void everySpellingOfARecordingReadsAlike() {
    Evaluator evaluator = evaluator(network(INPUT, TWO_CONVS, ""));
    Tensor x = complex(1, 30);
    Data y = Data.array(complex(2, 30));
    Evaluation plain = evaluator.evaluate(Examples.of(Data.array(x), y));
    assertThat(plain.description())
        .isEqualTo("a complex recording of 30 instants and 1 channel(s)");
    for (Data spelt :
        List.of(Data.array(x.reshape(Shape.of(30, 1))), Data.array(x.reshape(Shape.of(1, 30))))) {
      assertThat(evaluator.evaluate(Examples.of(spelt, y))).isEqualTo(plain);
    }
  }

  @Test
  void anArrayOfChannelsIsOneRecordingAsInPrediction() {
    Network network = network("shape: [2, 4], type: complex", "conv: {channels: 2, kernel: 3}", "");
    Tensor x = complex(1, 2, 30);
    Evaluation own = evaluator(network).evaluate(x, network.predictor(EXACT).predict(x));
    assertThat(own.description()).isEqualTo("a complex recording of 30 instants and 2 channel(s)");
    assertThat(own.loss()).isZero();
  }

  @Test
  void aModelThatReadsTheWholeSignalTrainsOnWhatItPredicts() {
    for (String global :
        List.of(
            "spectral-conv: {channels: 1, modes: 3}",
            "gru: {units: 1, bidirectional: true}, conv: {channels: 1, kernel: 1}")) {
      Tensor x = complex(1, 29);
      Tensor y = complex(2, 29);
      assertThatThrownBy(() -> trainer(network(INPUT, global, "")).fit(x, y))
          .hasMessageContainingAll(") reads the whole signal", "'segment: 8'", "[1, 29]");
      Training run =
          trainer(network(INPUT, global, "segment: 8, epochs: 1, learning-rate: 0"))
              .start(Examples.of(x, y));
      assertThat(run.step())
          .isCloseTo(evaluator(run.network()).evaluate(x, y).loss(), within(1e-12));
    }
  }

  @Test
  void aLateTargetIsRefusedOrAligned() {
    Network network = network(INPUT, "conv: {channels: 1, kernel: 1}", "optimizer: lbfgs");
    Tensor signal = complex(1, 2300);
    Examples late = Examples.of(signal.slice(0, 300, 2300), signal.slice(0, 0, 2000));
    assertThatThrownBy(() -> trainer(network).fit(late))
        .hasMessageContainingAll("lags the input by 300.00", "Align.CORRECT");
    Network aligned = trainer(network).fit(late.aligning(Align.CORRECT));
    assertThat(evaluator(aligned).evaluate(late).nmseDb()).isLessThan(-40);
    assertThat(trainer(network).fit(late.aligning(Align.IGNORE)).isAligned()).isFalse();
  }

  @Test
  void theAcprDoesNotDependOnSegmentsAndShortSamplesAreRefused() {
    Evaluator identity = evaluator(network(INPUT, "activation: z", "")).withBandwidth(0.2);
    // A tone, and one 80 dB below it in the upper neighbour.
    Tensor x =
        Tensor.generateComplex(
            Shape.of(5135),
            at ->
                new Complex(
                    Math.cos(0.2 * at) + 1e-4 * Math.cos(1.3 * at),
                    Math.sin(0.2 * at) + 1e-4 * Math.sin(1.3 * at)));
    for (int segment : new int[] {64, 2560, 9000}) {
      assertThat((double) identity.inSegmentsOf(segment).evaluate(x, x).figures().get("acpr_db"))
          .isCloseTo(-80, within(0.1));
    }
    Tensor samples = x.slice(0, 0, 5120).reshape(Shape.of(80, 1, 64));
    assertThatThrownBy(() -> identity.evaluate(samples, samples))
        .hasMessageContaining("at least 2048");
  }

  @Test
  void whatDoesNotFitIsRefused() {
    Trainer trainer = trainer(network(INPUT, TWO_CONVS, ""));
    assertThatThrownBy(() -> trainer.fit(complex(1, 30), complex(1, 31)))
        .hasMessage("the input has 30 instants, but the target has 31");
    assertThatThrownBy(() -> trainer.fit(complex(1, 5, 9), complex(1, 5, 9)))
        .hasMessageContainingAll("[5, 9]", "[n, 1, 8]", "layout");
    assertThatThrownBy(() -> trainer.fit(complex(1, 5, 8), complex(1, 4, 8)))
        .hasMessage("the input has 5 samples, but the target has 4");
    assertThatThrownBy(() -> trainer.fit(Tensor.real(Shape.of(2), 1, Double.NaN), complex(1, 2)))
        .hasMessage("instant 2 of the input is not a finite number");
    assertThatThrownBy(() ->
            trainer(network("shape: [1], type: real", "dense: 1", ""))
                .fit(complex(1, 3), complex(1, 3)))
        .hasMessageContaining("to-real");
  }
}
