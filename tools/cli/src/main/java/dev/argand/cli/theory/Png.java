package dev.argand.cli.theory;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.hash.Hashing;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import com.google.common.primitives.Bytes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.function.IntBinaryOperator;
import java.util.zip.DeflaterInputStream;

/** Writes a square PNG. ImageIO would bring the desktop module, 15 MB, into a runtime image. */
final class Png {
  private static final long SIGNATURE = 0x89504E470D0A1A0AL;
  private static final byte[] EIGHT_BIT_RGB = {8, 2, 0, 0, 0};

  private Png() {}

  /** The file, given each pixel's colour as 0xRRGGBB from its column and row. */
  static byte[] of(int side, IntBinaryOperator pixel) {
    ByteBuffer rows = ByteBuffer.allocate(side * (1 + 3 * side));
    for (int y = 0; y < side; y++) {
      rows.put((byte) 0); // no filter
      for (int x = 0; x < side; x++) {
        int rgb = pixel.applyAsInt(x, y);
        rows.put((byte) (rgb >> 16)).putShort((short) rgb);
      }
    }
    ByteArrayDataOutput file = ByteStreams.newDataOutput();
    file.writeLong(SIGNATURE);
    chunk(
        file, "IHDR", ByteBuffer.allocate(13).putInt(side).putInt(side).put(EIGHT_BIT_RGB).array());
    try (var deflated = new DeflaterInputStream(new ByteArrayInputStream(rows.array()))) {
      chunk(file, "IDAT", deflated.readAllBytes());
    } catch (IOException fault) {
      throw new UncheckedIOException(fault);
    }
    chunk(file, "IEND", new byte[0]);
    return file.toByteArray();
  }

  private static void chunk(ByteArrayDataOutput file, String type, byte[] data) {
    byte[] checked = Bytes.concat(type.getBytes(US_ASCII), data);
    file.writeInt(data.length);
    file.write(checked);
    file.writeInt(Hashing.crc32().hashBytes(checked).asInt());
  }
}
