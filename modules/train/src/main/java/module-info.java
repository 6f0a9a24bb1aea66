import org.jspecify.annotations.NullMarked;

/** Data sets, losses, optimisers, metrics and the trainer. */
@NullMarked
module dev.argand.train {
  requires transitive dev.argand.data;
  requires transitive dev.argand.signal;
  requires dev.argand.compiler;
  requires com.google.common;

  exports dev.argand.train;
  exports dev.argand.train.metric;
  exports dev.argand.train.optim;
}
