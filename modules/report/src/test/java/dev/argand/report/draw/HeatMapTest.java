package dev.argand.report.draw;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class HeatMapTest {
  @Test
  void aSignedFieldIsWhiteAtZero() {
    String svg = HeatMap.field(new double[][] {{0, -1, 4}}, -1, 4).svg("");
    assertThat(svg)
        .containsPattern("d='M0.0 6.0[^']*' fill='hsl\\(203 80% 97%")
        .containsPattern("d='M86.0 6.0[^']*' fill='hsl\\(28 ")
        .contains(">-4.000<", ">4.000<");
  }
}
