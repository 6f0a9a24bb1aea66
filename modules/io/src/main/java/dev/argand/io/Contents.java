package dev.argand.io;

import dev.argand.core.ArgandException;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.io.Contents.SignalMetadata.Annotation;
import dev.argand.io.Contents.SignalMetadata.Capture;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeSet;
import java.util.function.IntUnaryOperator;

/**
 * One array of a file, with what the file says about it.
 *
 * @param values the numbers; [rows, columns] for a table and [instants, channels] for a signal
 * @param kind what the axes are known to mean
 * @param columns the names of a table's columns, if it has a header
 * @param classes if the file holds names, these in alphabetical order, with their indices as the
 *     values
 * @param metadata a signal's sample rate, captures and annotations
 */
public record Contents(
    DataArray values,
    Kind kind,
    List<String> columns,
    List<String> classes,
    SignalMetadata metadata) {
  /** What a file's axes are known to mean. */
  public enum Kind {
    /** Nothing. */
    ARRAY,
    /** A row is a sample, or an instant of a recording. */
    TABLE,
    /** A row is an instant of a recording. */
    SIGNAL
  }

  /** Copies the lists. */
  public Contents {
    columns = List.copyOf(columns);
    classes = List.copyOf(classes);
  }

  /** A plain array. */
  public static Contents array(DataArray values) {
    return new Contents(values, Kind.ARRAY, List.of(), List.of(), SignalMetadata.NONE);
  }

  /** A signal of shape [instants, channels], of which only the sample rate may be known. */
  public static Contents signal(DataArray values, OptionalDouble sampleRate) {
    return signal(values, SignalMetadata.of(sampleRate));
  }

  /** A signal of shape [instants, channels]. */
  public static Contents signal(DataArray values, SignalMetadata metadata) {
    return new Contents(values, Kind.SIGNAL, List.of(), List.of(), metadata);
  }

  /** A table of shape [rows, columns]. */
  public static Contents table(DataArray values, List<String> columns, List<String> classes) {
    return new Contents(values, Kind.TABLE, columns, classes, SignalMetadata.NONE);
  }

  /** A vector of class names, numbered in alphabetical order. */
  public static Contents names(List<String> names) {
    List<String> classes = List.copyOf(new TreeSet<>(names));
    int[] indices =
        names.stream().mapToInt(name -> Collections.binarySearch(classes, name)).toArray();
    DataArray values = DataArray.of(Tensor.integers(Shape.of(indices.length), indices));
    return new Contents(values, Kind.ARRAY, List.of(), classes, SignalMetadata.NONE);
  }

  /** Instants per second. */
  public OptionalDouble sampleRate() {
    return metadata.sampleRate();
  }

  /** The annotations that have a label. */
  public List<Annotation> annotations() {
    return metadata.annotations().stream().filter(each -> !each.label().isEmpty()).toList();
  }

  /** The parts of a signal between its gaps and retunes; for most data, just the whole. */
  public List<Contents> captures() {
    List<Capture> captures = metadata.captures();
    if (captures.size() <= 1) {
      return List.of(this);
    }
    List<Contents> parts = new ArrayList<>();
    for (int index = 0; index < captures.size(); index++) {
      Capture capture = captures.get(index);
      int end =
          index + 1 < captures.size() ? captures.get(index + 1).from() : values.shape().get(0);
      parts.add(signal(values.slice(0, capture.from(), end), metadata.of(capture, end)));
    }
    return parts;
  }

  /** These data, unless they are a signal with gaps or retunes, which is not one recording. */
  public Contents requireContinuous() {
    List<Capture> captures = metadata.captures();
    if (captures.size() > 1) {
      throw new ArgandException(
          "it is not one recording: it has a gap or a retune at instant %d; pick one of its captures, from FILE:1 to FILE:%d"
              .formatted(captures.get(1).from(), captures.size()));
    }
    return this;
  }

  /** Whether there are classes, and all their names are whole numbers. */
  public boolean hasNumberedClasses() {
    return !classes.isEmpty()
        && classes.stream().allMatch(name -> name.matches("0|-?[1-9]\\d{0,14}"));
  }

  /** The same with other numbers. */
  public Contents with(DataArray other) {
    return new Contents(other, kind, columns, classes, metadata);
  }

  /** The same with numbers of another kind or arrangement, to which no column's name applies. */
  public Contents as(Kind meaning, DataArray other) {
    return new Contents(other, meaning, List.of(), classes, metadata);
  }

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
}
