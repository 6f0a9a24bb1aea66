/** Measurements of sampled signals: their offset against each other, spectra, ACPR and EVM. */
package dev.argand.signal;
