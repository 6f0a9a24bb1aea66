package dev.argand.io.hdf.mat;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.io.Contents;
import dev.argand.io.DataArray;
import dev.argand.io.DataArray.Encoding;
import dev.argand.io.DataArray.Encoding.Family;
import dev.argand.io.Format.Item;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** MAT version 4: matrices one after another, each behind five integers and its name. */
final class Mat4 {
  private static final int HEADER_BYTES = 20;
  private static final int MAX_NAME = 4096;

  /** By the tens digit of a matrix's type. */
  private static final List<Family> FAMILIES =
      List.of(Family.FLOAT, Family.FLOAT, Family.INT, Family.INT, Family.UINT, Family.UINT);

  private static final List<Integer> WIDTHS = List.of(8, 4, 4, 2, 2, 1);

  private Mat4() {}

  static List<Item> items(MemorySegment file) {
    List<Item> items = new ArrayList<>();
    for (MemorySegment rest = file; rest.byteSize() > 0; ) {
      rest = rest.asSlice(readMatrix(rest, items));
    }
    return items;
  }

  /** Adds the first matrix, and returns the bytes that it takes. */
  private static long readMatrix(MemorySegment bytes, List<Item> items) {
    require(bytes.byteSize() >= HEADER_BYTES);
    boolean little = Integer.compareUnsigned(header(bytes, ByteOrder.LITTLE_ENDIAN)[0], 1000) < 0;
    ByteOrder order = little ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
    int[] header = header(bytes, order);
    int type = header[0] - (little ? 0 : 1000);
    int nameLength = header[4];
    require(type >= 0 && type / 10 < FAMILIES.size() && type % 10 <= 2);
    require(nameLength > 0 && nameLength <= Math.min(MAX_NAME, bytes.byteSize() - HEADER_BYTES));
    String name =
        new String(
            bytes.asSlice(HEADER_BYTES, nameLength - 1).toArray(ValueLayout.JAVA_BYTE), ISO_8859_1);
    Encoding encoding = new Encoding(FAMILIES.get(type / 10), WIDTHS.get(type / 10), order);
    Shape stored = DataArray.shapeOf(header[3] == 0 ? 1 : 2, header[2], header[1]);
    DataArray parts =
        DataArray.packed(stored, Domain.REAL, encoding, bytes.asSlice(HEADER_BYTES + nameLength));
    DataArray matrix = (header[3] == 0 ? parts.at(0, 0) : parts.pairs(0)).reversed();
    items.add(
        switch (type % 10) {
          case 0 -> Item.of(name, Contents.array(matrix));
          case 1 -> Item.other(name, "char");
          default -> Item.other(name, "sparse matrix");
        });
    return HEADER_BYTES
        + nameLength
        + (long) stored.get(0) * header[1] * header[2] * encoding.bytes();
  }

  private static int[] header(MemorySegment bytes, ByteOrder order) {
    return bytes.asSlice(0, HEADER_BYTES).toArray(ValueLayout.JAVA_INT_UNALIGNED.withOrder(order));
  }

  private static void require(boolean holds) {
    if (!holds) {
      throw new ArgandException("damaged, or not a MAT file");
    }
  }
}
