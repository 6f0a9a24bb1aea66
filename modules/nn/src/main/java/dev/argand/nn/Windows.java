package dev.argand.nn;

import static com.google.common.base.Preconditions.checkArgument;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.Reach;
import java.util.ArrayList;
import java.util.List;

/**
 * Cuts recordings into equally wide, overlapping windows, and says where in each a model sees what
 * it would see in the whole. Immutable.
 *
 * <p>Both ends come from one window that joins the recording's head to its tail. It is a shorter
 * recording with the same ends, so it is right for any mix of zero and circular padding.
 */
public final class Windows {
  private final int period;
  private final int before;
  private final int after;
  private final int frame;

  /**
   * A run of instants.
   *
   * @param inWindow where it starts in its window
   * @param inRecording where it starts in the recording
   * @param count its length
   */
  public record Span(int inWindow, int inRecording, int count) {}

  /**
   * One window.
   *
   * @param sample the recording of a batch that it is cut from
   * @param reads the instants that it holds
   * @param exact those of them whose outputs it answers for
   */
  public record Window(int sample, List<Span> reads, List<Span> exact) {}

  /** Windows that each answer for at least {@code frame} instants, for a bounded reach. */
  public Windows(Reach reach, int frame) {
    checkArgument(reach.isBounded() && frame > 0, "frames of %s for %s", frame, reach);
    this.period = reach.period();
    this.before = reach.wholeStrides(reach.before());
    this.after = reach.wholeStrides(reach.after());
    this.frame = Math.max(reach.wholeStrides(frame), before + after);
  }

  /** The width of a recording's windows. Modulo the stride it is the length, so both end alike. */
  public int width(int length) {
    return (int) Math.min(length, (long) before + frame + after + length % period);
  }

  /** The windows that answer once for each of a recording's instants in [from, to). */
  public List<Window> covering(int sample, int length, int from, int to) {
    int width = width(length);
    if (width == length) {
      return List.of(
          new Window(
              sample, List.of(new Span(0, 0, length)), List.of(new Span(from, from, to - from))));
    }
    int skipped = length - width;
    int head = frame - after;
    int tail = skipped + frame + before;
    List<Span> ends = new ArrayList<>();
    if (from < head) {
      ends.add(new Span(from, from, Math.min(head, to) - from));
    }
    if (to > tail) {
      int first = Math.max(tail, from);
      ends.add(new Span(first - skipped, first, to - first));
    }
    List<Window> windows = new ArrayList<>();
    if (!ends.isEmpty()) {
      List<Span> spliced =
          List.of(new Span(0, 0, frame), new Span(frame, frame + skipped, width - frame));
      windows.add(new Window(sample, spliced, List.copyOf(ends)));
    }
    int last = Math.min(tail, to);
    for (int at = Math.max(head, from / period * period), end; at < last; at = end) {
      int start = Math.min(at - before, skipped);
      int first = Math.max(at, from);
      end = at + Math.min(frame, last - at);
      windows.add(
          new Window(
              sample,
              List.of(new Span(0, start, width)),
              List.of(new Span(first - start, first, end - first))));
    }
    return windows;
  }

  /** The windows [windows, channels, width] of recordings [samples, channels, instants]. */
  public Tensor cut(Tensor recordings, List<Window> windows) {
    int channels = recordings.shape().get(1);
    int length = recordings.shape().get(2);
    int width = width(length);
    Tensor.Builder cut =
        Tensor.builder(
            Shape.of(windows.size(), channels, width), recordings.domain(), recordings.precision());
    for (int row = 0; row < windows.size() * channels; row++) {
      Window window = windows.get(row / channels);
      int first = (window.sample * channels + row % channels) * length;
      for (Span span : window.reads) {
        cut.write(row * width + span.inWindow, recordings, first + span.inRecording, span.count);
      }
    }
    return cut.build();
  }
}
