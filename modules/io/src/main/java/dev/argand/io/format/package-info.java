/** The binary formats of arrays and signals: NumPy, raw I/Q, SigMF and WAV. */
package dev.argand.io.format;
