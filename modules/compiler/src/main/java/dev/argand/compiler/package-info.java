/** The entry points: gradients of graphs and formulas, and executables for a CPU target. */
package dev.argand.compiler;
