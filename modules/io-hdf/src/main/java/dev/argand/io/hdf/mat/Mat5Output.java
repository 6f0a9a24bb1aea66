package dev.argand.io.hdf.mat;

import com.google.common.base.CharMatcher;
import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Tensor;
import dev.argand.io.Contents;
import dev.argand.io.DataArray;
import dev.argand.io.internal.Storage;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.zip.Deflater;
import us.hebi.matlab.mat.format.BufferAllocator;
import us.hebi.matlab.mat.format.CharEncoding;
import us.hebi.matlab.mat.format.Mat5;
import us.hebi.matlab.mat.types.Array;
import us.hebi.matlab.mat.types.Cell;
import us.hebi.matlab.mat.types.MatFile;
import us.hebi.matlab.mat.types.MatlabType;
import us.hebi.matlab.mat.types.Matrix;
import us.hebi.matlab.mat.types.Sinks;

/** Writes MAT version 5. */
final class Mat5Output {
  /** The format counts a variable's bytes in 31 bits. */
  private static final long MAX_VARIABLE = Integer.MAX_VALUE - 1024;

  private Mat5Output() {}

  /** Keeps variables on disk once the heap has no room for them. */
  private static final class Allocator implements BufferAllocator {
    @Override
    public ByteBuffer allocate(int bytes) {
      try {
        return Storage.allocate(bytes).asByteBuffer();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void release(ByteBuffer buffer) {}
  }

  /** Writes a variable for each array, with _ for any - in its name. */
  static void write(Map<String, Contents> arrays, OutputStream out) throws IOException {
    MatFile file = Mat5.newMatFile();
    arrays.forEach((name, data) -> file.addArray(name.replace('-', '_'), variable(data)));
    // Compression would need a stream that can seek.
    Mat5.newWriter(Sinks.wrapNonSeeking(out))
        .setDeflateLevel(Deflater.NO_COMPRESSION)
        .writeMat(file);
  }

  /** A vector becomes a column. */
  private static Array variable(Contents data) {
    DataArray values = data.values();
    values = values.shape().rank() == 1 ? values.permute(0, -1) : values;
    if (values.bytes() > MAX_VARIABLE) {
      throw new ArgandException(values + " is over the 2 GB of a MAT variable; write .npy");
    }
    Tensor stored = values.reversed().read();
    boolean numbered = data.hasNumberedClasses();
    Tensor columns =
        numbered
            ? Tensor.generateReal(
                stored.shape(), at -> Double.parseDouble(data.classes().get((int) stored.re(at))))
            : stored;
    int[] sizes = values.shape().toArray();
    return (data.classes().isEmpty() || numbered)
        ? matrix(columns, sizes)
        : names(columns, sizes, data);
  }

  private static Matrix matrix(Tensor columns, int[] sizes) {
    MatlabType type =
        columns.precision() == Precision.SINGLE ? MatlabType.Single : MatlabType.Double;
    boolean complex = columns.domain() == Domain.COMPLEX;
    Matrix matrix = Mat5.newNumerical(sizes, type, false, complex, new Allocator());
    for (int index = 0; index < columns.size(); index++) {
      matrix.setDouble(index, columns.re(index));
      if (complex) {
        matrix.setImaginaryDouble(index, columns.im(index));
      }
    }
    return matrix;
  }

  private static Cell names(Tensor columns, int[] sizes, Contents data) {
    Cell cell = Mat5.newCell(sizes);
    for (int index = 0; index < columns.size(); index++) {
      String name = data.classes().get((int) columns.re(index));
      // Readers disagree on what the length of UTF-8 text counts, but not on that of UTF-16.
      boolean isAscii = CharMatcher.ascii().matchesAllOf(name);
      cell.set(index, Mat5.newString(name, isAscii ? CharEncoding.Utf8 : CharEncoding.Utf16));
    }
    return cell;
  }
}
