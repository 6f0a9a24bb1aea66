package dev.argand.io.hdf;

import static dev.argand.io.hdf.MappedHdf5.bytesToHold;
import static dev.argand.io.hdf.MappedHdf5.skip;
import static dev.argand.io.hdf.MappedHdf5.take;
import static dev.argand.io.hdf.MappedHdf5.unsigned;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Collects the records of a version 2 B-tree.
 *
 * <p>A node has records and, unless it is a leaf, a pointer to each child: its address, the number
 * of its records and the number below it. Those two fields are just as wide as a full tree needs,
 * which the file leaves to its reader to work out.
 */
final class BTree2 {
  private static final int NODE_PREFIX = 6;
  private static final int NODE_OVERHEAD = 10;

  private final MappedHdf5 file;
  private final int recordBytes;
  private final int countBytes;
  private final int[] pointerBytesByDepth;
  private final List<ByteBuffer> records = new ArrayList<>();

  private BTree2(MappedHdf5 file, long nodeBytes, int recordBytes, int depth) {
    this.file = file;
    this.recordBytes = recordBytes;
    long mostBelow = (nodeBytes - NODE_OVERHEAD) / recordBytes;
    countBytes = bytesToHold(mostBelow);
    pointerBytesByDepth = new int[depth + 1];
    for (int level = 1; level <= depth; level++) {
      int pointer =
          file.getSizeOfOffsets() + countBytes + (level == 1 ? 0 : bytesToHold(mostBelow));
      long mostInNode = (nodeBytes - NODE_OVERHEAD - pointer) / (recordBytes + pointer);
      mostBelow = (mostInNode + 1) * mostBelow + mostInNode;
      pointerBytesByDepth[level] = pointer;
    }
  }

  /** All records, in no particular order. */
  static List<ByteBuffer> records(MappedHdf5 file, long address) {
    int size = 18 + file.getSizeOfOffsets() + file.getSizeOfLengths();
    ByteBuffer header = skip(file.checked("BTHD", address, size), 2);
    long nodeBytes = unsigned(header, 4);
    int recordBytes = header.getChar();
    int depth = header.getChar();
    long root = file.address(skip(header, 2));
    BTree2 tree = new BTree2(file, nodeBytes, recordBytes, depth);
    if (root != MappedHdf5.UNDEFINED) {
      tree.add(root, header.getChar(), depth);
    }
    return tree.records;
  }

  private void add(long address, long count, int depth) {
    int pointerBytes = pointerBytesByDepth[depth];
    long size = NODE_PREFIX + count * recordBytes + (count + 1) * pointerBytes;
    ByteBuffer node =
        file.checked(depth == 0 ? "BTLF" : "BTIN", address, size).position(NODE_PREFIX);
    Guard.require(
        records.size() <= file.size() / recordBytes, "a tree has more records than fit the file");
    for (long index = 0; index < count; index++) {
      records.add(take(node, recordBytes));
    }
    while (node.hasRemaining()) {
      ByteBuffer pointer = take(node, pointerBytes);
      add(file.address(pointer), unsigned(pointer, countBytes), depth - 1);
    }
  }
}
