/** The built-in activations, each a formula. */
package dev.argand.plugin.activations;
