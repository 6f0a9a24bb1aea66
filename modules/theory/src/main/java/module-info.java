import org.jspecify.annotations.NullMarked;

/** Whether a family of networks can approximate at all, and networks built from the proofs. */
@NullMarked
module dev.argand.theory {
  requires transitive dev.argand.nn;
  requires dev.argand.compiler;
  requires com.google.common;

  exports dev.argand.theory;
  exports dev.argand.theory.construct;
}
