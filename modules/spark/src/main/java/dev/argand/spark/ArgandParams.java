package dev.argand.spark;

import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.Params;

/**
 * The parameters that the estimator and the model share.
 *
 * @param <T> the stage, which each setter returns
 */
public interface ArgandParams<T extends ArgandParams<T>> extends Params {
  /**
   * The column of inputs; "features" unless set. Several inputs are its fields, or else columns of
   * their own names.
   */
  default Param<String> featuresCol() {
    return Stages.text(this, "featuresCol", "the column of inputs");
  }

  /** The new column of outputs, or of a classifier's labels; "prediction" unless set. */
  default Param<String> predictionCol() {
    return Stages.text(this, "predictionCol", "the column of outputs, or of a classifier's labels");
  }

  /** The new column of a classifier's outputs; "logits" unless set. */
  default Param<String> logitsCol() {
    return Stages.text(this, "logitsCol", "the column of a classifier's outputs");
  }

  /**
   * If set, rows are pieces of a recording, and this column has the number of each one's first
   * instant.
   */
  default Param<String> positionCol() {
    return Stages.text(
        this, "positionCol", "the column with the first instant of each piece of a recording");
  }

  /** If set, the column that tells several recordings apart. */
  default Param<String> recordingCol() {
    return Stages.text(this, "recordingCol", "the column that tells recordings apart");
  }

  /** The backend that executors must use; "vector" unless set. */
  default Param<String> backend() {
    return Stages.text(this, "backend", "vector, scalar, or a plugin's name");
  }

  /** "single", unless set to "double". */
  default Param<String> precision() {
    return Stages.text(this, "precision", "single or double");
  }

  /**
   * If set, a directory on the driver whose plugin jars are loaded and sent to the executors. It is
   * empty in a stage that was loaded, since a file must not choose what code runs.
   */
  default Param<String> plugins() {
    return new PluginsParam(uid());
  }

  /** Sets {@link #featuresCol}. */
  default T setFeaturesCol(String name) {
    return Stages.with(this, featuresCol(), name);
  }

  /** Sets {@link #predictionCol}. */
  default T setPredictionCol(String name) {
    return Stages.with(this, predictionCol(), name);
  }

  /** Sets {@link #logitsCol}. */
  default T setLogitsCol(String name) {
    return Stages.with(this, logitsCol(), name);
  }

  /** Sets {@link #positionCol}. */
  default T setPositionCol(String name) {
    return Stages.with(this, positionCol(), name);
  }

  /** Sets {@link #recordingCol}. */
  default T setRecordingCol(String name) {
    return Stages.with(this, recordingCol(), name);
  }

  /** Sets {@link #backend}. */
  default T setBackend(String name) {
    return Stages.with(this, backend(), name);
  }

  /** Sets {@link #precision}. */
  default T setPrecision(String name) {
    return Stages.with(this, precision(), name);
  }

  /** Sets {@link #plugins}. */
  default T setPlugins(String directory) {
    return Stages.with(this, plugins(), directory);
  }
}
