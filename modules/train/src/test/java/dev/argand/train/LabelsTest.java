package dev.argand.train;

import static dev.argand.train.Fixtures.evaluator;
import static dev.argand.train.Fixtures.network;
import static dev.argand.train.Fixtures.trainer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.nn.Network;
import dev.argand.train.data.Data;
import dev.argand.train.data.Examples;
import java.util.List;
import org.junit.jupiter.api.Test;

class LabelsTest {
  private static final Tensor X = Tensor.real(Shape.of(4, 2), 1.0, 0, 0, 1, -1, -1, 2, 0);
  private static final Network START =
      network(
          "shape: [2], type: real",
          "dense: 3",
          "loss: cross-entropy, learning-rate: 0.3, epochs: 30");

  private static Network fit(Data labels) {
    return trainer(START).fit(Examples.of(Data.array(X), labels));
  }

  private static Data numbers(int... labels) {
    return Data.array(Tensor.integers(Shape.of(labels.length), labels));
  }

  @Test
  void everyKindOfLabelTrainsAlike() {
    Network indices = fit(numbers(2, 0, 1, 2));
    Network fromOne = fit(numbers(3, 1, 2, 3));
    Network names = fit(Data.names(List.of("wood", "city", "sea", "wood")));
    Network oneHot =
        fit(Data.table(Tensor.integers(Shape.of(4, 3), 0, 0, 1, 1, 0, 0, 0, 1, 0, 0, 0, 1)));
    assertThat(List.of(fromOne.weights(), names.weights(), oneHot.weights()))
        .containsOnly(indices.weights());
    assertThat(fromOne.classes()).containsExactly("1", "2", "3");
    assertThat(names.classes()).containsExactly("city", "sea", "wood");
  }

  @Test
  void theSavedMappingServesDataThatLackAClass() {
    Evaluation score =
        evaluator(fit(numbers(3, 1, 2, 3)))
            .evaluate(Examples.of(Data.array(X), numbers(1, 1, 2, 2)));
    assertThat(score.figures()).containsEntry("accuracy", 0.5);
    assertThat(score.confusion().orElseThrow().counts())
        .containsExactly(List.of(1L, 0L, 1L), List.of(0L, 1L, 1L), List.of(0L, 0L, 0L));
  }

  @Test
  void twoNamesSuitOneLogit() {
    Examples data = Examples.of(Data.array(X), Data.names(List.of("yes", "no", "no", "yes")));
    String train = "loss: binary-cross-entropy, learning-rate: 0.3, epochs: 30";
    Network trained = trainer(network("shape: [2], type: real", "dense: 1", train)).fit(data);
    assertThat(evaluator(trained).evaluate(data).figures()).containsEntry("accuracy", 1.0);
  }

  @Test
  void badLabelsAreNamed() {
    assertThatThrownBy(() -> fit(numbers(0, 1, 2, 3))).hasMessageContaining("run from 0 to 3");
    assertThatThrownBy(() -> fit(Data.array(Tensor.real(Shape.of(4), 0, 1, 1.5, 2))))
        .hasMessageContaining("'1.5'");
    assertThatThrownBy(() -> fit(Data.names(List.of("a", "b", "c", "d"))))
        .hasMessageContaining("4 classes");
    assertThatThrownBy(() -> fit(Data.array(Fixtures.real(1, 4, 3))))
        .hasMessageContaining("one-hot");
    assertThatThrownBy(() ->
            trainer(network("shape: [2], type: complex", "dense: 3", "loss: cross-entropy"))
                .fit(Examples.of(Data.array(X), numbers(0, 1, 2, 0))))
        .hasMessageContaining("add a modulus");
  }

  @Test
  void aSplitKeepsEachClassInProportion() {
    Block all =
        Block.samples(
            Tensor.generateReal(Shape.of(50, 1), at -> at),
            Tensor.generateReal(Shape.of(50, 1), at -> at < 40 ? 0 : 1));
    Split split = new Split(0.2, 7, 1, false);
    Block held = split.side(all, 0, true, true);
    assertThat(held.target().toDoubles()).containsExactly(0, 0, 0, 0, 0, 0, 0, 0, 1, 1);
    assertThat(split.side(all, 0, true, false).input().toDoubles())
        .hasSize(40)
        .doesNotContain(held.input().toDoubles());
  }
}
