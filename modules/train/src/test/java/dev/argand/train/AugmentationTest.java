package dev.argand.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.train.settings.Augmentation;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

class AugmentationTest {
  private static final int SAMPLES = 100;
  private static final Shape SHAPE = Shape.of(1, 5);

  /** Copies of 1 … 5, changed; the target must have changed alike. */
  private static Tensor augmented(Augmentation augmentation, Domain domain) {
    Node x = Node.input("x", SHAPE, domain);
    Augmentation.Pair pair = augmentation.apply(new Augmentation.Pair(x, x), false);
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
}
