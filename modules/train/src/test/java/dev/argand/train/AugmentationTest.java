package dev.argand.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Complex;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.train.settings.Augmentation;
import dev.argand.train.settings.Settings;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AugmentationTest {
  private static final int SAMPLES = 100;
  private static final Shape SHAPE = Shape.of(1, 5);

  /** Copies of 1 … 5, changed; the target must have changed alike. */
  private static Tensor augmented(Augmentation augmentation, Domain domain) {
    Node x = Node.input("x", SHAPE, domain);
    Augmentation.Pair pair = augmentation.apply(new Augmentation.Pair(x, x), false, settings(""));
    List<Tensor> outputs =
        Fixtures.EXACT
            .compile(Fixtures.REGISTRY, new Graph(List.of(x), List.of(pair.input(), pair.target())))
            .run(Tensor.generateReal(SHAPE.prepend(SAMPLES), at -> at % 5 + 1));
    assertThat(outputs.get(1)).isEqualTo(outputs.get(0));
    return outputs.get(0);
  }

  private static Set<String> variants(Augmentation augmentation) {
    Tensor all = augmented(augmentation, Domain.REAL);
    Set<String> seen = new HashSet<>();
    for (int sample = 0; sample < SAMPLES; sample++) {
      DoubleStream digits = DoubleStream.of(all.slice(0, sample, sample + 1).toDoubles());
      seen.add(Long.toString((long) digits.reduce(0, (number, digit) -> 10 * number + digit)));
    }
    return seen;
  }

  @Test
  void everyShiftAndFlipOccursAndNothingElse() {
    assertThat(variants(Augmentation.SHIFT))
        .containsExactlyInAnyOrder("12345", "23451", "34512", "45123", "51234");
    assertThat(variants(Augmentation.FLIP)).containsExactlyInAnyOrder("12345", "54321");
    assertThat(variants(Augmentation.CIRCULAR_FLIP)).containsExactlyInAnyOrder("12345", "15432");
  }

  @Test
  void thePhaseIsCommonToASampleAndGoesAllTheWayRound() {
    Tensor all = augmented(Augmentation.PHASE, Domain.COMPLEX);
    Set<Integer> quadrants = new HashSet<>();
    for (int first = 0; first < all.size(); first += 5) {
      assertThat(all.get(first).abs()).isCloseTo(1, within(1e-12));
      assertThat(all.get(first).times(5).minus(all.get(first + 4)).abs()).isLessThan(1e-12);
      quadrants.add((all.re(first) > 0 ? 2 : 0) + (all.im(first) > 0 ? 1 : 0));
    }
    assertThat(quadrants).hasSize(4);
  }

  private static Settings settings(String keys) {
    return Settings.of(Fixtures.network("shape: [1], type: real", "dense: 1", keys));
  }

  /** The changed inputs and targets of a batch that is its own target. */
  private static List<Tensor> changed(Augmentation augmentation, String keys, Tensor batch) {
    Node x = Node.input("x", batch.shape().from(1), batch.domain());
    Augmentation.Pair pair = augmentation.apply(new Augmentation.Pair(x, x), false, settings(keys));
    return Fixtures.EXACT
        .compile(Fixtures.REGISTRY, new Graph(List.of(x), List.of(pair.input(), pair.target())))
        .run(batch);
  }

  @Test
  void aSampleIsTransposedOrLeftAndItsTargetWithIt() {
    List<Tensor> pair =
        changed(
            Augmentation.TRANSPOSE, "", Tensor.generateReal(Shape.of(20, 1, 2, 2), at -> at % 4));
    assertThat(pair.get(1)).isEqualTo(pair.get(0));
    assertThat(
            IntStream.range(0, 20)
                .mapToObj(at -> Arrays.toString(pair.get(0).slice(0, at, at + 1).toDoubles())))
        .containsOnly("[0.0, 1.0, 2.0, 3.0]", "[0.0, 2.0, 1.0, 3.0]");
    assertThatThrownBy(() ->
            changed(
                Augmentation.TRANSPOSE, "", Tensor.generateReal(Shape.of(1, 1, 2, 3), at -> at)))
        .hasMessageContaining("equal size");
  }

  @Test
  void anOffsetTurnsAConstantIntoAToneOfAnyFrequencyUpToTheLimit() {
    List<Tensor> pair =
        changed(
            Augmentation.FREQUENCY_OFFSET,
            "augment-offset: 0.1",
            Tensor.generateComplex(Shape.of(SAMPLES, 1, 3), _ -> new Complex(1, 0)));
    Tensor tones = pair.get(0);
    assertThat(pair.get(1)).isEqualTo(tones);
    DoubleSummaryStatistics cycles = new DoubleSummaryStatistics();
    for (int first = 0; first < tones.size(); first += 3) {
      Complex step = tones.get(first + 1);
      assertThat(step.times(step).minus(tones.get(first + 2)).abs()).isLessThan(1e-12);
      cycles.accept(Math.atan2(step.im(), step.re()) / (2 * Math.PI));
    }
    assertThat(cycles.getMin()).isBetween(-0.1, -0.08);
    assertThat(cycles.getMax()).isBetween(0.08, 0.1);
  }

  @ParameterizedTest
  @EnumSource(Domain.class)
  void noiseIsGaussianAtTheStatedRatioAndSparesTheTarget(Domain domain) {
    double level = 1e-170;
    Tensor constant = Tensor.generateComplex(Shape.of(4, 1, 5000), _ -> new Complex(level, 0));
    Tensor clean = domain == Domain.REAL ? constant.realPart() : constant;
    List<Tensor> pair = changed(Augmentation.NOISE, "augment-snr: 20", clean);
    assertThat(pair.get(1)).isEqualTo(clean);
    double[] powers =
        IntStream.range(0, clean.size())
            .mapToDouble(at ->
                Math.pow(
                    10 * pair.get(0).get(at).times(1 / level).minus(new Complex(1, 0)).abs(), 2))
            .toArray();
    assertThat(DoubleStream.of(powers).average().orElseThrow()).isCloseTo(1, within(0.03));
    assertThat(DoubleStream.of(powers).map(power -> power * power).average().orElseThrow())
        .isCloseTo(domain == Domain.REAL ? 3 : 2, within(0.2));
  }
}
