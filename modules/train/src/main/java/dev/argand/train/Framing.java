package dev.argand.train;

import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.Reach;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Cuts a recording into equally wide windows, each scored only where the model sees what it would
 * see in the whole. The first window is the recording's head spliced to its tail, so both true ends
 * meet the model's own padding, whether zeros or circular; the splice is not scored.
 */
final class Framing {
  private final int period;
  private final int before;
  private final int after;
  private final int frame;
  private final int segment;

  /** The scored instants [from, to) of the recording, at {@code offset} less in their window. */
  private record Span(int window, int offset, int from, int to) {}

  /** A reach with no limit gets one frame of neighbours on that side. */
  Framing(int length, Reach reach, Optional<Integer> segment) {
    period = reach.period();
    before = whole(reach.before() == Reach.UNBOUNDED ? length : reach.before());
    after = whole(reach.after() == Reach.UNBOUNDED ? length : reach.after());
    frame = Math.max(whole(length), before + after);
    this.segment =
        Math.max(width(Integer.MAX_VALUE), segment.orElse(Integer.MAX_VALUE) / period * period);
  }

  private int whole(int instants) {
    return Math.ceilDiv(Math.max(0, instants), period) * period;
  }

  private int width(int length) {
    return (int) Math.min(length, (long) before + frame + after);
  }

  /** Input, target and mask, each [windows, channels, width], from [1, channels, instants]. */
  List<Tensor> cut(Block recording) {
    int length = recording.input().shape().get(2);
    int count = length / segment;
    if (count < 2) {
      return frames(recording);
    }
    List<List<Tensor>> segments = new ArrayList<>();
    for (int at = 0; at < count; at++) {
      Block alone = recording.cut(at * segment, at == count - 1 ? length : (at + 1) * segment);
      if (alone.count() > 0) {
        segments.add(frames(alone));
      }
    }
    return joined(segments);
  }

  /** Lists of corresponding tensors, joined along their first axis. */
  static List<Tensor> joined(List<List<Tensor>> pieces) {
    return IntStream.range(0, pieces.getFirst().size())
        .mapToObj(role -> Tensor.concat(0, pieces.stream().map(piece -> piece.get(role)).toList()))
        .toList();
  }

  private List<Tensor> frames(Block recording) {
    Tensor input = recording.input();
    int from = recording.from();
    int to = recording.to();
    int length = input.shape().get(2);
    int width = width(length);
    int head = width == length ? length : frame - after;
    int tail = width == length ? length : length - after;
    int splice = Math.min(length, head + after);
    List<Span> spans = new ArrayList<>();
    List<Integer> starts = new ArrayList<>();
    if (from < head || to > tail) {
      spans.add(new Span(0, 0, from, Math.min(head, to)));
      spans.add(new Span(0, length - width, Math.max(tail, from), to));
      starts.add(-1);
    }
    for (int at = Math.max(head, from / period * period); at < Math.min(tail, to); at += frame) {
      int start = Math.min(at - before, length - width);
      int end = (int) Math.min((long) at + frame, Math.min(tail, to));
      spans.add(new Span(starts.size(), start, Math.max(at, from), end));
      starts.add(start);
    }
    Tensor.Builder mask =
        Tensor.builder(Shape.of(starts.size(), 1, width), Domain.REAL, Precision.SINGLE);
    for (Span span : spans) {
      for (int at = span.from; at < span.to; at++) {
        mask.set(span.window * width + at - span.offset, 1, 0);
      }
    }
    return List.of(
        windows(input, starts, splice), windows(recording.target(), starts, splice), mask.build());
  }

  private Tensor windows(Tensor recording, List<Integer> starts, int splice) {
    int channels = recording.shape().get(1);
    int length = recording.shape().get(2);
    int width = width(length);
    Tensor.Builder windows =
        Tensor.builder(
            recording.shape().with(0, starts.size()).with(2, width),
            recording.domain(),
            recording.precision());
    int to = 0;
    for (int start : starts) {
      for (int row = 0; row < channels * length; row += length, to += width) {
        if (start >= 0) {
          windows.write(to, recording, row + start, width);
        } else {
          windows.write(to, recording, row, splice);
          windows.write(to + splice, recording, row + length - width + splice, width - splice);
        }
      }
    }
    return windows.build();
  }
}
