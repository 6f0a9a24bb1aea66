package dev.argand.io.hdf.mat;

import dev.argand.core.ArgandException;
import dev.argand.io.Format.Item;
import dev.argand.io.hdf.mat.Mat5Elements.Element;
import dev.argand.io.internal.Segments;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.Inflater;

/**
 * Lists the variables of MAT versions 5 to 7, each on its own, so that an odd one does not hide the
 * others. A compressed array is unpacked only when it is read.
 */
final class Mat5Input {
  private static final int MAX_HEADER = 1 << 12;

  private Mat5Input() {}

  /** From the bytes after the file's header. */
  static List<Item> items(MemorySegment body, ByteOrder order) {
    List<Item> items = new ArrayList<>();
    Mat5Elements in = new Mat5Elements(body, order);
    for (int number = 1; in.hasNext(); number++) {
      long start = in.position();
      Element element = in.next();
      String name = "variable " + number;
      try {
        Variable variable =
            element.type() == Mat5Elements.COMPRESSED
                ? new Compressed(element)
                : () -> Mat5Value.next(new Mat5Elements(body.asSlice(start), order));
        Mat5Value header = variable.header();
        name = header.name();
        // The data of MATLAB's objects come last, as a variable without a name.
        items.addAll(name.isEmpty() ? List.of() : items(header, variable));
      } catch (ArgandException fault) {
        items.add(Item.unreadable(name, fault));
      } catch (IOException e) {
        items.add(Item.unreadable(name, new ArgandException("damaged: " + e.getMessage(), e)));
      }
    }
    return items;
  }

  private static List<Item> items(Mat5Value header, Variable variable) throws IOException {
    if (header.isContainer()) {
      return variable.whole().items(header.name(), 0);
    }
    return List.of(
        header.isNumeric()
            ? Item.array(header.name(), header.summary(), () -> variable.whole().numbers())
            : Item.other(header.name(), header.summary()));
  }

  private interface Variable {
    Mat5Value whole() throws IOException;

    /** A value of which only the header may be at hand. */
    default Mat5Value header() throws IOException {
      return whole();
    }
  }

  private record Compressed(Element packed) implements Variable {
    @Override
    public Mat5Value header() throws IOException {
      try (Inflater inflater = new Inflater()) {
        return parse(Segments.inflateStart(packed.bytes(), inflater, MAX_HEADER));
      }
    }

    @Override
    public Mat5Value whole() throws IOException {
      try (Inflater inflater = new Inflater()) {
        return parse(Segments.inflate(packed.bytes(), inflater, header().end()));
      }
    }

    private Mat5Value parse(MemorySegment bytes) {
      return Mat5Value.next(new Mat5Elements(bytes, packed.order()));
    }
  }
}
