import org.jspecify.annotations.NullMarked;

/** Tensors, formulas, graphs and the plugin interfaces: all that a plugin needs. */
@NullMarked
module dev.argand.core {
  requires transitive org.jspecify;
  requires com.google.common;
  requires org.slf4j;
  requires tools.jackson.core;

  exports dev.argand.core;
  exports dev.argand.core.backend;
  exports dev.argand.core.formula;
  exports dev.argand.core.graph;
  exports dev.argand.core.plugin;
  exports dev.argand.core.internal to
      dev.argand.cli,
      dev.argand.compiler,
      dev.argand.data,
      dev.argand.io,
      dev.argand.io.hdf,
      dev.argand.job,
      dev.argand.nn,
      dev.argand.onnx,
      dev.argand.report,
      dev.argand.signal,
      dev.argand.store,
      dev.argand.theory,
      dev.argand.train;
  exports dev.argand.core.numerics to
      dev.argand.signal,
      dev.argand.theory,
      dev.argand.train;
  exports dev.argand.core.spec;

  uses dev.argand.core.backend.Backend;
  uses dev.argand.core.plugin.Activation;
  uses dev.argand.core.plugin.Layer;
  uses dev.argand.core.plugin.Loss;
  uses dev.argand.core.plugin.Metric;
  uses dev.argand.core.plugin.Optimizer;
  uses dev.argand.core.plugin.Pooling;
  uses org.slf4j.spi.SLF4JServiceProvider;
}
