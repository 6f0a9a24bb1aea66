import org.jspecify.annotations.NullMarked;

/** Whole jobs, which Java programs and the command line share. */
@NullMarked
module dev.argand.job {
  requires transitive dev.argand.io;
  requires transitive dev.argand.store;
  requires transitive dev.argand.train;
  requires dev.argand.report;
  requires transitive dev.argand.theory;
  requires com.google.common;

  exports dev.argand.job;
  exports dev.argand.job.output to
      dev.argand.cli;
}
