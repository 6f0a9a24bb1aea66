package dev.argand.spark;

import org.apache.spark.ml.param.Param;
import org.slf4j.LoggerFactory;

/**
 * The directory of plugin jars, as a parameter that no file can set. Spark reads every saved value
 * through {@link #jsonDecode}: a stage's own, its defaults, and those in a tuning grid.
 */
final class PluginsParam extends Param<String> {
  private static final long serialVersionUID = 1L;

  PluginsParam(String stage) {
    super(stage, "plugins", "a directory of plugin jars on the driver");
  }

  @Override
  public String jsonDecode(String json) {
    if (!super.jsonDecode(json).isEmpty()) {
      LoggerFactory.getLogger(PluginsParam.class)
          .warn("The saved stage names plugins in {}. They are not loaded; see setPlugins.", json);
    }
    return "";
  }
}
