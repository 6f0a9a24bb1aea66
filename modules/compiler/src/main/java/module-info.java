import org.jspecify.annotations.NullMarked;

/** Differentiates graphs, lowers them to fused loops over real planes, and runs those in tiles. */
@NullMarked
module dev.argand.compiler {
  requires transitive dev.argand.core;
  requires com.google.common;

  exports dev.argand.compiler to
      dev.argand.bench,
      dev.argand.cli,
      dev.argand.plugin.scalar,
      dev.argand.plugin.vector,
      dev.argand.testkit,
      dev.argand.theory,
      dev.argand.train;
  exports dev.argand.compiler.loop to
      dev.argand.onnx,
      dev.argand.plugin.scalar,
      dev.argand.plugin.vector;
  exports dev.argand.compiler.lower to
      dev.argand.onnx;
}
