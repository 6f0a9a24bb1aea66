package dev.argand.spark;

import dev.argand.core.ArgandException;
import dev.argand.core.IfExists;
import dev.argand.core.internal.Suggestions;
import dev.argand.core.plugin.Origin;
import dev.argand.core.plugin.Registry;
import dev.argand.job.Networks;
import dev.argand.job.output.Rescue;
import dev.argand.nn.Network;
import dev.argand.store.SavedModels;
import dev.argand.train.Callback;
import dev.argand.train.DivergedException;
import dev.argand.train.settings.Settings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.spark.ml.param.BooleanParam;
import org.apache.spark.ml.param.IntParam;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.Params;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The job's arguments, and what it does with them. */
@Command(name = "spark-submit argand-spark-all.jar", sortOptions = false)
@SuppressWarnings({"NullAway.Init", "FieldCanBeFinal"}) // The parser sets the fields.
final class SubmitCommand {
  private enum Action {
    TRAIN,
    PREDICT
  }

  @Parameters(index = "0", paramLabel = "train|predict")
  private Action action;

  @Parameters(index = "1", paramLabel = "MODEL", description = "A model file or a saved model.")
  private String model;

  @Option(names = "--input", required = true, paramLabel = "PATH", description = "The table.")
  private String input;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "PATH",
      description = "The saved model, or the table of results.")
  private String out;

  @Option(
      names = "--format",
      description = "Of both tables: parquet (default), orc, json and so on.")
  private String format = "parquet";

  @Option(
      names = "--option",
      paramLabel = "NAME=VALUE",
      description = "An option of the format, such as sep=; for csv.")
  private Map<String, String> options = new LinkedHashMap<>();

  @Option(
      names = "--overwrite",
      description = "Replaces an existing output, in place of keeping it as NAME.~N~.")
  private boolean overwrite;

  @Option(
      names = "--param",
      paramLabel = "NAME=VALUE",
      description = "A parameter of the stage, such as featuresCol=iq.")
  private Map<String, String> params = new LinkedHashMap<>();

  @Option(
      names = "--train",
      paramLabel = "KEY=VALUE",
      description = "A training setting, in place of the model's.")
  private Map<String, String> settings = new LinkedHashMap<>();

  static SubmitCommand parse(String... arguments) {
    SubmitCommand command = new SubmitCommand();
    new CommandLine(command)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .parseArgs(arguments);
    return command;
  }

  void run(SparkSession spark) {
    HadoopFile output =
        new HadoopFile(spark, out, overwrite ? IfExists.OVERWRITE : IfExists.BACK_UP);
    HadoopFile modelFile = new HadoopFile(spark, model);
    output.requireApartFrom(modelFile);
    output.requireApartFrom(new HadoopFile(spark, input));
    byte[] content = modelFile.read();
    Registry registry = Stages.registry(params.getOrDefault("plugins", ""));
    Network network = Networks.open(model, content, registry, settings);
    boolean isSaved = SavedModels.isSavedModel(model, content);
    if (action == Action.TRAIN) {
      requireEffect(network, isSaved || params.containsKey("weights"));
      train(spark, network, output);
    } else if (!isSaved) {
      throw new ArgandException(model + ": predict needs a saved model, not a model file");
    } else if (!settings.isEmpty()) {
      throw new ArgandException("--train does not go with predict");
    } else {
      Dataset<Row> scored = configured(ArgandModel.of(network)).transform(rows(spark));
      output.writeTable(scored.write().format(format).options(formatOptions())::save);
    }
  }

  private void requireEffect(Network network, boolean hasWeights) {
    Settings all = Settings.of(network);
    List<String> idle = new ArrayList<>(all.idleKeys());
    if (hasWeights) {
      idle.add("init");
    }
    idle.retainAll(settings.keySet());
    // The job of training writes no table.
    Stream.of("predictionCol", "logitsCol").filter(params::containsKey).forEach(idle::add);
    if (params.containsKey("stepsPerRound") && all.minimizer().isPresent()) {
      idle.add("stepsPerRound");
    }
    if (!idle.isEmpty()) {
      throw new ArgandException(String.join(" and ", idle) + " would have no effect on this run");
    }
  }

  private void train(SparkSession spark, Network network, HadoopFile output) {
    output.requireWritable();
    // So that the table may have columns of the outputs' names.
    ArgandEstimator stage = configured(new ArgandEstimator()).setPredictionCol("").setLogitsCol("");
    try {
      Rescue.save(stage.fit(network, rows(spark), new Callback() {}).network(), output);
    } catch (DivergedException fault) {
      throw Rescue.lastGood(fault, output);
    }
  }

  private Dataset<Row> rows(SparkSession spark) {
    return spark.read().format(format).options(formatOptions()).load(input);
  }

  /** Without these two, the columns of a CSV file have no names and hold text. */
  private Map<String, String> formatOptions() {
    Map<String, String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    if (format.equalsIgnoreCase("csv")) {
      all.putAll(Map.of("header", "true", "inferSchema", "true"));
    }
    all.putAll(options);
    return all;
  }

  private static Object typed(Param<?> param, String value) {
    return switch (param) {
      case IntParam _ -> Integer.valueOf(value);
      case BooleanParam _ ->
          dev.argand.core.plugin.Option.flag(param.name()).read(value, Origin.NONE);
      default -> value;
    };
  }

  private <T extends Params> T configured(T stage) {
    List<String> known =
        Arrays.stream(stage.params())
            .map(Param::name)
            .filter(name -> !name.equals("model"))
            .toList();
    params.forEach((name, value) -> {
      if (!known.contains(name)) {
        throw Suggestions.unknown("parameter", name, known);
      }
      Param<Object> param = stage.getParam(name);
      try {
        stage.set(param, typed(param, value));
      } catch (IllegalArgumentException fault) {
        throw new ArgandException(
            "%s cannot be '%s': it is %s".formatted(name, value, param.doc()), fault);
      }
    });
    return stage;
  }
}
