package dev.argand.train.loader;

import com.google.common.collect.Lists;
import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import dev.argand.nn.Network;
import dev.argand.nn.internal.Chunks;
import dev.argand.nn.internal.Chunks.Chunk;
import dev.argand.nn.internal.Chunks.Range;
import dev.argand.train.data.internal.Series.Signal;
import dev.argand.train.graph.Frames;
import dev.argand.train.graph.Problem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Cuts recordings into frames, each with a mask of the outputs that it is scored on. */
final class Framing {
  /**
   * A frame that is not yet read.
   *
   * @param width its instants, with any filling
   */
  record Frame(Signal signal, Chunk chunk, int width) {
    /** Whether a recurrence goes on from the frame before. */
    boolean continues() {
      return chunk.number() > 0;
    }
  }

  private final Network network;
  private final Frames frames;
  private final boolean takesExcerpts;
  private final Chunks chunks;
  private final Optional<Integer> segment;
  private final Map<Integer, Integer> outputWidths = new HashMap<>();

  Framing(Problem problem, Frames frames) {
    this.network = problem.scored();
    this.frames = frames;
    this.takesExcerpts = frames.takesExcerpts(problem);
    this.chunks = frames.chunks();
    this.segment = problem.settings().segment().map(frames.reach()::wholeStrides);
  }

  /** A recording's frames, as a view. */
  List<Frame> of(Signal signal) {
    long length = signal.input().length();
    if (signal.excerpt().isPresent() && !takesExcerpts) {
      throw new ArgandException("this model and loss train on whole recordings, not on excerpts");
    }
    if (segment.isEmpty() || segment.get() >= length) {
      requireFramable(length);
      List<Chunk> all = cut(signal.scored(), length);
      return Lists.transform(all, chunk -> new Frame(signal, chunk, width(chunk)));
    }
    int size = segment.get();
    if (network.outputLength(size) != chunks.outputsBefore(size)
        || (!frames.own().isBounded() && chunks.outputsBefore(size) != size)) {
      throw new ArgandException(
          "this model changes the length of a segment, so their outputs cannot be joined");
    }
    List<Chunk> each = cut(new Range(0, size), size);
    // To be as wide as the others, a short last segment starts early, and only its new instants
    // count.
    long lastStart = (length - size) / chunks.period() * chunks.period();
    List<Chunk> last =
        length % size == 0
            ? List.of()
            : cut(
                new Range(length / size * size - lastStart, length - lastStart),
                length - lastStart);
    long full = length / size * each.size();
    return Chunks.view(
        full + last.size(),
        at -> {
          Chunk chunk =
              at < full
                  ? each.get(at % each.size()).plus((long) (at / each.size()) * size)
                  : last.get((int) (at - full)).plus(lastStart);
          return new Frame(signal, chunk, width(chunk));
        });
  }

  /**
   * Frames would teach a model that reads the whole signal something else than it is then asked.
   */
  private void requireFramable(long length) {
    int declared = network.model().input().shape().get(1);
    if (!frames.reach().isBounded() && length > declared && segment.isEmpty()) {
      throw new ArgandException(
          ("%s reads the whole signal, so frames of %d instants would not teach it what it then"
                  + " computes on a recording of %d; set 'segment: %d' under train to train and predict on each"
                  + " so many instants alone, or give its input the shape [%d, %d] to train on the whole")
              .formatted(
                  network.firstLayer(field -> !field.isBounded()),
                  declared,
                  length,
                  declared,
                  network.model().input().channels(),
                  length));
    }
  }

  private List<Chunk> cut(Range scored, long length) {
    return frames.isRecurrent()
        ? Lists.transform(chunks.inOrder(length), chunk -> chunk.validWithin(scored))
        : chunks.covering(scored, length);
  }

  /**
   * No output of a causal model reads what follows it, so its last frame can be filled up. That
   * fails if it has outputs past the input's end, as after a padding: those would read the filling.
   */
  private int width(Chunk chunk) {
    if (!frames.isRecurrent() || frames.reach().after() != 0) {
      return chunk.width();
    }
    int full = Math.toIntExact(chunks.before() + chunks.size() + chunks.after());
    return outputWidth(full) > chunks.outputsBefore(full) ? chunk.width() : full;
  }

  private int outputWidth(int width) {
    return outputWidths.computeIfAbsent(width, _ -> (int) network.outputLength(width));
  }

  /** About the real numbers in a frame's input, target and mask. */
  long numbers(int width) {
    Node input = network.trace().input();
    Node output = network.trace().output();
    return (long) width * input.shape().get(0) * input.domain().parts()
        + outputWidth(width) * (1L + (long) output.shape().get(0) * output.domain().parts());
  }

  /** Input, target and mask of equally wide frames, each [frames, channels, width]. */
  List<Tensor> read(List<Frame> some) {
    int width = some.getFirst().width;
    int outputWidth = outputWidth(width);
    List<Tensor> inputs = new ArrayList<>();
    List<Tensor> targets = new ArrayList<>();
    Tensor.Builder mask =
        Tensor.builder(Shape.of(some.size(), 1, outputWidth), Domain.REAL, Precision.SINGLE);
    for (int first = 0, end = 0; first < some.size(); first = end) {
      Signal signal = some.get(first).signal;
      List<Chunk> ofInput = new ArrayList<>();
      List<Chunk> ofTarget = new ArrayList<>();
      for (; end < some.size() && some.get(end).signal.equals(signal); end++) {
        ofInput.add(some.get(end).chunk);
        ofTarget.add(outputsOf(ofInput.getLast(), signal, outputWidth));
        mark(ofTarget.getLast(), mask, end * outputWidth);
      }
      inputs.add(Chunks.read(ofInput, width, signal.input()::read));
      targets.add(Chunks.read(ofTarget, outputWidth, signal.target()::read));
    }
    return List.of(joined(inputs), joined(targets), mask.build());
  }

  private static Tensor joined(List<Tensor> pieces) {
    return pieces.size() == 1 ? pieces.getFirst() : Tensor.concat(0, pieces);
  }

  private static void mark(Chunk outputs, Tensor.Builder mask, int first) {
    for (Range valid : outputs.valid()) {
      int offset = first + outputs.offset(valid.from());
      for (int at = 0; at < valid.length(); at++) {
        mask.set(offset + at, 1, 0);
      }
    }
  }

  /** A chunk in the positions of the target. Its last range takes what is left of the outputs. */
  private Chunk outputsOf(Chunk chunk, Signal signal, int outputWidth) {
    Range target = new Range(0, signal.target().length());
    List<Range> reads = new ArrayList<>();
    for (Range range : chunk.reads()) {
      long from = chunks.outputsBefore(range.from());
      long to =
          reads.size() < chunk.reads().size() - 1
              ? chunks.outputsBefore(range.to())
              : from + outputWidth - chunks.outputsBefore(chunk.offset(range.from()));
      reads.add(new Range(from, to).within(target));
    }
    long end = reads.getLast().to();
    List<Range> valid = new ArrayList<>();
    for (Range range : chunk.valid()) {
      long to = range.to() == signal.input().length() ? end : chunks.outputsBefore(range.to());
      valid.add(new Range(chunks.outputsBefore(range.from()), to).within(new Range(0, end)));
    }
    return new Chunk(chunk.number(), reads, valid);
  }
}
