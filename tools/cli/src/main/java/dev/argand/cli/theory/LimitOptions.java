package dev.argand.cli.theory;

import dev.argand.cli.common.Console;
import dev.argand.cli.common.TargetOptions;
import dev.argand.core.ArgandException;
import dev.argand.io.Location;
import dev.argand.io.dataset.Layout;
import dev.argand.io.dataset.ReadOptions;
import dev.argand.job.DataSource;
import dev.argand.nn.Network;
import dev.argand.theory.DataLimits;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that hold a model against data, and the printing of what comes of it. */
@SuppressWarnings("NullAway.Init")
public final class LimitOptions {
  @Option(
      names = "--input",
      paramLabel = "X",
      description = "With --target, estimates the error floors that the model has on these data.")
  private List<String> inputs = new ArrayList<>();

  @Option(names = "--layout", paramLabel = "AXES", description = "The input's axes, as for train.")
  private @Nullable String layout;

  @Mixin private TargetOptions target;

  /** For picocli. */
  public LimitOptions() {}

  boolean areGiven() {
    return !inputs.isEmpty()
        || layout != null
        || !target.given().isEmpty()
        || target.readingFlag().isPresent();
  }

  /** The limits of a network on the data, if any were given. */
  Optional<DataLimits> measure(Supplier<Network> source) {
    if (!areGiven()) {
      return Optional.empty();
    }
    if (inputs.isEmpty() || target.given().isEmpty()) {
      throw new ArgandException((inputs.isEmpty() ? "--input" : "--target") + " is missing");
    }
    ReadOptions options =
        new ReadOptions(
            Optional.ofNullable(layout).map(Layout::new),
            target.layout(),
            OptionalInt.empty(),
            target.align(),
            ReadOptions.defaults().partBytes());
    Network network = source.get();
    DataSource data =
        DataSource.files(
            Location.byName(inputs, network.model().inputs().keySet()),
            Location.byName(target.given(), network.model().outputNames()),
            options);
    return Optional.of(data.limits(network));
  }

  /** The fields that {@code --json} adds. */
  static Map<String, Object> fields(DataLimits found) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("limits", found.limits().stream().map(LimitOptions::fields).toList());
    found.probeDb().ifPresent(error -> fields.put("probe_db", error));
    fields.put("limits_basis", found.basis());
    return fields;
  }

  private static Map<String, Object> fields(DataLimits.Limit limit) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("kind", limit.kind().toString());
    fields.put("floor_db", limit.floorDb());
    fields.put("cause", limit.cause());
    fields.put("remedy", limit.remedy());
    limit.remediedDb().ifPresent(error -> fields.put("remedied_db", error));
    return fields;
  }

  static void print(DataLimits found, Console console) {
    console.result("");
    found.sentences().forEach(console::result);
    for (int axis = 0; axis < found.memory().size(); axis++) {
      console.result("");
      console.result(found.caption(axis) + " (# read by the model, o not read):");
      MemoryPicture.lines(found.memory().get(axis)).forEach(console::result);
    }
  }
}
