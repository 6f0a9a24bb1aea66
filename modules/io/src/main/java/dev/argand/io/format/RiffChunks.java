package dev.argand.io.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.argand.core.ArgandException;
import dev.argand.io.internal.Segments;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the format and the samples among the chunks of a WAV file.
 *
 * <p>The size of the samples is a 32-bit field that is filled in last, so it is often wrong: 0
 * after a crash, a huge placeholder in a pipe, and wrapped around past 4 GB. It is therefore held
 * against the size of the file and against what follows the samples.
 */
final class RiffChunks {
  private static final int HEADER_BYTES = 8;
  private static final long WRAP = 1L << 32;

  /** Placeholders lie this near to 2 GB or 4 GB. */
  private static final int PLACEHOLDER_MARGIN = 1 << 16;

  private static final int MAX_PADDING = 1 << 12;

  private final MemorySegment file;
  private final ByteOrder order;
  private final Map<String, Long> starts = new HashMap<>();

  RiffChunks(MemorySegment file) {
    this.file = file;
    if (!List.of("RIFF", "RIFX", "RF64", "BW64").contains(tag(0)) || !tag(8).equals("WAVE")) {
      throw new ArgandException("not a WAV file: it does not start with RIFF and WAVE");
    }
    order = tag(0).equals("RIFX") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
    long at = 12;
    while (at + HEADER_BYTES <= file.byteSize() && !isComplete()) {
      if (List.of("fmt ", "data", "ds64").contains(tag(at))) {
        starts.put(tag(at), at);
      }
      at += HEADER_BYTES + padded(size(at));
    }
    if (!isComplete()) {
      throw new ArgandException("cut short or damaged: its format or its samples are missing");
    }
  }

  private boolean isComplete() {
    return starts.containsKey("fmt ") && starts.containsKey("data");
  }

  ByteOrder order() {
    return order;
  }

  MemorySegment format() {
    return chunk("fmt ");
  }

  MemorySegment samples(int instantBytes) {
    long header = starts.getOrDefault("data", 0L);
    long start = header + HEADER_BYTES;
    long available = file.byteSize() - start;
    MemorySegment toTheEnd = file.asSlice(start, available - available % instantBytes);
    boolean hasLongSize = starts.containsKey("ds64") && size(header) == WRAP - 1;
    long stated =
        hasLongSize
            ? Segments.slice(chunk("ds64"), 8, 8).asByteBuffer().order(order).getLong()
            : size(header);
    boolean isPlaceholder = !hasLongSize && isPlaceholder(stated);
    if (stated < 0 || stated > available) {
      // Some writers count the header in. Unlike a file that was cut, theirs has its stated size.
      boolean isWhole = size(0) + HEADER_BYTES == file.byteSize() && stated - available <= start;
      return isPlaceholder || isWhole ? toTheEnd : Segments.slice(file, start, stated);
    }
    long unwrapped = stated + (available - stated) / WRAP * WRAP;
    if (isChunkOrEnd(start + unwrapped) || isChunkOrEnd(start + padded(unwrapped))) {
      return file.asSlice(start, unwrapped);
    }
    if (stated == 0 || isPlaceholder || available >= WRAP) {
      return toTheEnd;
    }
    if (isPadding(file.asSlice(start + stated))) {
      return file.asSlice(start, stated);
    }
    throw new ArgandException(
        "its header counts %d bytes of samples, but %d more follow that may be samples too; repair it in a sound editor"
            .formatted(stated, available - stated));
  }

  private static boolean isPlaceholder(long size) {
    return Math.abs(size - WRAP / 2) <= PLACEHOLDER_MARGIN || size >= WRAP - PLACEHOLDER_MARGIN;
  }

  /** Whether the file ends here, or goes on with a chunk or an ID3 tag. */
  private boolean isChunkOrEnd(long at) {
    long left = file.byteSize() - at;
    if (left < HEADER_BYTES) {
      return left == 0;
    }
    return tag(at).matches("(?s)(ID3|TAG).")
        || (tag(at).matches("\\w[\\w ]{3}") && size(at) <= left - HEADER_BYTES);
  }

  private static boolean isPadding(MemorySegment rest) {
    return rest.byteSize() < HEADER_BYTES
        || rest.mismatch(MemorySegment.ofArray(new byte[MAX_PADDING])) == rest.byteSize();
  }

  private MemorySegment chunk(String name) {
    long header = starts.getOrDefault(name, 0L);
    return Segments.slice(file, header + HEADER_BYTES, size(header));
  }

  private String tag(long at) {
    return at + 4 <= file.byteSize() ? Segments.text(file.asSlice(at, 4), ISO_8859_1) : "";
  }

  private long size(long header) {
    return Integer.toUnsignedLong(
        file.get(ValueLayout.JAVA_INT_UNALIGNED.withOrder(order), header + 4));
  }

  private static long padded(long size) {
    return size + size % 2;
  }
}
