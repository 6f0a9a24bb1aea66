/** Computations as graphs of a few primitives. */
package dev.argand.core.graph;
