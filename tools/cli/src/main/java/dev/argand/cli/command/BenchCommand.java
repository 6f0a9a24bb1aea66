package dev.argand.cli.command;

import dev.argand.cli.common.ModelOptions;
import dev.argand.cli.common.RunOptions;
import dev.argand.cli.common.Subcommand;
import dev.argand.core.ArgandException;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.Initializer;
import dev.argand.nn.InputSpec;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.nn.RunSettings;
import dev.argand.nn.internal.Limits;
import dev.argand.train.loop.BenchmarkStep;
import dev.argand.train.settings.Settings;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Times the step that {@code train} or {@code predict} takes. */
@Command(
    name = "bench",
    description = "Times one warmed-up step on random data.",
    modelTransformer = TrainFlags.class)
@SuppressWarnings("NullAway.Init")
public final class BenchCommand extends Subcommand {
  private enum Mode {
    TRAIN,
    PREDICT
  }

  @Option(names = "--mode", paramLabel = "MODE", description = "train (default) or predict.")
  private Mode mode = Mode.TRAIN;

  @Option(names = "--seconds", paramLabel = "S", description = "How long to measure (default: 2).")
  private double seconds = 2;

  @Mixin private ModelOptions model;
  @Mixin private RunOptions run;

  @Option(names = "--json", description = "Prints JSON.")
  private boolean json;

  BenchCommand() {}

  @Override
  public void run() {
    if (!(seconds > 0)) {
      throw new ArgandException("--seconds must be more than 0");
    }
    Network network = model.network(TrainFlags.given(spec()));
    RunSettings settings = run.settings();
    int batch = Settings.of(network).batch();
    Map<String, Object> results = new LinkedHashMap<>();
    results.putAll(
        StepTimer.measure(
            () ->
                mode == Mode.TRAIN
                    ? BenchmarkStep.of(network, settings, batch)
                    : prediction(network.predictor(settings), batch),
            seconds));
    results.put("mode", mode.name().toLowerCase(Locale.ROOT));
    results.put("batch", batch);
    results.put("backend", settings.backend(network.registry()).name());
    results.put("precision", settings.precision().name().toLowerCase(Locale.ROOT));
    results.put("threads", settings.threads());
    console().results(results, json);
  }

  private static DoubleSupplier prediction(Predictor predictor, int batch) {
    InputSpec spec = predictor.network().model().input();
    Shape shape = spec.shape().prepend(batch);
    Limits.checkMemory(
        3.0 * shape.size() * spec.domain().parts() * Double.BYTES, "a batch of " + batch);
    Tensor input =
        Initializer.normal(1)
            .create(shape, spec.domain(), new SplittableRandom(1))
            .to(predictor.settings().precision());
    return () -> predictor.predict(input).re(0);
  }
}
