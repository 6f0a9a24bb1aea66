package dev.argand.bench;

import static dev.argand.core.Domain.COMPLEX;
import static dev.argand.core.Domain.REAL;

/** The kernels that are measured. */
public enum Kernel {
  REAL_MATRIX_64,
  REAL_MATRIX_256,
  REAL_MATRIX_1024,
  COMPLEX_MATRIX_64,
  COMPLEX_MATRIX_512,
  CONVOLUTION,
  WEIGHT_GRADIENT,
  ACTIVATION;

  Job job() {
    return switch (this) {
      case REAL_MATRIX_64 -> Job.matrix(REAL, 64);
      case REAL_MATRIX_256 -> Job.matrix(REAL, 256);
      case REAL_MATRIX_1024 -> Job.matrix(REAL, 1024);
      case COMPLEX_MATRIX_64 -> Job.matrix(COMPLEX, 64);
      case COMPLEX_MATRIX_512 -> Job.matrix(COMPLEX, 512);
      case CONVOLUTION -> Job.convolution(COMPLEX, 32);
      case WEIGHT_GRADIENT -> Job.weightGradient(COMPLEX, 32);
      case ACTIVATION -> Job.softsign();
    };
  }
}
