/** Benchmarks of the kernels, against the peak of the machine. */
package dev.argand.bench;
