package dev.argand.train;

import static dev.argand.train.Fixtures.complex;
import static dev.argand.train.Fixtures.evaluator;
import static dev.argand.train.Fixtures.network;
import static dev.argand.train.Fixtures.real;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.nn.Network;
import dev.argand.signal.Spectrum.Carriers;
import dev.argand.train.data.Data;
import dev.argand.train.data.Dataset;
import dev.argand.train.data.Examples;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A group, or what is left after a skip, scores as those examples would alone. */
class GroupsTest {
  private static final Network IDENTITY =
      network("shape: [1, 16], type: complex", "activation: z", "");
  private static final Evaluator PLAIN = evaluator(IDENTITY);

  private static Examples examples(int seed, int... shape) {
    return Examples.of(complex(seed, shape), complex(seed + 100, shape));
  }

  private static Examples part(Examples recording, int from, int to) {
    return Examples.of(
        recording.input().values().slice(0, from, to),
        recording.target().values().slice(0, from, to));
  }

  private static Data names(String... names) {
    return Data.names(List.of(names));
  }

  private static void assertSame(Evaluation found, Evaluation expected) {
    assertThat(found.loss()).isCloseTo(expected.loss(), within(1e-9));
    assertThat(found.metrics().keySet()).isEqualTo(expected.metrics().keySet());
    expected
        .metrics()
        .forEach((name, figure) ->
            assertThat(found.metric(name)).as(name).isCloseTo(figure, within(1e-8)));
  }

  private static Evaluation first(Evaluation grouped) {
    return grouped.groups().getFirst().result();
  }

  @Test
  void samplesOfSeveralShapesKeepTheirGroups() {
    List<Examples> parts =
        List.of(examples(1, 1, 1, 16), examples(2, 2, 1, 20), examples(3, 1, 1, 16));
    Evaluation grouped = PLAIN.by(names("b", "a", "a", "b")).evaluate(Dataset.of(parts));
    assertSame(grouped, PLAIN.evaluate(Dataset.of(parts)));
    assertSame(first(grouped), PLAIN.evaluate(parts.get(1)));
  }

  @Test
  void recordingsAndSegmentsHaveSpectraOfTheirOwn() {
    Evaluator radio = PLAIN.withBandwidth(0.2).withCarriers(new Carriers(2, 0.1, 0.01));
    Examples one = examples(1, 2500);
    Examples two = examples(2, 2100);
    Dataset both = Dataset.of(List.of(part(one, 0, 999).continued(), part(one, 999, 2500), two));
    assertSame(first(radio.by(names("a", "b")).evaluate(both)), radio.evaluate(one));
    assertSame(
        first(radio.inSegmentsOf(1000).by(names("b", "a")).evaluate(both)),
        radio.inSegmentsOf(1000).evaluate(two));

    // The first group is too short for a spectrum, and has the other figures all the same.
    Evaluation bySegment = radio.inSegmentsOf(2200).by(names("b", "a")).evaluate(one);
    assertSame(first(bySegment), PLAIN.evaluate(part(one, 2200, 2500)));
  }

  @Test
  void instantsAndSkipsDoNotDependOnThePieces() {
    // Longer than a piece, with a skip and a group that end in the second.
    Examples whole = examples(1, 70_000);
    Data levels = Data.array(Tensor.generateReal(Shape.of(70_000), at -> at < 60_000 ? 1 : 2));
    Evaluation skipped = PLAIN.skipping(40_000).by(levels).evaluate(whole);
    assertSame(skipped, PLAIN.evaluate(part(whole, 40_000, 70_000)));
    assertSame(first(skipped), PLAIN.evaluate(part(whole, 40_000, 60_000)));
    assertSame(first(PLAIN.by(levels).evaluate(whole)), PLAIN.evaluate(part(whole, 0, 60_000)));
  }

  @Test
  void eachSegmentHasItsOwnTransient() {
    Examples whole = examples(1, 43);
    Dataset rests = Dataset.of(List.of(part(whole, 5, 20), part(whole, 25, 40)));
    assertSame(
        PLAIN.inSegmentsOf(20).skipping(5).evaluate(whole), PLAIN.inSegmentsOf(20).evaluate(rests));
    assertThatThrownBy(() -> PLAIN.inSegmentsOf(20).by(names("a", "b")).evaluate(whole))
        .hasMessageContaining("1 recording(s), 3 segment(s) and 43 instants");
  }

  @Test
  void aGroupWithoutLabelsHasNoFigures() {
    Network classifier =
        network("shape: [2], type: real", "activation: z", "loss: cross-entropy, ignore-label: 9");
    Data tenths = Data.array(Tensor.real(Shape.of(3), new float[] {0.1f, 0.2f, 0.2f}));
    Evaluation.Group<Evaluation> unlabelled =
        evaluator(classifier)
            .by(tenths)
            .evaluate(real(1, 3, 2), Tensor.integers(Shape.of(3), 9, 0, 1))
            .groups()
            .getFirst();
    assertThat(unlabelled.name()).isEqualTo("0.1");
    assertThat(unlabelled.result().figures()).doesNotContainKeys("loss", "accuracy", "macro_f1");
  }

  @Test
  void aPredistorterIsScoredByGroupToo() {
    Predistortion chain =
        new Predistortion(network("shape: [1, 16], type: complex", "activation: 2 * z", ""), 2, 9);
    Network bent = network("shape: [1, 16], type: complex", "activation: z * 1.1", "");
    Tensor x = complex(1, 120);
    Linearization effect =
        evaluator(bent)
            .inSegmentsOf(60)
            .withOpenDpd(Carriers.band(0.2))
            .by(names("a", "b"))
            .linearize(chain, Examples.of(x, x));
    assertThat(effect.groups())
        .hasSize(2)
        .allSatisfy(group ->
            assertThat(group.result().predistorted().channels().get("opendpd_evm_db"))
                .isCloseTo(-20, within(1e-9)));
    assertThat(effect.groups().stream().mapToDouble(group -> group.result().drivePeak()).max())
        .hasValue(effect.drivePeak());
  }
}
