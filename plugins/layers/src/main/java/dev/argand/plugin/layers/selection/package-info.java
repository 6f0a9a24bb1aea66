/** Layers that pick or add up channels and boxes. */
package dev.argand.plugin.layers.selection;
