package dev.argand.io;

import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.IntUnaryOperator;

/**
 * What a file says of a recording besides its samples.
 *
 * @param sampleRate instants per second
 * @param captures the parts that were each recorded without a gap or a retune, in order; may be
 *     empty if there is just one
 * @param annotations the marked ranges, none of which runs from one capture into the next
 */
public record SignalMetadata(
    OptionalDouble sampleRate, List<Capture> captures, List<Annotation> annotations) {
  /** That of a file which says nothing. */
  public static final SignalMetadata NONE = of(OptionalDouble.empty());

  /**
   * A continuous part of a recording, which lasts until the next.
   *
   * @param from the first instant
   * @param frequency the centre frequency in hertz
   * @param lost how many instants are missing before it, or 0 if that is not known
   */
  public record Capture(int from, OptionalDouble frequency, long lost) {}

  /**
   * A marked range of a recording.
   *
   * @param from the first instant
   * @param to the instant after the last
   * @param label the name of its class; empty if it has none
   * @param details its other SigMF fields, such as {@code core:comment}, as strings and numbers
   */
  public record Annotation(int from, int to, String label, Map<String, Object> details) {
    /** Copies the map. */
    public Annotation {
      details = Map.copyOf(details);
    }

    /** One with no details. */
    public Annotation(int from, int to, String label) {
      this(from, to, label, Map.of());
    }

    private Annotation moved(IntUnaryOperator place) {
      return new Annotation(place.applyAsInt(from), place.applyAsInt(to), label, details);
    }
  }

  /** Copies the lists, leaving out annotations of no length. */
  public SignalMetadata {
    captures = List.copyOf(captures);
    annotations = annotations.stream().filter(each -> each.from < each.to).toList();
  }

  /** A sample rate alone. */
  public static SignalMetadata of(OptionalDouble sampleRate) {
    return new SignalMetadata(sampleRate, List.of(), List.of());
  }

  /** That of a recording which has {@code up} instants for each {@code down} of this one. */
  public SignalMetadata resampled(int up, int down) {
    IntUnaryOperator place =
        instant -> Math.clamp(Math.ceilDiv((long) instant * up, down), 0, Integer.MAX_VALUE);
    return new SignalMetadata(
        sampleRate.stream().map(rate -> rate * up / down).findFirst(),
        captures.stream()
            .map(each ->
                new Capture(
                    place.applyAsInt(each.from),
                    each.frequency,
                    Math.ceilDiv(each.lost, down) * up))
            .toList(),
        annotations.stream().map(each -> each.moved(place)).toList());
  }

  /** That of one capture, which ends before the instant {@code to}, as a recording of its own. */
  SignalMetadata of(Capture capture, int to) {
    return new SignalMetadata(
        sampleRate,
        List.of(new Capture(0, capture.frequency, 0)),
        annotations.stream()
            .filter(each -> each.from >= capture.from && each.to <= to)
            .map(each -> each.moved(instant -> instant - capture.from))
            .toList());
  }
}
