package dev.argand.core.plugin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Complex;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InitSchemeTest {
  @ParameterizedTest
  @CsvSource({
    "HE,COMPLEX,0.04",
    "HE,REAL,0.04",
    "LECUN,COMPLEX,0.02",
    "GLOROT,COMPLEX,0.000975610"
  })
  void hasTheStatedVariance(Initializer.Scheme scheme, Domain domain, double variance) {
    Tensor weights = scheme.create(Shape.of(400, 10, 5), domain, new Random(1));
    double mean =
        IntStream.range(0, weights.size())
            .mapToDouble(index -> Math.pow(weights.get(index).abs(), 2))
            .average()
            .orElseThrow();
    assertThat(mean).isCloseTo(variance, within(0.04 * variance));
  }

  @Test
  void heHasUniformPhase() {
    Tensor weights = Initializer.Scheme.HE.create(Shape.of(400, 50), Domain.COMPLEX, new Random(1));
    int[] sectors = new int[12];
    for (int index = 0; index < weights.size(); index++) {
      sectors[(int) (6 + Math.atan2(weights.im(index), weights.re(index)) / Math.PI * 6)]++;
    }
    assertThat(IntStream.of(sectors)).allMatch(count -> Math.abs(count - 20_000 / 12) < 150);
  }

  @ParameterizedTest
  @CsvSource({"5,5,COMPLEX", "3,7,COMPLEX", "7,3,COMPLEX", "4,6,REAL"})
  void unitaryIsOrthonormal(int rows, int columns, Domain domain) {
    Tensor w = Initializer.Scheme.UNITARY.create(Shape.of(rows, columns), domain, new Random(1));
    int between = rows <= columns ? columns : 1;
    int along = rows <= columns ? 1 : columns;
    for (int a = 0; a < Math.min(rows, columns); a++) {
      for (int b = 0; b <= a; b++) {
        Complex product = new Complex(a == b ? -1 : 0, 0);
        for (int k = 0; k < Math.max(rows, columns); k++) {
          product =
              product.plus(
                  w.get(a * between + k * along).conj().times(w.get(b * between + k * along)));
        }
        assertThat(product.abs()).isLessThan(1e-12);
      }
    }
  }

  @Test
  void nearIdentityCopiesEachGroupsChannelsAtTheGivenTap() {
    Tensor w =
        Initializer.Scheme.NEAR_IDENTITY
            .forKernel(2, 2)
            .create(Shape.of(4, 2, 3), Domain.COMPLEX, new Random(1));
    assertThat(IntStream.range(0, w.size()).filter(index -> w.get(index).abs() > 0.5))
        .containsExactly(2, 11, 14, 23);
  }
}
