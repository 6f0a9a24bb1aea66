package dev.argand.cli.command;

import dev.argand.cli.common.InputOptions;
import dev.argand.cli.common.ModelOptions;
import dev.argand.cli.common.OutputOptions;
import dev.argand.cli.common.RunOptions;
import dev.argand.cli.common.Subcommand;
import dev.argand.core.ArgandException;
import dev.argand.io.Contents;
import dev.argand.io.DataFiles;
import dev.argand.io.Location;
import dev.argand.io.dataset.FilePredictor;
import dev.argand.io.dataset.FilePredictor.Piped;
import dev.argand.io.dataset.FilePredictor.Prediction;
import dev.argand.io.dataset.FilePredictor.Result;
import dev.argand.job.output.Inputs;
import dev.argand.job.output.Outputs;
import dev.argand.nn.Network;
import dev.argand.train.data.Dataset.Align;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Writes a model's outputs. */
@Command(name = "predict", description = "Runs a model on inputs and writes the results.")
@SuppressWarnings("NullAway.Init")
public final class PredictCommand extends Subcommand {
  @Mixin private InputOptions input;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "FILE",
      description =
          "Its ending sets the format. A * in it makes one for each file of a pattern. -:TYPE or PIPE:TYPE, here and for --input, is raw samples such as cf32_le.")
  private Path out;

  @Option(names = "--labels", description = "Writes a classifier's classes, not its logits.")
  private boolean labels;

  @Option(
      names = "--probabilities",
      description = "Writes the probability of each class, not its logit.")
  private boolean probabilities;

  @Option(names = "--inverse", description = "Finds the inputs that give these outputs of a flow.")
  private boolean inverse;

  @Option(
      names = "--values",
      paramLabel = "NAME",
      split = ",",
      description = "The outputs or named values to write (default: the model's outputs).")
  private List<String> values = new ArrayList<>();

  @Mixin private OutputOptions output;
  @Mixin private ModelOptions model;
  @Mixin private RunOptions run;

  PredictCommand() {}

  @Override
  public void run() {
    Result result = result();
    Location target = Location.parse(out.toString());
    boolean isRaw = FilePredictor.isPiped(Map.of(), target);
    if (!isRaw) {
      DataFiles.requireWritableFormat(out);
    }
    Network whole = model.networkToRun(console());
    Network network = values.isEmpty() ? whole : whole.withOutputs(values.toArray(String[]::new));
    if (!isRaw) {
      DataFiles.requireWritableFormat(out, network.model().outputNames());
    }
    FilePredictor files =
        new FilePredictor(
            network.predictor(run.settings()),
            result,
            input.options(Optional.empty(), Align.IGNORE));

    Map<String, List<Location>> inputs = input.locations(network);
    if (FilePredictor.isPiped(inputs, target)) {
      pipe(files, inputs, target, input.files(network));
      return;
    }
    Location leading = files.leading(inputs);
    boolean apart = out.toString().contains("*");
    if (apart && !leading.isPattern()) {
      throw new ArgandException("a * in --out needs a pattern of files as --input, in quotes");
    }
    Outputs.check(
        apart ? leading.expand().keySet().stream().map(this::outFor).toList() : List.of(out),
        Stream.of(model.files(), input.files(network)).flatMap(List::stream).toList());
    Inputs.whileReading(
        input.files(network), () -> predictAll(files, files.open(inputs), leading, apart));
  }

  private void pipe(
      FilePredictor files, Map<String, List<Location>> inputs, Location target, List<Path> read) {
    if (target.isPattern()) {
      throw new ArgandException("raw samples go to one place, so --out cannot have a *");
    }
    if (!target.isPipe()) {
      Outputs.check(
          List.of(target.file()), Stream.of(model.files(), read).flatMap(List::stream).toList());
    }
    Piped piped =
        files.pipe(inputs, target, output.policy(), line -> console().note("warning: " + line));
    piped.kept().forEach(console()::kept);
    if (!piped.readerClosed()) {
      console()
          .note(
              "Read %d instants from %s; wrote %d to %s."
                  .formatted(piped.instants(), files.leading(inputs), piped.outputs(), target));
    }
    warn(piped.nonFiniteInputs(), "input sample(s) were not finite, and were taken as zero");
    warn(piped.nonFiniteOutputs(), "output number(s) were not finite, and were written as zero");
    warn(piped.saturated(), "number(s) of the output were beyond full scale, and saturated");
  }

  private void warn(long count, String what) {
    if (count > 0) {
      console().note("warning: " + count + " " + what);
    }
  }

  private Result result() {
    if (labels && inverse) {
      throw new ArgandException("--labels and --inverse exclude each other");
    }
    if (probabilities && (labels || inverse)) {
      throw new ArgandException("--probabilities excludes --labels and --inverse");
    }
    return probabilities
        ? Result.PROBABILITIES
        : labels ? Result.LABELS : inverse ? Result.INVERSE : Result.OUTPUTS;
  }

  /** Gives the number of files that were read. */
  private int predictAll(
      FilePredictor files,
      Map<String, Map<String, Contents>> opened,
      Location leading,
      boolean apart) {
    if (apart) {
      opened.forEach((name, data) -> predict(files, List.of(data), leading, outFor(name)));
    } else {
      predict(files, opened.values(), leading, out);
    }
    return opened.size();
  }

  private Path outFor(String name) {
    return Path.of(out.toString().replace("*", name.replace('/', '_')));
  }

  private void predict(
      FilePredictor files, Collection<Map<String, Contents>> data, Location from, Path file) {
    Prediction prediction = files.predict(data, from, file);
    DataFiles.write(file, prediction.outputs(), output.policy()).forEach(console()::kept);
    console()
        .note(
            "Read %s; wrote %s to %s."
                .formatted(prediction.description(), shapes(prediction.outputs()), file));
  }

  private static String shapes(Map<String, Contents> outputs) {
    return outputs.entrySet().stream()
        .map(each ->
            (outputs.size() == 1 ? "" : each.getKey() + " ") + each.getValue().values().shape())
        .collect(Collectors.joining(" and "));
  }
}
