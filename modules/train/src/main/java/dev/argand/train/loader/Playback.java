package dev.argand.train.loader;

import dev.argand.core.ArgandException;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.Reach;
import dev.argand.nn.Predictor;
import dev.argand.nn.Recording;
import dev.argand.nn.internal.Bundle;
import dev.argand.nn.internal.Chunks;
import dev.argand.nn.internal.Chunks.Range;
import dev.argand.signal.Spectrum;
import dev.argand.train.data.internal.Block;
import dev.argand.train.data.internal.Corpus;
import dev.argand.train.data.internal.Series;
import dev.argand.train.data.internal.Series.Samples;
import dev.argand.train.data.internal.Series.Signal;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Runs data through a chain of networks as {@code predict} would, and hands on what is scored. */
public final class Playback {
  /**
   * Samples, or a piece of a recording, with their predictions.
   *
   * @param continues whether the next piece goes on with the same recording or segment
   * @param joinsSpectrum whether a spectrum's windows run on into the next piece. They stop at the
   *     end of a segment, which may be a seam in the signal, unless segments are too short for them
   */
  public record Played(
      Tensor input, Tensor prediction, Tensor target, boolean continues, boolean joinsSpectrum) {
    /** This piece as one that the next extends, or as the last of its signal. */
    public Played continuing(boolean goesOn) {
      return new Played(input, prediction, target, goesOn, goesOn);
    }
  }

  private final List<Predictor> chain;
  private final Bundle source;
  private final OptionalInt segment;
  private final Consumer<Played> sink;

  /** With a segment, each so many instants of a recording run alone. */
  public Playback(List<Predictor> chain, OptionalInt segment, Consumer<Played> sink) {
    this(chain, chain.getFirst().network().inputBundle(), segment, sink);
  }

  /**
   * For data that were read for these inputs. Each network gets the signal of the one before, and
   * its other inputs from the data.
   */
  public Playback(
      List<Predictor> chain, Bundle source, OptionalInt segment, Consumer<Played> sink) {
    this.chain = chain.stream().map(Predictor::packed).toList();
    this.source = source;
    this.segment = segment;
    this.sink = sink;
  }

  /** Refuses data that cannot be played, or not in such segments. */
  public static void check(Corpus data, OptionalInt segment) {
    if (segment.orElse(1) < 1) {
      throw new ArgandException("a segment has at least 1 instant, not " + segment.getAsInt());
    }
    if (data.series().isEmpty()) {
      throw new ArgandException("there is nothing in the data");
    }
    if (segment.isPresent() && !data.isRecorded()) {
      throw new ArgandException("segments are cut from a recording, but the data are samples");
    }
  }

  /** Plays all the data, and says in one line how they were read. */
  public String play(Corpus data) {
    check(data, segment);
    boolean isCut = false;
    for (Series series : data.series()) {
      isCut |= series.count() > segment.orElse(Integer.MAX_VALUE) && segment.isPresent();
      switch (series) {
        case Samples samples -> samples.blocks().forEach(this::play);
        case Signal signal when segment.isEmpty() -> play(signal, false);
        case Signal signal -> playSegments(signal, segment.getAsInt());
      }
    }
    return data.description() + (isCut ? ", in segments of " + segment.getAsInt() : "");
  }

  private void play(Block samples) {
    Tensor values = samples.input();
    for (int stage = 0; stage < chain.size(); stage++) {
      Predictor predictor = chain.get(stage);
      values = predictor.requireFinite(predictor.predict(feed(stage, values, samples::input)));
    }
    handOn(new Played(samples.input(), values, samples.target(), false, false));
  }

  /** A network's input, from the output of the one before it or, for the first, from the data. */
  private Tensor feed(int stage, Tensor before, Supplier<Tensor> data) {
    Bundle wanted = chain.get(stage).network().inputBundle();
    if (stage == 0) {
      return wanted.equals(source)
          ? before
          : wanted.drivenBy(source.leadOf(before), source, before);
    }
    return wanted.isSingle() ? before : wanted.drivenBy(before, source, data.get());
  }

  private void playSegments(Signal signal, int size) {
    for (Range range : signal.scored().split(size)) {
      Recording input = signal.input().slice(range.from(), range.to());
      Reach reach = chain.getFirst().network().reach().getFirst();
      Chunks rate = Chunks.of(reach, 1);
      Range outputs =
          new Range(rate.outputsBefore(range.from()), rate.outputsBefore(range.to()))
              .within(new Range(0, signal.target().length()));
      if (range.from() % reach.period() != 0) {
        throw new ArgandException(
            "a segment must be a multiple of the model's stride, " + reach.period());
      }
      play(
          new Signal(input, signal.target().slice(outputs.from(), outputs.to()), Optional.empty()),
          size < Spectrum.WINDOW && range.to() < signal.scored().to());
    }
  }

  private void play(Signal signal, boolean joinsNext) {
    Recording outputs = signal.input();
    for (int at = 0; at < chain.size(); at++) {
      int stage = at;
      Recording before = outputs;
      outputs =
          chain
              .get(stage)
              .predict(
                  Recording.of(
                      before.length(),
                      (from, to) ->
                          feed(stage, before.read(from, to), () -> signal.input().read(from, to))));
    }
    if (outputs.length() < signal.target().length()) {
      throw new ArgandException(
          "the model gives %d outputs for %d instants, but the target has %d"
              .formatted(outputs.length(), signal.input().length(), signal.target().length()));
    }
    for (Range piece : signal.pieces()) {
      Block block = signal.read(piece);
      Range wanted = signal.targetOf(piece);
      Tensor prediction = chain.getLast().requireFinite(outputs.read(wanted.from(), wanted.to()));
      boolean continues = piece.to() < signal.scored().to();
      handOn(
          new Played(block.input(), prediction, block.target(), continues, continues || joinsNext));
    }
  }

  private void handOn(Played played) {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("scoring was interrupted");
    }
    sink.accept(played);
  }
}
