package dev.argand.train;

import static dev.argand.train.Fixtures.complex;
import static dev.argand.train.Fixtures.evaluator;
import static dev.argand.train.Fixtures.network;
import static dev.argand.train.Fixtures.real;
import static dev.argand.train.Fixtures.trainer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Complex;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.nn.Network;
import dev.argand.train.data.Examples;
import dev.argand.train.optim.Objective;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a run refuses, and what it leaves behind. */
class RunControlTest {
  private static final String SIGNAL = "shape: [1, 8], type: complex";
  private static final String FILTER = "conv: {channels: 1, kernel: 1}";

  @Test
  void aCheckpointBelongsToItsDataModelAndWeights() {
    Tensor x = complex(1, 6, 1, 8);
    Tensor y = complex(2, 6, 1, 8);
    Network start = network(SIGNAL, FILTER, "freeze: 0.bias");
    Training first = trainer(start).start(Examples.of(x, y));
    first.step();
    Checkpoint checkpoint = first.checkpoint();

    Tensor swapped = Tensor.generateComplex(x.shape(), at -> new Complex(x.im(at), x.re(at)));
    assertThatThrownBy(() -> trainer(start).resuming(checkpoint).fit(swapped, y))
        .hasMessageContaining("other data");
    Network ring = network(SIGNAL + ", periodic: true", FILTER, "freeze: 0.bias");
    assertThatThrownBy(() -> trainer(ring).resuming(checkpoint).fit(x, y))
        .hasMessageContaining("other layers");
    Network biased = start.withSomeWeights(Map.of("0.bias", complex(3, 1)));
    assertThatThrownBy(() -> trainer(biased).resuming(checkpoint).fit(x, y))
        .hasMessageContaining("other first weights");
    assertThat(trainer(start).resuming(checkpoint).fit(x, y).weights())
        .isEqualTo(first.finish().weights());
  }

  @Test
  void aBatchNormModelScoresAsItTrained() {
    Tensor unit = real(1, 64, 2);
    Tensor x = Tensor.generateReal(unit.shape(), at -> 5 + 0.01 * unit.re(at));
    Tensor y = Tensor.generateReal(Shape.of(64, 1), at -> unit.re(2 * at) - unit.re(2 * at + 1));
    Network start =
        network("shape: [2], type: real", "batch-norm, dense: 1", "learning-rate: 0.1, epochs: 30");
    Training run = trainer(start).validatingOn(Examples.of(x, y)).start(Examples.of(x, y));
    Network trained = run.finish();
    double mean = IntStream.range(0, 64).mapToDouble(at -> x.re(2 * at)).average().orElseThrow();
    assertThat(trained.weights().get("0.running_mean").re(0)).isCloseTo(mean, within(1e-12));
    double scored = evaluator(trained).evaluate(x, y).loss();
    assertThat(scored).isLessThan(2 * run.loss());
    assertThat(run.history().getLast().validationLoss().orElseThrow())
        .isCloseTo(scored, within(1e-12));
  }

  @Test
  void anInterruptEndsTheCallAndNotTheRun() {
    Examples data = Examples.of(complex(1, 40), complex(2, 40));
    Trainer trainer = trainer(network(SIGNAL, FILTER, ""));
    Training run = trainer.start(data);
    Thread.currentThread().interrupt();
    try {
      assertThatThrownBy(run::finish).isInstanceOf(CancellationException.class);
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
    assertThat(run.finish().weights()).isEqualTo(trainer.fit(data).weights());
  }

  @Test
  void anObjectiveRefusesAVectorOfAnotherLength() {
    Objective objective =
        trainer(network(SIGNAL, FILTER, "")).objective(Examples.of(complex(1, 40), complex(2, 40)));
    assertThatThrownBy(() -> objective.loss(new double[5]))
        .hasMessageContainingAll("4 real weights", "5");
  }

  @Test
  void aPredistorterIsTrainedAndScoredOnItsTarget() {
    Network identity = network(SIGNAL, "activation: z", "");
    Predistortion chain = new Predistortion(identity, 1, 100);
    Tensor x = complex(1, 40);
    Tensor late =
        Tensor.generateComplex(x.shape(), at -> at == 0 ? new Complex(0, 0) : x.get(at - 1));
    Network start =
        network(SIGNAL, "conv: {channels: 1, kernel: 3}", "optimizer: lbfgs, epochs: 20");
    Network delay = trainer(start).through(chain).fit(x, late);
    assertThat(delay.weights().get("0.weight").toDoubles())
        .containsExactly(new double[] {1, 0, 0, 0, 0, 0}, within(1e-6));
    Linearization effect =
        Linearization.of(
            delay.predictor(Fixtures.EXACT), chain, Examples.of(x, late), OptionalDouble.empty());
    assertThat(effect.predistorted().evmDb()).isLessThan(-100);
  }
}
