/** Inputs with their targets, in memory or in parts that are loaded on demand. */
package dev.argand.train.data;
