package dev.argand.cli.theory;

import dev.argand.cli.common.Console;
import dev.argand.cli.common.OutputOptions;
import dev.argand.core.Precision;
import dev.argand.nn.RunSettings;
import dev.argand.store.SavedModels;
import dev.argand.theory.construct.Built;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What becomes of a constructed network: the options {@code --out} and {@code --json}. */
final class Construction {
  @Option(names = "--out", paramLabel = "FILE", description = "Where to save the network.")
  private @Nullable Path out;

  @Mixin private OutputOptions output = new OutputOptions();

  @Option(names = "--json", description = "Prints JSON.")
  private boolean json;

  void checkOutput(List<Path> inputs) {
    output.check("--out", out, inputs);
  }

  void deliver(Built built, Map<String, Object> facts, RunSettings settings, Console console) {
    if (out != null) {
      SavedModels.save(built.network(), out, output.policy()).ifPresent(console::kept);
      console.note(
          "Saved "
              + out
              + (settings.precision() == Precision.DOUBLE
                  ? "; the errors hold when it runs with --precision double"
                  : ""));
    }
    Map<String, Object> results = new LinkedHashMap<>(facts);
    results.put("parameters", built.network().parameterCount());
    results.put("max_error", built.error().maximum());
    results.put("rms_error", built.error().rms());
    results.put("points", built.error().points());
    console.results(results, json);
  }
}
