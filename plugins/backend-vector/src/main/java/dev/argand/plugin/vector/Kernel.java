package dev.argand.plugin.vector;

/** A generated loop nest. What the arguments mean is up to the recipe that it was made from. */
interface Kernel {
  /** Runs on three arrays and scratch room, all {@code float[]} or all {@code double[]}. */
  void run(Object a, Object b, Object c, Object scratch, int[] table, int[] otherTable, int[] call);

  /** The structure of a kernel. Sizes and addresses are arguments, so equal recipes share code. */
  interface Recipe {
    Species species();

    void emit(Emitter code);
  }
}
