/** Layers that zero random values in training. */
package dev.argand.plugin.layers.dropout;
