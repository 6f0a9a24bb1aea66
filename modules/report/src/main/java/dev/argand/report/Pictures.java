package dev.argand.report;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.argand.core.Complex;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.report.draw.Chart;
import dev.argand.report.draw.Drawing;
import dev.argand.report.draw.HeatMap;
import dev.argand.report.draw.Page;
import dev.argand.signal.Spectrum;
import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.SequencedMap;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * The pictures that set signals or fields side by side. Each tensor is [samples, channels, *space];
 * the first channel is shown.
 *
 * @param rate the input's sample rate in Hz, if it is known
 * @param curves by name, what the pictures compare; the first is the target
 */
record Pictures(OptionalDouble rate, Tensor input, SequencedMap<String, Tensor> curves) {
  private static final int DOTS = 2000;
  private static final int TRACE = 200;
  private static final int FIELD_SIDE = 64;
  private static final int SHORTEST_SIGNAL = 64;

  private static final int LARGEST_ALPHABET = 1024;

  private static final String INPUT = "input";
  private static final String TARGET = "target";
  private static final String PREDICTION = "prediction";

  Pictures {
    input = input.slice(1, 0, 1);
    curves = new LinkedHashMap<>(Maps.transformValues(curves, values -> values.slice(1, 0, 1)));
  }

  /** Adds the pictures of a regression's predictions beside its targets. */
  static void fit(
      Page page,
      OptionalDouble rate,
      boolean isPeriodic,
      Tensor input,
      Tensor target,
      Tensor prediction) {
    new Pictures(
            rate,
            input,
            new LinkedHashMap<>(
                ImmutableMap.of(
                    TARGET,
                    prediction.domain() == Domain.COMPLEX ? target.toComplex() : target,
                    PREDICTION,
                    prediction)))
        .addFit(page, isPeriodic);
  }

  /** What an amplifier should give for a signal, and what it gives by itself. */
  static Pictures ofAmplifier(OptionalDouble rate, Tensor signal, Tensor wanted, Tensor plain) {
    return new Pictures(
        rate, signal, new LinkedHashMap<>(ImmutableMap.of(TARGET, wanted, Report.PLAIN, plain)));
  }

  /** These pictures with one more curve. */
  Pictures with(String name, Tensor curve) {
    SequencedMap<String, Tensor> more = new LinkedHashMap<>(curves);
    more.put(curves.containsKey(name) ? "the model " + name : name, curve);
    return new Pictures(rate, input, more);
  }

  /** Adds the spectra of an amplifier's output without a predistorter and with it. */
  void addSpectra(Page page) {
    if (length(input) >= SHORTEST_SIGNAL) {
      page.picture("Spectra before and after predistortion", spectra(curves));
    }
  }

  /** Adds those spectra, and the amplifier's curves. */
  void addLinearization(Page page) {
    addSpectra(page);
    if (isComplex()) {
      amplifier(page);
    }
  }

  private Tensor target() {
    return curves.firstEntry().getValue();
  }

  private Tensor prediction() {
    return curves.lastEntry().getValue();
  }

  private void addFit(Page page, boolean isPeriodic) {
    int axes = target().shape().rank() - 2;
    if (axes == 0) {
      values(page);
    } else if (axes > 1) {
      fields(page);
    } else if (isPeriodic || length(target()) < SHORTEST_SIGNAL) {
      traces(page, 3, length(target()), new Units("position", 1));
    } else {
      signals(page);
    }
    if (isComplex() && axes < 2 && hasSymbols()) {
      Chart chart = new Chart("I", "Q");
      // The symbols go last, or the cloud of predictions would hide them.
      curves
          .reversed()
          .forEach((name, values) -> chart.dots(name, dots(values::re), dots(values::im)));
      page.picture("Constellation", chart.draw());
    }
  }

  private void values(Page page) {
    Chart chart = new Chart("target", "prediction");
    double[] wanted = dots(at -> shown(target(), at));
    double[] sorted = Arrays.stream(wanted).sorted().toArray();
    double[] ends = {sorted[0], sorted[sorted.length - 1]};
    chart.dots("samples", wanted, dots(at -> shown(prediction(), at)));
    chart.line("a perfect fit", ends, ends);
    page.picture(isComplex() ? "Moduli" : "Values", chart.draw());
  }

  private void signals(Page page) {
    if (!isComplex() && Spectrograms.suit(target())) {
      Spectrograms.addTo(page, withInput(), outputRate());
    }
    Map<String, Tensor> signals = new LinkedHashMap<>(curves);
    signals.put("error", error());
    page.picture("Spectra", spectra(signals));
    if (isComplex() && followsInput()) {
      amplifier(page);
    }
    int count = Math.min(TRACE, length(target()));
    traces(page, 1, count, Units.ofTime(outputRate(), count));
  }

