package dev.argand.io.hdf;

import static dev.argand.io.hdf.MappedHdf5.bytesToHold;
import static dev.argand.io.hdf.MappedHdf5.skip;
import static dev.argand.io.hdf.MappedHdf5.unsigned;

import java.nio.ByteBuffer;
import java.util.Optional;

/**
 * A fractal heap, in which an object with many links or attributes keeps them.
 *
 * <p>Its space is a table of blocks, {@code width} to a row. The first two rows have blocks of the
 * starting size, and each later row doubles it. A block past the largest direct size is itself such
 * a table.
 */
final class MessageHeap {
  private final MappedHdf5 file;
  private final int width;
  private final long startingSize;
  private final long largestDirect;
  private final int offsetBytes;
  private final int lengthBytes;
  private final long root;
  private final boolean rootIsTable;

  MessageHeap(MappedHdf5 file, long address) {
    this.file = file;
    int statistics = 10 * file.getSizeOfLengths() + 2 * file.getSizeOfOffsets();
    int size = 22 + statistics + 2 * file.getSizeOfLengths() + file.getSizeOfOffsets();
    ByteBuffer header = skip(file.checked("FRHP", address, size), 6);
    long largestObject = unsigned(header, 4);
    width = skip(header, statistics).getChar();
    startingSize = file.length(header);
    largestDirect = file.length(header);
    offsetBytes = Math.ceilDiv(header.getChar(), 8);
    lengthBytes = bytesToHold(Math.min(largestDirect - 1, largestObject));
    root = file.address(skip(header, 2));
    rootIsTable = header.getChar() > 0;
    Guard.require(
        width > 0 && startingSize > 0 && startingSize <= largestDirect, "a heap has no blocks");
  }

  /**
   * The message with this key, unless it is so large that it is kept apart, as a big attribute is.
   */
  Optional<ByteBuffer> get(ByteBuffer key) {
    if (key.get() != 0) {
      return Optional.empty();
    }
    long offset = unsigned(key, offsetBytes);
    long length = unsigned(key, lengthBytes);
    long block = root;
    for (boolean isTable = rootIsTable; isTable; ) {
      long firstRow = width * startingSize;
      int row = offset < firstRow ? 0 : MappedHdf5.log2(offset / firstRow) + 1;
      long blockSize = startingSize << Math.max(0, row - 1);
      long inRow = offset - (row == 0 ? 0 : width * blockSize);
      long entry = (long) row * width + inRow / blockSize;
      long entries = block + 5 + file.getSizeOfOffsets() + offsetBytes;
      block =
          file.address(
              file.map(entries + entry * file.getSizeOfOffsets(), file.getSizeOfOffsets()));
      offset = inRow % blockSize;
      isTable = blockSize > largestDirect;
    }
    return Optional.of(file.map(block + offset, length));
  }
}
