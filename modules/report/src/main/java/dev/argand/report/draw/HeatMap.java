package dev.argand.report.draw;

import static dev.argand.report.draw.Drawing.point;

import com.google.common.base.Ascii;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoubleUnaryOperator;

/** A grid of numbers as shades, from orange through white to blue. */
public final class HeatMap {
  private static final int SHADES = 32;
  private static final int FIELD_SIDE = 340;
  private static final int MATRIX_SIDE = 260;
  private static final int WIDEST_MATRIX = 960;
  private static final int MOST_NUMBERED = 30;
  private static final int LONGEST_NAME = 18;

  /** The room that a letter takes, across and down. */
  private static final int LETTER = 7;

  private static final int LINE = 13;

  private HeatMap() {}

  /**
   * A field above its scale. White is 0 if the range holds both signs, and otherwise its low end.
   */
  public static Drawing field(double[][] values, double low, double high) {
    double cell = (double) FIELD_SIDE / Math.max(values.length, values[0].length);
    int bottom = (int) (cell * values.length) + 6;
    Drawing drawing = new Drawing(Drawing.WIDTH, bottom + 34);
    boolean signed = low < 0 && high > 0;
    double most = signed ? Math.max(-low, high) : high;
    double white = signed ? 0 : low;
    cells(drawing, values, value -> (value - white) / (most - white), 0, 6, cell);

    int first = signed ? -SHADES : 0;
    double step = (double) FIELD_SIDE / (SHADES - first + 1);
    for (int shade = first; shade <= SHADES; shade++) {
      drawing.fill(box((shade - first) * step, bottom + 8, step, 8), colour(shade));
    }
    drawing.text(0, bottom + 29, "start", brief(signed ? -most : low));
    drawing.text(FIELD_SIDE / 2.0, bottom + 29, "middle", signed ? "0" : "");
    drawing.text(FIELD_SIDE, bottom + 29, "end", brief(most));
    return drawing;
  }

  private static String brief(double value) {
    return value == 0 ? "0" : String.format(Locale.ROOT, "%.4g", value);
  }

  /** Counts by true class (rows) and predicted class, shaded by their share of the row. */
  public static Drawing confusion(long[][] counts, List<String> classes) {
    int size = classes.size();
    List<String> names =
        classes.stream().map(name -> Ascii.truncate(name, LONGEST_NAME, "…")).toList();
    int nameRoom = LETTER * names.stream().mapToInt(String::length).max().orElseThrow();
    long largest = Arrays.stream(counts).flatMapToLong(Arrays::stream).max().orElseThrow();
    int numberRoom = LETTER * String.valueOf(largest).length() + 6;
    boolean numbered = size <= MOST_NUMBERED && size * numberRoom <= WIDEST_MATRIX;
    double side =
        Math.clamp((long) size * (numbered ? numberRoom : LINE), MATRIX_SIDE, WIDEST_MATRIX);
    double cell = side / size;
    boolean level = nameRoom < cell;
    int left = nameRoom + 26;
    double bottom = 4 + side;
    int height = (int) bottom + (level ? LINE : nameRoom) + 26;
    Drawing drawing = new Drawing(Math.max(Drawing.WIDTH, left + (int) side + 4), height);
    double[][] shares = Arrays.stream(counts).map(HeatMap::shares).toArray(double[][]::new);
    cells(drawing, shares, share -> share, left, 4, cell);
    for (int row = 0; row < size; row += (int) Math.ceil((LINE - 1) / cell)) {
      double middle = (row + 0.5) * cell;
      drawing.text(left - 4, middle + 8, "end", names.get(row));
      if (level) {
        drawing.text(left + middle, bottom + LINE + 2, "middle", names.get(row));
      } else {
        drawing.upright(left + middle + 4, bottom + 4, "end", names.get(row));
      }
      for (int column = 0; numbered && column < size; column++) {
        if (counts[row][column] > 0) {
          String ink = shares[row][column] > 0.6 ? "fill:#fff" : "fill:#000";
          String count = String.valueOf(counts[row][column]);
          drawing.text(left + (column + 0.5) * cell, middle + 8, "middle", count, ink);
        }
      }
    }
    drawing.upright(11, bottom / 2, "middle", "true class");
    drawing.text(left + side / 2, height - 4, "middle", "predicted class");
    return drawing;
  }

  private static double[] shares(long[] row) {
    double total = (double) Math.max(1, Arrays.stream(row).sum());
    return Arrays.stream(row).mapToDouble(count -> (double) count / total).toArray();
  }

  /** Each value's {@code depth} runs from −1 to 1. */
  private static void cells(
      Drawing drawing,
      double[][] values,
      DoubleUnaryOperator depth,
      int left,
      int top,
      double cell) {
    Map<Integer, StringBuilder> byShade = new TreeMap<>();
    for (int row = 0; row < values.length; row++) {
      for (int column = 0; column < values[row].length; column++) {
        long shade = Math.round(depth.applyAsDouble(values[row][column]) * SHADES);
        byShade
            .computeIfAbsent(Math.clamp(shade, -SHADES, SHADES), _ -> new StringBuilder())
            .append(box(left + column * cell, top + row * cell, cell, cell));
      }
    }
    byShade.forEach((shade, path) -> drawing.fill(path, colour(shade)));
  }

  /** A little larger than asked, so that neighbours leave no seam. */
  private static String box(double x, double y, double width, double height) {
    double across = Math.ceil(width * 10 + 1) / 10;
    double down = Math.ceil(height * 10 + 1) / 10;
    return "M" + point(x, y) + "h" + across + "v" + down + "h-" + across + "z";
  }

  private static String colour(int shade) {
    return "hsl(" + (shade < 0 ? 28 : 203) + " 80% " + (97 - 75 * Math.abs(shade) / SHADES) + "%)";
  }
}
