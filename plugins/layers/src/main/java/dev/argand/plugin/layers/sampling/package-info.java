/** Layers that change the resolution. */
package dev.argand.plugin.layers.sampling;
