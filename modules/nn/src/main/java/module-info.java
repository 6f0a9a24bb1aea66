import org.jspecify.annotations.NullMarked;

/** Models, networks and prediction. */
@NullMarked
module dev.argand.nn {
  requires transitive dev.argand.core;
  requires com.google.common;

  exports dev.argand.nn;
}
