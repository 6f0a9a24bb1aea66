/** Writes a network as an ONNX file, for other runtimes. */
package dev.argand.onnx;
