package dev.argand.train;

import static dev.argand.train.Fixtures.EXACT;
import static dev.argand.train.Fixtures.complex;
import static dev.argand.train.Fixtures.network;
import static dev.argand.train.Fixtures.real;
import static dev.argand.train.Fixtures.trainer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.nn.Network;
import dev.argand.train.Cluster.Shard;
import dev.argand.train.data.Dataset;
import dev.argand.train.data.Examples;
import dev.argand.train.optim.Objective;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ClusterTest {
  private static final String PAIR = "shape: [2], type: complex";
  private static final String REALS = "shape: [2], type: real";
  private static final String HIDDEN = "dense: 3, softsign, dense: 1";
  private static final Dataset EMPTY = Dataset.of(List.of());
  private static final Tensor X = complex(1, 20, 2);
  private static final Tensor Y = complex(2, 20, 1);

  private record Here(Supplier<List<Shard>> shards) implements Cluster {
    @Override
    public <R extends Serializable> R run(Job<R> job) {
      return shards.get().stream().map(job::on).reduce(job::merge).orElseThrow();
    }
  }

  private static List<Shard> shards(Network network, Dataset... data) {
    return IntStream.range(0, data.length)
        .mapToObj(at -> new Shard(network, EXACT, data[at], at))
        .toList();
  }

  private static Cluster cluster(Network network, Dataset... data) {
    List<Shard> shards = shards(network, data);
    return new Here(() -> shards);
  }

  private static Examples rows(Tensor x, Tensor y, int from, int to) {
    return Examples.of(x.slice(0, from, to), y.slice(0, from, to));
  }

  private static void assertClose(Network found, Network wanted) {
    wanted
        .weights()
        .forEach((key, value) ->
            assertThat(found.weights().get(key).toDoubles())
                .as(key)
                .containsExactly(value.toDoubles(), within(1e-10)));
  }

  @Test
  void theObjectiveIsThatOfTheWholeEvenIfAShardHasNoShare() {
    Network network = network(PAIR, HIDDEN, "loss: nmse, standardize: true");
    Tensor y = Tensor.concat(0, List.of(Tensor.real(Shape.of(3, 1), 0.0, 0, 0), Y.slice(0, 3, 20)));
    Objective whole = trainer(network).objective(Examples.of(X, y));
    Objective parts =
        trainer(network).objective(cluster(network, rows(X, y, 0, 3), EMPTY, rows(X, y, 3, 20)));
    double[] weights = real(3, (int) network.parameterCount()).toDoubles();
    assertThat(parts.loss(weights)).isCloseTo(whole.loss(weights), within(1e-12));
    assertThat(parts.slope(weights).gradient())
        .containsExactly(whole.slope(weights).gradient(), within(1e-12));
    double[][] wanted = whole.curvature(weights, 1, 2048);
    double[][] found = parts.curvature(weights, 1, 2048);
    for (int row = 0; row < wanted.length; row++) {
      assertThat(found[row]).containsExactly(wanted[row], within(1e-12));
    }
  }

  @Test
  void oneShardIsTheLocalRunWhateverTheRounds() {
    Network network =
        network(
            PAIR,
            "dense: 3, batch-norm, dropout: 0.2, dense: 1",
            "batch: 4, epochs: 3, warmup: 3, schedule: cosine, learning-rate: 0.05, validation: 0.2, freeze: [0.bias]");
    Training local = trainer(network).start(Examples.of(X, Y));
    Training remote = trainer(network).start(cluster(network, Examples.of(X, Y)), 3);
    assertClose(remote.finish(), local.finish());
    assertThat(remote.network().weights().get("0.bias")).isEqualTo(network.weights().get("0.bias"));
    assertThat(remote.history().getLast().validationLoss().orElseThrow())
        .isCloseTo(local.history().getLast().validationLoss().orElseThrow(), within(1e-10));
  }

  @Test
  void roundsOfOneStepAreSgdOnTheJoinedBatchesWithTheClassesOfTheWhole() {
    Network network =
        network(
            REALS,
            "dense: 3",
            "loss: cross-entropy, class-weights: [1, 5, 0.5], optimizer: momentum, learning-rate: 0.1, epochs: 4, standardize: true");
    Tensor x = real(1, 9, 2);
    // The first shard alone would be numbered from 0.
    Tensor y = Tensor.integers(Shape.of(9), 1, 2, 1, 3, 3, 2, 3, 3, 3);
    Network remote =
        trainer(network)
            .start(cluster(network, rows(x, y, 0, 3), rows(x, y, 3, 9), EMPTY), 1)
            .finish();
    assertClose(remote, trainer(network).fit(x, y));
    assertThat(remote.classes()).containsExactly("1", "2", "3");
  }

  @Test
  void everyRowOfUnevenShardsCountsOnceInAnEpoch() {
    Network network = network(PAIR, HIDDEN, "batch: 2, epochs: 2, learning-rate: 0");
    Training training =
        trainer(network).start(cluster(network, rows(X, Y, 0, 5), rows(X, Y, 5, 20)), 3);
    training.finish();
    double loss = Fixtures.evaluator(network).evaluate(X, Y).loss();
    assertThat(training.history())
        .hasSize(2)
        .allSatisfy(epoch -> assertThat(epoch.loss()).isCloseTo(loss, within(1e-12)));
  }

  @Test
  void shardsThatAreLostAtEveryStepChangeNoBitAndNeitherDoesResuming() {
    Network network = network(PAIR, "dense: 3, dropout: 0.3, dense: 1", "batch: 4, epochs: 2");
    Dataset[] data = {rows(X, Y, 0, 7), rows(X, Y, 7, 20)};
    Training first = trainer(network).start(cluster(network, data), 2);
    first.step();
    Training resumed =
        trainer(network)
            .resuming(first.checkpoint())
            .start(new Here(() -> shards(network, data)), 2);
    assertThat(resumed.finish().weights()).isEqualTo(first.finish().weights());
  }

  @Test
  void eachShardDrawsItsOwnNoise() {
    Network network = network(PAIR, "dense: 8, dropout: 0.5, dense: 1", "epochs: 1");
    Examples same = rows(X, Y, 0, 1);
    assertThat(trainer(network).start(cluster(network, same, same), 1).step())
        .isNotCloseTo(trainer(network).start(cluster(network, same), 1).step(), within(1e-6));
  }

  @Test
  void divergenceNamesTheLayer() {
    Network network =
        network(
            PAIR,
            "dense: 3, activation: z * z, dense: 1",
            "optimizer: sgd, learning-rate: 100, batch: 1");
    assertThatThrownBy(() ->
            trainer(network)
                .start(cluster(network, rows(X, Y, 0, 9), rows(X, Y, 9, 20)), 4)
                .finish())
        .hasMessageContaining("is the first whose")
        .isInstanceOfSatisfying(
            DivergedException.class,
            fault ->
                assertThat(fault.lastGood().weights().values())
                    .allMatch(value -> value.firstNotFinite() < 0));
  }

  @Test
  void whatCannotBeDoneIsRefused() {
    Network network = network(PAIR, "dense: 3, batch-norm, dense: 1", "optimizer: lbfgs");
    Dataset[] nothing = Collections.nCopies(2, EMPTY).toArray(Dataset[]::new);
    assertThatThrownBy(() -> trainer(network).start(cluster(network, nothing), 1))
        .hasMessage("there is nothing in the training data");
    Cluster cluster = cluster(network, Examples.of(X, Y));
    assertThatThrownBy(() -> trainer(network).start(cluster, 1))
        .hasMessageContaining("no dropout, batch normalisation");
    assertThatThrownBy(() -> trainer(network).validatingOn(Examples.of(X, Y)).start(cluster, 1))
        .hasMessageContaining("'validation: 0.2'");
  }

  @Test
  void aCheckpointIsRefusedOnOtherDataOfTheSameEnergy() {
    Network network = network(PAIR, HIDDEN, "epochs: 2");
    Training first = trainer(network).start(cluster(network, Examples.of(X, Y)), 1);
    first.step();
    Trainer resuming = trainer(network).resuming(first.checkpoint());
    Tensor negated = Tensor.generateComplex(Y.shape(), at -> Y.get(at).times(-1));

    assertThat(resuming.start(cluster(network, Examples.of(X, Y)), 1).stepsDone()).isEqualTo(1);
    assertThatThrownBy(() -> resuming.start(cluster(network, Examples.of(X, negated)), 1))
        .hasMessageContaining("other data");
  }
}
