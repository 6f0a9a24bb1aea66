/** Measures the ranges of fixed-point activations. */
package dev.argand.train.range;
