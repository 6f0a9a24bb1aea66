package dev.argand.io.internal;

import dev.argand.core.Precision;
import dev.argand.core.Tensor;
import dev.argand.io.DataArray;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Writes numbers as most formats have them: row-major, little-endian, I before Q. */
public final class Packing {
  /** How much of an array is held at once while it is written. */
  public static final int BLOCK_BYTES = 1 << 20;

  private Packing() {}

  /** Writes an array of any size. */
  public static void write(DataArray array, Precision precision, OutputStream out)
      throws IOException {
    array.forEachBlock(BLOCK_BYTES, block -> write(block.read(precision), out));
  }

  private static void write(Tensor tensor, OutputStream out) throws IOException {
    int bytes = tensor.size() * tensor.domain().parts() * tensor.precision().bytes();
    ByteBuffer packed = ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    if (tensor.precision() == Precision.SINGLE) {
      packed.asFloatBuffer().put(tensor.toFloats());
    } else {
      packed.asDoubleBuffer().put(tensor.toDoubles());
    }
    out.write(packed.array());
  }
}
