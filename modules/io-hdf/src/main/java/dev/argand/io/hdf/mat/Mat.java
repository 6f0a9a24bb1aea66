package dev.argand.io.hdf.mat;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.argand.core.ArgandException;
import dev.argand.io.Format;
import dev.argand.io.hdf.Hdf5;
import dev.argand.io.internal.Segments;
import dev.argand.io.internal.Storage;
import java.io.IOException;
import java.io.Writer;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** MATLAB's files, of which versions 4, 5 to 7, and 7.3 are three different formats. */
public final class Mat implements Format {
  private static final int HEADER_BYTES = 128;

  /** For the service loader. */
  public Mat() {}

  @Override
  public List<String> endings() {
    return List.of("mat");
  }

  @Override
  public List<Item> items(Path file) throws IOException {
    MemorySegment bytes = Storage.map(file);
    String header = Segments.text(Segments.start(bytes, HEADER_BYTES), ISO_8859_1);
    int firstZero = header.indexOf('\0');
    if (firstZero >= 0 && firstZero < 4) {
      return Mat4.items(bytes);
    }
    if (header.endsWith("\0\2IM") || header.endsWith("\2\0MI") || header.startsWith("HDF", 1)) {
      return new Hdf5().items(file);
    }
    if (header.length() == HEADER_BYTES && (header.endsWith("IM") || header.endsWith("MI"))) {
      ByteOrder order = header.endsWith("IM") ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
      return Mat5Input.items(bytes.asSlice(HEADER_BYTES), order);
    }
    throw new ArgandException("not a binary MAT file; from Octave, save it with -v7");
  }

  @Override
  public Optional<Writer> writer(Path file) {
    return Optional.of((ArchiveWriter) Mat5Output::write);
  }
}
