/** Small ordinary loops over blocks of numbers, from which the plain forms of kernels are made. */
package dev.argand.plugin.vector.plain;
