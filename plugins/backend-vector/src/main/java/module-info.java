import org.jspecify.annotations.NullMarked;

/** The SIMD backend, which generates Vector API kernels for each graph. */
@NullMarked
module dev.argand.plugin.vector {
  requires dev.argand.compiler;
  requires com.google.common;
  requires jdk.incubator.vector;
  requires jdk.management;

  provides dev.argand.core.backend.Backend with
      dev.argand.plugin.vector.VectorBackend;
}
