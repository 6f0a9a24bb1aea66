import org.jspecify.annotations.NullMarked;

/** JUnit 5 contracts for the four kinds of plugin. */
@NullMarked
module dev.argand.testkit {
  requires transitive dev.argand.store;
  requires transitive org.junit.jupiter.api;
  requires dev.argand.compiler;

  exports dev.argand.testkit;
}
