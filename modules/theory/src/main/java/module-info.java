import org.jspecify.annotations.NullMarked;

/** Whether a family of networks can approximate at all, and networks built from the proofs. */
@NullMarked
@SuppressWarnings("module") // The modules that it exports to are built later.
module dev.argand.theory {
  requires transitive dev.argand.nn;
  requires transitive dev.argand.data;
  requires dev.argand.compiler;
  requires com.google.common;

  exports dev.argand.theory;
  exports dev.argand.theory.construct;
  exports dev.argand.theory.probe to
      dev.argand.job;
}
