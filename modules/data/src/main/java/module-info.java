import org.jspecify.annotations.NullMarked;

/** Examples and data sets. */
@NullMarked
module dev.argand.data {
  requires transitive dev.argand.nn;
  requires com.google.common;

  exports dev.argand.train.data;
}
