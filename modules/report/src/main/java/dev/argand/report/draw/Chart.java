package dev.argand.report.draw;

import static dev.argand.report.draw.Drawing.point;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Lines and dots on two axes. */
public final class Chart {
  /** Colours that differ for the colour-blind too. */
  private static final List<String> COLOURS =
      List.of(
          "#0072b2", "#e69f00", "#cc4778", "#009e73", "#56b4e9", "#d55e00", "#7a5195", "#555555");

  private static final int HEIGHT = 280;
  private static final int LEFT = 56;
  private static final int RIGHT = Drawing.WIDTH - 18;
  private static final int TOP = 24;
  private static final int BOTTOM = HEIGHT - 38;
  private static final int LEGEND_LINE = 15;
  static final int LONGEST_NAME = 44;

  /** A curve through no more points than this also marks them. */
  private static final int MOST_MARKED = 24;

  @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
  private record Series(String name, double[] x, double[] y, boolean joined) {}

  /** A range of values, widened to round ticks. */
  private record Axis(double low, double step, int steps) {
    static Axis over(DoubleSummaryStatistics values, double finest) {
      double least = values.getCount() == 0 ? 0 : values.getMin();
      double most = values.getCount() == 0 ? 1 : values.getMax();
      if (most - least <= 1e-6 * Math.abs(most)) {
        // A single value stands in the middle.
        double margin = Math.max(finest, most == 0 ? 1 : 0.05 * Math.abs(most));
        least -= margin;
        most += margin;
      }
      double rough = Math.max(finest, (most - least) / 7);
      double decade = Math.pow(10, Math.floor(Math.log10(rough)));
      double step =
          decade * (rough <= decade ? 1 : rough <= 2 * decade ? 2 : rough <= 5 * decade ? 5 : 10);
      double low = Math.floor(least / step) * step;
      return new Axis(low, step, Math.clamp((long) Math.ceil((most - low) / step - 1e-9), 1, 12));
    }

    double place(double value, int from, int to) {
      return from + (value - low) / (step * steps) * (to - from);
    }

    String label(int tick) {
      BigDecimal unit = new BigDecimal(step, new MathContext(1));
      BigDecimal value =
          unit.multiply(BigDecimal.valueOf(Math.round(low / step) + tick)).stripTrailingZeros();
      return value.toPlainString().length() <= 7 ? value.toPlainString() : value.toString();
    }
  }

  private final String across;
  private final String up;
  private final List<Series> series = new ArrayList<>();

  /** An empty chart with these labels on its axes. */
  public Chart(String across, String up) {
    this.across = across;
    this.up = up;
  }

  /** Adds a line through the points. */
  public void line(String name, double[] x, double[] y) {
    series.add(new Series(name, x, y, true));
  }

  /** Adds a series of points that are not joined. */
  public void dots(String name, double[] x, double[] y) {
    series.add(new Series(name, x, y, false));
  }

  private Axis axis(Function<Series, double[]> values) {
    double[] all =
        series.stream()
            .flatMapToDouble(each -> Arrays.stream(values.apply(each)))
            .filter(Double::isFinite)
            .toArray();
    boolean isWhole = Arrays.stream(all).allMatch(value -> value == Math.rint(value));
    return Axis.over(Arrays.stream(all).summaryStatistics(), isWhole ? 1 : 0);
  }

  /** The chart as an SVG element. */
  public String svg(String description) {
    return draw().svg(description);
  }

  /** The chart as it is now. */
  public Drawing draw() {
    List<String> names =
        series.stream().map(each -> Drawing.shortened(each.name, LONGEST_NAME)).toList();
    // A legend that does not fit above the chart is a list below it.
    boolean isListed = LEFT + names.stream().mapToInt(Chart::room).sum() > Drawing.WIDTH + 14;
    Drawing drawing =
        new Drawing(Drawing.WIDTH, HEIGHT + (isListed ? 4 + LEGEND_LINE * names.size() : 0));
    Axis x = axis(Series::x);
    Axis y = axis(Series::y);
    grid(drawing, x, y);
    double left = LEFT;
    for (int index = 0; index < series.size(); index++) {
      Series each = series.get(index);
      String colour = colour(index);
      boolean isFew =
          each.x.length <= MOST_MARKED && Arrays.stream(each.x).distinct().count() == each.x.length;
      // The first is wider, so that it still shows under one that matches it.
      double wider = index == 0 && series.size() > 1 ? 1.7 : 0;
      if (each.joined) {
        drawing.stroke(path(each, true, x, y), colour, 1.3 + wider, 1);
      }
      if (isFew || !each.joined) {
        drawing.stroke(path(each, false, x, y), colour, (isFew ? 5 : 2.2) + wider, 0.85);
      }
      if (series.size() > 1) {
        double top = isListed ? HEIGHT + 8 + LEGEND_LINE * index : 10;
        legend(drawing, left, top, index, names.get(index));
        left += isListed ? 0 : room(names.get(index));
      }
    }
    return drawing;
  }

  /** The colour of the series with this index. */
  static String colour(int index) {
    return COLOURS.get(index % COLOURS.size());
  }

  /** Draws one entry of a legend. */
  static void legend(Drawing drawing, double left, double top, int index, String name) {
    drawing.stroke("M" + point(left + 4, top) + "h0", colour(index), 8, 1);
    drawing.text(left + 12, top + 4, "start", name);
  }

  private static int room(String name) {
    return 26 + 6 * name.length();
  }

  private void grid(Drawing drawing, Axis x, Axis y) {
    StringBuilder lines = new StringBuilder();
    for (int tick = 0; tick <= x.steps; tick++) {
      double at = x.place(x.low + tick * x.step, LEFT, RIGHT);
      lines.append("M").append(point(at, TOP)).append("V").append(BOTTOM);
      drawing.text(at, BOTTOM + 15, "middle", x.label(tick));
    }
    for (int tick = 0; tick <= y.steps; tick++) {
      double at = y.place(y.low + tick * y.step, BOTTOM, TOP);
      lines.append("M").append(point(LEFT, at)).append("H").append(RIGHT);
      drawing.text(LEFT - 5, at + 4, "end", y.label(tick));
    }
    drawing.stroke(lines, "#e4e7eb", 1, 1);
    drawing.text((LEFT + RIGHT) / 2.0, HEIGHT - 6, "middle", across);
    drawing.upright(11, (TOP + BOTTOM) / 2.0, "middle", up);
  }

  private static StringBuilder path(Series series, boolean joined, Axis x, Axis y) {
    StringBuilder path = new StringBuilder();
    IntStream.range(0, series.x.length)
        .filter(at -> Double.isFinite(series.x[at]) && Double.isFinite(series.y[at]))
        .mapToObj(
            at -> point(x.place(series.x[at], LEFT, RIGHT), y.place(series.y[at], BOTTOM, TOP)))
        .forEach(at -> path.append(joined && !path.isEmpty() ? "L" + at : "M" + at + "h0"));
    return path;
  }
}
