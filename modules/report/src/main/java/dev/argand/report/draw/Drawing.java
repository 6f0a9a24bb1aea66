package dev.argand.report.draw;

import java.util.Formatter;
import java.util.Locale;

/** An SVG picture under construction. */
public final class Drawing {
  static final int WIDTH = 360;

  final int width;
  private final int height;
  private final Formatter shapes = new Formatter(Locale.ROOT);

  Drawing(int width, int height) {
    this.width = width;
    this.height = height;
  }

  /** A point in a path. */
  static String point(double x, double y) {
    return Math.round(x * 10) / 10.0 + " " + Math.round(y * 10) / 10.0;
  }

  /** A text of at most so many characters. Names often differ at the end, so the middle goes. */
  static String shortened(String text, int most) {
    if (text.codePointCount(0, text.length()) <= most) {
      return text;
    }
    return text.substring(0, text.offsetByCodePoints(0, most / 2))
        + "…"
        + text.substring(text.offsetByCodePoints(text.length(), -((most - 1) / 2)));
  }

  void stroke(CharSequence path, String colour, double thickness, double opacity) {
    shapes.format(
        "<path d='%s' fill='none' stroke='%s' stroke-width='%.1f' opacity='%.2f' stroke-linecap='round' stroke-linejoin='round'/>",
        path, colour, thickness, opacity);
  }

  void fill(CharSequence path, String colour) {
    shapes.format("<path d='%s' fill='%s' shape-rendering='crispEdges'/>", path, colour);
  }

  /** Text whose start, middle or end is at the point. */
  void text(double x, double y, String anchor, String text) {
    text(x, y, anchor, text, "");
  }

  void text(double x, double y, String anchor, String text, String style) {
    shapes.format(
        "<text x='%.1f' y='%.1f' text-anchor='%s' style='%s'>%s</text>",
        x, y, anchor, style, Page.escape(text));
  }

  /** Text that runs upward. */
  void upright(double x, double y, String anchor, String text) {
    shapes.format(
        "<text transform='translate(%s) rotate(-90)' text-anchor='%s'>%s</text>",
        point(x, y), anchor, Page.escape(text));
  }

  String svg(String description) {
    return "<svg viewBox='0 0 "
        + width
        + " "
        + height
        + "' role='img' aria-label='"
        + Page.escape(description)
        + "'>"
        + shapes
        + "</svg>";
  }
}
