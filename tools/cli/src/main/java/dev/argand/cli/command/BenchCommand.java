package dev.argand.cli.command;

import com.google.common.base.Suppliers;
import dev.argand.cli.common.Subcommand;
import dev.argand.core.ArgandException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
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

  @Option(names = "--seconds", paramLabel = "S", description = "How long to measure (default: 2).")
  private double seconds = 2;

  @Option(names = "--profile", description = "Also gives the time by layer and by kernel.")
  private boolean profile;

  @Mixin private StepOptions step;

  @Option(names = "--json", description = "Prints JSON.")
  private boolean json;

  BenchCommand() {}

  @Override
  public void run() {
    if (!(seconds > 0)) {
      throw new ArgandException("--seconds must be more than 0");
    }
    StepOptions.Choice choice = step.choice(spec());
    Supplier<StepOptions.Step> compiled = Suppliers.memoize(choice::compile);
    Map<String, Object> results = new LinkedHashMap<>(StepTimer.measure(compiled, seconds));
    results.putAll(choice.describe());
    Optional<StepProfile> times =
        profile ? Optional.of(StepProfile.measure(compiled.get(), seconds)) : Optional.empty();
    if (json) {
      times.ifPresent(found -> results.putAll(found.toJson()));
    }
    console().results(results, json);
    if (!json) {
      times.ifPresent(found -> found.toLines().forEach(console()::result));
    }
  }
}
