package dev.argand.io;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import com.google.common.primitives.UnsignedLong;
import dev.argand.core.Plane;
import dev.argand.core.Precision;
import dev.argand.io.DataArray.Encoding;
import dev.argand.io.DataArray.Encoding.Family;
import dev.argand.io.DataArray.Numbers;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;

/** Decodes numbers of up to eight bytes, as (stored − zero) · scale. */
record BinaryNumbers(MemorySegment data, Encoding encoding, double zero, double scale)
    implements Numbers {
  @Override
  public Precision precision() {
    int widest = encoding.family() == Family.FLOAT ? 4 : 3;
    return encoding.bytes() <= widest ? Precision.SINGLE : Precision.DOUBLE;
  }

  @Override
  public boolean followsFile() {
    return data.isMapped() && data.isReadOnly();
  }

  @Override
  public void copy(long from, long step, int count, Plane target) {
    boolean nativeFloats = encoding.family() == Family.FLOAT && !swapped();
    if (nativeFloats && encoding.bytes() == 4 && target.array() instanceof float[] floats) {
      copyFloats(from, step, count, floats);
    } else if (nativeFloats && encoding.bytes() == 8 && target.array() instanceof double[] all) {
      copyDoubles(from, step, count, all);
    } else if (encoding.family() == Family.FLOAT) {
      for (int i = 0; i < count; i++) {
        target.set(i, floating(bits(from + i * step)));
      }
    } else {
      for (int i = 0; i < count; i++) {
        target.set(i, (integer(bits(from + i * step)) - zero) * scale);
      }
    }
  }

  private void copyFloats(long from, long step, int count, float[] target) {
    if (step == Float.BYTES) {
      MemorySegment.copy(data, JAVA_FLOAT_UNALIGNED, from, target, 0, count);
    } else if (step == 2 * Float.BYTES) {
      // Reading one number at a time is very slow until it is compiled. So both parts are copied
      // into what is left of the target, and every other number is kept.
      for (int done = 0, half; done < count; done += half) {
        half = Math.ceilDiv(count - done, 2);
        MemorySegment.copy(
            data, JAVA_FLOAT_UNALIGNED, from + done * step, target, done, 2 * half - 1);
        for (int i = 1; i < half; i++) {
          target[done + i] = target[done + 2 * i];
        }
      }
    } else {
      for (int i = 0; i < count; i++) {
        target[i] = data.get(JAVA_FLOAT_UNALIGNED, from + i * step);
      }
    }
  }

  private void copyDoubles(long from, long step, int count, double[] target) {
    if (step == Double.BYTES) {
      MemorySegment.copy(data, JAVA_DOUBLE_UNALIGNED, from, target, 0, count);
    } else {
      for (int i = 0; i < count; i++) {
        target[i] = data.get(JAVA_DOUBLE_UNALIGNED, from + i * step);
      }
    }
  }

  private boolean swapped() {
    return !encoding.order().equals(ByteOrder.nativeOrder());
  }

  /** The number's bits, with its sign extended. */
  private long bits(long at) {
    return switch (encoding.bytes()) {
      case 1 -> data.get(JAVA_BYTE, at);
      case 2 -> {
        short bits = data.get(JAVA_SHORT_UNALIGNED, at);
        yield swapped() ? Short.reverseBytes(bits) : bits;
      }
      case 4 -> {
        int bits = data.get(JAVA_INT_UNALIGNED, at);
        yield swapped() ? Integer.reverseBytes(bits) : bits;
      }
      case 8 -> {
        long bits = data.get(JAVA_LONG_UNALIGNED, at);
        yield swapped() ? Long.reverseBytes(bits) : bits;
      }
      default -> byteByByte(at);
    };
  }

  private long byteByByte(long at) {
    int step = encoding.order().equals(ByteOrder.BIG_ENDIAN) ? 1 : -1;
    long top = step > 0 ? at : at + encoding.bytes() - 1;
    long bits = data.get(JAVA_BYTE, top);
    for (long index = 1; index < encoding.bytes(); index++) {
      bits = (bits << 8) | Byte.toUnsignedLong(data.get(JAVA_BYTE, top + index * step));
    }
    return bits;
  }

  private double floating(long bits) {
    return switch (encoding.bytes()) {
      case 2 -> Float.float16ToFloat((short) bits);
      case 4 -> Float.intBitsToFloat((int) bits);
      default -> Double.longBitsToDouble(bits);
    };
  }

  private double integer(long bits) {
    if (encoding.family() == Family.INT) {
      return (double) bits;
    }
    return encoding.bytes() == 8
        ? UnsignedLong.fromLongBits(bits).doubleValue()
        : (double) (bits & ((1L << (8 * encoding.bytes())) - 1));
  }
}
