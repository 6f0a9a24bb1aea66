package dev.argand.io.dataset;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.argand.core.Tensor;
import dev.argand.io.Contents;
import dev.argand.train.data.Data;
import dev.argand.train.data.Examples;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A model's inputs and targets by name, still on disk, with the samples or instants along the first
 * axis of each.
 *
 * @param fixed the inputs that hold for all samples, or for the whole recording
 */
record Rows(
    boolean isRecording,
    Map<String, Contents> inputs,
    Map<String, Tensor> fixed,
    Map<String, Contents> targets) {
  private Stream<Contents> all() {
    return Stream.concat(inputs.values().stream(), targets.values().stream());
  }

  long bytes() {
    return all().mapToLong(data -> data.values().bytes()).sum();
  }

  Rows withTarget(String name, Contents target) {
    return new Rows(
        isRecording,
        inputs,
        fixed,
        ImmutableMap.<String, Contents>builder().putAll(targets).put(name, target).buildOrThrow());
  }

  /**
   * These rows in parts of about this size. Those of a very large file are larger, to keep them
   * few.
   */
  List<Rows> parts(long usualBytes) {
    return pieces(Math.clamp(bytes() >> 14, usualBytes, 16 * usualBytes));
  }

  /** These rows in nearly equal pieces of at most about this size. */
  List<Rows> pieces(long mostBytes) {
    int rows = all().mapToInt(Pair::count).min().orElseThrow();
    int count = Math.clamp(Math.ceilDiv(bytes(), mostBytes), 1, Math.max(1, rows));
    return IntStream.range(0, count)
        .mapToObj(number ->
            new Rows(
                isRecording, piece(inputs, number, count), fixed, piece(targets, number, count)))
        .toList();
  }

  private static Map<String, Contents> piece(Map<String, Contents> all, long number, long count) {
    return ImmutableMap.copyOf(
        Maps.transformValues(
            all,
            data ->
                Pair.rows(
                    data,
                    Pair.count(data) * number / count,
                    Pair.count(data) * (number + 1) / count)));
  }

  /** Whether the same tensors can hold the samples of both. */
  boolean isLike(Rows other) {
    return fixed.equals(other.fixed) && forms().equals(other.forms());
  }

  private List<List<Object>> forms() {
    return all()
        .map(data ->
            List.<Object>of(
                data.values().shape().from(1), data.values().domain(), data.classes().isEmpty()))
        .toList();
  }

  /** A piece of a recording, or samples that are {@linkplain #isLike alike}, in memory. */
  static Examples load(List<Rows> all) {
    Map<String, Data> inputs = new HashMap<>(read(all, Rows::inputs));
    all.getFirst().fixed.forEach((name, values) -> inputs.put(name, Data.array(values)));
    return Examples.named(inputs, read(all, Rows::targets));
  }

  private static Map<String, Data> read(
      List<Rows> all, Function<Rows, Map<String, Contents>> side) {
    return Maps.toMap(
        side.apply(all.getFirst()).keySet(),
        name -> {
          List<Contents> pieces =
              all.stream().map(rows -> Objects.requireNonNull(side.apply(rows).get(name))).toList();
          return all.getFirst().isRecording
              ? byChannel(Iterables.getOnlyElement(pieces))
              : joined(pieces);
        });
  }

  private static Data byChannel(Contents data) {
    return new Data(data.values().reversed().read(), data.classes());
  }

  private static Data joined(List<Contents> all) {
    List<Tensor> tensors = all.stream().map(each -> each.values().read()).toList();
    Tensor joined = tensors.size() == 1 ? tensors.getFirst() : Tensor.concat(0, tensors);
    List<String> classes = all.getFirst().classes();
    if (all.stream().allMatch(each -> each.classes().equals(classes))) {
      return new Data(joined, classes);
    }
    // Each file numbers its classes in its own way.
    List<String> names = new ArrayList<>();
    for (int index = 0; index < all.size(); index++) {
      for (double label : tensors.get(index).toDoubles()) {
        names.add(all.get(index).classes().get((int) label));
      }
    }
    Data labels = Data.names(names);
    return new Data(labels.values().reshape(joined.shape()), labels.names());
  }
}
