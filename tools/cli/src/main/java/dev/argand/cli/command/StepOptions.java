package dev.argand.cli.command;

import dev.argand.cli.common.ModelOptions;
import dev.argand.cli.common.RunOptions;
import dev.argand.core.ArgandException;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Initializer;
import dev.argand.nn.InputSpec;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.nn.RunSettings;
import dev.argand.nn.internal.Limits;
import dev.argand.train.loop.BenchmarkStep;
import dev.argand.train.settings.Settings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** The flags that choose the step which {@code bench} times and {@code explain} describes. */
@SuppressWarnings("NullAway.Init")
final class StepOptions {
  /** The keys that act between steps or on the data, and so change no step. */
  private static final List<String> NOT_IN_A_STEP =
      List.of(
          "epochs",
          "validation",
          "patience",
          "keep-best",
          "monitor",
          "metrics",
          "schedule",
          "warmup",
          "plateau-patience",
          "plateau-factor",
          "standardize",
          "segment");

  enum Mode {
    TRAIN,
    PREDICT
  }

  /** What the flags ask for. */
  record Choice(Network network, RunSettings settings, Mode mode, int batch) {
    Step compile() {
      if (mode == Mode.TRAIN) {
        BenchmarkStep step = BenchmarkStep.of(network, settings, batch);
        return new Step(step, step.executable());
      }
      Predictor predictor = network.predictor(settings);
      return new Step(prediction(predictor, batch), predictor.executable());
    }

    Map<String, Object> describe() {
      Map<String, Object> facts = new LinkedHashMap<>();
      facts.put("mode", mode.name().toLowerCase(Locale.ROOT));
      facts.put("batch", batch);
      facts.put("backend", settings.backend(network.registry()).name());
      facts.put("precision", settings.precision().name().toLowerCase(Locale.ROOT));
      facts.put("threads", settings.threads());
      return facts;
    }
  }

  /** One step on random data, and what runs it. */
  record Step(DoubleSupplier run, Executable executable) {}

  @Option(names = "--mode", paramLabel = "MODE", description = "train (default) or predict.")
  private Mode mode = Mode.TRAIN;

  @Mixin private ModelOptions model;
  @Mixin private RunOptions run;

  StepOptions() {}

  Choice choice(CommandSpec command) {
    Map<String, Object> given = TrainFlags.given(command);
    for (String key : given.keySet()) {
      if (mode == Mode.TRAIN ? NOT_IN_A_STEP.contains(key) : !key.equals("batch")) {
        throw new ArgandException(
            "--%s has no effect on one step of %s; leave it out"
                .formatted(key, mode == Mode.TRAIN ? "training" : "prediction"));
      }
    }
    Network network = model.network(given);
    if (mode == Mode.TRAIN) {
      TrainFlags.requireEffect(given, network);
    }
    return new Choice(network, run.settings(), mode, Settings.of(network).batch());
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
    Node outputs = predictor.network().trace().output();
    Limits.checkMemory(
        outputs.shape().entries() * batch * outputs.domain().parts() * input.precision().bytes(),
        "the outputs of a batch of " + batch);
    Predictor packed = predictor.packed();
    Tensor.Builder output =
        Tensor.builder(outputs.shape().prepend(batch), outputs.domain(), input.precision());
    return () -> {
      packed.predict(input, output);
      return output.get(0, 0);
    };
  }
}
