package dev.argand.io.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.internal.Warnings;
import dev.argand.io.Contents;
import dev.argand.io.DataArray;
import dev.argand.io.DataArray.Encoding;
import dev.argand.io.DataArray.Encoding.Family;
import dev.argand.io.Format;
import dev.argand.io.internal.Packing;
import dev.argand.io.internal.Segments;
import dev.argand.io.internal.Storage;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/** WAV with integer or floating-point samples, as RIFF, RIFX or RF64. Channels are read as real. */
public final class Wav implements Format {
  private static final int PCM = 1;
  private static final int FLOAT = 3;
  private static final int EXTENSIBLE = 0xfffe;
  private static final long LARGEST_FIELD = 0xffff_ffffL;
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
    RiffChunks chunks = new RiffChunks(Storage.map(file));
    ByteOrder order = chunks.order();
    MemorySegment format = chunks.format();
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
    Family family = code == FLOAT ? Family.FLOAT : width == 1 ? Family.UINT : Family.INT;
    SampleType type = new SampleType(Domain.REAL, new Encoding(family, width, order));
    long rate = Integer.toUnsignedLong(fields.getInt(4));
    DataArray signal = type.signal(chunks.samples(instantBytes), channels);
    return List.of(
        Item.of(
            "",
            Contents.signal(
                signal, rate == 0 ? OptionalDouble.empty() : OptionalDouble.of((double) rate))));
  }

  @Override
  public Optional<Writer> writer(Path file) {
    return Optional.of(Writer.inOnePass(Wav::write));
  }

  private static void write(Contents data, OutputStream out) throws IOException {
    DataArray signal = SampleType.recording(data);
    long size = signal.bytes(Precision.SINGLE);
    long channels = (long) signal.shape().get(1) * signal.domain().parts();
    if (size + HEADER_BYTES >= LARGEST_FIELD || channels * Float.BYTES > Character.MAX_VALUE) {
      throw new ArgandException(signal + " is too large for a WAV file; write .sigmf-meta");
    }
    int instantBytes = (int) channels * Float.BYTES;
    int rate = rate(data, instantBytes);
    ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    header.put("RIFF".getBytes(ISO_8859_1)).putInt((int) (size + HEADER_BYTES - 8));
    header.put("WAVEfmt ".getBytes(ISO_8859_1)).putInt(18);
    header.putShort((short) FLOAT).putShort((short) channels).putInt(rate);
    header.putInt(rate * instantBytes).putShort((short) instantBytes);
    header.putShort((short) Float.SIZE).putShort((short) 0);
    header.put("fact".getBytes(ISO_8859_1)).putInt(4).putInt(signal.shape().get(0));
    header.put("data".getBytes(ISO_8859_1)).putInt((int) size);
    out.write(header.array());
    Packing.write(signal, Precision.SINGLE, out);
  }

  /** The header has whole instants per second, and bytes per second, in 32 bits each. */
  private static int rate(Contents data, int instantBytes) {
    if (data.sampleRate().isEmpty()) {
      Warnings.log(
          Wav.class, "the data have no sample rate, so the WAV file says " + DEFAULT_RATE + " Hz");
    }
    double rate = data.sampleRate().orElse(DEFAULT_RATE);
    long whole = Math.round(rate);
    long most = LARGEST_FIELD / Math.max(1, instantBytes);
    if (whole < 1 || whole > most || Math.abs(rate - (double) whole) > 1e-9 * rate) {
      throw new ArgandException(
          "a WAV file of these channels has a whole sample rate of at most %d Hz, not %s; write .sigmf-meta"
              .formatted(most, BigDecimal.valueOf(rate).stripTrailingZeros().toPlainString()));
    }
    return (int) whole;
  }
}
