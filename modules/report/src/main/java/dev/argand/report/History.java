package dev.argand.report;

import dev.argand.report.draw.Chart;
import dev.argand.report.draw.Page;
import dev.argand.train.Epoch;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;

/** The curves of a training run. */
final class History {
  private static final int MOST_POINTS = 1000;

  private History() {}

  static void addTo(Page page, List<Epoch> history) {
    if (history.isEmpty()) {
      return;
    }
    page.heading("Training");
    if (history.size() == 1) {
      page.paragraph(
          "There was one epoch, with a mean training loss of "
              + new Figure(Figure.LOSS).text(history.getFirst().loss())
              + ".");
      return;
    }
    int step = Math.max(1, history.size() / MOST_POINTS);
    List<Epoch> shown =
        IntStream.range(0, history.size())
            .filter(at -> at % step == 0 || at == history.size() - 1)
            .mapToObj(history::get)
            .toList();
    double[] numbers = shown.stream().mapToDouble(Epoch::number).toArray();
    boolean positive =
        shown.stream().allMatch(epoch -> epoch.loss() > 0 && epoch.validationLoss().orElse(1) > 0);
    DoubleUnaryOperator height = loss -> positive ? Math.log10(loss) : loss;
    Chart losses = new Chart("epoch", positive ? "log₁₀ loss" : "loss");
    losses.line("training", numbers, shown.stream().mapToDouble(Epoch::loss).map(height).toArray());
    if (history.getLast().validationLoss().isPresent()) {
      losses.line(
          "validation",
          numbers,
          shown.stream()
              .mapToDouble(epoch -> epoch.validationLoss().orElse(Double.NaN))
              .map(height)
              .toArray());
    }
    page.picture("Loss", losses.draw());
    for (String name : history.getLast().metrics().keySet()) {
      Figure figure = new Figure(name);
      Chart chart = new Chart("epoch", figure.axis());
      chart.line(
          name,
          numbers,
          shown.stream()
              .mapToDouble(epoch -> figure.plotted(epoch.metrics().getOrDefault(name, Double.NaN)))
              .toArray());
      page.picture(figure.label() + " on the validation data", chart.draw());
    }
  }
}
