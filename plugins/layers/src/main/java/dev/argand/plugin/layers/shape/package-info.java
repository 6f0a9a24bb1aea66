/** Layers that rearrange a value, extend it, or tell it where its positions are. */
package dev.argand.plugin.layers.shape;
