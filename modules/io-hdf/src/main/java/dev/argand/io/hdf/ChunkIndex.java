package dev.argand.io.hdf;

import static dev.argand.io.hdf.MappedHdf5.UNDEFINED;
import static dev.argand.io.hdf.MappedHdf5.take;
import static dev.argand.io.hdf.MappedHdf5.unsigned;
import static dev.argand.io.hdf.MappedHdf5.unsignedByte;

import dev.argand.core.ArgandException;
import io.jhdf.btree.BTreeV1;
import io.jhdf.dataset.chunked.Chunk;
import io.jhdf.dataset.chunked.indexing.ChunkImpl;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Finds the chunks of a data set that were written, each with the place of its first entry.
 *
 * <p>Trees store that place. Arrays give only a chunk's number, which counts in row-major order
 * over the largest shape that the data set may grow to, with an unlimited axis moved to the front.
 */
final class ChunkIndex {
  private static final int SINGLE_CHUNK = 1;
  private static final int IMPLICIT = 2;
  private static final int FIXED_ARRAY = 3;
  private static final int EXTENSIBLE_ARRAY = 4;
  private static final int TREE = 5;
  private static final long UNLIMITED = -1;

  private final MappedHdf5 file;
  private final long[] maxSizes;
  private final int[] chunkSizes;
  private final int chunkBytes;
  private final int[] slowestFirst;
  private final List<Chunk> chunks = new ArrayList<>();

  ChunkIndex(MappedHdf5 file, long[] maxSizes, int[] chunkSizes, int chunkBytes) {
    this.file = file;
    this.maxSizes = maxSizes;
    this.chunkSizes = chunkSizes;
    this.chunkBytes = chunkBytes;
    this.slowestFirst =
        IntStream.range(0, maxSizes.length)
            .boxed()
            .sorted(Comparator.comparing(axis -> maxSizes[axis] != UNLIMITED))
            .mapToInt(axis -> axis)
            .toArray();
  }

  /** The chunks in the one index that there was before HDF5 1.10. */
  List<Chunk> readVersion1Tree(long address) {
    return address == UNDEFINED
        ? List.of()
        : BTreeV1.createDataBTree(file, address, chunkSizes.length).getChunks();
  }

  /** The chunks in the index that the rest of a layout message describes. */
  List<Chunk> read(ByteBuffer layout, boolean singleChunkIsFiltered) {
    int kind = unsignedByte(layout);
    // An index repeats its parameters in its own header, so most are not needed here.
    ByteBuffer parameters =
        take(
            layout,
            switch (kind) {
              case SINGLE_CHUNK ->
                  singleChunkIsFiltered ? file.getSizeOfLengths() + Integer.BYTES : 0;
              case IMPLICIT -> 0;
              case FIXED_ARRAY -> 1;
              case EXTENSIBLE_ARRAY -> 5;
              case TREE -> 6;
              default ->
                  throw new ArgandException("its kind of chunk index, " + kind + ", is unknown");
            });
    long address = file.address(layout);
    if (address != UNDEFINED) {
      switch (kind) {
        case SINGLE_CHUNK -> add(address, parameters, corner(0));
        case IMPLICIT -> addAdjacent(address);
        case FIXED_ARRAY -> ChunkArrays.readFixed(file, address, this::addNumbered);
        case EXTENSIBLE_ARRAY -> ChunkArrays.readExtensible(file, address, this::addNumbered);
        default -> BTree2.records(file, address).forEach(this::addPlaced);
      }
    }
    return chunks;
  }

  private void addAdjacent(long address) {
    long count =
        Arrays.stream(slowestFirst).mapToLong(this::mostChunks).reduce(1, Math::multiplyExact);
    Guard.require(count <= file.size() / chunkBytes, "its chunks do not fit the file");
    for (long number = 0; number < count; number++) {
      chunks.add(new ChunkImpl(address + number * chunkBytes, chunkBytes, corner(number)));
    }
  }

  private void addNumbered(ByteBuffer entry, long number) {
    long address = file.address(entry);
    if (address != UNDEFINED) {
      add(address, entry, corner(number));
    }
  }

  private void addPlaced(ByteBuffer record) {
    long address = file.address(record);
    ByteBuffer filtering = take(record, record.remaining() - Long.BYTES * chunkSizes.length);
    add(
        address,
        filtering,
        Arrays.stream(chunkSizes).mapToLong(size -> size * record.getLong()).toArray());
  }

  /** With filters, a chunk has its stored size and a mask of the filters that were left out. */
  private void add(long address, ByteBuffer filtering, long[] corner) {
    int size =
        filtering.hasRemaining()
            ? Math.toIntExact(unsigned(filtering, filtering.remaining() - Integer.BYTES))
            : chunkBytes;
    chunks.add(new ChunkImpl(address, size, corner, BitSet.valueOf(filtering)));
  }

  private long[] corner(long number) {
    long[] corner = new long[chunkSizes.length];
    for (int rank = corner.length - 1; rank >= 0; rank--) {
      int axis = slowestFirst[rank];
      long count = rank == 0 ? Long.MAX_VALUE : mostChunks(axis);
      corner[axis] = number % count * chunkSizes[axis];
      number /= count;
    }
    return corner;
  }

  private long mostChunks(int axis) {
    return Math.ceilDiv(maxSizes[axis], chunkSizes[axis]);
  }
}
