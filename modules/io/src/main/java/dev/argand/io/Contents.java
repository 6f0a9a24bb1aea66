package dev.argand.io;

import dev.argand.train.data.Data;
import java.util.List;
import java.util.OptionalDouble;

/**
 * One array of a file, with what the file says about it.
 *
 * @param values the numbers; [rows, columns] for a table and [instants, channels] for a signal
 * @param kind what the axes are known to mean
 * @param columns the names of a table's columns, if it has a header
 * @param classes if the file holds names, these, with their indices as the values
 * @param sampleRate instants per second
 * @param annotations the labelled stretches of a signal
 */
public record Contents(
    DataArray values,
    Kind kind,
    List<String> columns,
    List<String> classes,
    OptionalDouble sampleRate,
    List<Annotation> annotations) {
  /** What a file's axes are known to mean. */
  public enum Kind {
    /** Nothing. */
    ARRAY,
    /** A row is a sample, or an instant of a recording. */
    TABLE,
    /** A row is an instant of a recording. */
    SIGNAL
  }

  /**
   * A labelled stretch of a signal.
   *
   * @param from the first instant
   * @param to the instant after the last
   * @param label the name of its class
   */
  public record Annotation(int from, int to, String label) {}

  /** Copies the lists. */
  public Contents {
    columns = List.copyOf(columns);
    classes = List.copyOf(classes);
    annotations = List.copyOf(annotations);
  }

  /** A plain array. */
  public static Contents array(DataArray values) {
    return new Contents(
        values, Kind.ARRAY, List.of(), List.of(), OptionalDouble.empty(), List.of());
  }

  /** A signal of shape [instants, channels]. */
  public static Contents signal(DataArray values, OptionalDouble sampleRate) {
    return new Contents(values, Kind.SIGNAL, List.of(), List.of(), sampleRate, List.of());
  }

  /** A table of shape [rows, columns]. */
  public static Contents table(DataArray values, List<String> columns, List<String> classes) {
    return new Contents(values, Kind.TABLE, columns, classes, OptionalDouble.empty(), List.of());
  }

  /** A vector of class names. */
  public static Contents names(List<String> names) {
    Data labels = Data.names(names);
    return new Contents(
        DataArray.of(labels.values()),
        Kind.ARRAY,
        List.of(),
        labels.names(),
        OptionalDouble.empty(),
        List.of());
  }

  /** Whether there are classes, and all their names are whole numbers. */
  public boolean hasNumberedClasses() {
    return !classes.isEmpty()
        && classes.stream().allMatch(name -> name.matches("0|-?[1-9]\\d{0,14}"));
  }

  /** The same with other numbers. */
  public Contents with(DataArray other) {
    return new Contents(other, kind, columns, classes, sampleRate, annotations);
  }

  /** The same with numbers of another kind or arrangement, to which no column's name applies. */
  public Contents as(Kind meaning, DataArray other) {
    return new Contents(other, meaning, List.of(), classes, sampleRate, annotations);
  }

  /** The same with these annotations. */
  public Contents annotated(List<Annotation> stretches) {
    return new Contents(values, kind, columns, classes, sampleRate, stretches);
  }
}
