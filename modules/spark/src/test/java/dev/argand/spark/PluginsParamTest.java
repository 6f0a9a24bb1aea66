package dev.argand.spark;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.spark.ml.param.Param;
import org.junit.jupiter.api.Test;

class PluginsParamTest {
  @Test
  void aSavedDirectoryOfJarsIsNotReadBack() {
    Param<String> plugins = new ArgandEstimator().plugins();
    assertThat(plugins.jsonDecode(plugins.jsonEncode("/somebody/jars"))).isEmpty();
  }
}
