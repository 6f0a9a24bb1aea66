package dev.argand.train;

import static dev.argand.train.Fixtures.EXACT;
import static dev.argand.train.Fixtures.complex;
import static dev.argand.train.Fixtures.network;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.argand.core.Tensor;
import dev.argand.core.plugin.Reach;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.train.data.Cut;
import dev.argand.train.data.Cut.Range;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CutTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          false | conv: {channels: 1, kernel: 4, anchor: last}
          false | conv: {channels: 1, kernel: 3, stride: 3, padding: none}
          true  | conv: {channels: 1, kernel: 3, stride: 2}, conv: {channels: 1, kernel: 3, stride: 2}
          true  | conv: {channels: 1, kernel: 3, padding: zeros}, conv: {channels: 1, kernel: 5}
          """)
  void aWindowGivesItsStretchTheOutputsOfTheWhole(boolean periodic, String layers) {
    Network network = network("shape: [1, 24], type: complex, periodic: " + periodic, layers, "");
    Predictor predictor = network.predictor(EXACT);
    Reach reach = network.reach().getFirst();
    Cut cut = Cut.of(reach, 1, 150);
    int length = 3 * (int) cut.size() + 5;
    Tensor signal = complex(1, 1, 1, length);
    Tensor whole = predictor.predict(signal);
    assertThat(cut.count(length)).isEqualTo(3);
    for (int number = 0; number < 3; number++) {
      Range own = cut.stretch(number, length);
      List<Range> window = cut.window(own, length);
      Tensor joined =
          Tensor.concat(
              2,
              window.stream()
                  .map(range -> signal.slice(2, (int) range.from(), (int) range.to()))
                  .toList());
      int from = (int) own.from() / reach.period();
      int count = Math.min(whole.size(), Math.ceilDiv((int) own.to(), reach.period())) - from;
      int offset = Cut.offset(window, own.from()) / reach.period();
      assertThat(joined.size()).isLessThan(length / 2);
      assertThat(predictor.predict(joined).slice(2, offset, offset + count).toDoubles())
          .containsExactly(whole.slice(2, from, from + count).toDoubles(), within(1e-12));
    }
  }
}
