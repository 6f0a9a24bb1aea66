package dev.argand.report.draw;

import com.google.common.html.HtmlEscapers;
import dev.argand.core.IfExists;
import dev.argand.core.internal.AtomicFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One HTML page that needs no other file, no script and no network. */
public final class Page {
  private static final String HEAD =
      """
      <!doctype html>
      <html lang="en">
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
      <style>
      body { font: 15px/1.5 system-ui, sans-serif; color: #1f2933; background: #fff;
        max-width: 1140px; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere }
      h1 { font-size: 1.6em; margin: 0 } h2 { font-size: 1.15em; margin: 1.6em 0 .5em }
      h3 { font-size: 1em; margin: 1em 0 .3em }
      p { margin: .3em 0; color: #52606d }
      dl { display: flex; flex-wrap: wrap; gap: .5em 2.5em; margin: 1em 0 }
      dt { color: #52606d; font-size: .85em } dd { margin: 0; font-size: 1.5em; font-weight: 600 }
      figure { display: inline-block; vertical-align: top; max-width: 100%; margin: 0 16px 16px 0 }
      figcaption { font-weight: 600; font-size: .9em }
      svg { width: 100%; font-size: 11px } svg text { fill: #52606d }
      table { border-collapse: collapse; font-variant-numeric: tabular-nums }
      th, td { padding: .2em .8em; text-align: left; border-bottom: 1px solid #e4e7eb; white-space: pre-wrap }
      .scroll { overflow-x: auto; margin: .5em 0 1em; overflow-wrap: normal }
      .scroll td:first-child, .scroll th:first-child { overflow-wrap: anywhere; min-width: 5em }
      .numbers tr > * + * { text-align: right }
      .matrix th { vertical-align: bottom } .matrix th, .matrix td { white-space: nowrap }
      .matrix .count { text-align: center; padding: .2em .5em; border: 1px solid #e4e7eb }
      .turned th.count div { writing-mode: sideways-lr; margin: auto }
      .dense { font-size: 8px; line-height: 1 } .dense th, .dense td { padding: 0 .4em }
      .dense .count { padding: 0; min-width: 8px; border-width: 0 0 1px }
      </style>
      """;

  private static final int MOST_AT_FULL_SIZE = 30;
  private static final int LONGEST_NAME = 24;

  /** The letters of column names that fit side by side. */
  private static final int LEVEL_LETTERS = 80;

  private final StringBuilder html;

  private Page(StringBuilder html) {
    this.html = html;
  }

  /** An empty page. */
  public Page(String title) {
    this(new StringBuilder(HEAD));
    element("title", title);
    element("h1", title);
  }

  /** A page that starts as this one is now. */
  public Page copy() {
    return new Page(new StringBuilder(html));
  }

  static String escape(String text) {
    return HtmlEscapers.htmlEscaper().escape(text);
  }

  private void element(String tag, String text) {
    html.append("<%s>%s</%s>\n".formatted(tag, escape(text), tag));
  }

  /** Starts a section. */
  public void heading(String text) {
    element("h2", text);
  }

  /** Starts a part of a section. */
  public void subheading(String text) {
    element("h3", text);
  }

  /** Adds text. */
  public void paragraph(String text) {
    element("p", text);
  }

  /** Large figures, each under its name. */
  public void figures(Map<String, String> figures) {
    html.append("<dl>");
    figures.forEach((name, figure) -> {
      html.append("<div>");
      element("dt", name);
      element("dd", figure);
      html.append("</div>");
    });
    html.append("</dl>\n");
  }

  /** Adds a drawing under its caption. */
  public void picture(String caption, Drawing drawing) {
    html.append("<figure style='width:" + drawing.width + "px'>");
    element("figcaption", caption);
    html.append(drawing.svg(caption)).append("</figure>\n");
  }

  /** Adds a table of text; the header may be empty. */
  public void table(List<String> header, List<List<String>> rows) {
    table("text", header, rows);
  }

  /** Adds a table whose rows are a name and then numbers. */
  public void numbers(List<String> header, List<List<String>> rows) {
    table("numbers", header, rows);
  }

  private void table(String kind, List<String> header, List<List<String>> rows) {
    html.append("<div class='scroll'><table class='" + kind + "'><tr>");
    header.forEach(name -> element("th", name));
    for (List<String> row : rows) {
      html.append("<tr>");
      row.forEach(cell -> element("td", cell));
    }
    html.append("</table></div>\n");
  }

  /**
   * As {@link #numbers}, followed by a square of counts that are shaded by their share of the row.
   * The rows' names also head its columns.
   */
  public void matrix(List<String> header, List<List<String>> rows, List<List<Long>> counts) {
    List<String> names = rows.stream().map(List::getFirst).toList();
    boolean isDense = names.size() > MOST_AT_FULL_SIZE;
    boolean turns =
        isDense || names.stream().mapToInt(name -> name.length() + 2).sum() > LEVEL_LETTERS;
    html.append(
        "<div class='scroll'><table class='numbers matrix%s%s'><tr>"
            .formatted(turns ? " turned" : "", isDense ? " dense" : ""));
    header.forEach(name -> element("th", name));
    names.forEach(name -> html.append("<th class='count'>" + shortened(name) + "</th>"));
    for (int row = 0; row < rows.size(); row++) {
      html.append("\n<tr><th>" + shortened(names.get(row)) + "</th>");
      rows.get(row).stream().skip(1).forEach(cell -> element("td", cell));
      double total = (double) counts.get(row).stream().mapToLong(count -> count).sum();
      for (long count : counts.get(row)) {
        double share = (double) count / total;
        html.append(
            count == 0
                ? "<td class='count'></td>"
                : "<td class='count' style='background:%s;color:%s'>%s</td>"
                    .formatted(
                        HeatMap.colour(0.1 + 0.9 * share), share > 0.55 ? "#fff" : "#000", count));
      }
    }
    html.append("</table></div>\n");
  }

  private static String shortened(String name) {
    return "<div title='%s'>%s</div>"
        .formatted(escape(name), escape(Drawing.shortened(name, LONGEST_NAME)));
  }

  /** Writes the page, and gives the name under which an earlier file is kept. */
  public Optional<Path> write(Path file, IfExists policy) {
    return AtomicFile.write(
        file, policy, out -> out.write(toString().getBytes(StandardCharsets.UTF_8)));
  }

  @Override
  public String toString() {
    return html + "</html>\n";
  }
}
