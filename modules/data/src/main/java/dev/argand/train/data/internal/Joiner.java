package dev.argand.train.data.internal;

import dev.argand.core.ArgandException;
import dev.argand.core.ArgandException.Remedy;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.Reach;
import dev.argand.nn.Network;
import dev.argand.nn.Recording;
import dev.argand.nn.internal.Bundle;
import dev.argand.nn.internal.Chunks;
import dev.argand.nn.internal.Chunks.Range;
import dev.argand.signal.Alignment;
import dev.argand.train.data.Dataset;
import dev.argand.train.data.Dataset.Align;
import dev.argand.train.data.Examples;
import dev.argand.train.data.internal.Series.Samples;
import dev.argand.train.data.internal.Series.Signal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads each part of a data set once, checks it, and appends it to its {@link Series}. */
final class Joiner {
  private static final String NOTHING_TO_ALIGN =
      "there is nothing to align, since the target is not a recording of values at the input's rate";

  private final Network network;
  private final Align align;
  private final Recent<Integer, Block> blocks;
  private final List<Series> recordings = new ArrayList<>();
  private final Map<List<Shape>, Open> byShape = new LinkedHashMap<>();
  private final List<String> offsets = new ArrayList<>();
  private @Nullable Open open;

  /** Samples of one shape, or a recording, that are being collected. */
  private record Open(Joined input, Joined target) {
    Block read(List<Range> samples) {
      List<Tensor> both = Joined.read(List.of(input, target), samples);
      return new Block(both.getFirst(), both.getLast(), false);
    }
  }

  Joiner(Network network, Dataset data, Function<Examples, Block> reader, Corpus.Use use) {
    this.network = network;
    Align unasked =
        network.isAligned()
            ? Align.CORRECT
            : use == Corpus.Use.TRAINING ? Align.CHECK : Align.IGNORE;
    this.align = data.align() == Align.CHECK ? unasked : data.align();
    Examples.Extent[] extents = new Examples.Extent[data.parts()];
    this.blocks =
        new Recent<>(
            part -> {
              Examples examples = data.load(part);
              extents[part] = examples.extent();
              return reader.apply(examples);
            },
            block -> List.of(block.input(), block.target()));
    for (int part = 0; part < data.parts(); part++) {
      try {
        Block block = blocks.get(part);
        add(part, block, extents[part]);
      } catch (ArgandException fault) {
        throw data.origin(part).isEmpty() ? fault : fault.at(data.origin(part));
      }
    }
    if (open != null) {
      throw new ArgandException("the last part of the data is marked as continued");
    }
    if (!recordings.isEmpty() && !byShape.isEmpty()) {
      throw new ArgandException(
          "some parts of the data are samples and others recordings; give one sample as [1, channels, instants]");
    }
    if (data.align() == Align.CORRECT && !byShape.isEmpty()) {
      throw new ArgandException(NOTHING_TO_ALIGN);
    }
  }

  private Joined inputs(int axis) {
    return new Joined(axis, part -> blocks.get(part).input());
  }

  private Joined targets(int axis) {
    return new Joined(axis, part -> blocks.get(part).target());
  }

  private void add(int part, Block block, Examples.Extent extent) {
    if (block.recording()) {
      Open recording = open == null ? new Open(inputs(2), targets(2)) : open;
      append(part, block, recording.input, recording.target);
      open = extent == Examples.Piece.CONTINUED ? recording : null;
      if (open == null) {
        recordings.add(signal(recording, extent));
      }
    } else if (open != null) {
      throw new ArgandException("samples follow a part that is marked as continued");
    } else {
      Open samples =
          byShape.computeIfAbsent(block.sampleShapes(), _ -> new Open(inputs(0), targets(0)));
      append(part, block, samples.input, samples.target);
    }
  }

  private static void append(int part, Block block, Joined input, Joined target) {
    requireFinite("input", block.input(), block.axis(), input.length());
    requireFinite("target", block.target(), block.axis(), target.length());
    input.add(part, block.input());
    target.add(part, block.target());
  }

