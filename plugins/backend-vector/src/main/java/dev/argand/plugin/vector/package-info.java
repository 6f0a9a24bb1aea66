/** The SIMD backend, and what it asks of the machine. */
package dev.argand.plugin.vector;
