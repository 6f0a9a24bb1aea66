/** Layers that change the type or the shape of values. */
package dev.argand.plugin.layers.conversion;
