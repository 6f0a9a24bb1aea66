package dev.argand.io.hdf;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Plane;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.io.Contents;
import dev.argand.io.DataArray;
import dev.argand.io.Item;
import dev.argand.io.Numbers;
import dev.argand.io.internal.Storage;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.zip.Deflater;
import us.hebi.matlab.mat.format.BufferAllocator;
import us.hebi.matlab.mat.format.Mat5;
import us.hebi.matlab.mat.format.Mat5File;
import us.hebi.matlab.mat.types.Array;
import us.hebi.matlab.mat.types.Cell;
import us.hebi.matlab.mat.types.Char;
import us.hebi.matlab.mat.types.MatFile;
import us.hebi.matlab.mat.types.MatlabType;
import us.hebi.matlab.mat.types.Matrix;
import us.hebi.matlab.mat.types.Sinks;
import us.hebi.matlab.mat.types.Source;
import us.hebi.matlab.mat.types.Sources;
import us.hebi.matlab.mat.types.Sparse;
import us.hebi.matlab.mat.types.Struct;

/** MAT versions 5 to 7. */
final class Mat5Arrays {
  /** The format counts a variable's bytes in 31 bits. */
  private static final long MAX_VARIABLE = Integer.MAX_VALUE - 1024;

  private Mat5Arrays() {}

  static List<Item> items(Path file) throws IOException {
    List<Item> items = new ArrayList<>();
    try (Source source = Sources.openFile(file.toFile())) {
      Mat5File contents =
          Mat5.newReader(source)
              .setBufferAllocator(new Allocator())
              .disableSubsystemProcessing()
              .readMat();
      for (MatFile.Entry entry : contents.getEntries()) {
        list(entry.getName(), entry.getValue(), 0, items);
      }
    }
    return items;
  }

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

  private static void list(String name, Array array, int depth, List<Item> items) {
    switch (array) {
      case Sparse _ -> items.add(Item.other(name, "sparse matrix"));
      case Matrix matrix -> items.add(Item.of(name, Contents.array(view(matrix))));
      case Cell cell when holdsNames(cell) ->
          items.add(
              Item.of(
                  name,
                  Contents.names(
                      IntStream.range(0, cell.getNumElements())
                          .mapToObj(index -> cell.getChar(index).getString())
                          .toList())));
      case Struct struct when struct.getNumElements() == 1 && depth < Guard.MAX_DEPTH -> {
        items.add(Item.other(name, "struct"));
        for (String field : struct.getFieldNames()) {
          list(name + "." + field, struct.get(field), depth + 1, items);
        }
      }
      default -> items.add(Item.other(name, array.getType().toString().toLowerCase(Locale.ROOT)));
    }
  }

  private static boolean holdsNames(Cell cell) {
    return cell.getNumElements() > 0
        && Math.max(cell.getNumRows(), cell.getNumCols()) == cell.getNumElements()
        && IntStream.range(0, cell.getNumElements())
            .allMatch(index -> cell.get(index) instanceof Char text && text.getNumRows() == 1);
  }

  private static DataArray view(Matrix matrix) {
    long[] sizes = IntStream.of(matrix.getDimensions()).asLongStream().toArray();
    Shape stored = Shape.of(DataArray.shapeOf(sizes).toList().reversed());
    if (stored.size() > 0) {
      // Fails now, not in mid-training, if the file has fewer numbers than it says.
      var _ = matrix.getDouble(stored.size() - 1);
    }
    DataArray re = DataArray.of(stored, new Part(matrix, false), 1);
    return (matrix.isComplex()
            ? re.withImaginary(DataArray.of(stored, new Part(matrix, true), 1))
            : re)
        .reversed();
  }

  private record Part(Matrix matrix, boolean imaginary) implements Numbers {
    @Override
    public Precision precision() {
      return matrix.getType() == MatlabType.Single ? Precision.SINGLE : Precision.DOUBLE;
    }

    @Override
    public void copy(long from, long step, int count, Plane target) {
      boolean unsigned = matrix.getType() == MatlabType.UInt64;
      for (int i = 0; i < count; i++) {
        int index = (int) (from + i * step);
        double value = imaginary ? matrix.getImaginaryDouble(index) : matrix.getDouble(index);
        target.set(i, unsigned && value < 0 ? value + 0x1p64 : value);
      }
    }
  }

  /** Writes the variable {@code y}; a vector becomes a column. */
  static void write(Contents data, OutputStream out) throws IOException {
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
    MatFile file =
        Mat5.newMatFile()
            .addArray(
                "y",
                (data.classes().isEmpty() || numbered)
                    ? matrix(columns, sizes)
                    : names(columns, sizes, data));
    // Compression would need a stream that can seek.
    Mat5.newWriter(Sinks.wrapNonSeeking(out))
        .setDeflateLevel(Deflater.NO_COMPRESSION)
        .writeMat(file);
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
      cell.set(index, Mat5.newString(data.classes().get((int) columns.re(index))));
    }
    return cell;
  }
}
