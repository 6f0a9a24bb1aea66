import org.jspecify.annotations.NullMarked;

/** All that an application needs: the libraries, and the built-in plugins at run time. */
@NullMarked
module dev.argand {
  requires transitive dev.argand.io;
  requires transitive dev.argand.job;
  requires transitive dev.argand.report;
  requires transitive dev.argand.store;
  requires transitive dev.argand.theory;
  requires transitive dev.argand.train;

  // Named because jlink, unlike java, does not look for providers.
  requires dev.argand.plugin.activations;
  requires dev.argand.plugin.layers;
  requires dev.argand.plugin.pooling;
  requires dev.argand.plugin.scalar;
  requires dev.argand.plugin.vector;
}
