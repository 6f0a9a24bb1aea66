import org.jspecify.annotations.NullMarked;

/** The plain reference backend. */
@NullMarked
module dev.argand.plugin.scalar {
  requires dev.argand.compiler;

  provides dev.argand.core.backend.Backend with
      dev.argand.plugin.scalar.ScalarBackend;
}
