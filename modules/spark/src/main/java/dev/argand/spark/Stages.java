package dev.argand.spark;

import com.google.common.base.Throwables;
import dev.argand.core.ArgandException;
import dev.argand.core.ArgandException.Remedy;
import dev.argand.core.Precision;
import dev.argand.core.plugin.Option;
import dev.argand.core.plugin.Origin;
import dev.argand.core.plugin.Registry;
import dev.argand.spark.column.Columns;
import dev.argand.train.DivergedException;
import java.nio.file.Path;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.Params;
import org.apache.spark.sql.SparkSession;

/** What the estimator and the model share, and their interface would make public. */
final class Stages {
  private Stages() {}

  static String newUid() {
    return "argand_" + UUID.randomUUID();
  }

  static Param<String> text(Params stage, String name, String meaning) {
    return new Param<>(stage.uid(), name, meaning);
  }

  @SuppressWarnings("unchecked") // T is the stage's own class.
  static <T extends ArgandParams<T>> T with(
      ArgandParams<T> stage, Param<String> param, String value) {
    return (T) stage.set(param, value);
  }

  static void setDefaults(ArgandParams<?> stage) {
    stage.setDefault(stage.featuresCol(), "features");
    stage.setDefault(stage.predictionCol(), "prediction");
    stage.setDefault(stage.logitsCol(), "logits");
    stage.setDefault(stage.positionCol(), "");
    stage.setDefault(stage.recordingCol(), "");
    stage.setDefault(stage.backend(), "vector");
    stage.setDefault(stage.precision(), "single");
    stage.setDefault(stage.plugins(), "");
  }

  static Columns columns(ArgandParams<?> stage) {
    return new Columns(
        stage.getOrDefault(stage.featuresCol()),
        stage.getOrDefault(stage.predictionCol()),
        stage.getOrDefault(stage.logitsCol()),
        stage.getOrDefault(stage.positionCol()),
        stage.getOrDefault(stage.recordingCol()));
  }

  static Precision precision(ArgandParams<?> stage) {
    return Option.choice("precision", Precision.class)
        .read(stage.getOrDefault(stage.precision()), Origin.NONE);
  }

  static Registry registry(String plugins) {
    return plugins.isEmpty() ? Registry.load() : Registry.load(Path.of(plugins));
  }

  static JavaSparkContext context(SparkSession spark) {
    if (!(spark instanceof org.apache.spark.sql.classic.SparkSession)) {
      throw new ArgandException(
          "Argand needs a classic Spark session, not one of Spark Connect; submit the application"
              + " with spark.api.mode=classic");
    }
    return JavaSparkContext.fromSparkContext(spark.sparkContext());
  }

  static int taskCpus(SparkSession spark) {
    return (int) Math.max(1, context(spark).getConf().getDouble("spark.task.cpus", 1));
  }

  /** The tasks that run at once. */
  static int slots(SparkSession spark) {
    return Math.max(1, context(spark).defaultParallelism() / taskCpus(spark));
  }

  /** The libraries' advice, in Spark's terms. */
  static String advice(Remedy remedy) {
    return switch (remedy) {
      case NAME_AXES -> "nest the arrays with one level for each axis, the channels first";
      case CHOOSE_ALIGNMENT ->
          "correct the target first, or set the parameter checkAlignment to false to go on with it";
      case CUT_PATCHES -> "leave positionCol unset, and give each sample a row";
      case DOUBLE_PRECISION -> "set the parameter precision to double";
      case MORE_HEAP -> "raise spark.driver.memory and spark.executor.memory";
      case GIVE_WEIGHTS -> "give a model file, and this file as the parameter weights";
      default -> remedy.toString();
    };
  }

  /** Runs Spark jobs, and throws a fault in the user's data without Spark's wrapping. */
  static <R> R unwrapping(Supplier<R> jobs) {
    try {
      return jobs.get();
    } catch (Exception thrown) { // Scala does not declare its checked exceptions.
      for (Throwable cause : Throwables.getCausalChain(thrown)) {
        if (cause instanceof ArgandException fault) {
          boolean asItIs = fault.remedy().isEmpty() || fault instanceof DivergedException;
          throw asItIs ? fault : new ArgandException(fault.message(Stages::advice), fault);
        }
      }
      throw thrown;
    }
  }
}
