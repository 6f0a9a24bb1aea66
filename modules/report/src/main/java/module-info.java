import org.jspecify.annotations.NullMarked;

/** An HTML page of a network's scores, pictures and architecture. */
@NullMarked
module dev.argand.report {
  requires transitive dev.argand.train;
  requires transitive dev.argand.theory;
  requires com.google.common;

  exports dev.argand.report;
  exports dev.argand.report.draw to
      dev.argand.cli;
}
