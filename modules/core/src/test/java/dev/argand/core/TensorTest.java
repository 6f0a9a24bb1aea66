package dev.argand.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class TensorTest {
  private static final Tensor COUNTING = Tensor.generateReal(Shape.of(2, 3, 2), index -> index);

  @Test
  void interleavedAndPlanarAgree() {
    Tensor pairs = Tensor.interleaved(Shape.of(2), new float[] {1, 2, 3, 4});
    assertThat(pairs).isEqualTo(Tensor.planar(Shape.of(2), new float[] {1, 3}, new float[] {2, 4}));
    assertThat(pairs.get(1)).isEqualTo(new Complex(3, 4));
    assertThat(pairs.toDoubles()).containsExactly(1, 2, 3, 4);
    assertThat(pairs.imaginaryPart().toFloats()).containsExactly(2, 4);
  }

  @Test
  void isImmutable() {
    double[] values = {1, 2};
    Tensor tensor = Tensor.real(Shape.of(2), values);
    values[0] = 9;
    tensor.toDoubles()[1] = 9;
    assertThat(tensor.toDoubles()).containsExactly(1, 2);
    Tensor.Builder builder = Tensor.builder(Shape.of(1), Domain.REAL, Precision.SINGLE);
    assertThat(builder.build().re(0)).isZero();
    assertThatThrownBy(() -> builder.set(0, 1, 0)).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void slicesAndJoinsAlongEachAxis() {
    assertThat(COUNTING.slice(1, 1, 3).toDoubles()).containsExactly(2, 3, 4, 5, 8, 9, 10, 11);
    for (int axis = 0; axis < 3; axis++) {
      int size = COUNTING.shape().get(axis);
      for (int cut = 0; cut <= size; cut++) {
        List<Tensor> halves =
            List.of(COUNTING.slice(axis, 0, cut), COUNTING.slice(axis, cut, size));
        assertThat(Tensor.concat(axis, halves)).isEqualTo(COUNTING);
      }
    }
  }

  @Test
  void joiningWidens() {
    Tensor single = Tensor.interleaved(Shape.of(1), new float[] {1, 2});
    assertThat(Tensor.concat(0, List.of(single, Tensor.real(Shape.of(1), 0.1))))
        .isEqualTo(Tensor.interleaved(Shape.of(2), 1, 2, 0.1, 0));
  }

  @Test
  void precisionRoundsAndCountsInEquality() {
    Tensor tenth = Tensor.real(Shape.of(1), 0.1);
    assertThat(tenth.to(Precision.SINGLE).re(0)).isEqualTo(0.1f);
    assertThat(COUNTING.to(Precision.SINGLE)).isNotEqualTo(COUNTING);
  }

  @Test
  void wrongCountsAreNamed() {
    assertThatThrownBy(() -> Tensor.real(Shape.of(3), 1, 2.0)).hasMessageContaining("3 entries");
    assertThatThrownBy(() -> Tensor.interleaved(Shape.of(2), 1, 2, 3.0))
        .hasMessageContaining("takes 4 numbers");
    assertThatThrownBy(() -> COUNTING.reshape(Shape.of(5))).isInstanceOf(ArgandException.class);
  }
}
