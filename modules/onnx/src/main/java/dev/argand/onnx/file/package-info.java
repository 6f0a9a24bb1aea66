/** ONNX graphs, and their bytes. */
package dev.argand.onnx.file;
