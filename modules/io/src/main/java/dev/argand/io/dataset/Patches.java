package dev.argand.io.dataset;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.argand.core.ArgandException;
import dev.argand.core.ArgandException.Remedy;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.io.Contents;
import dev.argand.io.Contents.Kind;
import dev.argand.io.Contents.SignalMetadata.Annotation;
import dev.argand.io.DataArray;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Cuts scenes and recordings into samples of a model's input size, without copying.
 *
 * @param stride the distance between neighbours; 0 for the size
 */
record Patches(Arranger input, int stride) {
  Patches {
    if (input.axes() == 0) {
      throw new ArgandException("patches need a model with spatial axes");
    }
  }

  /** Scenes as [scenes, channels, *space]. */
  DataArray scenes(Contents data, int channels) {
    DataArray values = data.values();
    int axes = input.axes();
    int rank = values.shape().rank();
    if (input.isRecording(data)) {
      return data.requireContinuous().values().permute(-1, 1, 0);
    }
    if (rank < axes || rank > axes + 2) {
      throw new ArgandException(
          "shape " + values.shape() + " is no scene with " + axes + " spatial axes",
          Remedy.NAME_AXES);
    }
    if (rank == axes + 1 && values.shape().get(0) != channels) {
      return Arranger.withChannelAxis(values);
    }
    return Arranger.raised(values, axes + 2);
  }

  /** Each row of patches as [patches, channels, *size], in reading order. */
  List<DataArray> cut(DataArray scenes) {
    int axes = input.axes();
    DataArray grid = scenes;
    for (int axis = 0; axis < axes; axis++) {
      int size = input.shape().get(axis + 1);
      if (scenes.shape().get(axis + 2) < size) {
        throw new ArgandException(
            "a scene of "
                + scenes.shape().from(2)
                + " is smaller than a patch, "
                + input.shape().from(1));
      }
      grid = grid.windows(axis + 2, size, stride == 0 ? size : stride);
    }
    // [scenes, channels, *grid, *size] becomes [scenes, *grid, channels, *size].
    int[] order =
        IntStream.range(0, 2 + 2 * axes)
            .map(a -> a == 0 || a > axes + 1 ? a : a == axes + 1 ? 1 : a + 1)
            .toArray();
    List<DataArray> rows = List.of(grid.permute(order));
    for (int axis = 0; axis < axes; axis++) {
      rows =
          rows.stream()
              .flatMap(all -> IntStream.range(0, all.shape().get(0)).mapToObj(at -> all.at(0, at)))
              .toList();
    }
    return rows;
  }

  /** How many scenes an input holds. */
  int count(Contents data) {
    return scenes(data, input.shape().get(0)).shape().get(0);
  }

  /**
   * Input and target cut alike; a model with one answer for a patch gets that of its centre. A
   * target with one answer for each scene is given to all that scene's patches.
   */
  List<Pair> cut(Contents given, Contents target, Arranger output) {
    DataArray scenes = scenes(given, input.shape().get(0));
    List<DataArray> inputRows = cut(scenes);
    int count = scenes.shape().get(0);
    Shape answers = target.values().shape();
    boolean byScene =
        output.axes() == 0
            && answers.rank() <= 2
            && Pair.count(target) == count
            && answers.entries() <= (double) count * output.shape().get(0);
    List<DataArray> targetRows =
        byScene ? repeated(target.values(), inputRows) : alike(target, scenes, output);
    List<Pair> pairs = new ArrayList<>();
    for (int row = 0; row < inputRows.size(); row++) {
      pairs.add(
          Pair.ofSamples(
              input.samples(given.as(Kind.ARRAY, inputRows.get(row)), false),
              target.as(Kind.ARRAY, targetRows.get(row))));
    }
    return pairs;
  }

  private static List<DataArray> repeated(DataArray answers, List<DataArray> inputRows) {
    int scenes = answers.shape().get(0);
    List<DataArray> rows = new ArrayList<>();
    for (int scene = 0; scene < scenes; scene++) {
      Tensor answer = answers.slice(0, scene, scene + 1).read();
      Tensor row =
          Tensor.concat(0, Collections.nCopies(inputRows.getFirst().shape().get(0), answer));
      rows.addAll(Collections.nCopies(inputRows.size() / scenes, DataArray.of(row)));
    }
    return rows;
  }

  private List<DataArray> alike(Contents target, DataArray scenes, Arranger output) {
    DataArray targets = scenes(target, output.shape().get(0));
    if (!targets.shape().with(1, 1).equals(scenes.shape().with(1, 1))) {
      throw new ArgandException(
          "patches need a target as large as the scene, %s, or one answer for each scene, but it has shape %s"
              .formatted(scenes.shape().from(2), target.values().shape()));
    }
    List<DataArray> rows = new ArrayList<>();
    for (DataArray row : cut(targets)) {
      while (output.axes() == 0 && row.shape().rank() > 2) {
        row = row.at(2, row.shape().get(2) / 2);
      }
      rows.add(row);
    }
    return rows;
  }

  /**
   * The frames that lie within a recording's annotations; where they overlap, the shortest wins.
   */
  List<Pair> annotated(Contents recording) {
    if (!input.isRecording(recording) || recording.annotations().isEmpty()) {
      throw new ArgandException("the input is no recording with labelled annotations");
    }
    List<Pair> pairs = new ArrayList<>();
    RangeSet<Integer> taken = TreeRangeSet.create();
    List<Annotation> shortestFirst =
        recording.annotations().stream()
            .sorted(Comparator.comparingInt(each -> each.to() - each.from()))
            .toList();
    for (Annotation annotation : shortestFirst) {
      Range<Integer> marked = Range.closedOpen(annotation.from(), annotation.to());
      for (Range<Integer> free : taken.complement().subRangeSet(marked).asRanges()) {
        if (free.upperEndpoint() - free.lowerEndpoint() >= input.shape().get(1)) {
          DataArray part = recording.values().slice(0, free.lowerEndpoint(), free.upperEndpoint());
          DataArray frames = cut(part.permute(-1, 1, 0)).getFirst();
          Contents labels =
              Contents.names(Collections.nCopies(frames.shape().get(0), annotation.label()));
          pairs.add(Pair.ofSamples(input.samples(Contents.array(frames), false), labels));
        }
      }
      taken.add(marked);
    }
    if (pairs.isEmpty()) {
      throw new ArgandException(
          "no annotation is as long as the model's input, " + input.shape().get(1));
    }
    return pairs;
  }
}
