/** The kernels of the fast Fourier transform. */
package dev.argand.plugin.vector.fourier;
