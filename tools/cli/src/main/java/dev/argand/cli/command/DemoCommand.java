package dev.argand.cli.command;

import dev.argand.cli.common.Console;
import dev.argand.cli.common.OutputOptions;
import dev.argand.cli.common.Progress;
import dev.argand.cli.common.RunOptions;
import dev.argand.cli.common.Subcommand;
import dev.argand.core.ArgandException;
import dev.argand.job.DataSource.Simulation;
import dev.argand.nn.InputSpec;
import dev.argand.nn.Layers;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.report.Report;
import dev.argand.store.ModelFiles;
import dev.argand.train.Evaluation;
import dev.argand.train.Evaluator;
import dev.argand.train.Trainer;
import dev.argand.train.Training;
import dev.argand.train.data.Examples;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The main job from end to end, on data that need no download. */
@Command(
    name = "demo",
    description = "Trains a model of a simulated radio amplifier, or writes simulated data.")
@SuppressWarnings("NullAway.Init")
public final class DemoCommand extends Subcommand {
  private static final String MODEL = "amplifier.yaml";
  private static final int LINEAR_TAPS = 31;

  @Option(
      names = "--report",
      paramLabel = "FILE",
      description = "Where the HTML page goes (default: a new temporary file).")
  private @Nullable Path report;

  @Option(names = "--epochs", paramLabel = "N", description = "Trains for longer or shorter.")
  private @Nullable Integer epochs;

  @Option(
      names = "--data",
      paramLabel = "NAME",
      description =
          "Only writes a simulated data set, as train.npz and test.npz: amplifier, modulation, speech, burgers or mri.")
  private @Nullable Simulation data;

  @Option(
      names = "--out",
      paramLabel = "FOLDER",
      description = "Where --data writes (default: a folder of the data set's name).")
  private @Nullable Path out;

  @Mixin private OutputOptions output;
  @Mixin private RunOptions run;

  @Option(names = "--json", description = "Prints JSON.")
  private boolean json;

  DemoCommand() {}

  @Override
  public void run() {
    if (data != null) {
      write(data);
    } else if (out != null) {
      throw new ArgandException("--out needs --data; the page goes where --report says");
    } else {
      modelAmplifier();
    }
  }

  private void write(Simulation simulation) {
    if (report != null || epochs != null) {
      throw new ArgandException("--data trains nothing, so it takes no --report or --epochs");
    }
    Path folder = out == null ? Path.of(simulation.name().toLowerCase(Locale.ROOT)) : out;
    console().note("Simulating; these are not measurements.");
    simulation.writeTo(folder, output.policy()).forEach(console()::kept);
    Map<String, String> files = new LinkedHashMap<>();
    for (String part : List.of("train", "test")) {
      files.put(part, folder.resolve(part + ".npz").toString());
    }
    console().results(files, json);
  }

  private void modelAmplifier() {
    Console console = console();
    output.check("--report", report, List.of());
    console.note("Simulating a nonlinear amplifier with memory; these are not measurements.");
    Examples known = Simulation.AMPLIFIER.training();
    Examples unseen = Simulation.AMPLIFIER.test();

    console.note(
        "Training tools/examples/" + MODEL + " on " + known.input().values().size() + " instants.");
    Training training =
        Trainer.of(Network.of(model()), run.settings()).calling(new Progress(console)).start(known);
    Predictor predictor = training.finish().predictor(run.settings());
    Evaluation network = Evaluator.of(predictor).evaluate(unseen);
    Evaluation linear =
        Evaluator.of(linearFilter(known).predictor(run.settings())).evaluate(unseen);

    Path page = report == null ? temporaryPage() : report;
    Report.of("A model of a simulated amplifier", predictor)
        .data("Training data", known.input().values().size() + " samples of a simulated amplifier")
        .data("Test data", "another recording of that simulation")
        .scores("On simulated test data", network, unseen)
        .losses(training.history())
        .write(page, output.policy())
        .ifPresent(console::kept);
    if (json) {
      Map<String, Object> results = new LinkedHashMap<>(network.figures());
      results.put("linear_nmse_db", nmse(linear));
      results.put("report", page.toString());
      console.json(results);
    } else {
      console.result("Test error (NMSE) on the simulated amplifier:");
      console.result(line("linear filter", linear));
      console.result(line("network", network));
      console.result("Report: " + page);
    }
  }

  private Model model() {
    try (InputStream text = Objects.requireNonNull(DemoCommand.class.getResourceAsStream(MODEL))) {
      Model model = ModelFiles.read(text, MODEL);
      return epochs == null ? model : model.withTrain("epochs", epochs);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Network linearFilter(Examples examples) {
    Model filter =
        Model.of(InputSpec.complex(1, 256), Layers.conv(1, LINEAR_TAPS).with("bias", false))
            .withTrain(Map.of("optimizer", "lbfgs", "epochs", 100));
    return Trainer.of(Network.of(filter), run.settings()).fit(examples);
  }

  private static Path temporaryPage() {
    try {
      return Files.createTempFile("argand-demo-", ".html");
    } catch (IOException e) {
      throw new ArgandException("the temporary folder cannot be written; give --report FILE", e);
    }
  }

  private static double nmse(Evaluation evaluation) {
    return evaluation.nmseDb();
  }

  private static String line(String name, Evaluation evaluation) {
    return String.format(
        Locale.ROOT,
        "  %-14s %6.1f dB  %5d parameters",
        name,
        nmse(evaluation),
        evaluation.parameters());
  }
}
