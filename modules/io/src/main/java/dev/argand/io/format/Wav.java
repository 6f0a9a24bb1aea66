package dev.argand.io.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.io.Contents;
import dev.argand.io.DataArray;
import dev.argand.io.Encoding;
import dev.argand.io.Encoding.Kind;
import dev.argand.io.Format;
import dev.argand.io.Item;
import dev.argand.io.Packing;
import dev.argand.io.Storage;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/** WAV with integer or floating-point samples, as RIFF, RIFX or RF64. Channels are read as real. */
public final class Wav implements Format {
  private static final int PCM = 1;
  private static final int FLOAT = 3;
  private static final int EXTENSIBLE = 0xfffe;
  private static final long UNKNOWN_SIZE = 0xffff_ffffL;
  private static final int HEADER_BYTES = 58;
  private static final int DEFAULT_RATE = 48_000;

  /** For the service loader. */
  public Wav() {}

  @Override
  public List<String> endings() {
    return List.of("wav");
  }

  @Override
  public List<Item> items(Path file) throws IOException {
    MemorySegment bytes = Storage.map(file);
    if (bytes.byteSize() < 12
        || !List.of("RIFF", "RIFX", "RF64").contains(tag(bytes, 0))
        || !tag(bytes, 8).equals("WAVE")) {
      throw new ArgandException("not a WAV file: it does not start with RIFF and WAVE");
    }
    ByteOrder order = tag(bytes, 0).equals("RIFX") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
    Map<String, MemorySegment> chunks = chunks(bytes, order);
    MemorySegment format = chunks.get("fmt ");
    MemorySegment samples = chunks.get("data");
    if (format == null || samples == null) {
      throw new ArgandException("cut short or damaged: its format or its samples are missing");
    }
    ByteBuffer fields = Segments.slice(format, 0, 16).asByteBuffer().order(order);
    int code = fields.getChar(0);
    if (code == EXTENSIBLE) {
      code = Segments.slice(format, 24, 4).asByteBuffer().order(order).getInt();
    }
    int channels = fields.getChar(2);
    int instantBytes = fields.getChar(12);
    if (code != PCM && code != FLOAT) {
      throw new ArgandException("its samples are compressed (format " + code + "); save as PCM");
    }
    if (channels == 0 || instantBytes % channels != 0) {
      throw new ArgandException("damaged: " + channels + " channels in " + instantBytes + " bytes");
    }
    int width = instantBytes / channels;
    Kind kind = code == FLOAT ? Kind.FLOAT : width == 1 ? Kind.UINT : Kind.INT;
    SampleType type = new SampleType(Domain.REAL, new Encoding(kind, width, order));
    OptionalDouble rate = OptionalDouble.of((double) Integer.toUnsignedLong(fields.getInt(4)));
    return List.of(Item.of("", Contents.signal(type.signal(samples, channels), rate)));
  }

  private static Map<String, MemorySegment> chunks(MemorySegment file, ByteOrder order) {
    Map<String, MemorySegment> chunks = new HashMap<>();
    long at = 12;
    while (at + 8 <= file.byteSize() && !chunks.keySet().containsAll(List.of("fmt ", "data"))) {
      String name = tag(file, at);
      long size =
          Integer.toUnsignedLong(file.get(ValueLayout.JAVA_INT_UNALIGNED.withOrder(order), at + 4));
      if (name.equals("data") && size == UNKNOWN_SIZE) {
        // RF64 keeps the size elsewhere; a recorder that wrote to a pipe never knew it.
        MemorySegment sizes = chunks.get("ds64");
        size =
            sizes == null
                ? file.byteSize() - at - 8
                : Segments.slice(sizes, 8, 8).asByteBuffer().order(order).getLong();
      }
      MemorySegment chunk = Segments.slice(file, at + 8, size);
      if (List.of("fmt ", "data", "ds64").contains(name)) {
        chunks.put(name, chunk);
      }
      at += 8 + size + size % 2;
    }
    return chunks;
  }

  private static String tag(MemorySegment file, long at) {
    return new String(file.asSlice(at, 4).toArray(ValueLayout.JAVA_BYTE), ISO_8859_1);
  }

  @Override
  public Optional<Writer> writer(Path file) {
    return Optional.of(Wav::write);
  }

  private static void write(Contents data, OutputStream out) throws IOException {
    DataArray signal = SampleType.recording(data);
    long size = signal.bytes(Precision.SINGLE);
    long channels = (long) signal.shape().get(1) * signal.domain().parts();
    if (size + HEADER_BYTES >= UNKNOWN_SIZE || channels * Float.BYTES > Character.MAX_VALUE) {
      throw new ArgandException(signal + " is too large for a WAV file; write .sigmf-meta");
    }
    int rate = (int) Math.round(data.sampleRate().orElse(DEFAULT_RATE));
    short instantBytes = (short) (channels * Float.BYTES);
    ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    header.put("RIFF".getBytes(ISO_8859_1)).putInt((int) (size + HEADER_BYTES - 8));
    header.put("WAVEfmt ".getBytes(ISO_8859_1)).putInt(18);
    header.putShort((short) FLOAT).putShort((short) channels).putInt(rate);
    header.putInt(rate * instantBytes).putShort(instantBytes);
    header.putShort((short) Float.SIZE).putShort((short) 0);
    header.put("fact".getBytes(ISO_8859_1)).putInt(4).putInt(signal.shape().get(0));
    header.put("data".getBytes(ISO_8859_1)).putInt((int) size);
    out.write(header.array());
    Packing.write(signal, Precision.SINGLE, out);
  }
}
