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
import java.util.Map;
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
        fit(Data.array(Tensor.integers(Shape.of(4, 3), 0, 0, 1, 1, 0, 0, 0, 1, 0, 0, 0, 1)));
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

  private static Network perfect(String train) {
    return network("shape: [3], type: real", "dense: {units: 3, bias: false}", train)
        .withWeights(Map.of("0.weight", Tensor.real(Shape.of(3, 3), 9.0, 0, 0, 0, 9, 0, 0, 0, 9)));
  }

  private static Data ofClasses(int... classes) {
    return Data.array(
        Tensor.generateReal(Shape.of(classes.length, 3), at -> classes[at / 3] == at % 3 ? 1 : 0));
  }

  @Test
  void anAbsentClassIsNeverGuessedForWeightsThatMeanSomething() {
    Map<String, Examples> byClasses =
        Map.of(
            "[1, 2, 3]", Examples.of(ofClasses(0, 1), numbers(1, 2)),
            "[0, 1, 2]", Examples.of(ofClasses(1, 2), numbers(1, 2)),
            "[qpsk, fm, am]", Examples.of(ofClasses(1, 2), Data.names(List.of("fm", "am"))));
    byClasses.forEach((classes, data) -> {
      Network open = perfect("loss: cross-entropy");
      assertThatThrownBy(() -> evaluator(open).evaluate(data)).hasMessageContaining("classes: [");
      assertThatThrownBy(() -> trainer(open).fit(data)).hasMessageContaining("classes: [");
      Network stated = perfect("loss: cross-entropy, classes: " + classes);
      assertThat(evaluator(stated).evaluate(data).accuracy()).isEqualTo(1);
    });
  }

  @Test
  void anIgnoredZeroIsNoClassWhateverIsPresent() {
    Examples lackingTheLast = Examples.of(ofClasses(2, 0, 1), numbers(0, 1, 2));
    Network start = perfect("loss: cross-entropy, ignore-label: 0, epochs: 1");
    assertThat(trainer(start).fit(lackingTheLast).classes()).containsExactly("1", "2", "3");
    assertThat(evaluator(start).evaluate(lackingTheLast).accuracy()).isEqualTo(1);
  }

  @Test
  void theLossSeesThroughALastSoftmaxOrSigmoid() {
    Map<String, List<String>> cases =
        Map.of(
            "cross-entropy",
            List.of("dense: 3", "softmax"),
            "binary-cross-entropy",
            List.of("dense: 1", "sigmoid"));
    Examples data = Examples.of(Data.array(X), numbers(0, 1, 1, 0));
    cases.forEach((loss, layers) -> {
      String train = "loss: " + loss + ", learning-rate: 0.3";
      Network bare = network("shape: [2], type: real", layers.getFirst(), train);
      Network squashed = network("shape: [2], type: real", String.join(", ", layers), train);
      Network trained = trainer(squashed).fit(data);
      assertThat(trained.weights()).isEqualTo(trainer(bare).fit(data).weights());
      assertThat(trained.model().layers()).hasSize(2);
      assertThat(evaluator(trained).evaluate(data).figures())
          .isEqualTo(evaluator(trainer(bare).fit(data)).evaluate(data).figures());
    });
  }

  @Test
  void manyClassesNeedNoFullMatrix() {
    Network wide = network("shape: [2], type: real", "dense: 40000", "loss: cross-entropy");
    Evaluation score =
        evaluator(wide).evaluate(Examples.of(Data.array(X), numbers(0, 1, 2, 39999)));
    assertThat(score.figures()).containsOnlyKeys("loss", "parameters", "accuracy", "macro_f1");
  }

  @Test
  void listsMayBeTextAsFlagsGiveThem() {
    Network start = START.withTrain(Map.of("classes", "wood, sea,city", "freeze", "[0.bias]"));
    Network trained =
        trainer(start).fit(Examples.labelled(X, List.of("wood", "city", "sea", "wood")));

    assertThat(trained.classes()).containsExactly("wood", "sea", "city");
    assertThat(trained.weights().get("0.bias").toDoubles())
        .containsExactly(START.weights().get("0.bias").toDoubles());
  }

  @Test
  void aClassThatOnlyTheValidationDataHaveCounts() {
    Network trained =
        trainer(START)
            .validatingOn(Examples.of(Data.array(X), numbers(3, 1, 2, 3)))
            .fit(Examples.of(Data.array(X), numbers(1, 1, 2, 2)));

    assertThat(trained.classes()).containsExactly("1", "2", "3");
  }
}