  private static void requireFinite(String what, Tensor values, int axis, long earlier) {
    int at = values.firstNotFinite();
    if (at >= 0) {
      long place =
          earlier + at / values.shape().from(axis + 1).size() % values.shape().get(axis) + 1;
      throw new ArgandException(
          "%s %d of the %s is not a finite number"
              .formatted(axis == 0 ? "sample" : "instant", place, what));
    }
  }

  private Signal signal(Open pieces, Examples.Extent extent) {
    Signal given =
        new Signal(
            Recording.of(pieces.input.length(), pieces.input::read),
            Recording.of(pieces.target.length(), pieces.target::read),
            extent instanceof Examples.Excerpt excerpt ? Optional.of(excerpt) : Optional.empty());
    Signal signal = align == Align.IGNORE || given.excerpt().isPresent() ? given : aligned(given);
    if (signal.count() <= 0) {
      throw new ArgandException(
          "the margins leave nothing of " + signal.input().length() + " instants");
    }
    long instants = signal.input().length();
    long predicted = network.outputLength(instants);
    long wanted = signal.target().length();
    boolean fits = wanted == predicted || differsByRounding(instants, predicted, wanted);
    if (fits && wanted <= predicted) {
      return signal;
    }
    if (fits && keepsWholeStrides(instants)) {
      return new Signal(
          signal.input(), Recording.of(predicted, signal.target()::read), signal.excerpt());
    }
    throw new ArgandException(
        "the input has %d instants%s, but the target has %d"
            .formatted(
                instants,
                predicted == instants ? "" : ", which the model turns into " + predicted,
                wanted));
  }

  /**
   * An encoder and decoder, such as a pair of short-time transforms, round a length up or down to
   * whole strides. What only the output or only the target has at the end is not scored.
   */
  private boolean differsByRounding(long instants, long predicted, long wanted) {
    Reach reach = network.reach().getFirst();
    return wanted == Chunks.of(reach, 1).outputsBefore(instants)
        && Math.abs(predicted - wanted) < reach.outputs();
  }

  /** A model without padding is short at any length, and its outputs start late. */
  private boolean keepsWholeStrides(long instants) {
    Reach reach = network.reach().getFirst();
    long strides = Math.ceilDiv(instants, reach.period());
    return network.outputLength(strides * reach.period()) == strides * reach.outputs();
  }

  private Signal aligned(Signal signal) {
    Reach reach = network.reach().getFirst();
    // The first channels are compared, and the whole target is corrected.
    Bundle inputs = network.inputBundle();
    boolean isComparable =
        network.outputBundle().isSingle() && inputs.slots().getFirst().isSpatial();
    if (reach.period() != reach.outputs() || network.logits().classifies() || !isComparable) {
      if (align == Align.CORRECT) {
        throw new ArgandException(NOTHING_TO_ALIGN);
      }
      return signal;
    }
    Optional<Alignment> found = Alignment.of(signal.input(), signal.target());
    if (align == Align.CHECK) {
      if (found.isPresent() && found.get().isBeyond(reach)) {
        throw new ArgandException(
            "the target " + found.get() + ", which this model cannot absorb",
            Remedy.CHOOSE_ALIGNMENT);
      }
      return signal;
    }
    Alignment alignment =
        found.orElseThrow(() ->
            new ArgandException(
                "cannot align: the target does not resemble the input at any offset"));
    offsets.add(alignment.toString());
    return new Signal(alignment.input(), alignment.target(), Optional.empty());
  }

  Corpus corpus() {
    List<Series> series = new ArrayList<>(recordings);
    for (Open samples : byShape.values()) {
      series.add(
          new Samples(
              samples.input.length(),
              samples.input.numbers() + samples.target.numbers(),
              samples::read));
    }
    return new Corpus(series, offsets, network.inputBundle());
  }
}
