package dev.argand.conformance.graphs;

import static dev.argand.conformance.graphs.Graphs.EXACT;
import static dev.argand.conformance.graphs.Graphs.assertClose;
import static dev.argand.conformance.graphs.Graphs.complex;
import static dev.argand.conformance.graphs.Graphs.network;
import static dev.argand.conformance.graphs.Graphs.real;
import static dev.argand.train.Train.crossEntropy;
import static dev.argand.train.Train.losses;
import static dev.argand.train.Train.mse;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.ArgandException;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.nn.Network;
import dev.argand.train.Checkpoint;
import dev.argand.train.Evaluation;
import dev.argand.train.Evaluator;
import dev.argand.train.Linearization;
import dev.argand.train.Predistortion;
import dev.argand.train.Trainer;
import dev.argand.train.Training;
import dev.argand.train.data.Data;
import dev.argand.train.data.Dataset;
import dev.argand.train.data.Examples;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GraphTrainingTest {
  private static final String GAIN =
      """
      inputs: {signal: {shape: [1, 8], type: complex}, level: {shape: [1], type: real}}
      layers:
        - {conv: {channels: 1, kernel: 3, bias: false}, as: filtered}
        - {dense: 1, from: level}
        - compute: filtered * z
      """;

  private static Tensor scaled(Tensor values, double factor) {
    return Tensor.generateComplex(values.shape(), at -> values.get(at).times(factor));
  }

  private static Examples receiverData() {
    return Examples.named(
        Map.of(
            "signal",
            Data.array(scaled(complex(1, 12, 1, 16), 5)),
            "level",
            Data.array(real(2, 12, 2))),
        Map.of(
            "wave", Data.array(scaled(complex(3, 12, 1, 16), 3)),
            "kind",
                Data.names(
                    IntStream.range(0, 12)
                        .mapToObj(at -> "abc".substring(at % 3, at % 3 + 1))
                        .toList())));
  }

  @Test
  void eachOutputHasItsOwnScalesClassesAndFigures() {
    Network start =
        network(NamedValuesTest.RECEIVER)
            .withTrain(
                losses().of("wave", mse()).of("kind", crossEntropy().labelSmoothing(0.1), 0.1))
            .withTrain(
                Map.of(
                    "standardize",
                    true,
                    "epochs",
                    2,
                    "batch",
                    4,
                    "validation",
                    0.25,
                    "monitor",
                    "kind.accuracy",
                    "freeze",
                    "mixed",
                    "augment",
                    "phase"));
    Training run = Trainer.of(start, EXACT).start(receiverData());
    Network trained = run.finish();

    assertThat(trained.classes("kind")).containsExactly("a", "b", "c");
    assertThat(trained.inputScales().byChannel().getFirst()).isCloseTo(5, within(0.7));
    assertThat(trained.outputScales().byChannel().getFirst()).isCloseTo(3, within(0.5));
    assertThat(trained.outputScales().byChannel().subList(1, 4)).containsOnly(1.0);
    assertThat(trained.weights().get("3.weight")).isEqualTo(start.weights().get("3.weight"));
    assertThat(trained.weights().get("9.weight")).isNotEqualTo(start.weights().get("9.weight"));
    assertThat(run.history().getLast().metrics())
        .containsOnlyKeys("wave.loss", "kind.loss", "kind.accuracy");

    Examples data = receiverData();
    Evaluation all = Evaluator.of(trained.predictor(EXACT)).evaluate(data);
    Function<String, Evaluation> alone =
        name ->
            Evaluator.of(trained.withOutputs(name).predictor(EXACT))
                .evaluate(
                    Examples.named(
                        data.inputs(), Map.of(name, requireNonNull(data.targets().get(name)))));
    assertThat(all.loss())
        .isCloseTo(alone.apply("wave").loss() + alone.apply("kind").loss(), within(1e-10));
    assertThat(all.metric("wave.nmse-db")).isCloseTo(alone.apply("wave").nmseDb(), within(1e-10));
    assertThat(all.metric("kind.accuracy")).isEqualTo(alone.apply("kind").accuracy());
    assertThat(all.confusion().orElseThrow().classes()).containsExactly("a", "b", "c");
  }

  @Test
  void aRunWithSeveralOutputsResumes() {
    Trainer trainer =
        Trainer.of(
            network(NamedValuesTest.RECEIVER).withTrain(Map.of("epochs", 1, "batch", 4)), EXACT);
    Training first = trainer.start(receiverData());
    first.step();
    assertThat(trainer.resuming(first.checkpoint()).fit(receiverData()).weights())
        .isEqualTo(first.finish().weights());
  }

  @Test
  void aNamedValueIsTheLoss() {
    Network network =
        network(
            """
            input: {shape: [1], type: real}
            layers: [{dense: {units: 1, bias: false}, as: root}, {compute: (z - 3 * x)^2, as: misfit}]
            outputs: [root]
            train: {loss: misfit, optimizer: lbfgs}
            """);
    Network trained =
        Trainer.of(network, EXACT).fit(Examples.of(Map.of("x", real(1, 8, 1)), Map.of()));
    assertThat(requireNonNull(trained.weights().get("0.weight")).re(0)).isCloseTo(3, within(1e-6));

    Network zero = network.withSomeWeights(Map.of("0.weight", Tensor.real(Shape.of(1, 1), 0)));
    Examples two = Examples.of(Map.of("x", Tensor.real(Shape.of(2, 1), 1, 3)), Map.of());
    assertThat(Evaluator.of(zero.predictor(EXACT)).evaluate(two).loss())
        .isCloseTo((9 + 81) / 2.0, within(1e-12));
  }

  @Test
  void standardizingLeavesIndicesWhole() {
    Network network =
        network(
            """
            inputs: {u: {shape: [1], type: real}, device: {shape: [1], type: real}}
            layers: [{embedding: {entries: 3, channels: 1}, from: device}, compute: u * z]
            train: {standardize: true, epochs: 1}
            """);
    Map<String, Tensor> inputs =
        Map.of(
            "u", Tensor.real(Shape.of(3, 1), 4, -4, 4),
            "device", Tensor.real(Shape.of(3, 1), 0, 1, 2));
    Network trained = Trainer.of(network, EXACT).fit(Examples.of(inputs, real(1, 3, 1)));
    assertThat(trained.inputScales().byChannel()).containsExactly(4.0, 1.0);
  }

  @Test
  void paddingUnderAMaskCountsAsLittleAsPositionsThatAreNotThere() {
    String layers = "layers: [{conv: {channels: 2, kernel: 2, anchor: last}}]\n";
    Network masked =
        network(
            "inputs: {u: {shape: [1, 6], type: real}, valid: {shape: [1, 6], type: real}}\n"
                + layers
                + "train: {loss: {y: {mse: {mask: valid}}}}");
    Tensor input = real(1, 2, 1, 6);
    Tensor target = real(2, 2, 2, 6);
    Tensor valid = Tensor.generateReal(Shape.of(2, 1, 6), at -> at < 8 ? 1 : 0);
    Examples padded = Examples.of(Map.of("u", input, "valid", valid), target);
    Dataset ragged =
        Dataset.of(
            List.of(
                Examples.of(input.slice(0, 0, 1), target.slice(0, 0, 1)),
                Examples.of(
                    input.slice(0, 1, 2).slice(2, 0, 2), target.slice(0, 1, 2).slice(2, 0, 2))));
    Network plain = network("input: {shape: [1, 6], type: real}\n" + layers);

    double[] weights = real(3, 6).toDoubles();
    assertThat(Trainer.of(masked, EXACT).objective(padded).slope(weights).gradient())
        .containsExactly(
            Trainer.of(plain, EXACT).objective(ragged).slope(weights).gradient(), within(1e-12));
    assertThat(Evaluator.of(masked.predictor(EXACT)).evaluate(padded).nmseDb())
        .isCloseTo(Evaluator.of(plain.predictor(EXACT)).evaluate(ragged).nmseDb(), within(1e-10));
  }

  private static Examples recording(long seed, double level, double gain) {
    Tensor signal = complex(seed, 150);
    return Examples.of(
        Map.of("signal", signal, "level", Tensor.real(Shape.of(1), level)), scaled(signal, gain));
  }

  @Test
  void aConditionedAmplifierIsLearnedFromRecordingsAndPredistorted() {
    Map<String, Object> fit = Map.of("optimizer", "levenberg-marquardt", "epochs", 20);
    Network amplifier =
        Trainer.of(network(GAIN).withTrain(fit), EXACT)
            .fit(Dataset.of(List.of(recording(1, 0, 2), recording(2, 1, 4))));
    Tensor signal = complex(3, 1, 40);
    Tensor halfway = Tensor.real(Shape.of(1), 0.5);
    assertClose(
        amplifier.predictor(EXACT).given(Map.of("level", halfway)).predict(signal),
        scaled(signal, 3),
        1e-5);

    Predistortion chain = new Predistortion(amplifier, 1, 100);
    Dataset wanted = Dataset.of(List.of(recording(4, 0, 1), recording(5, 1, 1)));
    Network predistorter =
        Trainer.of(network(GAIN).withTrain(fit), EXACT).through(chain).fit(wanted);
    assertClose(
        predistorter
            .predictor(EXACT)
            .given(Map.of("level", Tensor.real(Shape.of(1), 1.0)))
            .predict(signal),
        scaled(signal, 0.25),
        1e-4);
    Linearization effect =
        Linearization.of(predistorter.predictor(EXACT), chain, wanted, OptionalDouble.empty());
    assertThat(effect.predistorted().evmDb()).isLessThan(-60);
    assertThat(effect.plain().evmDb()).isGreaterThan(-15);

    Network blind =
        network(
            "input: {shape: [1, 8], type: complex}\nlayers: [{conv: {channels: 1, kernel: 1}}]");
    assertThatThrownBy(() -> Trainer.of(blind, EXACT).through(chain))
        .hasMessageContaining("the amplifier also takes 'level'");
  }

  @Test
  void framesOfTwoOutputsAddUpToTheRecording() {
    Network network =
        network(
            """
            inputs: {u: {shape: [1, 8], type: real}, level: {shape: [1], type: real}}
            layers:
              - {conv: {channels: 2, kernel: 3}, as: near}
              - compute: z * level
              - {gru: 1, as: far}
            outputs: [near, far]
            train: {loss: {near: {mse: 0.5}, far: l1}}
            """);
    Examples data =
        Examples.of(
            Map.of("u", real(1, 37), "level", real(2, 1)),
            Map.of("near", real(3, 2, 37), "far", real(4, 37)));
    Training run =
        Trainer.of(network.withTrain(Map.of("learning-rate", 0, "epochs", 1)), EXACT)
            .validatingOn(data)
            .start(data);
    run.finish();
    assertThat(run.description()).contains("frame");
    assertThat(run.history().getFirst().validationLoss().orElseThrow())
        .isCloseTo(Evaluator.of(network.predictor(EXACT)).evaluate(data).loss(), within(1e-12));
  }

  @Test
  void aGeneratorGivesNewExamplesAtEachStepAndTheSameOnesAgain() {
    Set<Double> firstEntries = new HashSet<>();
    Dataset data =
        Dataset.generated(
            8,
            (random, count) -> {
              Tensor input = Tensor.generateReal(Shape.of(count, 1), _ -> random.nextGaussian());
              firstEntries.add(input.re(0));
              return Examples.of(input, Tensor.generateReal(input.shape(), at -> 2 * input.re(at)));
            });
    Trainer trainer =
        Trainer.of(
            network(
                "input: {shape: [1], type: real}\nlayers: [{dense: 1}]\ntrain: {optimizer: sgd, learning-rate: 0.2, batch: 4, epochs: 20}"),
            EXACT);
    Training run = trainer.start(data);
    run.step();
    Checkpoint early = run.checkpoint();
    Network trained = run.finish();

    assertThat(firstEntries).hasSize(1 + 40);
    assertThat(requireNonNull(trained.weights().get("0.weight")).re(0)).isCloseTo(2, within(1e-3));
    assertThat(trainer.resuming(early).fit(data).weights()).isEqualTo(trained.weights());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          loss: {wav: mse}                            | unknown output or named value 'wav'
          loss: {taps: mse}                           | must be listed under 'outputs'
          loss: {wave: mse, taps: 0.1}                | 'taps' is complex
          loss: {wave: {mse: {epochs: 3}}}            | unknown option 'epochs'
          loss: {wave: {mse: {mask: level}}}          | the mask 'level' must be real [1, 16]
          loss: {wave: mse}                           | unknown target 'kind'
          loss: {wave: mse, kind: mse}, monitor: nmse-db | choose one of [wave.nmse-db, kind.nmse-db]
          loss: {wave: nmse, kind: cross-entropy}, optimizer: lbfgs | a full-batch optimiser cannot add it
          """)
  void aLossThatDoesNotFitIsRefused(String train, String cause) {
    String text = NamedValuesTest.RECEIVER.replaceAll("train: .*", "train: {" + train + "}");
    assertThatThrownBy(() -> Trainer.of(network(text), EXACT).start(receiverData()))
        .isInstanceOf(ArgandException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void termsThatDoNotAddUpAreNoObjective() {
    String text =
        NamedValuesTest.RECEIVER.replaceAll(
            "train: .*", "train: {loss: {wave: nmse, kind: cross-entropy}}");
    assertThatThrownBy(() -> Trainer.of(network(text), EXACT).objective(receiverData()))
        .hasMessageContaining("the term 'wave' of the loss is a ratio");
  }
}
