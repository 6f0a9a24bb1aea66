package dev.argand.plugin.vector.codegen;

import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** A generated loop nest. What the arguments mean is up to the spec that it was made from. */
public final class Kernel {
  /** The structure of a kernel. Sizes and addresses are arguments, so equal specs share code. */
  public interface Spec {
    Species species();

    /** A Java identifier that says what the kernel does, and is the same in every process. */
    String name();

    void emit(Emitter code);
  }

  /** A name from words and numbers; an empty word is left out. */
  public static String name(Object... words) {
    StringJoiner name = new StringJoiner("_");
    for (Object word : words) {
      if (!word.equals("")) {
        name.add(word.toString());
      }
    }
    return name.toString();
  }

  /** The generated class. With no arguments in {@code call} it returns at once. */
  public interface Code {
    void run(
        Object a, Object b, Object c, Object scratch, int[] table, int[] otherTable, int[] call);
  }

  private static final int[] NO_ARGUMENTS = {};

  /** Well past the count at which HotSpot optimises a method, even with a long queue. */
  private static final int EMPTY_CALLS = 30_000;

  private static final int NANOS_PER_EMPTY_CALL = 2_000;

  private final String name;
  private final Code code;
  private int emptyCalls;

  Kernel(String name, Code code) {
    this.name = name;
    this.code = code;
  }

  /** The names of some kernels, each once. */
  public static List<String> names(Stream<Kernel> kernels) {
    return kernels.map(kernel -> kernel.name).distinct().toList();
  }

  /** Runs on three arrays and scratch room, all {@code float[]} or all {@code double[]}. */
  public void run(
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
