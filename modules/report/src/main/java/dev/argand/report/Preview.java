package dev.argand.report;

import dev.argand.core.Tensor;
import dev.argand.nn.Network;
import dev.argand.train.data.Dataset;
import dev.argand.train.data.Examples;
import dev.argand.train.data.Reading;

/**
 * The first examples of a data set, few enough to draw. The input is [samples, channels, *space].
 */
record Preview(Tensor input, Tensor target) {
  private static final int MOST_VALUES = 1 << 17;
  private static final int FEWEST_SAMPLES = 3;

  static Preview of(Network network, Dataset data) {
    Examples examples = data.load(0);
    Reading input = Reading.of(network, examples.input());
    Tensor values = input.values();
    Tensor target = examples.target().values();
    if (input.recording()) {
      int channels = network.trace().output().shape().get(0);
      target = Reading.recording(examples.target(), channels).map(Reading::values).orElse(target);
    }
    int axis = input.recording() ? 2 : 0;
    int count = values.shape().get(axis);
    int shown = Math.max(FEWEST_SAMPLES, MOST_VALUES / (values.size() / count));
    return shown >= count || target.shape().get(axis) != count
        ? new Preview(values, target)
        : new Preview(values.slice(axis, 0, shown), target.slice(axis, 0, shown));
  }
}
