package dev.argand.store;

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
  I64(8),
  I32(4),
  I16(2),
  I8(1),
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
    return this == F64 || this == I64 || this == I32 ? Precision.DOUBLE : Precision.SINGLE;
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
      case I64 -> (double) data.getLong();
      case I32 -> data.getInt();
      case I16 -> data.getShort();
      case I8 -> data.get();
      case U8, BOOL -> Byte.toUnsignedInt(data.get());
    };
  }
}
