package dev.argand.conformance.standardlayers;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class RefusalsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          4 8     | dropout: 1                       | below 1
          4 8     | batch-norm: {momentum: 2}        | from 0 to 1
          4 8     | layer-norm: {eps: 0}             | from 1e-30
          1 8     | layer-norm                       | one channel has no spread
          4       | group-norm: 4                    | a group of one value
          4 8     | group-norm: 3                    | must divide
          4 8     | channel-sum: 3                   | must divide
          4 8     | select: [0, 4]                   | no channel 4
          4 8     | select: {from: 2, to: 2}         | must exceed
          4 8     | select                           | give either
          4 8     | crop: 9                          | does not fit
          4 8     | crop: {size: 4, start: 5}        | does not fit
          4 8     | crop: {margin: 4}                | does not fit
          4       | fft                              | no spatial axis
          1 20000000 | fft                           | too long
          4 8     | spectral-pool: {size: 9}         | exceeds
          4 8     | attention: 3                     | must divide
          4 8 8   | attention: {causal: true}        | one spatial axis
          4 999 999 | transformer                    | the limit
          4 8 8   | gru: 2                           | one spatial axis
          4 8     | lru: {units: 2, max-radius: 1}   | below 1
          4 8     | rollout: {steps: 2, layers: [gru: 3]} | a state like its input
          """)
  void namesTheLayerAndTheCause(String sizes, String layer, String cause) {
    Shape shape =
        Shape.of(Pattern.compile(" ").splitAsStream(sizes).map(Integer::valueOf).toList());
    assertThatThrownBy(() -> Harness.network(shape, Domain.COMPLEX, layer))
        .isInstanceOf(ArgandException.class)
        .hasMessageContaining(layer.replaceAll(":.*", ""))
        .hasMessageContaining(cause);
  }
}
