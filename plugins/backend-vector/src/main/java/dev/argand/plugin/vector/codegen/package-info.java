/** Turns kernel specs into bytecode and hidden classes. */
package dev.argand.plugin.vector.codegen;
