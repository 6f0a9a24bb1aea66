package dev.argand.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class ShapeTest {
  @Test
  void broadcastsFromTheLastAxis() {
    assertThat(Shape.of(3, 1).broadcast(Shape.of(2, 1, 4))).isEqualTo(Shape.of(2, 3, 4));
    assertThat(Shape.SCALAR.broadcast(Shape.of(5))).isEqualTo(Shape.of(5));
    assertThatThrownBy(() -> Shape.of(3).broadcast(Shape.of(2, 4)))
        .hasMessageContainingAll("[3]", "[2, 4]");
  }

  @Test
  void refusesSizesThatOverflow() {
    assertThat(Shape.of(2, 3, 4).size()).isEqualTo(24);
    assertThat(Shape.SCALAR.size()).isEqualTo(1);
    assertThat(Shape.of(1 << 30, 1 << 30, 1 << 30).entries()).isEqualTo(0x1p90);
    assertThatThrownBy(() -> Shape.of(65536, 65536).size()).isInstanceOf(ArgandException.class);
    assertThatThrownBy(() -> Shape.of(2, -1)).hasMessageContaining("negative");
  }

  @Test
  void editsAreCopies() {
    int[] sizes = {2, 3};
    Shape shape = Shape.of(sizes);
    sizes[0] = 9;
    shape.toArray()[1] = 9;
    assertThat(shape.with(0, 5).prepend(7).from(1).toList()).containsExactly(5, 3);
    assertThat(shape.toList()).containsExactly(2, 3);
  }
}
