package dev.argand.io.hdf;

import java.nio.ByteBuffer;
import java.util.Arrays;
import net.jpountz.lz4.LZ4Factory;

/**
 * The Bitshuffle filter, alone or with LZ4.
 *
 * <p>It cuts a chunk into blocks of elements, and stores each block as planes: the first bit of
 * every element, then the second, and so on. The last block is shorter, but still a multiple of 8
 * elements. The up to 7 that remain follow as they are.
 */
final class Bitshuffle {
  private static final int UNCOMPRESSED = 0;
  private static final int WITH_LZ4 = 2;
  private static final int USUAL_BLOCK_BYTES = 8192;
  private static final int FEWEST_IN_BLOCK = 128;

  private Bitshuffle() {}

  /**
   * The options are two version numbers, an element's bytes, a block's elements and a compressor.
   */
  static byte[] undo(byte[] stored, int[] given, int size) {
    int[] options = Arrays.copyOf(given, 5);
    int elementBytes = options[2];
    int compressor = options[4];
    if (compressor != UNCOMPRESSED && compressor != WITH_LZ4) {
      throw Filters.notRead("Bitshuffle with Zstd");
    }
    ByteBuffer in = ByteBuffer.wrap(stored);
    int usual = Math.max(FEWEST_IN_BLOCK, USUAL_BLOCK_BYTES / elementBytes / 8 * 8);
    int inBlock = options[3] == 0 ? usual : options[3];
    if (compressor == WITH_LZ4) {
      Guard.require(in.getLong() == size, "a chunk has the wrong size");
      inBlock = in.getInt() / elementBytes;
    }
    Guard.require(
        elementBytes > 0 && inBlock > 0 && inBlock % 8 == 0, "Bitshuffle has impossible blocks");
    byte[] bytes = new byte[compressor == WITH_LZ4 ? size : stored.length];
    int at = 0;
    for (int left = bytes.length / elementBytes / 8 * 8; left > 0; left -= inBlock) {
      byte[] planes = new byte[Math.min(left, inBlock) * elementBytes];
      if (compressor == WITH_LZ4) {
        decompress(in, planes);
      } else {
        in.get(planes);
      }
      unshuffle(planes, elementBytes, bytes, at);
      at += planes.length;
    }
    in.get(bytes, at, bytes.length - at);
    return bytes;
  }

  private static void decompress(ByteBuffer in, byte[] planes) {
    ByteBuffer block = MappedHdf5.take(in, in.getInt());
    int size =
        LZ4Factory.safeInstance()
            .safeDecompressor()
            .decompress(block, 0, block.limit(), ByteBuffer.wrap(planes), 0, planes.length);
    Guard.require(size == planes.length, "a block of Bitshuffle has the wrong size");
  }

  /** A byte from each of 8 planes is a square of bits; transposed, it is a byte of 8 elements. */
  private static void unshuffle(byte[] planes, int elementBytes, byte[] target, int start) {
    int planeBytes = planes.length / elementBytes / 8;
    for (int inElement = 0; inElement < elementBytes; inElement++) {
      for (int eight = 0; eight < planeBytes; eight++) {
        long square = 0;
        for (int bit = 0; bit < 8; bit++) {
          square |=
              Byte.toUnsignedLong(planes[(8 * inElement + bit) * planeBytes + eight]) << (8 * bit);
        }
        for (int element = 0; element < 8; element++) {
          target[start + (8 * eight + element) * elementBytes + inElement] =
              column(square, element);
        }
      }
    }
  }

  /** Bit {@code index} of each byte. The product shifts the eight of them into the top byte. */
  private static byte column(long square, int index) {
    return (byte) ((((square >>> index) & 0x0101_0101_0101_0101L) * 0x0102_0408_1020_4080L) >>> 56);
  }
}
