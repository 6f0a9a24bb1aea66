import org.jspecify.annotations.NullMarked;

/** Model files and saved models. */
@NullMarked
module dev.argand.store {
  requires transitive dev.argand.nn;
  requires com.google.common;
  requires org.snakeyaml.engine;
  requires tools.jackson.core;

  exports dev.argand.store;
}
