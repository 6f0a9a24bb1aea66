package dev.argand.spark;

import dev.argand.core.ArgandException;
import dev.argand.core.internal.Suggestions;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.Network;
import dev.argand.store.ModelFiles;
import dev.argand.store.SavedModels;
import dev.argand.train.Callback;
import dev.argand.train.DivergedException;
import dev.argand.train.Settings;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.ml.param.IntParam;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.Params;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The job's arguments, and what it does with them. */
@Command(name = "spark-submit argand-spark-all.jar", sortOptions = false)
@SuppressWarnings({"NullAway.Init", "FieldCanBeFinal"}) // The parser sets the fields.
final class Job {
  private enum Action {
    TRAIN,
    PREDICT
  }

  @Parameters(index = "0", paramLabel = "train|predict")
  private Action action;

  @Parameters(
      index = "1",
      paramLabel = "MODEL",
      description = "A model file, or a saved model whose name ends in .safetensors.")
  private String model;

  @Option(names = "--input", required = true, paramLabel = "PATH", description = "The table.")
  private String input;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "PATH",
      description = "The new saved model, or the new table.")
  private String out;

  @Option(
      names = "--format",
      description = "Of both tables: parquet (default), orc, json and so on.")
  private String format = "parquet";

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

  void run(SparkSession spark) {
    Network network = network(spark);
    if (action == Action.PREDICT) {
      ArgandModel stage = configured(ArgandModel.of(network));
      stage.transform(rows(spark)).write().format(format).save(out);
      return;
    }
    Storage file = new Storage(spark, out);
    file.requireNew();
    try {
      ArgandModel trained =
          configured(new ArgandEstimator()).fit(network, rows(spark), new Callback() {});
      file.write(Shipment.bytes(trained.network()));
    } catch (DivergedException fault) {
      file.write(Shipment.bytes(fault.lastGood()));
      throw new ArgandException(
          fault.getMessage() + "; the last good weights are in " + out, fault);
    }
  }

  private Dataset<Row> rows(SparkSession spark) {
    return spark.read().format(format).load(input);
  }

  private Network network(SparkSession spark) {
    Settings.check(settings);
    Registry registry = Stages.registry(params.getOrDefault("plugins", ""));
    InputStream bytes = new ByteArrayInputStream(new Storage(spark, model).read());
    if (model.endsWith(".safetensors")) {
      try {
        return SavedModels.load(bytes, registry).withTrain(settings);
      } catch (ArgandException fault) {
        throw fault.at(model);
      }
    }
    if (action == Action.PREDICT) {
      throw new ArgandException(
          model + ": predict needs a saved model, whose name ends in .safetensors");
    }
    return Network.of(ModelFiles.read(bytes, model).withTrain(settings), registry);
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
        stage.set(param, param instanceof IntParam ? (Object) Integer.valueOf(value) : value);
      } catch (IllegalArgumentException fault) {
        throw new ArgandException(
            "%s cannot be '%s': it is %s".formatted(name, value, param.doc()), fault);
      }
    });
    return stage;
  }
}
