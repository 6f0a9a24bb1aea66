package dev.argand.io.hdf;

import static dev.argand.io.hdf.MappedHdf5.UNDEFINED;
import static dev.argand.io.hdf.MappedHdf5.skip;
import static dev.argand.io.hdf.MappedHdf5.take;
import static dev.argand.io.hdf.MappedHdf5.unsignedByte;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Longs;
import dev.argand.core.ArgandException;
import dev.argand.core.ArgandException.Remedy;
import dev.argand.core.Shape;
import dev.argand.io.DataArray;
import dev.argand.io.hdf.Hdf5Type.HeapText;
import dev.argand.io.hdf.Hdf5Type.Numeric;
import dev.argand.io.internal.Segments;
import dev.argand.io.internal.Storage;
import io.jhdf.GlobalHeap;
import io.jhdf.object.message.DataLayoutMessage;
import io.jhdf.object.message.DataSpace;
import io.jhdf.object.message.DataSpaceMessage;
import io.jhdf.object.message.DataTypeMessage;
import io.jhdf.object.message.FillValueMessage;
import io.jhdf.object.message.FillValueOldMessage;
import io.jhdf.object.message.FilterPipelineMessage;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads a data set as the HDF5 library does: what was never written has the fill value. */
final class Hdf5Dataset {
  private static final int COMPACT = 0;
  private static final int CONTIGUOUS = 1;
  private static final int CHUNKED = 2;
  private static final int NEWEST_LAYOUT = 5;
  private static final int EXTERNAL_FILES_MESSAGE = 7;
  private static final int NULL_SPACE = 2;
  private static final int HEAP_BYTES_PER_NAME = 32;

  private final MappedHdf5 file;
  private final Hdf5Object header;
  private final DataSpace space;
  private final Hdf5Type type;

  Hdf5Dataset(MappedHdf5 file, Hdf5Object header) {
    this.file = file;
    this.header = header;
    space =
        DataSpace.readDataSpace(header.body(DataSpaceMessage.MESSAGE_TYPE), file.getSuperblock());
    type = Hdf5Type.parse(header.body(DataTypeMessage.MESSAGE_TYPE));
  }

  Hdf5Type type() {
    return type;
  }

  /** The sizes of the axes, with those of an element that is an array. */
  List<Long> sizes() {
    List<Long> sizes = new ArrayList<>(Longs.asList(space.getDimensionsAsLong()));
    sizes.addAll(type instanceof Numeric numeric ? numeric.axes() : List.of());
    return sizes;
  }

  DataArray numbers(Numeric numeric) throws IOException {
    Shape shape = DataArray.shapeOf(Longs.toArray(sizes()));
    MemorySegment bytes = bytes();
    List<DataArray> parts =
        numeric.parts().stream()
            .map(part -> part.values(shape, numeric.numberBytes(), bytes))
            .toList();
    return parts.size() == 1 ? parts.getFirst() : parts.getFirst().withImaginary(parts.getLast());
  }

  List<String> names() throws IOException {
    if (space.getTotalLength() > Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_NAME) {
      throw new ArgandException(
          "its " + space.getTotalLength() + " names are too many for the heap", Remedy.MORE_HEAP);
    }
    MemorySegment bytes = bytes();
    Map<Long, GlobalHeap> heaps = new HashMap<>();
    Map<String, String> distinct = new HashMap<>();
    List<String> names = new ArrayList<>();
    for (long at = 0; at < bytes.byteSize(); at += type.size()) {
      MemorySegment element = bytes.asSlice(at, type.size());
      String name =
          type instanceof HeapText
              ? fromHeap(MappedHdf5.buffer(element), heaps)
              : CharMatcher.is(' ')
                  .trimTrailingFrom(Segments.text(element, UTF_8).split("\0", 2)[0]);
      names.add(distinct.computeIfAbsent(name, _ -> name));
    }
    return names;
  }

  private String fromHeap(ByteBuffer reference, Map<Long, GlobalHeap> heaps) {
    if (reference.getInt() == 0) {
      return "";
    }
    GlobalHeap heap =
        heaps.computeIfAbsent(file.address(reference), at -> new GlobalHeap(file, at));
    return UTF_8.decode(heap.getObjectData(reference.getInt())).toString();
  }

  /** All elements in row-major order. */
  private MemorySegment bytes() throws IOException {
    double bytes = DataArray.shapeOf(space.getDimensionsAsLong()).entries() * type.size();
    if (bytes == 0 || space.getType() == NULL_SPACE) {
      throw new ArgandException("it is empty");
    }
    long length = (long) bytes;
    ByteBuffer layout = header.body(DataLayoutMessage.MESSAGE_TYPE);
    int version = unsignedByte(layout);
    if (version > NEWEST_LAYOUT) {
      throw new ArgandException(
          "its layout has the unknown version " + version + "; write it with libver='earliest'");
    }
    int oldAxes = version < 3 ? unsignedByte(layout) : 0;
    int storage = unsignedByte(layout);
    skip(layout, version < 3 ? 5 : 0);
    if (storage > CHUNKED || header.has(EXTERNAL_FILES_MESSAGE)) {
      throw new ArgandException(
          "it is a virtual or external data set, whose numbers lie elsewhere; read them there, or copy them into an ordinary data set");
    }
    if (storage == COMPACT) {
      int size = version < 3 ? skip(layout, Integer.BYTES * oldAxes).getInt() : layout.getChar();
      return Segments.slice(MemorySegment.ofBuffer(take(layout, size)), 0, length);
    }
    if (storage == CONTIGUOUS) {
      long address = file.address(layout);
      return address == UNDEFINED ? filled(Storage.allocate(length)) : file.bytes(address, length);
    }
    MemorySegment whole = Storage.allocate(length);
    ChunkedLayout chunks = new ChunkedLayout(file, version, layout, space, type.size());
    Filters filters =
        new Filters(
            header
                .message(FilterPipelineMessage.MESSAGE_TYPE, FilterPipelineMessage.class)
                .map(FilterPipelineMessage::getFilters)
                .orElse(List.of()));
    chunks.unpack(filters, chunks.hasHoles() ? filled(whole) : whole);
    return whole;
  }

  private MemorySegment filled(MemorySegment zeros) {
    Optional<ByteBuffer> value = fillValue().filter(ByteBuffer::hasRemaining);
    if (value.isPresent()) {
      Guard.require(value.get().remaining() == type.size(), "its fill value has another type");
      zeros.copyFrom(MemorySegment.ofBuffer(value.get()));
      for (long done = type.size(); done < zeros.byteSize(); done *= 2) {
        zeros.asSlice(done).copyFrom(zeros.asSlice(0, Math.min(done, zeros.byteSize() - done)));
      }
    }
    return zeros;
  }

  private Optional<ByteBuffer> fillValue() {
    return header
        .message(FillValueMessage.MESSAGE_TYPE, FillValueMessage.class)
        .filter(FillValueMessage::isFillValueDefined)
        .map(FillValueMessage::getFillValue)
        .or(() ->
            header
                .message(FillValueOldMessage.MESSAGE_TYPE, FillValueOldMessage.class)
                .map(FillValueOldMessage::getFillValue));
  }
}
