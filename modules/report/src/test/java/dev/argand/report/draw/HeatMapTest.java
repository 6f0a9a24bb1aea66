package dev.argand.report.draw;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HeatMapTest {
  private static Drawing confusion(int classes, long count) {
    long[][] counts = new long[classes][classes];
    Arrays.stream(counts).forEach(row -> Arrays.fill(row, count));
    List<String> names = IntStream.range(0, classes).mapToObj(index -> "c" + index).toList();
    return HeatMap.confusion(counts, names);
  }

  @Test
  void aMatrixGrowsToHoldItsCountsAndNames() {
    assertThat(confusion(11, 123_456).width).isGreaterThan(11 * 6 * 7);
    assertThat(confusion(50, 1).svg("")).contains(">c0<", ">c1<", ">c49<");
    assertThat(confusion(200, 1).width).isLessThan(1140);
  }

  @Test
  void aSignedFieldIsWhiteAtZero() {
    String svg = HeatMap.field(new double[][] {{0, -1, 4}}, -1, 4).svg("");
    assertThat(svg)
        .containsPattern("d='M0.0 6.0[^']*' fill='hsl\\(203 80% 97%")
        .containsPattern("d='M113.3 6.0[^']*' fill='hsl\\(28 ")
        .contains(">-4.000<", ">4.000<");
  }
}
