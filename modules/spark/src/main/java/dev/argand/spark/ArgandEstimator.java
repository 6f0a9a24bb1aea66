package dev.argand.spark;

import com.google.common.collect.Maps;
import dev.argand.core.ArgandException;
import dev.argand.core.Precision;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.Network;
import dev.argand.nn.RunSettings;
import dev.argand.spark.column.Columns;
import dev.argand.spark.column.OutputColumns;
import dev.argand.store.ModelFiles;
import dev.argand.store.SavedModels;
import dev.argand.train.Callback;
import dev.argand.train.Epoch;
import dev.argand.train.Trainer;
import dev.argand.train.Training;
import dev.argand.train.settings.Keys;
import dev.argand.train.settings.Settings;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.ml.Estimator;
import org.apache.spark.ml.param.BooleanParam;
import org.apache.spark.ml.param.IntParam;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.param.ParamValidators;
import org.apache.spark.ml.util.DefaultParamsReader;
import org.apache.spark.ml.util.DefaultParamsWritable;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.types.StructType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Trains a model file's network on a cluster, as its {@code train} section says. The rows stay on
 * the executors. The same rows, seed and number of shards give the same bits, whatever executors
 * are lost.
 */
public final class ArgandEstimator extends Estimator<ArgandModel>
    implements ArgandParams<ArgandEstimator>, DefaultParamsWritable {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(ArgandEstimator.class);

  private final String uid;

  /** An estimator that still needs {@link #setModel}. */
  public ArgandEstimator() {
    this(Stages.newUid());
  }

  /** For Spark, which copies and loads stages by this constructor. */
  public ArgandEstimator(String uid) {
    this.uid = uid;
    Stages.setDefaults(this);
    setDefault(labelCol(), "label");
    setDefault(weights(), "");
    setDefault(shards(), 0);
    setDefault(stepsPerRound(), 100);
    setDefault(checkAlignment(), true);
  }

  /** For Spark, which loads a pipeline's stages by this method. */
  public static MLReader<ArgandEstimator> read() {
    return new DefaultParamsReader<>();
  }

  @Override
  public String uid() {
    return uid;
  }

  /** The text of the model file. */
  public Param<String> model() {
    return Stages.text(this, "model", "the text of the model file");
  }

  /** If set, a saved model or other safetensors file on the driver, whose weights are the first. */
  public Param<String> weights() {
    return Stages.text(this, "weights", "a file on the driver with the first weights");
  }

  /** The column of targets or class labels; "label" unless set. */
  public Param<String> labelCol() {
    return Stages.text(this, "labelCol", "the column of targets or class labels");
  }

  /**
   * The parts that the data are dealt into; unless set, one for each task that runs at once, or
   * more if they would be large.
   */
  public IntParam shards() {
    return new IntParam(uid, "shards", "the parts of the data; 0 chooses", ParamValidators.gtEq(0));
  }

  /** The most mini-batch steps that a shard takes between two averagings; 100 unless set. */
  public IntParam stepsPerRound() {
    return new IntParam(
        uid, "stepsPerRound", "the steps between two averagings", ParamValidators.gtEq(1));
  }

  /**
   * Whether a target recording is refused if it lags its input, or drifts in phase, by more than
   * the model can absorb; true unless set.
   */
  public BooleanParam checkAlignment() {
    return new BooleanParam(uid, "checkAlignment", "true to refuse a target that is offset");
  }

  /** Sets {@link #checkAlignment}. */
  public ArgandEstimator setCheckAlignment(boolean checks) {
    set(checkAlignment(), checks);
    return this;
  }

  /** Sets {@link #model}. */
  public ArgandEstimator setModel(String text) {
    return Stages.with(this, model(), text);
  }

  /** Sets {@link #model} from a model file on the driver. */
  public ArgandEstimator setModel(Path file) {
    return setModel(ModelFiles.read(file).toString());
  }

  /** Sets {@link #weights}. */
  public ArgandEstimator setWeights(String file) {
    return Stages.with(this, weights(), file);
  }

  /** Sets {@link #labelCol}. */
  public ArgandEstimator setLabelCol(String name) {
    return Stages.with(this, labelCol(), name);
  }

  /** Sets {@link #shards}. */
  public ArgandEstimator setShards(int count) {
    set(shards(), count);
    return this;
  }

  /** Sets {@link #stepsPerRound}. */
  public ArgandEstimator setStepsPerRound(int count) {
    set(stepsPerRound(), count);
    return this;
  }

  @Override
  public ArgandModel fit(Dataset<?> data) {
    return fit(data, new Callback() {});
  }

  /** As {@link #fit(Dataset)}, with a callback on the driver that may watch or stop the run. */
  public ArgandModel fit(Dataset<?> data, Callback callback) {
    return fit(network(), data, callback);
  }

  /** From this network, whatever {@link #model} says. */
  ArgandModel fit(Network given, Dataset<?> data, Callback callback) {
    String file = getOrDefault(weights());
    Network network = file.isEmpty() ? given : SavedModels.loadWeights(given, Path.of(file));
    outputSchema(network, data.schema());
    Callback logger =
        new Callback() {
          @Override
          public void afterEpoch(Training training, Epoch epoch) {
            LOG.info(
                "Epoch {}: loss {}{}",
                epoch.number(),
                epoch.loss(),
                epoch.validationLoss().stream()
                    .mapToObj(loss -> ", validation loss " + loss)
                    .findAny()
                    .orElse(""));
          }
        };
    Trainer trainer = trainer(network).calling(logger).calling(callback);
    Network trained =
        Stages.unwrapping(() -> {
          try (SparkCluster cluster = cluster(network, data)) {
            return trainer.start(cluster, (int) getOrDefault(stepsPerRound())).finish();
          }
        });
    return copyValues(ArgandModel.of(uid, trained), ParamMap.empty()).setParent(this);
  }

  private Network network() {
    if (!isSet(model())) {
      throw new ArgandException("the estimator has no model; give it one with setModel");
    }
    Registry registry = Stages.registry(getOrDefault(plugins()));
    return Network.of(ModelFiles.parse(getOrDefault(model())), registry);
  }

  private Trainer trainer(Network network) {
    return Trainer.of(network, RunSettings.defaults().withPrecision(Stages.precision(this)));
  }

  SparkCluster cluster(Network network, Dataset<?> data) {
    Broadcast<BroadcastNetwork> sent = BroadcastNetwork.send(network, this, data.sparkSession());
    Columns columns = Stages.columns(this);
    JavaRDD<ShardPart> parts =
        new Sharding(data, columns, getOrDefault(labelCol()), network, Stages.precision(this), sent)
            .deal((int) getOrDefault(shards()), (boolean) getOrDefault(checkAlignment()));
    boolean holdsOut = !columns.isRecording() && Settings.of(network).get(Keys.VALIDATION) > 0;
    return new SparkCluster(parts, holdsOut, sent);
  }

  @Override
  public StructType transformSchema(StructType schema) {
    return outputSchema(network(), schema);
  }

  private StructType outputSchema(Network network, StructType schema) {
    Columns columns = Stages.columns(this);
    Precision precision = Stages.precision(this);
    // The names are not known before training, but the column's type is.
    Map<String, List<String>> classes =
        new HashMap<>(Maps.toMap(network.model().outputNames(), network::classes));
    Columns.targets(
            schema,
            Columns.targetNames(schema, getOrDefault(labelCol()), network),
            network,
            precision)
        .forEach((name, target) -> {
          if (target.isText()) {
            classes.put(
                name,
                Collections.nCopies(
                    Objects.requireNonNull(network.trace().outputs().get(name)).shape().get(0),
                    "a name"));
          }
        });
    Network like = network.withClasses(classes);
    return new OutputColumns(like, columns, schema, precision, true).schema();
  }

  @Override
  public ArgandEstimator copy(ParamMap extra) {
    return defaultCopy(extra);
  }
}
