package dev.argand.store.safetensors;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.IfExists;
import dev.argand.core.Plane;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.internal.AtomicFile;
import dev.argand.core.internal.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The content of a safetensors file. The format has no complex doubles, so such a tensor is held as
 * a real one with a last axis of 2.
 *
 * @param tensors the arrays, sorted by name
 * @param metadata free text, sorted by key
 */
public record Safetensors(Map<String, Tensor> tensors, Map<String, String> metadata) {
  static final String METADATA = "__metadata__";
  static final int ENTRIES_PER_CHUNK = 1 << 15;

  /** Copies the maps. */
  public Safetensors {
    tensors = ImmutableSortedMap.copyOf(Maps.transformValues(tensors, Safetensors::storable));
    metadata = ImmutableSortedMap.copyOf(metadata);
    if (tensors.containsKey(METADATA)) {
      throw new ArgandException("a tensor cannot be named " + METADATA);
    }
  }

  private static Tensor storable(Tensor tensor) {
    return tensor.domain() == Domain.COMPLEX && tensor.precision() == Precision.DOUBLE
        ? Tensor.real(pairs(tensor.shape()), tensor.toDoubles())
        : tensor;
  }

  /** The shape of a complex array held as real and imaginary parts. */
  public static Shape pairs(Shape complex) {
    return Shape.of(2).prepend(complex.toArray());
  }

  /** A checksum of the arrays and the metadata, whatever their layout in a file. */
  public String checksum() {
    return Checksum.of(tensors, metadata);
  }

  /** Reads a file. */
  public static Safetensors read(Path file) {
    return read(file, _ -> false);
  }

  /** Reads a file, where an array that is not wanted may be of a type that cannot be read. */
  public static Safetensors read(Path file, Predicate<String> isUnwanted) {
    return Sources.read(file, in -> SafetensorsReader.read(in, file.toString(), isUnwanted));
  }

  /** Whether a file starts as this format does; its first nine bytes tell. */
  public static boolean isStart(byte[] first) {
    return SafetensorsReader.isStart(Arrays.copyOf(first, 9));
  }

  /** Reads a stream to its end and leaves it open; {@code name} stands for it in messages. */
  public static Safetensors read(InputStream in, String name) {
    return SafetensorsReader.read(in, name, _ -> false);
  }

  /** Writes a file, whole or not at all, and gives the name under which an earlier one is kept. */
  public Optional<Path> write(Path file) {
    return write(file, IfExists.BACK_UP);
  }

  /** As {@link #write(Path)}, with the choice of what becomes of an earlier file. */
  public Optional<Path> write(Path file, IfExists policy) {
    return AtomicFile.write(file, policy, this::write);
  }

  /** Writes to a stream, which stays open. */
  public void write(OutputStream out) throws IOException {
    // Wider types go first, so that each array is aligned for readers that map the file.
    List<Map.Entry<String, Tensor>> ordered =
        tensors.entrySet().stream()
            .sorted(Comparator.comparingInt(entry -> -ElementType.of(entry.getValue()).bytes))
            .toList();
    Map<String, Object> header = new LinkedHashMap<>(Map.of(METADATA, metadata));
    long offset = 0;
    for (Map.Entry<String, Tensor> entry : ordered) {
      ElementType type = ElementType.of(entry.getValue());
      long end = offset + (long) entry.getValue().size() * type.bytes;
      Map<String, Object> description = new LinkedHashMap<>();
      description.put("dtype", type.name());
      description.put("shape", entry.getValue().shape().toList());
      description.put("data_offsets", List.of(offset, end));
      header.put(entry.getKey(), description);
      offset = end;
    }
    String json = Json.print(header);
    byte[] padded = (json + " ".repeat(-json.length() & 7)).getBytes(UTF_8);
    out.write(ByteBuffer.allocate(8).order(LITTLE_ENDIAN).putLong(padded.length).array());
    out.write(padded);
    for (Map.Entry<String, Tensor> entry : ordered) {
      writeData(entry.getValue(), out);
    }
  }

  static void writeData(Tensor tensor, OutputStream out) throws IOException {
    int parts = tensor.domain().parts();
    int most = Math.min(ENTRIES_PER_CHUNK, tensor.size());
    int width = ElementType.of(tensor).bytes;
    Plane numbers = Plane.zeros(tensor.precision(), most * parts);
    ByteBuffer bytes = ByteBuffer.allocate(most * width).order(LITTLE_ENDIAN);
    for (int done = 0; done < tensor.size(); ) {
      int count = Math.min(most, tensor.size() - done);
      for (int part = 0; part < parts; part++) {
        tensor.read(part, done, count, numbers, part, parts);
      }
      if (numbers.array() instanceof float[] floats) {
        bytes.asFloatBuffer().put(floats);
      } else {
        bytes.asDoubleBuffer().put((double[]) numbers.array());
      }
      out.write(bytes.array(), 0, count * width);
      done += count;
    }
  }
}
