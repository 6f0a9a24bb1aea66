package dev.argand.theory.exact;

/** A variable or a named constant. No enum, whose hash would differ from run to run. */
record Symbol(String name) implements Atom {
  static final Symbol Z = new Symbol("z");
  static final Symbol Z_BAR = new Symbol("conj(z)");
  static final Symbol PI = new Symbol("pi");
}
