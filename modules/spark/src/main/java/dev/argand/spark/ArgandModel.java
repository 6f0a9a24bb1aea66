package dev.argand.spark;

import dev.argand.core.Precision;
import dev.argand.nn.Network;
import dev.argand.store.SavedModels;
import java.io.ByteArrayInputStream;
import org.apache.spark.ml.Model;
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

  ArgandModel(String uid, Network network) {
    this(uid, Shipment.bytes(network));
  }

  private ArgandModel(String uid, byte[] saved) {
    this.uid = uid;
    this.saved = saved;
    Stages.setDefaults(this);
  }

  /** The stage for a network that was trained anywhere. */
  public static ArgandModel of(Network network) {
    return new ArgandModel(Stages.newUid(), network);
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
    ColumnWriter output = new ColumnWriter(network, columns, rows.schema(), precision);
    Scoring scoring =
        new Scoring(
            Shipment.send(network, this, rows.sparkSession()),
            columns.inputs(rows.schema(), network, precision),
            output);
    return columns.isRecording()
        ? Stages.unwrapping(
            () -> scoring.recordings(rows, network, Places.of(rows.schema(), columns)))
        : scoring.samples(rows);
  }

  @Override
  public StructType transformSchema(StructType schema) {
    return new ColumnWriter(network(), Stages.columns(this), schema, Stages.precision(this))
        .schema();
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
        new Storage(sparkSession(), path + "/" + FILE).write(saved);
      }
    };
  }

  /** Loads what {@link #write} saved. */
  public static MLReader<ArgandModel> read() {
    return new DefaultParamsReader<>() {
      @Override
      public ArgandModel load(String path) {
        ArgandModel model = super.load(path);
        model.saved = new Storage(sparkSession(), path + "/" + FILE).read();
        return model;
      }
    };
  }

  /** As {@code read().load(path)}. */
  public static ArgandModel load(String path) {
    return read().load(path);
  }
}
