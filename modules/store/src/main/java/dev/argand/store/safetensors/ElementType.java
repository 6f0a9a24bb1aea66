package dev.argand.store.safetensors;

import com.google.common.primitives.UnsignedLong;
import dev.argand.core.Domain;
import dev.argand.core.Plane;
import dev.argand.core.Precision;
import dev.argand.core.Tensor;
import java.nio.ByteBuffer;

/** The safetensors types that can be read. Whole numbers become real numbers. */
enum ElementType {
  F64(8),
  F32(4),
  C64(8),
  F16(2),
  BF16(2),
  F8_E5M2(1),
  F8_E4M3(1),
  F8_E5M2FNUZ(1),
  F8_E4M3FNUZ(1),
  F8_E8M0(1),
  I64(8),
  I32(4),
  I16(2),
  I8(1),
  U64(8),
  U32(4),
  U16(2),
  U8(1),
  BOOL(1);

  final int bytes;

  ElementType(int bytes) {
    this.bytes = bytes;
  }

  /** The type that a tensor is stored as; complex doubles must already be pairs. */
  static ElementType of(Tensor tensor) {
    if (tensor.precision() == Precision.DOUBLE) {
      return F64;
    }
    return tensor.domain() == Domain.COMPLEX ? C64 : F32;
  }

  Domain domain() {
    return this == C64 ? Domain.COMPLEX : Domain.REAL;
  }

  Precision precision() {
    return switch (this) {
      case F64, I64, I32, U64, U32 -> Precision.DOUBLE;
      default -> Precision.SINGLE;
    };
  }

  /** The real numbers in little-endian bytes; I, Q, I, Q, … if complex. */
  Plane decode(ByteBuffer data) {
    Plane numbers = Plane.zeros(precision(), data.remaining() / bytes * domain().parts());
    switch (this) {
      case F32, C64 -> data.asFloatBuffer().get((float[]) numbers.array());
      case F64 -> data.asDoubleBuffer().get((double[]) numbers.array());
      default -> {
        for (int index = 0; index < numbers.length(); index++) {
          numbers.set(index, next(data));
        }
      }
    }
    return numbers;
  }

  private double next(ByteBuffer data) {
    return switch (this) {
      case F64 -> data.getDouble();
      case F32, C64 -> data.getFloat();
      case F16 -> Float.float16ToFloat(data.getShort());
      case BF16 -> Float.intBitsToFloat(data.getShort() << 16);
      case F8_E5M2 -> Float.float16ToFloat((short) (data.get() << 8));
      case F8_E4M3 -> {
        byte bits = data.get();
        yield (bits & 0x7F) == 0x7F ? Double.NaN : miniFloat(bits, 3, 7);
      }
      case F8_E5M2FNUZ -> withoutNegativeZero(data.get(), 2, 16);
      case F8_E4M3FNUZ -> withoutNegativeZero(data.get(), 3, 8);
      case F8_E8M0 -> {
        int exponent = Byte.toUnsignedInt(data.get());
        yield exponent == 0xFF ? Double.NaN : Math.scalb(1.0, exponent - 127);
      }
      case U64 -> UnsignedLong.fromLongBits(data.getLong()).doubleValue();
      case U32 -> (double) Integer.toUnsignedLong(data.getInt());
      case U16 -> Short.toUnsignedInt(data.getShort());
      case I64 -> (double) data.getLong();
      case I32 -> data.getInt();
      case I16 -> data.getShort();
      case I8 -> data.get();
      case U8, BOOL -> Byte.toUnsignedInt(data.get());
    };
  }

  /** In the FNUZ types, the bits of −0 stand for NaN. */
  private static double withoutNegativeZero(byte bits, int fractionBits, int bias) {
    return bits == Byte.MIN_VALUE ? Double.NaN : miniFloat(bits, fractionBits, bias);
  }

  /** A sign, an exponent and a fraction in eight bits, with subnormals and no infinity. */
  private static double miniFloat(byte bits, int fractionBits, int bias) {
    int exponent = (bits & 0x7F) >> fractionBits;
    int leadingOne = 1 << fractionBits;
    double significand = (bits & (leadingOne - 1)) + (exponent == 0 ? 0 : leadingOne);
    double size = Math.scalb(significand, Math.max(exponent, 1) - bias - fractionBits);
    return bits < 0 ? -size : size;
  }
}
