/** Layers that remove the mean and the spread of their input. */
package dev.argand.plugin.layers.normalization;
