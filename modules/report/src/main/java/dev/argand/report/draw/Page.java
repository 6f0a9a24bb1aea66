package dev.argand.report.draw;

import com.google.common.html.HtmlEscapers;
import java.util.List;
import java.util.Map;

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
      p { margin: .3em 0; color: #52606d }
      dl { display: flex; flex-wrap: wrap; gap: .5em 2.5em; margin: 1em 0 }
      dt { color: #52606d; font-size: .85em } dd { margin: 0; font-size: 1.5em; font-weight: 600 }
      figure { display: inline-block; vertical-align: top; max-width: 100%; margin: 0 16px 16px 0 }
      figcaption { font-weight: 600; font-size: .9em }
      svg { width: 100%; font-size: 11px } svg text { fill: #52606d }
      table { border-collapse: collapse; font-variant-numeric: tabular-nums }
      th, td { padding: .2em .8em; text-align: left; border-bottom: 1px solid #e4e7eb; white-space: pre-wrap }
      </style>
      """;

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

  /** Adds a table of text. */
  public void table(List<String> header, List<List<String>> rows) {
    html.append("<table><tr>");
    header.forEach(name -> element("th", name));
    for (List<String> row : rows) {
      html.append("<tr>");
      row.forEach(cell -> element("td", cell));
    }
    html.append("</table>\n");
  }

  @Override
  public String toString() {
    return html + "</html>\n";
  }
}
