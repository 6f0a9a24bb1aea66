package dev.argand.plugin.vector;

/** A generated loop nest. What the arguments mean is up to the recipe that it was made from. */
final class Kernel {
  /** The structure of a kernel. Sizes and addresses are arguments, so equal recipes share code. */
  interface Recipe {
    Species species();

    void emit(Emitter code);
  }

  /** The generated class. With no arguments in {@code call} it returns at once. */
  interface Code {
    void run(
        Object a, Object b, Object c, Object scratch, int[] table, int[] otherTable, int[] call);
  }

  private static final int[] NO_ARGUMENTS = {};
  private static final int COLD_CALLS = 400;
  private static final int EMPTY_CALLS = 24;

  private final Code code;
  private int coldCalls = COLD_CALLS;

  Kernel(Code code) {
    this.code = code;
  }

  /** Runs on three arrays and scratch room, all {@code float[]} or all {@code double[]}. */
  void run(
      Object a, Object b, Object c, Object scratch, int[] table, int[] otherTable, int[] call) {
    code.run(a, b, c, scratch, table, otherTable, call);
    if (coldCalls > 0) {
      hurry();
    }
  }

  /**
   * HotSpot compiles a method with few calls and long loops twice, first for the running loop
   * alone. Empty calls have it compile the whole method straight away, which halves the warm-up.
   */
  private void hurry() {
    coldCalls--;
    for (int call = 0; call < EMPTY_CALLS; call++) {
      code.run(this, this, this, this, NO_ARGUMENTS, NO_ARGUMENTS, NO_ARGUMENTS);
    }
  }
}
