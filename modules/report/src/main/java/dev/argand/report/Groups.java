package dev.argand.report;

import dev.argand.report.draw.Bars;
import dev.argand.report.draw.Chart;
import dev.argand.report.draw.Page;
import dev.argand.train.Evaluation.Group;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The figures by group, such as accuracy by SNR: curves for numbers or bars for names, and tables.
 */
final class Groups {
  private static final int MOST_ROWS = 200;
  private static final int MOST_BARS = 100;

  private Groups() {}

  /** Adds nothing if there are no groups. {@code by} names what the groups differ in. */
  static void addTo(Page page, Map<String, Scores> models, String by) {
    List<Group<Scores>> all =
        models.values().stream().flatMap(own -> own.groups().stream()).toList();
    if (all.isEmpty()) {
      return;
    }
    page.subheading("By " + by);
    List<Figure> figures = Scores.figuresOf(all.stream().map(Group::result));
    List<Figure> headlines = figures.stream().filter(Figure::isHeadline).toList();
    for (Figure figure : headlines.isEmpty() ? figures : headlines) {
      if (all.stream().allMatch(group -> group.number().isPresent())) {
        addCurve(page, models, figure, by);
      } else if (all.size() <= MOST_BARS) {
        addBars(page, models, figure, by);
      }
    }
    models.forEach((name, own) -> {
      if (models.size() > 1) {
        page.paragraph(name + ":");
      }
      Map<String, Scores> rows = new LinkedHashMap<>();
      own.groups().stream()
          .limit(MOST_ROWS)
          .forEach(group -> rows.put(group.name() + " (" + group.count() + ")", group.result()));
      Scores.addTable(page, "Group (examples)", rows);
      if (own.groups().size() > MOST_ROWS) {
        page.paragraph("Later groups are left out.");
      }
    });
  }

  private static void addBars(Page page, Map<String, Scores> models, Figure figure, String by) {
    Bars bars = new Bars();
    models.forEach((model, own) -> {
      for (Group<Scores> group : own.groups()) {
        double value = group.result().get(figure);
        bars.add(group.name(), model, value, figure.text(value));
      }
    });
    page.picture(figure.label() + " by " + by, bars.draw());
  }

  private static void addCurve(Page page, Map<String, Scores> models, Figure figure, String by) {
    Chart chart = new Chart(by, figure.axis());
    boolean hasPoints = false;
    for (Map.Entry<String, Scores> model : models.entrySet()) {
      List<Group<Scores>> groups = model.getValue().groups();
      double[] values =
          groups.stream()
              .mapToDouble(group -> figure.plotted(group.result().get(figure)))
              .toArray();
      hasPoints |= Arrays.stream(values).anyMatch(Double::isFinite);
      chart.line(
          model.getKey(),
          groups.stream().mapToDouble(group -> group.number().orElseThrow()).toArray(),
          values);
    }
    if (hasPoints) {
      page.picture(figure.label() + " by " + by, chart.draw());
    }
  }
}
