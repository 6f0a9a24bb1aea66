package dev.argand.train.loader;

import dev.argand.core.Tensor;
import dev.argand.nn.Scales;
import dev.argand.nn.internal.Bundle;
import dev.argand.nn.internal.Chunks.Range;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** The RMS of each channel and the peak modulus, gathered block by block. */
public final class Levels implements Serializable {
  private static final long serialVersionUID = 1L;

  private double[] squares = {};
  private long entries;
  private double[] peakSquares = {};

  /** Adds all of [samples, channels, *space]. */
  public void add(Tensor values) {
    add(values, false);
  }

  /** The pieces of a recording make one sum, so that it does not matter where they are cut. */
  void add(Tensor values, boolean isPiece) {
    int channels = values.shape().get(1);
    int length = values.shape().from(2).size();

    squares = Arrays.copyOf(squares, channels);
    peakSquares = Arrays.copyOf(peakSquares, channels);
    for (int row = 0; row < values.shape().get(0) * channels; row++) {
      double sum = isPiece ? squares[row] : 0;
      double peakSquare = peakSquares[row % channels];
      for (int at = row * length; at < (row + 1) * length; at++) {
        double square = values.re(at) * values.re(at) + values.im(at) * values.im(at);
        sum += square;
        peakSquare = square > peakSquare ? square : peakSquare;
      }
      peakSquares[row % channels] = peakSquare;
      squares[row % channels] = isPiece ? sum : squares[row % channels] + sum;
    }
    entries += (long) values.shape().get(0) * length;
  }

  public Levels plus(Levels other) {
    Levels both = new Levels();
    both.squares = Arrays.copyOf(squares, Math.max(squares.length, other.squares.length));
    both.peakSquares = Arrays.copyOf(peakSquares, both.squares.length);
    for (int channel = 0; channel < other.squares.length; channel++) {
      both.peakSquares[channel] = Math.max(both.peakSquares[channel], other.peakSquares[channel]);
      both.squares[channel] += other.squares[channel];
    }
    both.entries = entries + other.entries;

    return both;
  }

  /** Those of one value, where these are of a bundle. */
  Levels of(Bundle bundle, String name) {
    if (bundle.isSingle()) {
      return this;
    }
    List<Range> rows = new ArrayList<>();
    for (int run : bundle.runs()) {
      long first = rows.isEmpty() ? 0 : rows.getLast().to();
      rows.add(new Range(first, first + run));
    }
    List<Range> own = bundle.part(name, rows);
    Levels part = new Levels();
    part.entries = entries * own.getFirst().length();
    part.squares = own.stream().mapToDouble(run -> inRows(squares, run).sum()).toArray();
    part.peakSquares =
        own.stream().mapToDouble(run -> inRows(peakSquares, run).max().orElse(0)).toArray();
    return part;
  }

  private static DoubleStream inRows(double[] byRow, Range rows) {
    return Arrays.stream(byRow, (int) rows.from(), (int) rows.to());
  }

  /** A silent channel keeps a scale of 1. */
  Scales scales() {
    return new Scales(
        Arrays.stream(squares).map(sum -> sum > 0 ? Math.sqrt(sum / entries) : 1).boxed().toList());
  }

  public double peak() {
    return Math.sqrt(Arrays.stream(peakSquares).max().orElse(0));
  }

  /** The RMS of the strongest channel. */
  public double largestRms() {
    return Math.sqrt(Arrays.stream(squares).max().orElse(0) / (double) Math.max(1, entries));
  }

  /** The largest RMS of a channel over its scale, among those whose scale was measured; or 0. */
  double largestRmsOver(List<Double> scales) {
    return IntStream.range(0, Math.min(scales.size(), squares.length))
        .filter(channel -> scales.get(channel) != 1)
        .mapToDouble(channel -> Math.sqrt(squares[channel] / entries) / scales.get(channel))
        .max()
        .orElse(0);
  }

  /** The mean of all squared moduli. */
  double meanSquare() {
    return energy() / ((double) entries * squares.length);
  }

  /** The sum of all squared moduli. */
  double energy() {
    return Arrays.stream(squares).sum();
  }

  /** Checkpoints of format 1 hold a hash of this text. */
  @Override
  public String toString() {
    return entries + Arrays.toString(squares);
  }
}
