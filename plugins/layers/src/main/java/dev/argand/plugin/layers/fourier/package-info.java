/** The discrete Fourier transform, and the layers built on it. */
package dev.argand.plugin.layers.fourier;
