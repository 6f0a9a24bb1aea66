package dev.argand.nn;

import com.google.common.collect.Lists;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.Reach;
import dev.argand.nn.Trace.Mode;
import dev.argand.nn.Windows.Span;
import dev.argand.nn.Windows.Window;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Predicts long recordings as batches of {@link Windows}, so that one small plan serves any length
 * and every core has work.
 */
final class Recordings {
  private static final int SHORTEST_WINDOW = 2048;
  private static final int MARGINS_PER_WINDOW = 32;
  private static final int NUMBERS_PER_BATCH = 1 << 20;

  private final Reach reach;
  private final boolean recurrent;
  private final int declared;
  private final long margin;
  private final long window;

  Recordings(Network network) {
    boolean isSignal = network.reach().size() == 1;
    reach = isSignal ? network.reach().getFirst() : Reach.ALL;
    recurrent = isSignal && !network.trace().recurrent().isEmpty() && SignalStream.suits(network);
    declared = isSignal ? network.model().input().shape().get(1) : 0;
    // At another length, a stride may cost that many more outputs at the end.
    long distance = Math.max(reach.before(), reach.after()) + reach.period() - 1L;
    margin = Math.ceilDiv(distance, reach.period()) * reach.period();
    window = Math.max(SHORTEST_WINDOW, MARGINS_PER_WINDOW * margin);
  }

  boolean isLong(Shape batch) {
    return batch.rank() == 3
        && batch.get(0) > 0
        && batch.get(2) != declared
        && (recurrent
            ? batch.get(2) > declared
            : reach.isBounded() && batch.get(2) > 2 * (window + reach.period()));
  }

  Tensor predict(Predictor predictor, Tensor batch) {
    if (recurrent) {
      SignalStream stream = predictor.stream();
      return Tensor.concat(2, List.of(stream.push(batch), stream.finish()));
    }
    Windows windows =
        new Windows(
            new Reach((int) margin, (int) margin, reach.period(), reach.outputs(), reach.wraps()),
            (int) (window - 2 * margin));
    int length = batch.shape().get(2);
    int width = windows.width(length);
    Plan plan =
        predictor.plan(Plan.Key.whole(Shape.of(batch.shape().get(1), width), Mode.PREDICTION));
    if (!plan.reach().equals(List.of(reach)) || !plan.output().isBatched()) {
      return predictor.whole(batch, Mode.PREDICTION);
    }
    Shape part = plan.output().shape();
    int total = Math.addExact(part.get(1), outputs(length - width));
    Shape shape = Shape.of(batch.shape().get(0), part.get(0), total);
    predictor.checkRoom(shape, plan.output().domain());
    Tensor.Builder result =
        Tensor.builder(shape, plan.output().domain(), predictor.settings().precision());
    int most =
        Math.max(
            2 * predictor.settings().threads(),
            NUMBERS_PER_BATCH / width / Math.max(part.get(0), batch.shape().get(1)));
    List<Window> all =
        IntStream.range(0, batch.shape().get(0))
            .boxed()
            .flatMap(sample -> windows.covering(sample, length, 0, length).stream())
            .toList();
    for (List<Window> some : Lists.partition(all, most)) {
      place(predictor.whole(windows.cut(batch, some), Mode.PREDICTION), some, length, result);
    }
    return result.build();
  }

  private void place(Tensor outputs, List<Window> windows, int length, Tensor.Builder result) {
    int channels = outputs.shape().get(1);
    int each = outputs.shape().get(2);
    for (int row = 0; row < windows.size() * channels; row++) {
      Window source = windows.get(row / channels);
      int first = (source.sample() * channels + row % channels) * result.shape().get(2);
      for (Span span : source.exact()) {
        int from = outputs(span.inWindow());
        boolean isLast = span.inRecording() + span.count() == length;
        result.write(
            first + outputs(span.inRecording()),
            outputs,
            row * each + from,
            isLast ? each - from : outputs(span.count()));
      }
    }
  }

  private int outputs(int inputs) {
    return Math.multiplyExact(inputs / reach.period(), reach.outputs());
  }
}
