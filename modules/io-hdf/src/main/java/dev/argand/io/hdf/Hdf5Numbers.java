package dev.argand.io.hdf;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.io.DataArray;
import dev.argand.io.Encoding;
import dev.argand.io.Encoding.Family;
import dev.argand.io.internal.Storage;
import io.jhdf.api.Dataset;
import io.jhdf.api.dataset.ChunkedDataset;
import io.jhdf.api.dataset.ContiguousDataset;
import io.jhdf.dataset.DatasetBase;
import io.jhdf.dataset.chunked.ChunkedDatasetBase;
import io.jhdf.object.datatype.CompoundDataType;
import io.jhdf.object.datatype.CompoundDataType.CompoundDataMember;
import io.jhdf.object.datatype.DataType;
import io.jhdf.object.datatype.EnumDataType;
import io.jhdf.object.datatype.FixedPoint;
import io.jhdf.object.datatype.FloatingPoint;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The numbers in each element of a dataset: one, or the real and the imaginary part.
 *
 * @param size the bytes in an element
 */
record Hdf5Numbers(int size, List<Field> fields) {
  private static final int SLAB_BYTES = 8 << 20;
  private static final List<String> PAIRS = List.of("r i", "re im", "real imag", "i q");

  record Field(int offset, Encoding encoding) {}

  static boolean isEnum(Dataset dataset) {
    return dataset.getDataType() instanceof EnumDataType;
  }

  static Optional<Hdf5Numbers> of(DataType type) {
    if (!(type instanceof CompoundDataType compound)) {
      return field(type, 0).map(field -> new Hdf5Numbers(type.getSize(), List.of(field)));
    }
    for (List<CompoundDataMember> pair :
        List.of(compound.getMembers(), compound.getMembers().reversed())) {
      String names = String.join(" ", pair.stream().map(CompoundDataMember::getName).toList());
      List<Field> fields =
          pair.stream()
              .flatMap(part -> field(part.getDataType(), part.getOffset()).stream())
              .toList();
      if (PAIRS.contains(names.toLowerCase(Locale.ROOT)) && fields.size() == 2) {
        return Optional.of(new Hdf5Numbers(type.getSize(), fields));
      }
    }
    return Optional.empty();
  }

  private static Optional<Field> field(DataType type, int offset) {
    int bytes = type.getSize();
    return switch (type) {
      case EnumDataType named -> field(named.getBaseType(), offset);
      case FixedPoint whole when whole.getBitPrecision() == 8 * bytes && bytes <= 8 -> {
        Family family = whole.isSigned() ? Family.INT : Family.UINT;
        yield Optional.of(new Field(offset, new Encoding(family, bytes, whole.getByteOrder())));
      }
      case FloatingPoint real when bytes != 2 || real.getExponentSize() == 5 ->
          Optional.of(new Field(offset, new Encoding(Family.FLOAT, bytes, real.getByteOrder())));
      default -> Optional.empty();
    };
  }

  Domain domain() {
    return fields.size() == 1 ? Domain.REAL : Domain.COMPLEX;
  }

  DataArray read(Path file, Dataset dataset) throws IOException {
    Shape shape = DataArray.shapeOf(dataset.getDimensionsAsLong());
    double length = shape.entries() * size;
    if (dataset.isEmpty() || length == 0) {
      throw new ArgandException("no data was written to " + dataset.getPath());
    }
    MemorySegment bytes = bytes(file, dataset, shape, length);
    if ((double) bytes.byteSize() < length
        || fields.stream().anyMatch(field -> field.offset + field.encoding.bytes() > size)) {
      throw new ArgandException(dataset.getPath() + " is cut short or damaged");
    }
    List<DataArray> parts =
        fields.stream()
            .map(each ->
                DataArray.of(shape, each.encoding.numbers(bytes.asSlice(each.offset)), size))
            .toList();
    return parts.size() == 1 ? parts.getFirst() : parts.getFirst().withImaginary(parts.getLast());
  }

  @SuppressWarnings("ByteBufferBackingArray") // The library wraps a whole array.
  private static MemorySegment bytes(Path file, Dataset dataset, Shape shape, double length)
      throws IOException {
    if (dataset instanceof ContiguousDataset contiguous) {
      long start = dataset.getHdfFile().getUserBlockSize() + contiguous.getDataAddress();
      return Storage.map(file).asSlice(start, (long) length);
    }
    if (dataset instanceof ChunkedDatasetBase whole && Storage.fitsHeap((long) length)) {
      // The library unpacks a whole dataset on all cores.
      return Storage.onHeap(whole.getDataBuffer().array());
    }
    Storage.requireRoom(length);
    try (Storage storage = new Storage()) {
      if (dataset instanceof ChunkedDataset chunked) {
        // Whole layers of chunks at a time, so that each is unpacked once.
        int rows = shape.get(0);
        long layer = chunked.getChunkDimensions()[0];
        long step = layer * Math.max(1, (long) (SLAB_BYTES / (length / rows * (double) layer)));
        for (long row = 0; row < rows; row += step) {
          long[] corner = new long[shape.rank()];
          corner[0] = row;
          int[] sizes = shape.with(0, (int) Math.min(step, rows - row)).toArray();
          append(((DatasetBase) dataset).getSliceDataBuffer(corner, sizes), storage);
        }
      } else {
        append(((DatasetBase) dataset).getDataBuffer(), storage);
      }
      return storage.contents();
    }
  }

  private static void append(ByteBuffer bytes, Storage storage) throws IOException {
    Channels.newChannel(storage).write(bytes.rewind());
  }
}
