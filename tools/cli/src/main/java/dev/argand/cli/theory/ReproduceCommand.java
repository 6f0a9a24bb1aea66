package dev.argand.cli.theory;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.argand.cli.common.OutputOptions;
import dev.argand.cli.common.RunOptions;
import dev.argand.cli.common.Subcommand;
import dev.argand.core.ArgandException;
import dev.argand.core.Precision;
import dev.argand.core.internal.AtomicFile;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.RunSettings;
import dev.argand.report.draw.Chart;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Measures how errors fall for the universal families and stall for the others. */
@Command(
    name = "reproduce",
    description =
        "Reproduces the claims of the two papers, as a table and plots. Always in double precision.")
@SuppressWarnings("NullAway.Init")
public final class ReproduceCommand extends Subcommand {
  private static final int COLUMNS = 2;
  private static final int WIDTH = 400;
  private static final int HEIGHT = 320;

  @Option(names = "--plot", paramLabel = "FILE", description = "Draws the errors, as SVG.")
  private @Nullable Path plot;

  @Option(names = "--quick", description = "Tries only the two smallest sizes, and trains briefly.")
  private boolean quick;

  @Mixin private OutputOptions output;
  @Mixin private RunOptions run;

  ReproduceCommand() {}

  @Override
  public void run() {
    output.check("--plot", plot, List.of());
    if (isGiven("--precision") && run.settings().precision() != Precision.DOUBLE) {
      throw new ArgandException("the claims need double precision; leave --precision out");
    }
    Registry registry = Registry.load();
    RunSettings settings = run.settings().withPrecision(Precision.DOUBLE);
    DenseClaims dense = new DenseClaims(registry, settings, quick ? 2 : 4);
    ConvolutionalClaims convolutional =
        new ConvolutionalClaims(registry, settings, quick ? 2 : 4, quick ? 1 : 150);
    console().result("| Target | Family | Size: error | Floor |");
    console().result("|---|---|---|---|");
    List<Series.Panel> panels = new ArrayList<>();
    panels.add(printed(dense.oneHiddenLayer()));
    panels.add(printed(dense.twoHiddenLayers()));
    convolutional.equivariant().forEach(panel -> panels.add(printed(panel)));
    panels.add(printed(convolutional.kernelWitness()));
    panels.add(printed(convolutional.channelWitness()));
    if (plot != null) {
      AtomicFile.write(plot, output.policy(), out -> out.write(svg(panels).getBytes(UTF_8)))
          .ifPresent(console()::kept);
      console().note("Wrote " + plot);
    }
  }

  private Series.Panel printed(Series.Panel panel) {
    for (Series series : panel.series()) {
      String errors =
          IntStream.range(0, series.sizes().size())
              .mapToObj(
                  index -> series.sizes().get(index) + ": " + brief(series.errors().get(index)))
              .collect(Collectors.joining(", "));
      String floor =
          series.floor() == 0
              ? "none"
              : brief(series.floor()) + (series.proven() ? ", proven" : ", not proven");
      console()
          .result(
              "| `%s` | %s | %s | %s |".formatted(panel.target(), series.family(), errors, floor));
    }
    return panel;
  }

  private static String brief(double value) {
    return String.format(Locale.ROOT, "%.2g", value);
  }

  private static String svg(List<Series.Panel> panels) {
    StringBuilder svg =
        new StringBuilder(
            "<svg xmlns='http://www.w3.org/2000/svg' width='%s' height='%s' font-family='sans-serif' font-size='11'>\n<rect width='100%%' height='100%%' fill='#fff'/>\n"
                .formatted(COLUMNS * WIDTH, Math.ceilDiv(panels.size(), COLUMNS) * HEIGHT));
    for (int index = 0; index < panels.size(); index++) {
      Series.Panel panel = panels.get(index);
      Chart chart =
          new Chart("log2 " + panel.size() + ", on " + panel.target(), "log10 " + panel.error());
      for (Series series : panel.series()) {
        chart.line(
            series.family(),
            series.sizes().stream().mapToDouble(size -> Math.log(size) / Math.log(2)).toArray(),
            series.errors().stream().mapToDouble(Math::log10).toArray());
      }
      svg.append(
          "<svg x='%s' y='%s' width='%s' height='%s'>%s</svg>\n"
              .formatted(
                  index % COLUMNS * WIDTH,
                  index / COLUMNS * HEIGHT,
                  WIDTH,
                  HEIGHT,
                  chart.svg(panel.target())));
    }
    return svg.append("</svg>\n").toString();
  }
}
