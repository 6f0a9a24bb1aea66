package dev.argand.spark;

import dev.argand.core.Precision;
import dev.argand.nn.Network;
import dev.argand.spark.column.Columns;
import dev.argand.spark.column.OutputColumns;
import dev.argand.spark.column.Positions;
import dev.argand.store.SavedModels;
import java.io.ByteArrayInputStream;
import org.apache.spark.ml.Model;
import org.apache.spark.ml.param.BooleanParam;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.util.DefaultParamsReader;
import org.apache.spark.ml.util.DefaultParamsWriter;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.ml.util.MLWritable;
import org.apache.spark.ml.util.MLWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/**
 * A trained network as a stage that adds its outputs to rows. Spark saves it as a folder, in which
 * {@value #FILE} is an ordinary saved model.
 */
public final class ArgandModel extends Model<ArgandModel>
    implements ArgandParams<ArgandModel>, MLWritable {
  /** The name of the saved model in a stage's folder. */
  public static final String FILE = "model.safetensors";

  private static final long serialVersionUID = 1L;

  private final String uid;

  // Kept as it is saved, since its plugins may be named after it is loaded.
  private byte[] saved;

  /** For Spark, which loads stages by this constructor. It has no network yet. */
  public ArgandModel(String uid) {
    this(uid, new byte[0]);
  }

  private ArgandModel(String uid, byte[] saved) {
    this.uid = uid;
    this.saved = saved;
    Stages.setDefaults(this);
    // A stage that was saved before this parameter existed gave arrays, and goes on doing so.
    setDefault(vectorOutputs(), false);
  }

  /** The stage for a network that was trained anywhere. */
  public static ArgandModel of(Network network) {
    return of(Stages.newUid(), network);
  }

  static ArgandModel of(String uid, Network network) {
    ArgandModel model = new ArgandModel(uid, BroadcastNetwork.bytes(network));
    model.setDefault(model.vectorOutputs(), true);
    return model;
  }

  /**
   * Whether flat logits, and the flat real outputs for a {@code Vector}, are a {@code Vector} as
   * Spark's other stages want them, rather than an array. True unless set.
   */
  public BooleanParam vectorOutputs() {
    return new BooleanParam(uid, "vectorOutputs", "true for vectors as outputs, false for arrays");
  }

  /** Sets {@link #vectorOutputs}. */
  public ArgandModel setVectorOutputs(boolean vectors) {
    set(vectorOutputs(), vectors);
    return this;
  }

  /** The network, with the plugins of the class path and of {@link #plugins}. */
  public Network network() {
    return SavedModels.load(
        new ByteArrayInputStream(saved), Stages.registry(getOrDefault(plugins())));
  }

  @Override
  public String uid() {
    return uid;
  }

  /**
   * Samples are scored lazily, where they are. Recordings are read right away for their lengths,
   * and their rows come back in no order.
   */
  @Override
  public Dataset<Row> transform(Dataset<?> data) {
    Network network = network();
    Columns columns = Stages.columns(this);
    Precision precision = Stages.precision(this);
    Dataset<Row> rows = data.toDF();
    OutputColumns output = writer(network, rows.schema());
    Scoring scoring =
        new Scoring(
            BroadcastNetwork.send(network, this, rows.sparkSession()),
            columns.inputs(rows.schema(), network, precision),
            output);
    return columns.isRecording()
        ? Stages.unwrapping(
            () -> scoring.recordings(rows, network, Positions.of(rows.schema(), columns)))
        : scoring.samples(rows);
  }

  @Override
  public StructType transformSchema(StructType schema) {
    return writer(network(), schema).schema();
  }

  private OutputColumns writer(Network network, StructType schema) {
    boolean vectors = (boolean) getOrDefault(vectorOutputs());
    return new OutputColumns(
        network, Stages.columns(this), schema, Stages.precision(this), vectors);
  }

  @Override
  public ArgandModel copy(ParamMap extra) {
    return copyValues(new ArgandModel(uid, saved), extra).setParent(parent());
  }

  @Override
  public MLWriter write() {
    return new DefaultParamsWriter(this) {
      @Override
      public void saveImpl(String path) {
        super.saveImpl(path);
        new HadoopFile(sparkSession(), path + "/" + FILE).write(saved);
      }
    };
  }

  /** Loads what {@link #write} saved. */
  public static MLReader<ArgandModel> read() {
    return new DefaultParamsReader<>() {
      @Override
      public ArgandModel load(String path) {
        ArgandModel model = super.load(path);
        model.saved = new HadoopFile(sparkSession(), path + "/" + FILE).read();
        return model;
      }
    };
  }

  /** As {@code read().load(path)}. */
  public static ArgandModel load(String path) {
    return read().load(path);
  }
}