  private static int length(Tensor signals) {
    return signals.shape().get(2);
  }

  /** The rate is the input's, and says nothing of an output of another length. */
  private OptionalDouble outputRate() {
    return input.shape().equals(target().shape()) ? rate : OptionalDouble.empty();
  }

  /** The curves, and the input too if it is of their kind. */
  private Map<String, Tensor> withInput() {
    Map<String, Tensor> all = new LinkedHashMap<>();
    if (input.shape().equals(target().shape()) && input.domain() == target().domain()) {
      all.put(INPUT, input);
    }
    all.putAll(curves);
    return all;
  }

  /** Whether the target is mostly a multiple of the input, as an amplifier's output is. */
  private boolean followsInput() {
    if (!withInput().containsKey(INPUT) || hasSymbols()) {
      return false;
    }
    Complex cross = new Complex(0, 0);
    for (int at = 0; at < input.size(); at++) {
      cross = cross.plus(target().get(at).times(input.get(at).conj()));
    }
    return cross.abs() * cross.abs() > 0.5 * energy(input) * energy(target());
  }

  private static double energy(Tensor values) {
    return Arrays.stream(values.toDoubles()).map(part -> part * part).sum();
  }

  /** Whether the target takes a few values again and again, as the symbols of a modulation do. */
  private boolean hasSymbols() {
    long distinct =
        IntStream.range(0, target().size())
            .mapToObj(target()::get)
            .distinct()
            .limit(LARGEST_ALPHABET + 1)
            .count();
    return distinct <= Math.min(LARGEST_ALPHABET, target().size() / 4);
  }

  private interface Plot {
    void add(Chart chart, String name, Tensor values);
  }

  private Drawing each(Chart chart, Plot plot) {
    curves.forEach((name, values) -> plot.add(chart, name, values));
    return chart.draw();
  }

  private boolean isComplex() {
    return prediction().domain() == Domain.COMPLEX;
  }

  private static double shown(Tensor values, int at) {
    return values.domain() == Domain.COMPLEX ? values.get(at).abs() : values.re(at);
  }

  private Tensor error() {
    Tensor error =
        Tensor.generateComplex(
            target().shape(), at -> prediction().get(at).minus(target().get(at)));
    return isComplex() ? error : error.realPart();
  }

  /** A value at evenly spread entries. */
  private double[] dots(IntToDoubleFunction value) {
    int count = Math.min(DOTS, target().size());
    return IntStream.range(0, count)
        .map(dot -> (int) ((long) dot * target().size() / count))
        .mapToDouble(value)
        .toArray();
  }

  /** The first of the signals is the target. */
  private Drawing spectra(Map<String, Tensor> signals) {
    Units frequency = Units.ofFrequency(outputRate());
    double[] wanted = Spectrum.of(target()).power();
    double peak = Arrays.stream(wanted).max().orElseThrow();
    // Neighbouring bins are averaged, for a line that can be read.
    int merged = Math.max(1, wanted.length / 256);
    int count = wanted.length / merged;
    int[] bins =
        IntStream.range(isComplex() ? 0 : count / 2, count).map(bin -> bin * merged).toArray();
    double[] frequencies =
        IntStream.of(bins)
            .mapToDouble(
                bin -> frequency.size() * ((bin + (merged - 1) / 2.0) / wanted.length - 0.5))
            .toArray();
    Map<String, double[]> levels = new LinkedHashMap<>();
    signals.forEach((name, values) -> {
      double[] power = Spectrum.of(values).power();
      levels.put(
          name,
          IntStream.of(bins)
              .mapToDouble(bin ->
                  10 * Math.log10(Arrays.stream(power, bin, bin + merged).sum() / merged / peak))
              .toArray());
    });
    // An ideal target falls far below all else, and would flatten the other curves.
    double lowest =
        levels.values().stream()
            .skip(1)
            .flatMapToDouble(Arrays::stream)
            .filter(Double::isFinite)
            .min()
            .orElse(0);
    double floor = 10 * Math.floor(Math.clamp(lowest, -140, -30) / 10) - 10;
    Chart chart = new Chart(frequency.label(), "dB from the target's peak");
    levels.forEach((name, own) ->
        chart.line(
            name, frequencies, Arrays.stream(own).map(level -> Math.max(floor, level)).toArray()));
    return chart.draw();
  }

