package dev.argand.train.loader;

import static org.assertj.core.api.Assertions.assertThat;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import org.junit.jupiter.api.Test;

class SplitTest {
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
