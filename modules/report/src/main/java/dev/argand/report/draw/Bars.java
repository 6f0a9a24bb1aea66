package dev.argand.report.draw;

import static dev.argand.report.draw.Drawing.point;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;

/** Level bars from zero, each with its value, under the names of their categories. */
public final class Bars {
  private static final int LINE = 16;
  private static final int LEFT = 112;
  private static final int RIGHT = Drawing.WIDTH - 66;
  private static final int LONGEST_CATEGORY = 17;

  private record Bar(String category, String series, double value, String text) {}

  private final List<Bar> bars = new ArrayList<>();

  /** A chart with no bars yet. */
  public Bars() {}

  /** Adds a bar, with its value as text. A value that is not finite has only the text. */
  public void add(String category, String series, double value, String text) {
    bars.add(new Bar(category, series, Double.isFinite(value) ? value : 0, text));
  }

  /**
   * The chart as it is now. The bars of a category lie together, in the colours of their series.
   */
  public Drawing draw() {
    List<String> categories = bars.stream().map(Bar::category).distinct().toList();
    List<String> series = bars.stream().map(Bar::series).distinct().toList();
    List<String> legend = series.size() > 1 ? series : List.of();
    Drawing drawing = new Drawing(Drawing.WIDTH, LINE * (1 + legend.size() + bars.size()));
    for (int index = 0; index < legend.size(); index++) {
      String name = Drawing.shortened(legend.get(index), Chart.LONGEST_NAME);
      Chart.legend(drawing, 4, LINE * (1 + bars.size() + index), index, name);
    }

    DoubleSummaryStatistics range = bars.stream().mapToDouble(Bar::value).summaryStatistics();
    range.accept(0);
    double span = range.getMax() - range.getMin();
    double scale = span > 0 ? (RIGHT - LEFT) / span : 0;
    double zero = LEFT - range.getMin() * scale;
    bars.sort(Comparator.comparingInt(bar -> categories.indexOf(bar.category)));
    for (int row = 0; row < bars.size(); row++) {
      Bar bar = bars.get(row);
      double top = LINE * row + 2;
      if (row == 0 || !bars.get(row - 1).category.equals(bar.category)) {
        drawing.text(LEFT - 6, top + 10, "end", Drawing.shortened(bar.category, LONGEST_CATEGORY));
      }
      drawing.fill(
          "M" + point(zero, top) + "v12h" + Math.round(bar.value * scale) + "v-12z",
          Chart.colour(series.indexOf(bar.series)));
      drawing.text(Drawing.WIDTH - 4, top + 10, "end", bar.text);
    }
    return drawing;
  }
}
