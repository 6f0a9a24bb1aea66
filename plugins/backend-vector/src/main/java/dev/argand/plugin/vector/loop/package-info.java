/** Kernels for fused loops and transposes, and the elementary functions. */
package dev.argand.plugin.vector.loop;
