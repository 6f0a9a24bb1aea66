import org.jspecify.annotations.NullMarked;

/** JUnit 5 contracts for each kind of plugin. */
@NullMarked
module dev.argand.testkit {
  requires transitive dev.argand.store;
  requires transitive org.junit.jupiter.api;
  requires dev.argand.compiler;
  requires dev.argand.train;

  exports dev.argand.testkit;
}
