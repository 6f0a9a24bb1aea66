package dev.argand.io.internal;

import dev.argand.core.ArgandException;
import dev.argand.core.Shape;
import dev.argand.io.DataArray;
import dev.argand.io.DataArray.Encoding;
import java.lang.foreign.MemorySegment;

/**
 * A real number in each record of an array.
 *
 * @param name what the file calls it
 * @param offset its first byte within a record
 * @param encoding its type
 */
public record Field(String name, int offset, Encoding encoding) {
  /** This field of records of {@code size} bytes, which lie in row-major order. */
  public DataArray values(Shape shape, int size, MemorySegment records) {
    if (offset < 0
        || offset > size - encoding.bytes()
        || shape.entries() * size > (double) records.byteSize()) {
      throw new ArgandException(
          "cut short or damaged: %d bytes do not hold %s records of %d"
              .formatted(records.byteSize(), shape, size));
    }
    return DataArray.of(
        shape, encoding.numbers(records.asSlice(Math.min(offset, records.byteSize()))), size);
  }
}
