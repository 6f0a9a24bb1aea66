/** Finds how a graph's sizes follow the lengths of its inputs, by tracing it at many. */
package dev.argand.onnx.sizes;
