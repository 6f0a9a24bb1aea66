package dev.argand.io.internal;

import dev.argand.core.Plane;
import dev.argand.core.Precision;
import dev.argand.io.DataArray;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Writes numbers as most formats have them: row-major, little-endian, I before Q. */
public final class Packing {
  /** How much of an array is held at once while it is written. */
  public static final int BLOCK_BYTES = 1 << 20;

  /** The numbers pass through a few buffers of this size, which all stay in cache. */
  private static final int PIECE_BYTES = 1 << 17;

  private Packing() {}

  /** Writes an array of any size. */
  public static void write(DataArray array, Precision precision, OutputStream out)
      throws IOException {
    int numbers = (int) Math.min(array.bytes(), PIECE_BYTES) / array.precision().bytes();
    Plane plane = Plane.zeros(precision, numbers);
    ByteBuffer packed =
        ByteBuffer.allocate(numbers * precision.bytes()).order(ByteOrder.LITTLE_ENDIAN);
    array.forEachBlock(
        PIECE_BYTES,
        block -> {
          block.readInterleaved(plane);
          int count = block.shape().size() * block.domain().parts();
          if (plane.array() instanceof float[] floats) {
            packed.asFloatBuffer().put(floats, 0, count);
          } else {
            packed.asDoubleBuffer().put((double[]) plane.array(), 0, count);
          }
          out.write(packed.array(), 0, count * precision.bytes());
        });
  }
}
