package dev.argand.store.safetensors;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.google.common.base.Enums;
import com.google.common.primitives.Bytes;
import dev.argand.core.ArgandException;
import dev.argand.core.ArgandException.Remedy;
import dev.argand.core.Plane;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.internal.Json;
import dev.argand.core.plugin.Option;
import dev.argand.core.plugin.Options.PlainData;
import dev.argand.core.plugin.Origin;
import dev.argand.nn.internal.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;

/** Reads the safetensors format, trusting none of the sizes that a file claims. */
final class SafetensorsReader {
  /** The format's own limit. */
  private static final long MAX_HEADER = 100_000_000;

  /** Parsed JSON takes up to this many times the room of its text. */
  private static final int HEADER_GROWTH = 40;

  private static final Option<String> TYPE = Option.text("dtype");
  private static final Option<List<Integer>> SHAPE =
      Option.integer("shape", 0, Integer.MAX_VALUE).list();
  private static final Option<List<Long>> OFFSETS =
      Option.whole("data_offsets").list().where(range -> range.size() == 2, "two offsets");

  private record Stored(String name, ElementType type, Shape shape, long begin, long end) {}

  private SafetensorsReader() {}

  /** Whether the first nine bytes are a header's length and its opening brace. */
  static boolean isStart(byte[] first) {
    return first.length == 9 && first[7] == 0 && first[6] == 0 && first[8] == '{';
  }

  /** Reads a stream to its end. An array that is not wanted may be of any type. */
  static Safetensors read(InputStream in, String name, Predicate<String> isUnwanted) {
    try {
      return read(in, isUnwanted);
    } catch (IOException fault) {
      throw Sources.unreadable(name, fault);
    } catch (ArgandException fault) {
      throw fault.at(name);
    }
  }

  private static Safetensors read(InputStream in, Predicate<String> isUnwanted) throws IOException {
    Map<String, String> metadata = new HashMap<>();
    List<Stored> stored = new ArrayList<>();
    byte[] header = header(in);
    try {
      Object json = Json.parse(Bytes.concat(new byte[] {'{'}, header));
      ((Map<?, ?>) json)
          .forEach((name, value) -> {
            if (name.equals(Safetensors.METADATA)) {
              metadata.putAll(Option.text(Safetensors.METADATA).table().read(value, Origin.NONE));
            } else {
              stored.add(describe(name.toString(), value, isUnwanted));
            }
          });
      checkLayout(stored);
    } catch (ArgandException fault) {
      throw fault.at("the header is damaged or not supported");
    }
    Limits.checkMemory(
        stored.stream().mapToDouble(each -> 2.0 * room(each)).sum(), "reading the arrays");
    Map<String, Tensor> tensors = new HashMap<>();
    for (Stored each : stored) {
      tensors.put(each.name, tensor(in, each));
    }
    if (in.read() >= 0) {
      throw new ArgandException("the file was altered: more bytes follow its last array");
    }
    return new Safetensors(tensors, metadata);
  }

  /** The header after its opening brace. */
  private static byte[] header(InputStream in) throws IOException {
    byte[] first = in.readNBytes(9);
    if (first.length < 9) {
      throw new ArgandException("the file is truncated: it has only " + first.length + " bytes");
    }
    long length = ByteBuffer.wrap(first).order(LITTLE_ENDIAN).getLong();
    if (!isStart(first) || length < 2 || length > MAX_HEADER) {
      boolean pickled = (first[0] == 'P' && first[1] == 'K') || first[0] == (byte) 0x80;
      throw new ArgandException(
          "this is not a safetensors file"
              + (pickled ? "; in PyTorch, write one with safetensors.torch.save_file" : ""));
    }
    Limits.checkMemory((double) length * HEADER_GROWTH, "reading the header");
    return exactly(in, (int) length - 1, "its header");
  }

  private static Stored describe(String name, Object value, Predicate<String> isUnwanted) {
    try {
      if (!(value instanceof Map<?, ?> fields)) {
        throw PlainData.expected("a description", value);
      }
      List<Long> offsets = field(fields, OFFSETS);
      long begin = offsets.get(0);
      long end = offsets.get(1);
      String typeName = field(fields, TYPE);
      ElementType type =
          Enums.getIfPresent(ElementType.class, typeName.toUpperCase(Locale.ROOT)).orNull();
      if (type != null) {
        return new Stored(name, type, Shape.of(field(fields, SHAPE)), begin, end);
      }
      if (!isUnwanted.test(name)) {
        throw new ArgandException(
            "numbers of type " + typeName + " cannot be read", Remedy.MAP_KEYS);
      }
      int bytes = Math.clamp(end - begin, 0, Integer.MAX_VALUE);
      return new Stored(name, ElementType.U8, Shape.of(bytes), begin, end);
    } catch (ArgandException fault) {
      throw fault.at(name);
    }
  }

  private static <T> T field(Map<?, ?> fields, Option<T> field) {
    Object value = fields.get(field.name());
    try {
      return field.read(value == null ? Map.of() : value, Origin.NONE);
    } catch (ArgandException fault) {
      throw fault.at(field.name());
    }
  }

  private static void checkLayout(List<Stored> stored) {
    stored.sort(Comparator.comparingLong(Stored::begin).thenComparingLong(Stored::end));
    long offset = 0;
    for (Stored each : stored) {
      long end = offset + (long) each.shape.size() * each.type.bytes;
      if (each.begin != offset || each.end != end) {
        throw new ArgandException(
            "%s lies at bytes %d to %d, but its shape and type put it at %d to %d"
                .formatted(each.name, each.begin, each.end, offset, end));
      }
      offset = end;
    }
  }

  private static double room(Stored stored) {
    return (double) stored.shape.size()
        * stored.type.domain().parts()
        * stored.type.precision().bytes();
  }

  private static Tensor tensor(InputStream in, Stored stored) throws IOException {
    // Chunks come first, so that a false size runs into the end of the file and not of the heap.
    ElementType type = stored.type;
    List<Plane> chunks = new ArrayList<>();
    for (int left = stored.shape.size(); left > 0; left -= Safetensors.ENTRIES_PER_CHUNK) {
      int count = Math.min(left, Safetensors.ENTRIES_PER_CHUNK);
      byte[] bytes = exactly(in, count * type.bytes, "the array " + stored.name);
      chunks.add(type.decode(ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN)));
    }
    Tensor.Builder tensor = Tensor.builder(stored.shape, type.domain(), type.precision());
    int parts = type.domain().parts();
    int done = 0;
    for (Plane chunk : chunks) {
      for (int part = 0; part < parts; part++) {
        tensor.write(part, done, chunk.length() / parts, chunk, part, parts);
      }
      done += chunk.length() / parts;
    }
    return tensor.build();
  }

  private static byte[] exactly(InputStream in, int count, String what) throws IOException {
    byte[] bytes = in.readNBytes(count);
    if (bytes.length < count) {
      throw new ArgandException("the file is truncated: it ends inside " + what);
    }
    return bytes;
  }
}
