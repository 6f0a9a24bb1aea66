package dev.argand.theory.exact;

/** A step that exact reasoning cannot take, or not within its limits. The caller claims nothing. */
final class TooHard extends RuntimeException {
  private static final long serialVersionUID = 1L;

  TooHard() {
    super(null, null, false, false);
  }

  static void unless(boolean possible) {
    if (!possible) {
      throw new TooHard();
    }
  }
}
