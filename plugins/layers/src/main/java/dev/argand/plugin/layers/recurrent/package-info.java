/** Gated recurrences along one axis. */
package dev.argand.plugin.layers.recurrent;
