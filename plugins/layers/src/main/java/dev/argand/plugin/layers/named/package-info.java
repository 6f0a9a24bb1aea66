/** Layers that read the values and items to which a model has given names. */
package dev.argand.plugin.layers.named;
