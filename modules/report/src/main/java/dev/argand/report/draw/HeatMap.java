package dev.argand.report.draw;

import static dev.argand.report.draw.Drawing.point;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoubleUnaryOperator;

/** A grid of numbers as shades, from orange through white to blue. */
public final class HeatMap {
  private static final int SHADES = 32;

  /** Four fields fit side by side. */
  private static final int FIELD_SIDE = 258;

  private static final int TOP = 6;

  private HeatMap() {}

  /**
   * A field above its scale. White is 0 if the range holds both signs, and otherwise its low end.
   */
  public static Drawing field(double[][] values, double low, double high) {
    double cell = (double) FIELD_SIDE / Math.max(values.length, values[0].length);
    int bottom = (int) (cell * values.length) + TOP;
    Drawing drawing = new Drawing(FIELD_SIDE + 2, bottom + 34);
    boolean signed = low < 0 && high > 0;
    double most = signed ? Math.max(-low, high) : high;
    double white = signed ? 0 : low;
    cells(drawing, values, value -> (value - white) / (most - white), 0, cell, cell);

    int first = signed ? -SHADES : 0;
    double step = (double) FIELD_SIDE / (SHADES - first + 1);
    for (int shade = first; shade <= SHADES; shade++) {
      drawing.fill(
          box((shade - first) * step, bottom + 8, step, 8), colour((double) shade / SHADES));
    }
    drawing.text(0, bottom + 29, "start", brief(signed ? -most : low));
    drawing.text(FIELD_SIDE / 2.0, bottom + 29, "middle", signed ? "0" : "");
    drawing.text(FIELD_SIDE, bottom + 29, "end", brief(most));
    return drawing;
  }

  private static String brief(double value) {
    return value == 0 ? "0" : String.format(Locale.ROOT, "%.4g", value);
  }

  /**
   * Levels in dB by frequency (rows, highest first) and time, white at {@code low}.
   *
   * @param time the range along the bottom
   * @param frequency the range up the side
   */
  public static Drawing spectrogram(
      double[][] levels, double low, double high, Span time, Span frequency) {
    int left = 44;
    int width = Drawing.WIDTH - left - 14;
    int height = 200;
    Drawing drawing = new Drawing(Drawing.WIDTH, TOP + height + 36);
    cells(
        drawing,
        levels,
        level -> Math.max(0, (level - low) / (high - low)),
        left,
        (double) width / levels[0].length,
        (double) height / levels.length);
    for (double share : new double[] {0, 0.5, 1}) {
      drawing.text(left + share * width, TOP + height + 14, "middle", time.at(share));
      drawing.text(left - 4, TOP + height * (1 - share) + 4, "end", frequency.at(share));
    }
    drawing.text(left + width / 2.0, TOP + height + 30, "middle", time.label);
    drawing.upright(11, TOP + height / 2.0, "middle", frequency.label);
    return drawing;
  }

  /** An axis from 0 to its end. */
  public record Span(String label, double end) {
    private String at(double share) {
      return new BigDecimal(share * end, new MathContext(4)).stripTrailingZeros().toPlainString();
    }
  }

  /** Each value's {@code depth} runs from −1 to 1. Neighbours of one shade are one box. */
  private static void cells(
      Drawing drawing,
      double[][] values,
      DoubleUnaryOperator depth,
      int left,
      double across,
      double down) {
    Map<Integer, StringBuilder> byShade = new TreeMap<>();
    for (int row = 0; row < values.length; row++) {
      int[] shades =
          Arrays.stream(values[row])
              .map(depth)
              .mapToInt(each -> Math.clamp(Math.round(each * SHADES), -SHADES, SHADES))
              .toArray();
      int start = 0;
      for (int end = 1; end <= shades.length; end++) {
        if (end == shades.length || shades[end] != shades[start]) {
          byShade
              .computeIfAbsent(shades[start], _ -> new StringBuilder())
              .append(box(left + start * across, TOP + row * down, (end - start) * across, down));
          start = end;
        }
      }
    }
    byShade.forEach((shade, path) -> drawing.fill(path, colour((double) shade / SHADES)));
  }

  /** A little larger than asked, so that neighbours leave no seam. */
  static String box(double x, double y, double width, double height) {
    double across = Math.ceil(width * 10 + 1) / 10;
    double down = Math.ceil(height * 10 + 1) / 10;
    return "M" + point(x, y) + "h" + across + "v" + down + "h-" + across + "z";
  }

  /** The colour of a depth from −1 to 1. */
  static String colour(double depth) {
    return "hsl(" + (depth < 0 ? 28 : 203) + " 80% " + (97 - (int) (75 * Math.abs(depth))) + "%)";
  }
}
