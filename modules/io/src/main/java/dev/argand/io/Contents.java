package dev.argand.io;

import dev.argand.core.ArgandException;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.io.SignalMetadata.Annotation;
import dev.argand.io.SignalMetadata.Capture;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;

/**
 * One array of a file, with what the file says about it.
 *
 * @param values the numbers; [rows, columns] for a table and [instants, channels] for a signal
 * @param kind what the axes are known to mean
 * @param columns the names of a table's columns, if it has a header
 * @param classes if the file holds names, these, with their indices as the values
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

  /** A vector of class names. */
  public static Contents names(List<String> names) {
    Map<String, Integer> classes = new LinkedHashMap<>();
    int[] indices =
        names.stream()
            .mapToInt(name -> classes.computeIfAbsent(name, _ -> classes.size()))
            .toArray();
    DataArray values = DataArray.of(Tensor.integers(Shape.of(indices.length), indices));
    return new Contents(
        values, Kind.ARRAY, List.of(), List.copyOf(classes.keySet()), SignalMetadata.NONE);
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
}
