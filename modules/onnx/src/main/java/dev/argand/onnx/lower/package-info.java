/** Turns each graph primitive into standard ONNX operators on real planes. */
package dev.argand.onnx.lower;
