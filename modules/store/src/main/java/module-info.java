import org.jspecify.annotations.NullMarked;

/** Model files and saved models. */
@NullMarked
module dev.argand.store {
  requires transitive dev.argand.nn;
  requires com.google.common;
  requires org.snakeyaml.engine;

  exports dev.argand.store;
  exports dev.argand.store.safetensors to
      dev.argand.cli,
      dev.argand.job;
}
