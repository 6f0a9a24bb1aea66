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
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * The pictures that set signals or fields side by side. Each tensor is [samples, channels, *space];
 * the first channel is shown.
 *
 * @param curves by name, what the pictures compare; the first is the target
 */
record Comparison(Tensor input, SequencedMap<String, Tensor> curves) {
  private static final int DOTS = 2000;
  private static final int TRACE = 200;
  private static final int FIELD_SIDE = 64;
  private static final int SHORTEST_SIGNAL = 64;

  private static final String TARGET = "target";
  private static final String PREDICTION = "prediction";

  Comparison {
    input = input.slice(1, 0, 1);
    curves = new LinkedHashMap<>(Maps.transformValues(curves, values -> values.slice(1, 0, 1)));
  }

  /** Adds the pictures of a regression's predictions beside its targets. */
  static void fit(Page page, Tensor input, Tensor target, Tensor prediction) {
    new Comparison(
            input, new LinkedHashMap<>(ImmutableMap.of(TARGET, target, PREDICTION, prediction)))
        .addFit(page);
  }

  /** Adds the pictures of an amplifier's output without a predistorter and with it. */
  static void linearization(
      Page page, Tensor signal, Tensor wanted, Tensor plain, Tensor predistorted) {
    Comparison outputs =
        new Comparison(
            signal,
            new LinkedHashMap<>(
                ImmutableMap.of(TARGET, wanted, "plain", plain, "predistorted", predistorted)));
    if (signal.shape().get(2) >= SHORTEST_SIGNAL) {
      page.picture("Spectra", outputs.spectra(outputs.curves));
    }
    if (outputs.isComplex()) {
      outputs.amplifier(page);
    }
  }

  private Tensor target() {
    return curves.firstEntry().getValue();
  }

  private Tensor prediction() {
    return curves.lastEntry().getValue();
  }

  private void addFit(Page page) {
    int axes = target().shape().rank() - 2;
    if (axes == 1 && target().shape().get(2) >= SHORTEST_SIGNAL) {
      Map<String, Tensor> signals = new LinkedHashMap<>(curves);
      signals.put("error", error());
      page.picture("Spectra", spectra(signals));
    }
    if (axes == 1 && isComplex() && input.shape().equals(target().shape())) {
      amplifier(page);
    }

    if (axes == 1) {
      traces(page);
    } else if (axes > 1) {
      fields(page);
    } else {
      Chart chart = new Chart("target", "prediction");
      double[] wanted = dots(at -> shown(target(), at));
      double[] sorted = Arrays.stream(wanted).sorted().toArray();
      double[] ends = {sorted[0], sorted[sorted.length - 1]};
      chart.dots("samples", wanted, dots(at -> shown(prediction(), at)));
      chart.line("a perfect fit", ends, ends);
      page.picture(isComplex() ? "Moduli" : "Values", chart.draw());
    }
    if (isComplex()) {
      page.picture(
          "Constellation",
          each(
              new Chart("I", "Q"),
              (chart, name, values) -> chart.dots(name, dots(values::re), dots(values::im))));
    }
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

  private double shown(Tensor values, int at) {
    return isComplex() ? values.get(at).abs() : values.re(at);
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

  private Drawing spectra(Map<String, Tensor> signals) {
    Chart chart = new Chart("frequency / sample rate", "dB below the target's peak");
    double peak = Arrays.stream(Spectrum.of(target()).power()).max().orElseThrow();
    Plot spectrum =
        (_, name, values) -> {
          double[] power = Spectrum.of(values).power();
          // Neighbouring bins are averaged, for a line that can be read.
          int merged = Math.max(1, power.length / 256);
          int[] bins =
              IntStream.range(isComplex() ? 0 : power.length / merged / 2, power.length / merged)
                  .map(bin -> bin * merged)
                  .toArray();
          chart.line(
              name,
              IntStream.of(bins)
                  .mapToDouble(bin -> (bin + (merged - 1) / 2.0) / power.length - 0.5)
                  .toArray(),
              IntStream.of(bins)
                  .mapToDouble(bin ->
                      10
                          * Math.log10(
                              Arrays.stream(power, bin, bin + merged).sum() / merged / peak))
                  .toArray());
        };
    signals.forEach((name, values) -> spectrum.add(chart, name, values));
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

  private void traces(Page page) {
    int length = target().shape().get(2);
    double[] places = IntStream.range(0, Math.min(TRACE, length)).asDoubleStream().toArray();
    int samples = Math.min(target().shape().get(0), length < SHORTEST_SIGNAL ? 3 : 1);
    for (int sample = 0; sample < samples; sample++) {
      int first = sample * length;
      page.picture(
          target().shape().get(0) == 1 ? "The first instants" : "Sample " + (sample + 1),
          each(
              new Chart("position", isComplex() ? "modulus" : "value"),
              (chart, name, values) ->
                  chart.line(
                      name,
                      places,
                      Arrays.stream(places).map(at -> shown(values, first + (int) at)).toArray())));
    }
  }

  private void fields(Page page) {
    String of = isComplex() ? ", modulus" : "";
    for (int sample = 0; sample < Math.min(2, target().shape().get(0)); sample++) {
      String which = " of sample " + (sample + 1) + of;
      double[][] wanted = plane(target(), sample);
      double[][] found = plane(prediction(), sample);
      double[][] error = plane(error(), sample);
      DoubleSummaryStatistics range =
          DoubleStream.concat(all(wanted), all(found)).summaryStatistics();
      double worst = all(error).map(Math::abs).max().orElseThrow();
      page.picture("Target" + which, HeatMap.field(wanted, range.getMin(), range.getMax()));
      page.picture("Prediction" + which, HeatMap.field(found, range.getMin(), range.getMax()));
      page.picture("Error" + which, HeatMap.field(error, isComplex() ? 0 : -worst, worst));
    }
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
