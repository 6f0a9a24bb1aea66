package dev.argand.nn;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.Reach;
import java.util.ArrayList;
import java.util.List;

/**
 * Predicts long recordings as batches of equal, overlapping windows, so that one small plan serves
 * any length and every core has work.
 *
 * <p>Both ends come from one window that joins the recording's head to its tail. It is a shorter
 * recording with the same ends, so it is right for any mix of zero and circular padding.
 */
final class Recordings {
  private static final int SHORTEST_WINDOW = 2048;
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
    margin = roundUp(Math.max(reach.before(), reach.after()) + reach.period() - 1L);
    window = 2 * roundUp(Math.max(SHORTEST_WINDOW, 32 * margin) / 2);
  }

  private long roundUp(long positions) {
    return Math.ceilDiv(positions, reach.period()) * reach.period();
  }

  boolean isLong(Shape batch) {
    return batch.rank() == 3
        && batch.get(0) > 0
        && batch.get(2) != declared
        && (recurrent
            ? batch.get(2) > declared
            : reach.isBounded() && batch.get(2) > 2 * window + reach.period());
  }

  Tensor predict(Predictor predictor, Tensor batch) {
    if (recurrent) {
      SignalStream stream = predictor.stream();
      return Tensor.concat(2, List.of(stream.push(batch), stream.finish()));
    }
    int length = batch.shape().get(2);
    // A length like the recording's, modulo the stride, ends in the same way.
    int size = (int) window + length % reach.period();
    Plan plan =
        predictor.plan(Plan.Key.whole(Shape.of(batch.shape().get(1), size), Mode.PREDICTION));
    if (!plan.reach().equals(List.of(reach)) || !plan.output().isBatched()) {
      return predictor.whole(batch, Mode.PREDICTION);
    }
    Shape part = plan.output().shape();
    int total = Math.addExact(part.get(1), outputs(length - size));
    Shape shape = Shape.of(batch.shape().get(0), part.get(0), total);
    predictor.checkRoom(shape, plan.output().domain());
    Tensor.Builder result =
        Tensor.builder(shape, plan.output().domain(), predictor.settings().precision());
    int most =
        Math.max(
            2 * predictor.settings().threads(),
            NUMBERS_PER_BATCH / size / Math.max(part.get(0), batch.shape().get(1)));
    List<Window> waiting = new ArrayList<>();
    for (int sample = 0; sample < batch.shape().get(0); sample++) {
      for (Window each : windows(sample, length, size, part.get(1))) {
        waiting.add(each);
        if (waiting.size() == most) {
          run(predictor, batch, waiting, result);
        }
      }
    }
    if (!waiting.isEmpty()) {
      run(predictor, batch, waiting, result);
    }
    return result.build();
  }

  /** {@code count} positions, at {@code inWindow} in a window and {@code inRecording} outside. */
  private record Span(int inWindow, int inRecording, int count) {}

  private record Window(int sample, List<Span> reads, List<Span> writes) {}

  private List<Window> windows(int sample, int length, int size, int outputsEach) {
    int half = (int) window / 2;
    int edge = (int) margin;
    int skipped = length - size;
    int tail = outputs(half + edge);
    List<Window> windows = new ArrayList<>();
    windows.add(
        new Window(
            sample,
            List.of(new Span(0, 0, half), new Span(half, half + skipped, size - half)),
            List.of(
                new Span(0, 0, outputs(half - edge)),
                new Span(tail, tail + outputs(skipped), outputsEach - tail))));
    int end = half + edge + skipped;
    for (int done = half - edge; done < end; ) {
      int start = Math.min(done - edge, skipped);
      int count = Math.min(end, start + 2 * half - edge) - done;
      windows.add(
          new Window(
              sample,
              List.of(new Span(0, start, size)),
              List.of(new Span(outputs(done - start), outputs(done), outputs(count)))));
      done += count;
    }
    return windows;
  }

  private int outputs(int inputs) {
    return Math.multiplyExact(inputs / reach.period(), reach.outputs());
  }

  private static void run(
      Predictor predictor, Tensor batch, List<Window> windows, Tensor.Builder result) {
    int channels = batch.shape().get(1);
    int size = windows.getFirst().reads.stream().mapToInt(Span::count).sum();
    Tensor.Builder cut =
        Tensor.builder(Shape.of(windows.size(), channels, size), batch.domain(), batch.precision());
    for (int row = 0; row < windows.size() * channels; row++) {
      Window each = windows.get(row / channels);
      int first = (each.sample * channels + row % channels) * batch.shape().get(2);
      for (Span span : each.reads) {
        cut.write(row * size + span.inWindow, batch, first + span.inRecording, span.count);
      }
    }
    Tensor outputs = predictor.whole(cut.build(), Mode.PREDICTION);
    int width = outputs.shape().get(1);
    for (int row = 0; row < windows.size() * width; row++) {
      Window each = windows.get(row / width);
      int first = (each.sample * width + row % width) * result.shape().get(2);
      for (Span span : each.writes) {
        result.write(
            first + span.inRecording,
            outputs,
            row * outputs.shape().get(2) + span.inWindow,
            span.count);
      }
    }
    windows.clear();
  }
}
