package dev.argand.plugin.vector.codegen;

import java.util.Collection;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A loop nest. What the arguments mean is up to the spec that it was made from.
 *
 * <p>Generated vector code is a hundred times too slow until HotSpot has compiled it, and compiling
 * takes a tenth of a second or so. A kernel therefore starts in a <em>plain form</em>, made of
 * ordinary loops, and counts the time spent there. Once that is worth it, the {@link Warmer}
 * generates the code, has it compiled and swaps it in. Both forms do the same operations in the
 * same order on each number, so the swap may come between any two calls.
 */
public final class Kernel {
  /** The structure of a kernel. Sizes and addresses are arguments, so equal specs share code. */
  public interface Spec {
    Species species();

    /** A Java identifier that says what the kernel does, and is the same in every process. */
    String name();

    void emit(Emitter code);

    /** How far its own constants take an address from its start, if no loop has more trips. */
    default int reach(int trips) {
      return 0;
    }

    /** The plain form. One that is written by hand can be far faster than this default. */
    default Code plain() {
      return Interpreter.of(this);
    }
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

  /** One form of a kernel. Any number of threads may run it at once. */
  public interface Code {
    void run(
        Object a, Object b, Object c, Object scratch, int[] table, int[] otherTable, int[] call);
  }

  private final Spec spec;
  private final Code plain;
  private final boolean adapts;
  private volatile @Nullable Code generated;
  private final AtomicLong plainNanos = new AtomicLong();

  Kernel(Spec spec, Tier tier) {
    this.spec = spec;
    adapts = tier == Tier.ADAPTIVE;
    if (tier == Tier.GENERATED) {
      GeneratedCode code = GeneratedCode.of(spec);
      // As in the background, so that tests in this tier also show that the rehearsal is sound.
      code.rehearsal().run();
      generated = code.code();
    }
    plain = tier == Tier.INTERPRETED ? Interpreter.of(spec) : spec.plain();
  }

  /** The names of some kernels, each once. */
  public static List<String> names(Stream<Kernel> kernels) {
    return kernels.map(kernel -> kernel.spec.name()).distinct().toList();
  }

  /** Runs on three arrays and scratch room, all {@code float[]} or all {@code double[]}. */
  public void run(
      Object a, Object b, Object c, Object scratch, int[] table, int[] otherTable, int[] call) {
    Code code = generated;
    if (code != null) {
      code.run(a, b, c, scratch, table, otherTable, call);
    } else {
      runPlain(a, b, c, scratch, table, otherTable, call);
    }
  }

  private void runPlain(
      Object a, Object b, Object c, Object scratch, int[] table, int[] otherTable, int[] call) {
    long start = System.nanoTime();
    plain.run(a, b, c, scratch, table, otherTable, call);
    if (adapts) {
      long nanos = Math.max(1, System.nanoTime() - start);
      Warmer.notice(this, plainNanos.getAndAdd(nanos), nanos);
    }
  }

  /** Whether the generated form runs. */
  public boolean isGenerated() {
    return generated != null;
  }

  /** Blocks until the kernels are in their final form. */
  public static void warmUp(Collection<Kernel> kernels) {
    Warmer.await(kernels.stream().filter(kernel -> kernel.adapts).toList());
  }

  /** Whether any kernel is on its way to its final form. */
  public static boolean isWarming() {
    return Warmer.isRunning();
  }

  Spec spec() {
    return spec;
  }

  /** The time that all threads have spent in the plain form. */
  long plainNanos() {
    return plainNanos.get();
  }

  void swapIn(Code compiled) {
    generated = compiled;
  }
}
