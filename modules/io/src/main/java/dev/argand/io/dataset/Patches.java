package dev.argand.io.dataset;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.argand.core.ArgandException;
import dev.argand.io.Contents;
import dev.argand.io.Contents.Kind;
import dev.argand.io.DataArray;
import dev.argand.io.SignalMetadata.Annotation;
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
record Patches(Side input, int stride) {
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
      return values.permute(-1, 1, 0);
    }
    if (rank < axes || rank > axes + 2) {
      throw new ArgandException(
          "shape " + values.shape() + " is no scene with " + axes + " spatial axes; see --layout");
    }
    if (rank == axes + 1 && values.shape().get(0) != channels) {
      return Side.withChannelAxis(values);
    }
    return Side.raised(values, axes + 2);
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

  /** Input and target cut alike; a model with one answer for a patch gets that of its centre. */
  List<Piece> cut(Piece whole, Side output) {
    DataArray scenes = scenes(whole.input(), input.shape().get(0));
    DataArray targets = scenes(whole.target(), output.shape().get(0));
    if (!targets.shape().with(1, 1).equals(scenes.shape().with(1, 1))) {
      throw new ArgandException(
          "patches need a target as large as the scene, %s, but it has shape %s"
              .formatted(scenes.shape().from(2), whole.target().values().shape()));
    }
    List<DataArray> inputRows = cut(scenes);
    List<DataArray> targetRows = cut(targets);
    List<Piece> pieces = new ArrayList<>();
    for (int row = 0; row < inputRows.size(); row++) {
      DataArray target = targetRows.get(row);
      while (output.axes() == 0 && target.shape().rank() > 2) {
        target = target.at(2, target.shape().get(2) / 2);
      }
      pieces.add(
          new Piece(
              whole.input().as(Kind.ARRAY, inputRows.get(row)),
              whole.target().as(Kind.ARRAY, target)));
    }
    return pieces;
  }

  /**
   * The frames that lie within a recording's annotations; where they overlap, the shortest wins.
   */
  List<Piece> annotated(Contents recording) {
    if (!input.isRecording(recording) || recording.annotations().isEmpty()) {
      throw new ArgandException("the input is no recording with labelled annotations");
    }
    List<Piece> pieces = new ArrayList<>();
    RangeSet<Integer> taken = TreeRangeSet.create();
    List<Annotation> shortestFirst =
        recording.annotations().stream()
            .sorted(Comparator.comparingInt(each -> each.to() - each.from()))
            .toList();
    for (Annotation annotation : shortestFirst) {
      Range<Integer> stretch = Range.closedOpen(annotation.from(), annotation.to());
      for (Range<Integer> free : taken.complement().subRangeSet(stretch).asRanges()) {
        if (free.upperEndpoint() - free.lowerEndpoint() >= input.shape().get(1)) {
          DataArray part = recording.values().slice(0, free.lowerEndpoint(), free.upperEndpoint());
          DataArray frames = cut(part.permute(-1, 1, 0)).getFirst();
          Contents labels =
              Contents.names(Collections.nCopies(frames.shape().get(0), annotation.label()));
          pieces.add(new Piece(Contents.array(frames), labels));
        }
      }
      taken.add(stretch);
    }
    if (pieces.isEmpty()) {
      throw new ArgandException(
          "no annotation is as long as the model's input, " + input.shape().get(1));
    }
    return pieces;
  }
}
