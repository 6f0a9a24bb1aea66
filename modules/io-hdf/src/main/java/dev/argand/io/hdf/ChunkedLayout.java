package dev.argand.io.hdf;

import static dev.argand.io.hdf.MappedHdf5.unsigned;
import static dev.argand.io.hdf.MappedHdf5.unsignedByte;

import dev.argand.core.ArgandException;
import dev.argand.core.ArgandException.Remedy;
import dev.argand.core.Shape;
import io.jhdf.dataset.chunked.Chunk;
import io.jhdf.object.message.DataSpace;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** A data set that is stored as equal boxes, the chunks. Those at its far edges stick out of it. */
final class ChunkedLayout {
  private static final int EDGES_ARE_UNFILTERED = 1;
  private static final int SINGLE_CHUNK_IS_FILTERED = 2;

  /** A chunk is held in a few forms at once while its filters are undone. */
  private static final int COPIES = 4;

  private final MappedHdf5 file;
  private final long[] sizes;
  private final int elementBytes;
  private final int flags;
  private final int[] chunkSizes;
  private final int chunkBytes;
  private final List<Chunk> chunks;

  /** From a layout message that stands after its class, or in versions 1 and 2 at its address. */
  ChunkedLayout(
      MappedHdf5 file, int version, ByteBuffer layout, DataSpace space, int elementBytes) {
    this.file = file;
    this.sizes = space.getDimensionsAsLong();
    this.elementBytes = elementBytes;
    flags = version >= 4 ? unsignedByte(layout) : 0;
    // The size of an element counts as one more axis.
    int axes = version >= 3 ? unsignedByte(layout) : sizes.length + 1;
    Guard.require(axes == sizes.length + 1 && axes > 1, "its chunks have other axes than it has");
    long oldTree = version >= 4 ? MappedHdf5.UNDEFINED : file.address(layout);
    int sizeBytes = version >= 4 ? unsignedByte(layout) : Integer.BYTES;
    chunkSizes = new int[sizes.length];
    Arrays.setAll(chunkSizes, _ -> Math.toIntExact(unsigned(layout, sizeBytes)));
    Guard.require(
        unsigned(layout, sizeBytes) == elementBytes, "its chunks have another type than it has");
    double bytes = Shape.of(chunkSizes).entries() * elementBytes;
    Guard.require(bytes > 0, "its chunks are empty");
    if (bytes > Shape.MAX_SIZE) {
      throw new ArgandException(
          "its chunks are over the limit of 2 GB; write it with smaller ones");
    }
    chunkBytes = (int) bytes;
    ChunkIndex index = new ChunkIndex(file, space.getMaxSizes(), chunkSizes, chunkBytes);
    List<Chunk> written =
        version >= 4
            ? index.read(layout, (flags & SINGLE_CHUNK_IS_FILTERED) != 0)
            : index.readVersion1Tree(oldTree);
    chunks = written.stream().filter(this::isInside).toList();
  }

  private boolean isInside(Chunk chunk) {
    long[] corner = chunk.getChunkOffset();
    Guard.require(
        IntStream.range(0, sizes.length)
            .allMatch(axis -> corner[axis] >= 0 && corner[axis] % chunkSizes[axis] == 0),
        "a chunk lies off the grid");
    return IntStream.range(0, sizes.length).allMatch(axis -> corner[axis] < sizes[axis]);
  }

  boolean hasHoles() {
    long all = 1;
    for (int axis = 0; axis < sizes.length; axis++) {
      all *= Math.ceilDiv(sizes[axis], chunkSizes[axis]);
    }
    return chunks.size() < all;
  }

  /** Puts the written chunks into {@code target}, the whole data set in row-major order. */
  void unpack(Filters filters, MemorySegment target) {
    long chunksThatFit = Runtime.getRuntime().maxMemory() / COPIES / chunkBytes;
    if (chunksThatFit == 0 && !filters.isEmpty()) {
      throw new ArgandException(
          "its chunks of " + (chunkBytes >> 20) + " MB are too large for the heap",
          Remedy.MORE_HEAP);
    }
    boolean inParallel = chunksThatFit > Runtime.getRuntime().availableProcessors();
    (inParallel ? chunks.parallelStream() : chunks.stream())
        .forEach(chunk -> copy(bytes(chunk, filters), 0, target, 0, chunk.getChunkOffset(), 0));
  }

  private MemorySegment bytes(Chunk chunk, Filters filters) {
    long[] corner = chunk.getChunkOffset();
    boolean isUnfiltered =
        filters.isEmpty()
            || ((flags & EDGES_ARE_UNFILTERED) != 0
                && IntStream.range(0, sizes.length)
                    .anyMatch(axis -> corner[axis] + chunkSizes[axis] > sizes[axis]));
    MemorySegment stored = file.bytes(chunk.getAddress(), chunk.getSize());
    MemorySegment bytes =
        isUnfiltered ? stored : filters.undo(stored, chunk.getFilterMask(), chunkBytes);
    Guard.require(bytes.byteSize() == chunkBytes, "a chunk has the wrong size");
    return bytes;
  }

  /** {@code from} and {@code to} are row-major indices over the axes before {@code axis}. */
  private void copy(
      MemorySegment chunk, long from, MemorySegment target, long to, long[] corner, int axis) {
    long first = from * chunkSizes[axis];
    long firstTarget = to * sizes[axis] + corner[axis];
    long count = Math.min(chunkSizes[axis], sizes[axis] - corner[axis]);
    if (axis == sizes.length - 1) {
      MemorySegment.copy(
          chunk, first * elementBytes, target, firstTarget * elementBytes, count * elementBytes);
    } else {
      for (long index = 0; index < count; index++) {
        copy(chunk, first + index, target, firstTarget + index, corner, axis + 1);
      }
    }
  }
}
