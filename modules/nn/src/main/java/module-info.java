import org.jspecify.annotations.NullMarked;

/** Models, networks and prediction. */
@NullMarked
@SuppressWarnings("module") // The modules that it exports to are built later.
module dev.argand.nn {
  requires transitive dev.argand.core;
  requires com.google.common;

  exports dev.argand.nn;
  exports dev.argand.nn.stream to
      dev.argand.onnx;
  exports dev.argand.nn.tracing to
      dev.argand.theory;
  exports dev.argand.nn.internal to
      dev.argand.cli,
      dev.argand.data,
      dev.argand.io,
      dev.argand.job,
      dev.argand.onnx,
      dev.argand.report,
      dev.argand.store,
      dev.argand.testkit,
      dev.argand.theory,
      dev.argand.train;
}
