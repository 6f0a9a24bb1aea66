package dev.argand.compiler.loop;

import dev.argand.core.Precision;
import java.util.Optional;

/** A backend's kernels. A plain target gets one loop for each operation, with nothing fused. */
public interface CpuTarget {
  /** The precision of all memory. */
  Precision precision();

  /** A task for a loop whose buffers have addresses. */
  Task bind(Loop loop);

  /** Blocks until the tasks that it has made so far are at their full speed. */
  default void warmUp() {}

  /** Whether kernels are being compiled in the background, which takes a processor. */
  default boolean isWarming() {
    return false;
  }

  /** A task for a lookup, if the target has a faster one than that which serves all. */
  default Optional<Task> bind(Lookup lookup) {
    return Optional.empty();
  }

  /** A target with vector kernels, for which loops are unrolled and fused and products are kept. */
  interface Simd extends CpuTarget {
    /** The numbers in one vector. */
    int lanes();

    /** The largest {@linkplain Loop#cost cost} of a loop's body that still compiles well. */
    int budget();

    /** The numbers that stay in one core's own cache. */
    int cached();

    /** How many rows to pack together for a product of this size. */
    int block(int rows, int columns);

    /** A task for a product. */
    Task bind(Product product);

    /** A task for the packing of a product's left factor. */
    Task bind(Pack pack);

    /** A task for a short Fourier transform. */
    Task bind(FourierStage stage);
  }
}
