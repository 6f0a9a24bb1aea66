import org.jspecify.annotations.NullMarked;

/** Examples and data sets. */
@NullMarked
@SuppressWarnings("module") // The modules that it exports to are built later.
module dev.argand.data {
  requires transitive dev.argand.nn;
  requires dev.argand.signal;
  requires com.google.common;

  exports dev.argand.train.data;
  exports dev.argand.train.data.internal to
      dev.argand.job,
      dev.argand.report,
      dev.argand.theory,
      dev.argand.train;
}