  private void amplifier(Page page) {
    double[] drive = dots(at -> input.get(at).abs());
    page.picture(
        "AM/AM",
        each(
            new Chart("input amplitude", "output amplitude"),
            (chart, name, values) -> chart.dots(name, drive, dots(at -> values.get(at).abs()))));
    // Near zero the phase is noise, and would set the scale.
    double faint = 0.1 * Arrays.stream(drive).max().orElseThrow();
    page.picture(
        "AM/PM",
        each(
            new Chart("input amplitude", "phase shift, degrees"),
            (chart, name, values) ->
                chart.dots(
                    name,
                    drive,
                    dots(at ->
                        input.get(at).abs() < faint
                            ? Double.NaN
                            : degrees(values.get(at).times(input.get(at).conj()))))));
  }

  private static double degrees(Complex value) {
    return Math.toDegrees(Math.atan2(value.im(), value.re()));
  }

  private void traces(Page page, int mostSamples, int count, Units units) {
    int samples = target().shape().get(0);
    double[] places = IntStream.range(0, count).mapToDouble(at -> at * units.size()).toArray();
    for (int sample = 0; sample < Math.min(samples, mostSamples); sample++) {
      // A clip may begin with silence, so the part that is shown lies around its peak.
      int first = sample * length(target());
      int start =
          samples == 1 ? 0 : Math.clamp(peak(first) - count / 2, 0, length(target()) - count);
      double[] shifted = Arrays.stream(places).map(at -> at + start * units.size()).toArray();
      Chart chart = new Chart(units.label(), isComplex() ? "modulus" : "value");
      Map<String, Tensor> lines = new LinkedHashMap<>(curves);
      lines.putAll(isComplex() && samples == 1 ? Map.of() : withInput());
      lines.forEach((name, values) ->
          chart.line(
              name,
              shifted,
              IntStream.range(0, count)
                  .mapToDouble(at -> shown(values, first + start + at))
                  .toArray()));
      page.picture(samples == 1 ? "The start of the data" : "Sample " + (sample + 1), chart.draw());
    }
  }

  /** The position of the target's largest modulus, in the sample that starts at this entry. */
  private int peak(int first) {
    return IntStream.range(0, length(target()))
        .boxed()
        .max(Comparator.comparingDouble(at -> target().get(first + at).abs()))
        .orElseThrow();
  }

  private void fields(Page page) {
    for (int sample = 0; sample < Math.min(2, target().shape().get(0)); sample++) {
      String which = " of sample " + (sample + 1) + modulusOf(target());
      double[][] wanted = plane(target(), sample);
      double[][] found = plane(prediction(), sample);
      double[][] error = plane(error(), sample);
      DoubleSummaryStatistics range =
          DoubleStream.concat(all(wanted), all(found)).summaryStatistics();
      double worst = all(error).map(Math::abs).max().orElseThrow();
      if (input.shape().rank() > 3) {
        double[][] given = plane(input, sample);
        DoubleSummaryStatistics own = all(given).summaryStatistics();
        page.picture(
            "Input of sample " + (sample + 1) + modulusOf(input),
            HeatMap.field(given, own.getMin(), own.getMax()));
      } else if (input.shape().rank() == 3) {
        int first = sample * length(input);
        Chart chart = new Chart("position", "value");
        chart.line(
            INPUT,
            IntStream.range(0, length(input)).asDoubleStream().toArray(),
            IntStream.range(0, length(input))
                .mapToDouble(at -> shown(input, first + at))
                .toArray());
        page.picture("Input of sample " + (sample + 1) + modulusOf(input), chart.draw());
      }
      page.picture("Target" + which, HeatMap.field(wanted, range.getMin(), range.getMax()));
      page.picture("Prediction" + which, HeatMap.field(found, range.getMin(), range.getMax()));
      page.picture("Error" + which, HeatMap.field(error, isComplex() ? 0 : -worst, worst));
    }
  }

  private static String modulusOf(Tensor values) {
    return values.domain() == Domain.COMPLEX ? ", modulus" : "";
  }

  private static DoubleStream all(double[][] plane) {
    return Arrays.stream(plane).flatMapToDouble(Arrays::stream);
  }

  /** A sample's last two axes, thinned; of a volume, the middle plane. */
  private double[][] plane(Tensor values, int sample) {
    Shape shape = values.shape();
    int height = shape.get(shape.rank() - 2);
    int width = shape.get(shape.rank() - 1);
    int first =
        sample * shape.from(1).size() + (shape.rank() == 5 ? shape.get(2) / 2 * height * width : 0);
    int step = Math.ceilDiv(Math.max(height, width), FIELD_SIDE);
    double[][] plane = new double[Math.ceilDiv(height, step)][Math.ceilDiv(width, step)];
    for (int row = 0; row < plane.length; row++) {
      int start = first + row * step * width;
      Arrays.setAll(plane[row], column -> shown(values, start + column * step));
    }
    return plane;
  }
}
