/** Kernels for matrix products: packing, the GEMM micro-kernel and dot products. */
package dev.argand.plugin.vector.gemm;
