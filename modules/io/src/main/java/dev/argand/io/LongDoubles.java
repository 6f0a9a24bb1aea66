package dev.argand.io;

import com.google.common.primitives.UnsignedLong;
import dev.argand.core.Plane;
import dev.argand.core.Precision;
import dev.argand.io.DataArray.Numbers;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/**
 * C's 16-byte {@code long double}, rounded to double. Files do not say whether it is x87's padded
 * 80 bits or IEEE's 128, but only the former always has an explicit leading one.
 */
final class LongDoubles implements Numbers {
  private static final int BIAS = 16383;
  private static final int SPECIAL = 0x7fff;

  private final MemorySegment data;
  private final ValueLayout.OfLong word;
  private final int lowWord;
  private final boolean x87;

  LongDoubles(MemorySegment data, ByteOrder order) {
    this.data = data;
    this.word = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(order);
    this.lowWord = order.equals(ByteOrder.LITTLE_ENDIAN) ? 0 : 8;
    boolean leadingOnes = false;
    boolean possible = true;
    for (long at = 0; possible && at + 16 <= data.byteSize(); at += 16) {
      long mantissa = data.get(word, at + lowWord);
      leadingOnes |= mantissa < 0;
      possible = (data.get(word, at + 8 - lowWord) & SPECIAL) == 0 ? mantissa >= 0 : mantissa < 0;
    }
    this.x87 = possible && leadingOnes;
  }

  @Override
  public Precision precision() {
    return Precision.DOUBLE;
  }

  @Override
  public boolean followsFile() {
    return data.isMapped() && data.isReadOnly();
  }

  @Override
  public void copy(long from, long step, int count, Plane target) {
    for (int i = 0; i < count; i++) {
      long low = data.get(word, from + i * step + lowWord);
      long high = data.get(word, from + i * step + 8 - lowWord);
      short head = (short) (x87 ? high : high >>> 48);
      long mantissa = x87 ? low : Long.MIN_VALUE | (high << 15) | (low >>> 49);
      double size = UnsignedLong.fromLongBits(mantissa).doubleValue();
      boolean isNan = (head & SPECIAL) == SPECIAL && (mantissa << 1) != 0;
      double value = isNan ? Double.NaN : Math.scalb(size, (head & SPECIAL) - BIAS - 63);
      target.set(i, head < 0 ? -value : value);
    }
  }
}
