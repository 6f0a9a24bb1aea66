package dev.argand.io.hdf;

import com.google.common.collect.ImmutableMap;
import com.ning.compress.lzf.LZFException;
import com.ning.compress.lzf.impl.VanillaChunkDecoder;
import dev.argand.core.ArgandException;
import io.jhdf.filter.ByteShuffleFilter;
import io.jhdf.filter.DeflatePipelineFilter;
import io.jhdf.filter.Lz4Filter;
import io.jhdf.object.message.FilterPipelineMessage.FilterInfo;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** What a data set's chunks went through when they were written, in that order. */
record Filters(List<FilterInfo> steps) {
  private static final int DEFLATE = 1;
  private static final int SHUFFLE = 2;
  private static final int FLETCHER32 = 3;
  private static final int LZF = 32_000;
  private static final int LZ4 = 32_004;
  private static final int BITSHUFFLE = 32_008;
  private static final int CHECKSUM_BYTES = 4;
  private static final int FLETCHER_MODULUS = 0xffff;

  private static final ImmutableMap<Integer, String> NOT_READ =
      ImmutableMap.of(
          4,
          "szip",
          5,
          "n-bit",
          6,
          "scale-offset",
          307,
          "bzip2",
          32_001,
          "Blosc",
          32_013,
          "ZFP",
          32_015,
          "Zstd",
          32_026,
          "Blosc2");

  boolean isEmpty() {
    return steps.isEmpty();
  }

  /**
   * A chunk's own bytes. The writer marks the steps that it left out, as where one saved no space.
   */
  MemorySegment undo(MemorySegment stored, BitSet leftOut, int chunkBytes) {
    List<FilterInfo> applied =
        IntStream.range(0, steps.size())
            .filter(step -> !leftOut.get(step))
            .mapToObj(steps::get)
            .toList();
    long checksums = applied.stream().filter(step -> step.getId() == FLETCHER32).count();
    byte[] bytes = stored.toArray(ValueLayout.JAVA_BYTE);
    for (FilterInfo step : applied.reversed()) {
      checksums -= step.getId() == FLETCHER32 ? 1 : 0;
      bytes = undo(step, bytes, (int) (chunkBytes + checksums * CHECKSUM_BYTES));
    }
    return MemorySegment.ofArray(bytes);
  }

  /** {@code size} is what a compressor was given: the chunk, and any checksum added before it. */
  private static byte[] undo(FilterInfo step, byte[] bytes, int size) {
    return switch (step.getId()) {
      case DEFLATE -> new DeflatePipelineFilter().decode(bytes, step.getData());
      case SHUFFLE -> new ByteShuffleFilter().decode(bytes, step.getData());
      case FLETCHER32 -> withoutChecksum(bytes);
      case LZF -> lzf(bytes, size);
      case LZ4 -> {
        Guard.require(ByteBuffer.wrap(bytes).getLong() == size, "a chunk has the wrong size");
        yield new Lz4Filter().decode(bytes, step.getData());
      }
      case BITSHUFFLE -> Bitshuffle.undo(bytes, step.getData(), size);
      default -> throw notRead(NOT_READ.getOrDefault(step.getId(), "number " + step.getId()));
    };
  }

  static ArgandException notRead(String filter) {
    return new ArgandException(
        "it is packed with the filter %s, which is not read; write it with gzip, LZF or LZ4, or convert it with h5repack"
            .formatted(filter));
  }

  private static byte[] lzf(byte[] packed, int size) {
    byte[] bytes = new byte[size];
    try {
      new VanillaChunkDecoder().decodeChunk(packed, 0, bytes, 0, size);
    } catch (LZFException _) {
      throw new ArgandException("damaged: a chunk cannot be unpacked with LZF");
    }
    return bytes;
  }

  /** Fletcher's checksum is the sum of the big-endian 16-bit words, and the sum of those sums. */
  private static byte[] withoutChecksum(byte[] checked) {
    int length = checked.length - CHECKSUM_BYTES;
    long sum = 0;
    long sumOfSums = 0;
    for (int at = 0; at < length; at += 2) {
      int low = at + 1 < length ? Byte.toUnsignedInt(checked[at + 1]) : 0;
      sum += (Byte.toUnsignedInt(checked[at]) << 8) | low;
      sumOfSums += sum;
      if (at % (1 << 16) == 0) {
        sum %= FLETCHER_MODULUS;
        sumOfSums %= FLETCHER_MODULUS;
      }
    }
    boolean matches = false;
    // HDF5 before 1.6.3 stored the two sums in the other byte order.
    for (ByteOrder order : List.of(ByteOrder.LITTLE_ENDIAN, ByteOrder.BIG_ENDIAN)) {
      ByteBuffer stored = ByteBuffer.wrap(checked).order(order);
      matches |=
          (sum - stored.getChar(length)) % FLETCHER_MODULUS == 0
              && (sumOfSums - stored.getChar(length + 2)) % FLETCHER_MODULUS == 0;
    }
    Guard.require(matches, "a chunk does not match its Fletcher32 checksum");
    return Arrays.copyOf(checked, length);
  }
}
