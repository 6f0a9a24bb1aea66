package dev.argand.io.hdf;

import static dev.argand.io.hdf.MappedHdf5.UNDEFINED;
import static dev.argand.io.hdf.MappedHdf5.log2;
import static dev.argand.io.hdf.MappedHdf5.skip;
import static dev.argand.io.hdf.MappedHdf5.take;
import static dev.argand.io.hdf.MappedHdf5.unsignedByte;

import java.nio.ByteBuffer;
import java.util.function.LongPredicate;
import java.util.function.ObjLongConsumer;

/**
 * The two arrays that list chunks by their number: the fixed array of a data set whose axes all
 * have a bound, and the extensible array of one that can grow without limit along one axis.
 *
 * <p>Entries lie in data blocks. A large block is followed by pages that hold its entries instead,
 * and a bitmap tells which pages were ever written.
 */
final class ChunkArrays {
  private static final int CHECKSUM_BYTES = 4;

  private final MappedHdf5 file;
  private final int entryBytes;
  private final long pageEntries;
  private final ObjLongConsumer<ByteBuffer> consumer;

  /** Each block starts with a signature, a version, a kind and the header's address. */
  private final int prefixBytes;

  private ChunkArrays(
      MappedHdf5 file, int entryBytes, int pageBits, ObjLongConsumer<ByteBuffer> consumer) {
    Guard.require(entryBytes > 0 && pageBits < Integer.SIZE, "a chunk index has impossible sizes");
    this.file = file;
    this.entryBytes = entryBytes;
    this.pageEntries = 1L << pageBits;
    this.consumer = consumer;
    this.prefixBytes = 6 + file.getSizeOfOffsets();
  }

  /** Hands over the entries of a fixed array, which has one data block, with their numbers. */
  static void readFixed(MappedHdf5 file, long address, ObjLongConsumer<ByteBuffer> consumer) {
    int size = 8 + file.getSizeOfLengths() + file.getSizeOfOffsets();
    ByteBuffer header = skip(file.checked("FAHD", address, size), 2);
    ChunkArrays array = new ChunkArrays(file, unsignedByte(header), unsignedByte(header), consumer);
    long count = file.length(header);
    long block = file.address(header);
    if (block != UNDEFINED) {
      int bitmapBytes = array.bitmapBytes(count);
      ByteBuffer bitmap = file.map(block + array.prefixBytes, bitmapBytes);
      array.readDataBlock("FADB", block, bitmapBytes, 0, count, page -> isSet(bitmap, page));
    }
  }

  /**
   * Hands over the entries of an extensible array with their numbers.
   *
   * <p>The first few lie in the index block. The rest come in groups of data blocks, each group
   * twice as large as the last: by turns its blocks are twice as long, and twice as many. The index
   * block points straight to the blocks of the first groups, and to a super block for each later
   * group.
   */
  static void readExtensible(MappedHdf5 file, long address, ObjLongConsumer<ByteBuffer> consumer) {
    int statistics = 6 * file.getSizeOfLengths();
    ByteBuffer header =
        skip(file.checked("EAHD", address, 12 + statistics + file.getSizeOfOffsets()), 2);
    int entryBytes = unsignedByte(header);
    int numberBits = unsignedByte(header);
    int inIndexBlock = unsignedByte(header);
    long shortestBlock = unsignedByte(header);
    int fewestInSuperBlock = unsignedByte(header);
    ChunkArrays array = new ChunkArrays(file, entryBytes, unsignedByte(header), consumer);
    long indexBlock = file.address(skip(header, statistics));
    if (indexBlock == UNDEFINED) {
      return;
    }
    int groups = 1 + numberBits - log2(shortestBlock);
    int directGroups = 2 * log2(fewestInSuperBlock);
    long pointers = 2L * (fewestInSuperBlock - 1) + groups - directGroups;
    long size =
        array.prefixBytes + (long) inIndexBlock * entryBytes + pointers * file.getSizeOfOffsets();
    ByteBuffer index = file.checked("EAIB", indexBlock, size).position(array.prefixBytes);
    array.readEntries(index, 0, inIndexBlock);
    long first = inIndexBlock;
    for (int level = 0; level < groups; level++) {
      Group group =
          new Group(
              first,
              1L << (level / 2),
              shortestBlock << ((level + 1) / 2),
              Math.ceilDiv(numberBits, 8));
      if (level < directGroups) {
        array.readGroup(group, index, _ -> true);
      } else {
        array.readSuperBlock(group, file.address(index));
      }
      first += group.blocks * group.blockEntries;
    }
  }

  /**
   * Data blocks of one length.
   *
   * @param first the number of the first entry
   * @param numberBytes the width of the field in which each block repeats such a number
   */
  private record Group(long first, long blocks, long blockEntries, int numberBytes) {}

  private void readSuperBlock(Group group, long address) {
    if (address != UNDEFINED) {
      int start = prefixBytes + group.numberBytes;
      long bitmapBytes = group.blocks * bitmapBytes(group.blockEntries);
      long size = start + bitmapBytes + group.blocks * file.getSizeOfOffsets();
      ByteBuffer block = file.checked("EASB", address, size).position(start);
      ByteBuffer bitmap = take(block, (int) bitmapBytes);
      readGroup(group, block, page -> isSet(bitmap, page));
    }
  }

  private void readGroup(Group group, ByteBuffer addresses, LongPredicate isWritten) {
    for (long block = 0; block < group.blocks; block++) {
      long address = file.address(addresses);
      long first = group.first + block * group.blockEntries;
      long firstPage = block * pages(group.blockEntries);
      if (address != UNDEFINED) {
        readDataBlock(
            "EADB",
            address,
            group.numberBytes,
            first,
            group.blockEntries,
            page -> isWritten.test(firstPage + page));
      }
    }
  }

  private void readDataBlock(
      String signature,
      long address,
      int extraBytes,
      long first,
      long count,
      LongPredicate isWritten) {
    int start = prefixBytes + extraBytes;
    if (pages(count) == 0) {
      readEntries(
          file.checked(signature, address, start + count * entryBytes).position(start),
          first,
          count);
      return;
    }
    long at = address + file.checked(signature, address, start).limit() + CHECKSUM_BYTES;
    for (long page = 0; page < pages(count); page++) {
      long entries = Math.min(pageEntries, count - page * pageEntries);
      if (isWritten.test(page)) {
        readEntries(file.checked(at, entries * entryBytes), first + page * pageEntries, entries);
      }
      at += entries * entryBytes + CHECKSUM_BYTES;
    }
  }

  private void readEntries(ByteBuffer entries, long first, long count) {
    for (long index = 0; index < count; index++) {
      consumer.accept(take(entries, entryBytes), first + index);
    }
  }

  /** The pages of a block of so many entries; 0 if it holds them itself. */
  private long pages(long entries) {
    return entries <= pageEntries ? 0 : Math.ceilDiv(entries, pageEntries);
  }

  private int bitmapBytes(long entries) {
    return Math.toIntExact(Math.ceilDiv(pages(entries), 8));
  }

  private static boolean isSet(ByteBuffer bitmap, long bit) {
    return (bitmap.get((int) (bit / 8)) & (0x80 >> (bit % 8))) != 0;
  }
}
