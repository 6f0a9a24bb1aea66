import org.jspecify.annotations.NullMarked;

/** Alignment, spectra and the figures of radio signals. */
@NullMarked
module dev.argand.signal {
  requires transitive dev.argand.nn;
  requires com.google.common;

  exports dev.argand.signal;
  exports dev.argand.signal.metric to
      dev.argand.train;

  provides dev.argand.core.plugin.Metric with
      dev.argand.signal.metric.EvmDb;
}
