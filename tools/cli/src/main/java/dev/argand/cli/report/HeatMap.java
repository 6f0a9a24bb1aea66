package dev.argand.cli.report;

import static dev.argand.cli.report.Drawing.point;

import com.google.common.base.Ascii;
import dev.argand.cli.common.Console;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A grid of numbers as shades of one colour. */
final class HeatMap {
  private static final int SHADES = 32;
  private static final int MOST_NUMBERED = 14;
  private static final int MOST_NAMED = 24;

  private HeatMap() {}

  /** A field, with its range written below. */
  static Drawing field(double[][] values, double low, double high) {
    double cell = 300.0 / Math.max(values.length, values[0].length);
    Drawing drawing = new Drawing((int) (cell * values.length) + 30);
    cells(drawing, values, low, high, 0, 6, cell);
    String range = "white " + Console.text(low) + ", dark " + Console.text(high);
    drawing.text(0, cell * values.length + 22, "start", range);
    return drawing;
  }

  /** Counts by true class (rows) and predicted class, shaded by their share of the row. */
  static Drawing confusion(long[][] counts, List<String> classes) {
    int margin = 92;
    double cell = (Drawing.WIDTH - margin - 4.0) / classes.size();
    Drawing drawing = new Drawing(Drawing.WIDTH);
    double[][] shares = new double[classes.size()][];
    for (int row = 0; row < shares.length; row++) {
      double total = (double) Math.max(1, Arrays.stream(counts[row]).sum());
      shares[row] =
          Arrays.stream(counts[row]).mapToDouble(count -> (double) count / total).toArray();
    }
    cells(drawing, shares, 0, 1, margin, 4, cell);
    double bottom = 4 + cell * classes.size();
    for (int row = 0; row < shares.length && shares.length <= MOST_NAMED; row++) {
      String name = Ascii.truncate(classes.get(row), 12, "…");
      double middle = (row + 0.5) * cell + 4;
      drawing.text(margin - 4, middle + 4, "end", name);
      drawing.upright(margin + middle, bottom + 4, "end", name);
      for (int column = 0; column < shares.length && shares.length <= MOST_NUMBERED; column++) {
        String count = counts[row][column] == 0 ? "" : String.valueOf(counts[row][column]);
        String ink = shares[row][column] > 0.5 ? "fill:#fff" : "";
        drawing.text(margin + (column + 0.5) * cell, middle + 4, "middle", count, ink);
      }
    }
    drawing.upright(11, bottom / 2, "middle", "true class");
    drawing.text((margin + Drawing.WIDTH) / 2.0, Drawing.WIDTH - 4, "middle", "predicted class");
    return drawing;
  }

  private static void cells(
      Drawing drawing, double[][] values, double low, double high, int left, int top, double cell) {
    Map<Integer, StringBuilder> byShade = new TreeMap<>();
    double side = Math.ceil(cell * 10 + 1) / 10;
    for (int row = 0; row < values.length; row++) {
      for (int column = 0; column < values[row].length; column++) {
        int shade =
            Math.clamp(Math.round((values[row][column] - low) / (high - low) * SHADES), 0, SHADES);
        byShade
            .computeIfAbsent(shade, _ -> new StringBuilder())
            .append("M" + point(left + column * cell, top + row * cell))
            .append("h" + side + "v" + side + "h-" + side + "z");
      }
    }
    byShade.forEach(
        (shade, path) -> drawing.fill(path, "hsl(203 80% " + (97 - 75 * shade / SHADES) + "%)"));
  }
}
