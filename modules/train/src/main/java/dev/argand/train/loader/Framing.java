package dev.argand.train.loader;

import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.Reach;
import dev.argand.nn.Recording;
import dev.argand.nn.internal.Chunks;
import dev.argand.nn.internal.Chunks.Chunk;
import dev.argand.nn.internal.Chunks.Range;
import dev.argand.train.graph.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Turns a recording into {@link Chunks}, with a mask of the instants that each is scored on. */
final class Framing {
  private final Chunks chunks;
  private final Optional<Integer> segment;

  /** A reach with no limit gets one frame of neighbours on that side. */
  Framing(Problem problem) {
    Shape shape = problem.network().model().input().shape();
    int length = shape.get(shape.rank() - 1);
    Reach reach = problem.reach();
    Optional<Integer> segment = problem.settings().segment();
    this.chunks = Chunks.of(reach.boundedBy(length), length);
    this.segment = segment.map(reach::wholeStrides);
  }

  /** Input, target and mask, each [windows, channels, width], from [1, channels, instants]. */
  List<Tensor> cut(Block recording) {
    return segment.isEmpty() ? frames(recording) : segments(recording, segment.get());
  }

  /** To be as wide as the others, a short last segment starts early, and is scored late. */
  private List<Tensor> segments(Block recording, int size) {
    List<List<Tensor>> segments = new ArrayList<>();
    for (int first = recording.from(), end; first < recording.to(); first = end) {
      end = first + Math.min(size, recording.to() - first);
      segments.add(
          frames(recording.scoring(first, end).cut(Math.max(recording.from(), end - size), end)));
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
    int length = recording.input().shape().get(2);
    int width = (int) chunks.width(length);
    List<Chunk> frames = chunks.covering(new Range(recording.from(), recording.to()), length);
    Tensor.Builder mask =
        Tensor.builder(Shape.of(frames.size(), 1, width), Domain.REAL, Precision.SINGLE);
    for (int row = 0; row < frames.size(); row++) {
      for (Range valid : frames.get(row).valid()) {
        for (int at = 0; at < valid.length(); at++) {
          mask.set(row * width + frames.get(row).offset(valid.from()) + at, 1, 0);
        }
      }
    }
    return List.of(
        Chunks.read(frames, width, Recording.of(recording.input())::read),
        Chunks.read(frames, width, Recording.of(recording.target())::read),
        mask.build());
  }
}
