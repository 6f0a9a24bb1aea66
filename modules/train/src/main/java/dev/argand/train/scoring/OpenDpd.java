package dev.argand.train.scoring;

import dev.argand.core.ArgandException;
import dev.argand.core.Complex;
import dev.argand.core.Tensor;
import dev.argand.core.numerics.Fourier;
import dev.argand.core.plugin.Metric;
import dev.argand.signal.Spectrum.Carriers;
import dev.argand.train.loader.Playback.Played;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * ACLR and EVM as the OpenDPD benchmark defines them. Each segment is transformed at its own
 * length, a short last one with zeros after it, and the band is divided into sub-channels of a
 * whole number of bins. Bins are counted here from frequency zero, with a sign.
 */
final class OpenDpd {
  /** An edge of the band that falls on a bin includes it, however the fraction was rounded. */
  private static final double ON_A_BIN = 1e-9;

  private final int size;
  private final double gain;
  private final int subChannels;
  private final int edge;
  private final int width;
  private final Fourier fourier;
  private final double[] power;
  private final List<Played> pieces = new ArrayList<>();
  private double errorSum;
  private long errorCount;

  /** For segments of this size. */
  OpenDpd(Carriers carriers, int size, double gain) {
    this.size = size;
    this.gain = gain;
    subChannels = carriers.count();
    edge = (int) (size * carriers.bandwidth() / 2 + ON_A_BIN);
    width = 2 * edge / subChannels;
    if (width < 1) {
      throw new ArgandException(
          "a segment of %d has no bin for each of %d sub-channels".formatted(size, subChannels));
    }
    fourier = new Fourier(size);
    power = new double[size];
  }

  void add(Played played) {
    pieces.add(played);
    if (played.continues()) {
      return;
    }
    Tensor predictions = Tensor.concat(2, pieces.stream().map(Played::prediction).toList());
    Tensor targets = Tensor.concat(2, pieces.stream().map(Played::target).toList());
    pieces.clear();
    int length = predictions.shape().get(2);
    if (length > size) {
      throw new ArgandException(
          "OpenDPD's figures need segments of one length, but there are some of %d and of %d"
              .formatted(size, length));
    }
    for (int first = 0; first < predictions.size(); first += length) {
      IntFunction<Complex> prediction = padded(predictions, first, length);
      addPower(prediction);
      addError(prediction, padded(targets, first, length));
    }
  }

  private static IntFunction<Complex> padded(Tensor signals, int first, int length) {
    return at -> at < length ? signals.get(first + at) : new Complex(0, 0);
  }

  /** The segment less its mean, under one Hann window. */
  private void addPower(IntFunction<Complex> signal) {
    Complex mean =
        IntStream.range(0, size)
            .mapToObj(signal)
            .reduce(Complex::plus)
            .orElseThrow()
            .times(1.0 / size);
    double[] moduli = moduli(at -> signal.apply(at).minus(mean).times(Fourier.hann(at, size)));
    Arrays.setAll(power, bin -> power[bin] + moduli[bin] * moduli[bin]);
  }

  /** In each sub-channel, the mean modulus of the error's spectrum over that of the target's. */
  private void addError(IntFunction<Complex> prediction, IntFunction<Complex> target) {
    double[] error = moduli(at -> prediction.apply(at).minus(target.apply(at).times(gain)));
    double[] wanted = moduli(at -> target.apply(at).times(gain));
    for (int channel = 0; channel < subChannels; channel++) {
      errorSum += sum(error, start(channel)) / sum(wanted, start(channel));
      errorCount++;
    }
  }

  private double[] moduli(IntFunction<Complex> signal) {
    List<Complex> values = IntStream.range(0, size).mapToObj(signal).toList();
    double[] re = values.stream().mapToDouble(Complex::re).toArray();
    double[] im = values.stream().mapToDouble(Complex::im).toArray();
    fourier.transform(re, im);
    return IntStream.range(0, size).mapToDouble(bin -> Math.hypot(re[bin], im[bin])).toArray();
  }

  private int start(int subChannel) {
    return subChannel * width - edge;
  }

  /** Over one sub-channel's width. */
  private double sum(double[] bins, int first) {
    return IntStream.range(first, first + width)
        .mapToDouble(bin -> bins[Math.floorMod(bin, size)])
        .sum();
  }

  Map<String, Double> figures() {
    double strongest =
        IntStream.range(0, subChannels)
            .mapToDouble(channel -> sum(power, start(channel)))
            .max()
            .orElseThrow();
    double lower = Metric.decibels(sum(power, start(-1)), strongest);
    double upper = Metric.decibels(sum(power, edge), strongest);
    Map<String, Double> figures = new LinkedHashMap<>();
    figures.put("opendpd_aclr_db", (lower + upper) / 2);
    figures.put("opendpd_aclr_lower_db", lower);
    figures.put("opendpd_aclr_upper_db", upper);
    figures.put("opendpd_evm_db", Metric.decibels(Math.pow(errorSum / (double) errorCount, 2), 1));
    return figures;
  }
}
