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

  /** Well past the count at which HotSpot optimises a method, even with a long queue. */
  private static final int EMPTY_CALLS = 30_000;

  private static final int NANOS_PER_EMPTY_CALL = 2_000;

  private final Code code;
  private int emptyCalls;

  Kernel(Code code) {
    this.code = code;
  }

  /** Runs on three arrays and scratch room, all {@code float[]} or all {@code double[]}. */
  void run(
      Object a, Object b, Object c, Object scratch, int[] table, int[] otherTable, int[] call) {
    long start = emptyCalls < EMPTY_CALLS ? System.nanoTime() : 0;
    code.run(a, b, c, scratch, table, otherTable, call);
    if (start != 0) {
      hurry(System.nanoTime() - start);
    }
  }

  /**
   * HotSpot compiles a method with few calls and long loops twice, first for the running loop
   * alone. Empty calls have it compile the whole method straight away, and the slowest first.
   */
  private void hurry(long nanos) {
    int calls = Math.clamp(nanos / NANOS_PER_EMPTY_CALL + emptyCalls / 8, 16, EMPTY_CALLS / 8);
    emptyCalls += calls;
    for (int call = 0; call < calls; call++) {
      code.run(this, this, this, this, NO_ARGUMENTS, NO_ARGUMENTS, NO_ARGUMENTS);
    }
  }
}
