import org.jspecify.annotations.NullMarked;

/** Differentiates graphs, lowers them to fused loops over real planes, and runs those in tiles. */
@NullMarked
module dev.argand.compiler {
  requires transitive dev.argand.core;
  requires com.google.common;

  exports dev.argand.compiler;
  exports dev.argand.compiler.loop;
}
